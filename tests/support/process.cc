#include "tests/support/process.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <stdexcept>

#include "tests/support/eventually.h"
#include "tests/support/read_file.h"

namespace vorhalt::test {

// The output goes to a file in memory. A pipe would block the child once it is full.
Process::Process(const std::string& command) : output_(memfd_create("output", MFD_CLOEXEC)) {
  if (output_ < 0) throw std::runtime_error("cannot make a file for the output");
  const std::string script = "PATH='" VORHALT_BIN_DIR "':$PATH; set -o pipefail; " + command;
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output_, STDOUT_FILENO);
  dup2(output_, STDERR_FILENO);
  execlp("bash", "bash", "-c", script.c_str(), nullptr);
  _exit(127);
}

Process::~Process() {
  if (!waited()) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(output_);
}

pid_t Process::RunningPid() const {
  if (waited()) throw std::logic_error("the process was waited for already");
  return pid_;
}

std::string Process::Output() const { return ReadFile("/proc/self/fd/" + std::to_string(output_)); }

std::string Process::WaitFor(const std::string& marker) const {
  std::string output;
  const auto found = [&] { return output.find('\n', output.find(marker)) != std::string::npos; };
  Eventually([&] {
    siginfo_t ended = {};
    waitid(P_PID, RunningPid(), &ended, WEXITED | WNOHANG | WNOWAIT);
    output = Output();
    return found() || ended.si_pid != 0;
  });
  if (!found()) throw std::runtime_error("no '" + marker + "' in: " + output);
  const std::size_t start = output.find(marker) + marker.size();
  return output.substr(start, output.find('\n', start) - start);
}

Finished Process::Wait(int signal) {
  const pid_t pid = RunningPid();
  if (signal != 0) kill(pid, signal);
  int status = 0;
  if (!Eventually([&] { return waitpid(pid, &status, WNOHANG) == pid; })) {
    throw std::runtime_error("the process did not end: " + Output());
  }
  pid_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), Output()};
}

void Process::Signal(int signal) const {
  kill(RunningPid(), signal);
  siginfo_t stopped = {};
  if (signal == SIGSTOP) waitid(P_PID, pid_, &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

double Process::CpuNanoseconds() const {
  clockid_t clock = {};
  timespec time = {};
  if (clock_getcpuclockid(RunningPid(), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("cannot read the process's CPU time");
  }
  return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

}  // namespace vorhalt::test
