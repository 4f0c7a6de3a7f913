// Keeps the books of a run for the threads that send, receive and show progress.
#ifndef VORHALT_CLIENT_LOAD_LEDGER_H_
#define VORHALT_CLIENT_LOAD_LEDGER_H_

#include <absl/status/status.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>

#include "client/load/tally.h"

namespace vorhalt::load {

using Clock = std::chrono::steady_clock;

inline Clock::duration FromSeconds(double seconds) {
  return std::chrono::round<Clock::duration>(std::chrono::duration<double>(seconds));
}

inline double ToSeconds(Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

class Ledger {
 public:
  explicit Ledger(Clock::duration timeout) : timeout_(timeout) {}

  Clock::duration timeout() const { return timeout_; }

  // Opens a call. Returns false, and counts it as NOT_SENT, if it is too late or one too many.
  bool Open(Clock::time_point due);
  // Ends an open call. An answer after its deadline counts as DEADLINE_EXCEEDED.
  void Close(Clock::time_point due, int shots, absl::Status status);
  // Ends an open call that was not sent, because its connection is backing off.
  void CloseBackedOff();
  void CountResent();

  // Waits until fewer than `calls` are open, or else returns false at `deadline`.
  bool WaitForFewer(int calls, Clock::time_point deadline);

  // A line on what has ended since the last one.
  std::string TakeProgress(double seconds);
  Tally total() const;

 private:
  void Fail(const std::string& name, absl::string_view message);

  const Clock::duration timeout_;
  mutable std::mutex mutex_;
  std::condition_variable closed_;
  int open_ = 0;
  Tally total_;
  Tally recent_;
};

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_LEDGER_H_
