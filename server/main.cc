// vorhalt-server: serves until SIGINT or SIGTERM. Exits with 0 then, and with 1 if it cannot start.
#include <pthread.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <string>

#include "server/metrics.h"
#include "server/options.h"
#include "server/server.h"
#include "vorhalt/version.h"

namespace vorhalt::server {
namespace {

// Threads inherit the mask, so this comes before any is started.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

absl::Status Run(int argc, char** argv) {
  const sigset_t stop_signals = BlockStopSignals();
  // A scraper or a log reader that hangs up must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  spdlog::set_default_logger(spdlog::stderr_logger_mt("vorhalt"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);

  const absl::StatusOr<Options> options = ParseOptions(argc, argv);
  if (!options.ok()) return options.status();
  spdlog::set_level(spdlog::level::from_str(options->log_level));
  spdlog::info("vorhalt-server {}, batches on {}", Version(), SimdTarget());

  Metrics metrics;
  Server server(metrics);
  if (options->metrics_listen) {
    const absl::StatusOr<Address> address = metrics.Serve(*options->metrics_listen);
    if (!address.ok()) return address.status();
    spdlog::info("serving metrics on http://{}/metrics", address->ToString());
  }
  const absl::StatusOr<Address> address = server.Start(*options);
  if (!address.ok()) return address.status();
  spdlog::info("serving gRPC on {}", address->ToString());

  int signal = 0;
  sigwait(&stop_signals, &signal);
  spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
  return absl::OkStatus();
}

}  // namespace
}  // namespace vorhalt::server

int main(int argc, char** argv) {
  const absl::Status status = vorhalt::server::Run(argc, argv);
  if (status.ok()) return 0;
  spdlog::error("{}", std::string(status.message()));
  return 1;
}
