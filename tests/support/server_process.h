// A real server for a test. It listens on loopback, on ports that it chooses.
#ifndef VORHALT_TESTS_SUPPORT_SERVER_PROCESS_H_
#define VORHALT_TESTS_SUPPORT_SERVER_PROCESS_H_

#include <string>

#include "tests/support/process.h"

namespace vorhalt::test {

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

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_SERVER_PROCESS_H_
