// Finds the calls whose transfers hold memory to no purpose, and evicts them: requests that arrive
// too slowly or too many at once, and replies that are not read. It needs only the standard
// library.
//
// gRPC tells nothing of a request until all of it has arrived, and when its own quota runs out it
// resets calls at random. So a connection's backlog, the bytes of its incomplete requests, is
// estimated: what its socket has received, less what its calls have been handed.
#ifndef VORHALT_SERVER_TRANSFER_MONITOR_H_
#define VORHALT_SERVER_TRANSFER_MONITOR_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace vorhalt::server {

class TransferMonitor {
  struct Connection;

 public:
  using Clock = std::chrono::steady_clock;

  enum class Fault {
    // The call's connection has more than its share of the bytes that are arriving.
    kOverrun,
    kSlowRequest,
    kUnreadReply,
  };

  // A call, which reports its reads and writes from any thread. None of this takes a lock.
  class Call {
   public:
    // Should end the call. It comes under the monitor's lock, perhaps more than once, and perhaps
    // when the read or write has just ended.
    virtual void Evict(Fault fault) = 0;

    // `idle_is_normal` is for a stream, whose next request may not have been sent yet.
    void ReadStarted(bool idle_is_normal);
    // With 0 if no request came.
    void ReadEnded(std::int64_t bytes);
    // `unsent_bytes` are those of this reply and of any that wait behind it.
    void WriteStarted(std::int64_t unsent_bytes);
    void WriteEnded() { writing_since_ = kNotStarted; }

   protected:
    ~Call() = default;

   private:
    friend class TransferMonitor;
    static constexpr Clock::time_point kNotStarted = Clock::time_point::max();

    std::pair<const std::string, Connection>* connection_ = nullptr;
    std::atomic<Clock::time_point> reading_since_ = kNotStarted;
    std::atomic<bool> idle_is_normal_ = false;
    std::atomic<Clock::time_point> writing_since_ = kNotStarted;
    std::atomic<std::int64_t> unsent_bytes_ = 0;
  };

  struct Limits {
    // For all backlogs together. Connections share it by FitsFairly.
    std::int64_t arriving_bytes;
    // While the replies that are being written exceed this, the oldest are evicted early.
    std::int64_t unsent_bytes;
    // How long one request may take to arrive, and one reply to be sent.
    Clock::duration stall_timeout;
  };

  // The bytes that a caller's socket has received so far.
  using ByteCounter = std::function<std::int64_t(const std::string& caller)>;

  TransferMonitor(const Limits& limits, ByteCounter received)
      : limits_(limits), received_(std::move(received)) {}

  // Before the call's first read.
  void Add(const std::string& caller, Call* call);
  // `discarded_bytes` is the most that may have arrived for the call without being handed to it.
  // Nothing tells how much did, so a large figure counts only once the connection's other reads
  // have ended too.
  void Remove(Call* call, std::int64_t discarded_bytes);

  // Updates the backlogs and evicts. A fast network brings a megabyte a millisecond, so it is to be
  // called every few tens of those.
  void Check(Clock::time_point now);

  const Limits& limits() const { return limits_; }
  // The sum of the backlogs at the last check.
  std::int64_t arriving_bytes() const { return arriving_bytes_; }

 private:
  struct Connection {
    std::unordered_set<Call*> calls;
    // The socket's count at the last check, and the bytes that calls have accounted for since.
    std::int64_t received = 0;
    std::atomic<std::int64_t> accounted = 0;
    std::int64_t backlog = 0;
    // The large figures that Remove was given since the last check.
    std::int64_t discarded = 0;
    // The part of the backlog that is gone, unless a read from before `doubtful_since` holds it.
    std::int64_t doubtful = 0;
    Clock::time_point doubtful_since;
    // Since when the backlog has been large with no request completed. max(): it is small.
    Clock::time_point stuck_since = Clock::time_point::max();
  };

  void UpdateBacklog(const std::string& caller, Connection& connection, Clock::time_point now);
  static void WriteOff(Connection& connection, Clock::time_point now);
  void EvictOverruns();
  void EvictSlowRequests(Clock::time_point now);
  void EvictUnreadReplies(Clock::time_point now);

  const Limits limits_;
  const ByteCounter received_;
  std::atomic<std::int64_t> arriving_bytes_ = 0;
  std::mutex mutex_;
  // Those with a call since the last check. A new one costs a system call, which a caller who sends
  // one small call after another should not pay each time.
  std::unordered_map<std::string, Connection> connections_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_TRANSFER_MONITOR_H_
