// vorhalt-server: serves until SIGINT or SIGTERM. Exits with 0 then, and with 1 if it cannot start.
#include <absl/synchronization/mutex.h>
#include <pthread.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>
#include <string>

#include "server/heap.h"
#include "server/listener.h"
#include "server/log.h"
#include "server/options.h"
#include "server/server.h"
#include "vorhalt/version.h"

namespace vorhalt::server {
namespace {

// Blocks SIGINT and SIGTERM, so that they stay pending until RunUntil takes them. Threads inherit
// the signal mask, so this must run before any is started.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Runs the server's periodic tasks until one of `signals` comes or `end` passes. Returns the
// signal, or 0 if there was none.
int RunUntil(Server& server, Heap& heap, const sigset_t& signals, Clock::time_point end) {
  constexpr std::chrono::nanoseconds kPeriod = std::chrono::milliseconds(200);
  for (Clock::time_point now = Clock::now(); now < end; now = Clock::now()) {
    const timespec wait = {0, std::min(kPeriod, end - now).count()};
    if (const int signal = sigtimedwait(&signals, nullptr, &wait); signal > 0) return signal;
    server.RunPeriodicTasks();
    heap.Trim();
  }
  return 0;
}

absl::Status Run(int argc, char** argv) {
  const sigset_t stop_signals = BlockStopSignals();
  // A scraper or a log reader that hangs up must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  // Many servers reload their files on SIGHUP. This one reloads them unasked, and must not end when
  // an operator sends the signal out of habit.
  std::signal(SIGHUP, SIG_IGN);
  RaiseOpenFileLimit();
  // Debian builds Abseil with deadlock detection on. That records every use of gRPC's mutexes in
  // one graph under a global lock, which slows each call.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);

  Options options;
  absl::Status status = ParseOptions(argc, argv, options);
  Heap heap(options.workers);
  StartLog(options.log_level, options.log_json);
  if (!status.ok()) return status;
  spdlog::info("vorhalt-server {}, batches on {}, workers: {}", Version(), SimdTarget(),
               options.workers);
  for (const std::string& name : options.unknown_variables) {
    spdlog::warn("the variable {} has no effect; --help lists the flags", name);
  }

  Server server(options);
  status = server.Start();
  if (!status.ok()) return status;

  const int signal = RunUntil(server, heap, stop_signals, Clock::time_point::max());
  server.ReportNotServing();
  spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
  // Keep serving while load balancers notice the health status. A second signal ends the wait.
  if (signal == SIGTERM) RunUntil(server, heap, stop_signals, Clock::now() + options.drain_delay);
  server.Stop();
  spdlog::info("stopped");
  return absl::OkStatus();
}

}  // namespace
}  // namespace vorhalt::server

int main(int argc, char** argv) {
  const absl::Status status = vorhalt::server::Run(argc, argv);
  if (!status.ok()) spdlog::error("{}", std::string(status.message()));
  vorhalt::server::FlushLog();
  return status.ok() ? 0 : 1;
}
