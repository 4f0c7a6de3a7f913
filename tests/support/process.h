// Child processes, for tests and benchmarks. It throws where something goes wrong, so that it needs
// no GoogleTest.
#ifndef VORHALT_TESTS_SUPPORT_PROCESS_H_
#define VORHALT_TESTS_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <string>

namespace vorhalt::test {

struct Finished {
  // 128 + N for signal N.
  int exit_code = 0;
  // Both stdout and stderr.
  std::string output;
};

// A bash command, with the built programs on the PATH. It is killed when this object is destroyed
// or the thread that made it ends, even by a crash. Begin the command with `exec` where signals or
// the CPU time are meant for a program and not for bash.
class Process {
 public:
  explicit Process(const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for `marker` in the output, and returns the rest of its line.
  std::string WaitFor(const std::string& marker) const;
  // Sends the signal unless it is 0, and waits for the end.
  Finished Wait(int signal = 0);
  // For a signal that does not end the process. After SIGSTOP it waits until all is stopped.
  void Signal(int signal) const;
  bool waited() const { return pid_ == 0; }
  // What it has written so far.
  std::string Output() const;
  // The CPU time of all its threads so far, in the kernel too.
  double CpuNanoseconds() const;

 private:
  // Throws after Wait, when the id may already be another process's.
  pid_t RunningPid() const;

  int output_;
  pid_t pid_;
};

// Runs a command to its end.
inline Finished Shell(const std::string& command) { return Process(command).Wait(); }

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_PROCESS_H_
