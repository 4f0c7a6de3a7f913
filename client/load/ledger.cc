#include "client/load/ledger.h"

#include <utility>

#include "client/load/options.h"
#include "client/load/summary.h"
#include "client/load/workload.h"

namespace vorhalt::load {

bool Ledger::Open(Clock::time_point due) {
  const Clock::duration lag = Clock::now() - due;
  const std::lock_guard lock(mutex_);
  if (lag >= timeout_) {
    Fail("NOT_SENT", "the generator fell behind by more than --timeout");
    return false;
  }
  if (open_ >= kMaxOpenCalls) {
    Fail("NOT_SENT", "the generator had too many calls open");
    return false;
  }
  total_.send_lag.Add(lag);
  ++open_;
  return true;
}

void Ledger::Close(Clock::time_point due, int shots, absl::Status status) {
  const Clock::duration latency = Clock::now() - due;
  if (status.ok() && latency > timeout_) {
    status = absl::DeadlineExceededError("the answer came after --timeout");
  }
  const std::lock_guard lock(mutex_);
  if (status.ok()) {
    total_.latency.Add(latency);
    recent_.latency.Add(latency);
    total_.shots += shots;
  } else {
    Fail(status.code() == kWrongAnswer ? "WRONG_ANSWER" : absl::StatusCodeToString(status.code()),
         status.message());
  }
  --open_;
  closed_.notify_all();
}

void Ledger::CloseBackedOff() {
  const std::lock_guard lock(mutex_);
  Fail("BACKED_OFF", "not sent, in the pause after a refusal");
  --open_;
  closed_.notify_all();
}

void Ledger::CountResent() {
  const std::lock_guard lock(mutex_);
  ++total_.resent;
}

bool Ledger::WaitForFewer(int calls, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  return closed_.wait_until(lock, deadline, [&] { return open_ < calls; });
}

std::string Ledger::TakeProgress(double seconds) {
  const std::lock_guard lock(mutex_);
  return ProgressLine(seconds, std::exchange(recent_, {}), open_);
}

Tally Ledger::total() const {
  const std::lock_guard lock(mutex_);
  return total_;
}

void Ledger::Fail(const std::string& name, absl::string_view message) {
  ++recent_.failures[name].count;
  Failures& kind = total_.failures[name];
  if (kind.count++ == 0) kind.first_message = std::string(message);
}

}  // namespace vorhalt::load
