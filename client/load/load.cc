#include "client/load/load.h"

#include <absl/synchronization/mutex.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <future>
#include <memory>
#include <ostream>
#include <thread>

#include "client/load/caller.h"
#include "client/load/ledger.h"
#include "client/load/options.h"
#include "client/load/summary.h"
#include "client/load/workload.h"

namespace vorhalt::load {
namespace {

std::atomic<bool> interrupted = false;

// No wait is longer, so that an interruption is noticed.
constexpr auto kNap = std::chrono::milliseconds(100);

// While it lives, the first such signal only sets `interrupted`.
class Interruption {
 public:
  explicit Interruption(int number) : number_(number), before_(std::signal(number, Note)) {}
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { std::signal(number_, before_); }

 private:
  static void Note(int number) {
    interrupted = true;
    std::signal(number, SIG_DFL);
  }

  int number_;
  void (*before_)(int);
};

// Returns false if it was interrupted.
bool SleepUntil(Clock::time_point time) {
  for (Clock::time_point now; !interrupted && (now = Clock::now()) < time;) {
    std::this_thread::sleep_until(std::min(time, now + kNap));
  }
  return !interrupted;
}

// Sends all calls of the run. It has a thread to itself, as gRPC's timers know only milliseconds.
void SendAll(const Options& options, Clock::time_point start, Caller& caller, Ledger& ledger) {
#ifdef __linux__
  // Linux would add up to 50 us to each sleep, and so to each latency.
  prctl(PR_SET_TIMERSLACK, 1UL);
#endif
  std::int64_t number = 0;
  const auto send = [&](Clock::time_point due) {
    if (ledger.Open(due)) caller.Send(number, due);
    ++number;
  };
  const Clock::time_point end = start + FromSeconds(options.duration);
  if (options.burst > 0) {
    while (number < options.burst && !interrupted) send(start);
  } else if (options.concurrency > 0) {
    while (Clock::now() < end && !interrupted) {
      if (ledger.WaitForFewer(options.concurrency, std::min(end, Clock::now() + kNap))) {
        send(Clock::now());
      }
    }
  } else {
    const auto due = [&] {
      return start + FromSeconds(static_cast<double>(number) / options.rate);
    };
    while (SleepUntil(std::min(due(), end)) && due() < end) send(due());
  }
}

absl::StatusOr<Tally> Measure(const Options& options, std::ostream& progress) {
  // Debian's Abseil would otherwise enter each of gRPC's locks in one graph, under one more lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const absl::StatusOr<std::vector<Sample>> samples = MakeWorkload(options);
  if (!samples.ok()) return samples.status();
  Ledger ledger(FromSeconds(options.timeout));
  absl::StatusOr<std::unique_ptr<Caller>> caller = Caller::Connect(options, *samples, ledger);
  if (!caller.ok()) return caller.status();

  interrupted = false;
  const Interruption on_interrupt(SIGINT);
  const Interruption on_terminate(SIGTERM);
  if (!options.quiet) progress << "Loading " << options.client.server << "\n" << std::flush;
  const std::chrono::duration<double> start_time =
      std::chrono::system_clock::now().time_since_epoch();
  const Clock::time_point start = Clock::now();
  std::future<Clock::time_point> end = std::async(std::launch::async, [&] {
    SendAll(options, start, **caller, ledger);
    ledger.WaitForFewer(1, Clock::now() + ledger.timeout());
    return Clock::now();
  });
  for (int second = 1; end.wait_until(start + FromSeconds(second)) == std::future_status::timeout;
       ++second) {
    if (!options.quiet) progress << ledger.TakeProgress(second) << std::flush;
  }
  caller->reset();

  Tally tally = ledger.total();
  tally.start_time = start_time.count();
  tally.elapsed = ToSeconds(end.get() - start);
  return tally;
}

int Complain(const absl::Status& status, std::ostream& err) {
  err << "vorhalt: " << status.message() << "\n";
  return 2;
}

}  // namespace

int Run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  const absl::StatusOr<Options> options = ParseOptions(arguments);
  if (!options.ok()) return Complain(options.status(), err);
  int exit_code = 0;
  if (options->help) {
    out << Help();
  } else {
    const absl::StatusOr<Tally> tally = Measure(*options, err);
    if (!tally.ok()) return Complain(tally.status(), err);
    if (options->json) err << FailureLines(*tally);
    out << (options->json ? SummaryJson(*options, *tally) : SummaryTable(*options, *tally));
    exit_code = tally->failed() > 0 ? 1 : 0;
  }
  return out.flush() ? exit_code : Complain(absl::InternalError("cannot write the output"), err);
}

}  // namespace vorhalt::load
