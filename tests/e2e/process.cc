#include "tests/e2e/process.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace vorhalt::test {
namespace {

std::string ReadFile(const std::string& path) {
  std::ifstream file(path);
  EXPECT_TRUE(file.is_open()) << path;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Process::Process(const std::string& command) : output_(memfd_create("output", MFD_CLOEXEC)) {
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
  if (!waited()) Wait(SIGKILL);
  close(output_);
}

std::string Process::Output() const { return ReadFile("/proc/self/fd/" + std::to_string(output_)); }

std::string Process::WaitFor(const std::string& marker) const {
  std::string output;
  const auto found = [&] { return output.find('\n', output.find(marker)) != std::string::npos; };
  Eventually([&] {
    siginfo_t ended = {};
    waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
    output = Output();
    return found() || ended.si_pid != 0;
  });
  if (!found()) throw std::runtime_error("no '" + marker + "' in: " + output);
  const std::size_t start = output.find(marker) + marker.size();
  return output.substr(start, output.find('\n', start) - start);
}

Finished Process::Wait(int signal) {
  if (waited()) throw std::logic_error("the process was waited for already");
  if (signal != 0) kill(pid_, signal);
  int status = 0;
  if (!Eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; })) {
    ADD_FAILURE() << "the process did not end";
    kill(pid_, SIGKILL);
    waitpid(pid_, &status, 0);
  }
  pid_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), Output()};
}

void Process::Signal(int signal) const {
  if (waited()) throw std::logic_error("the process was waited for already");
  kill(pid_, signal);
  siginfo_t stopped = {};
  if (signal == SIGSTOP) waitid(P_PID, pid_, &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

ServerProcess::ServerProcess(const std::string& flags)
    : process_(
          "VORHALT_DRAIN_DELAY=0 exec vorhalt-server --listen=127.0.0.1:0 "
          "--metrics_listen=127.0.0.1:0 " +
          flags),
      address_(process_.WaitFor("serving gRPC on ")) {
  const std::string url = process_.WaitFor("serving metrics on http://");
  metrics_address_ = url.substr(0, url.find('/'));
}

ServerProcess::~ServerProcess() {
  if (process_.waited()) return;
  const Finished end = Stop(SIGTERM);
  EXPECT_EQ(end.exit_code, 0) << end.output;
}

double ServerProcess::Metric(const std::string& series) const {
  const std::string page =
      Shell("curl -sS --fail --noproxy '*' http://" + metrics_address_ + "/metrics").output;
  const std::size_t line = page.find("\n" + series + " ");
  return line == std::string::npos ? -1 : std::stod(page.substr(line + series.size() + 2));
}

std::string ReadSourceFile(const std::string& path) {
  return ReadFile(VORHALT_SOURCE_DIR "/" + path);
}

}  // namespace vorhalt::test
