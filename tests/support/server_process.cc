#include "tests/support/server_process.h"

#include <gtest/gtest.h>

#include <csignal>
#include <exception>

namespace vorhalt::test {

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
  try {
    const Finished end = Stop(SIGTERM);
    EXPECT_EQ(end.exit_code, 0) << end.output;
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what();
  }
}

double ServerProcess::Metric(const std::string& series) const {
  const std::string page =
      Shell("curl -sS --fail --noproxy '*' http://" + metrics_address_ + "/metrics").output;
  const std::size_t line = page.find("\n" + series + " ");
  return line == std::string::npos ? -1 : std::stod(page.substr(line + series.size() + 2));
}

}  // namespace vorhalt::test
