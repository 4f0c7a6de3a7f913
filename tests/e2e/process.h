// Real processes for the end-to-end tests. Servers listen on loopback, on ports that they choose.
#ifndef VORHALT_TESTS_E2E_PROCESS_H_
#define VORHALT_TESTS_E2E_PROCESS_H_

#include <sys/types.h>

#include <functional>
#include <string>

namespace vorhalt::test {

// Waits until `condition` holds. Returns false after a minute, to turn a hang into a failure.
bool Eventually(const std::function<bool()>& condition);

struct Finished {
  // 128 + N for signal N.
  int exit_code = 0;
  // Both stdout and stderr.
  std::string output;
};

// A bash command, with the built programs on the PATH. It does not outlive the test.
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
  // So far.
  std::string Output() const;

 private:
  int output_;
  pid_t pid_;
};

inline Finished Shell(const std::string& command) { return Process(command).Wait(); }

// A vorhalt-server that is serving, with no drain delay unless the flags give one. Unless it was
// stopped, it must exit with 0 on SIGTERM.
class ServerProcess {
 public:
  explicit ServerProcess(const std::string& flags = "");
  ~ServerProcess();

  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }
  // The value of one series, given as /metrics writes it. -1 if there is none.
  double Metric(const std::string& series) const;
  std::string Output() const { return process_.Output(); }
  void Signal(int signal) const { process_.Signal(signal); }
  Finished Stop(int signal) { return process_.Wait(signal); }

 private:
  Process process_;
  std::string address_;
  std::string metrics_address_;
};

// A file of the checkout.
std::string ReadSourceFile(const std::string& path);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_E2E_PROCESS_H_
