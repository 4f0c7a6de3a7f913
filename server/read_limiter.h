// Limits how many calls may read their request at a time, which bounds the memory of a burst.
//
// The memory budget cannot do that, since the size of a request is known only once all of it has
// arrived. A request that is not being read costs little: HTTP/2's flow control keeps most of it
// with the sender.
#ifndef VORHALT_SERVER_READ_LIMITER_H_
#define VORHALT_SERVER_READ_LIMITER_H_

#include <chrono>
#include <deque>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace vorhalt::server {

// A call needs one of a fixed number of permits to read. A caller is one connection.
class ReadLimiter {
 public:
  // A call that wants to read. Exactly one of its methods is called, once, on any thread and with
  // no lock held.
  class Reader {
   public:
    virtual void OnReadPermitted() = 0;
    virtual void OnReadRefused() = 0;

   protected:
    ~Reader() = default;
  };

  struct Limits {
    // The last quarter is kept for callers who have no read under way.
    int permits = 32;
    int permits_per_caller = 4;
    // The readers that may wait for a permit. Callers share this number by FitsFairly.
    int waiting = 1024;
    // An older permit is given to the next reader, so that a slow sender does not hold up the
    // others. The slow read itself goes on.
    std::chrono::milliseconds permit_lifetime{250};
  };

  explicit ReadLimiter(const Limits& limits) : limits_(limits) {}

  // Gives the reader a permit, or else queues it, or refuses it if the caller has too many waiting.
  // It never blocks. The callers' queues are served round robin.
  void Acquire(const std::string& caller, Reader* reader);
  // Every permitted reader calls this after its read.
  void Release(const Reader* reader);
  // Refuses all of this caller's readers that are waiting.
  void RefuseWaiting(const std::string& caller);
  // How long the oldest of this caller's waiting readers has waited. 0 if it has none.
  std::chrono::nanoseconds LongestWait(const std::string& caller,
                                       std::chrono::steady_clock::time_point now);
  // Takes back the permits that have outlived permit_lifetime. To be called a few times a second.
  void ExpirePermits(std::chrono::steady_clock::time_point now);

 private:
  struct Permit {
    const Reader* reader;
    std::string caller;
    std::chrono::steady_clock::time_point since;
  };
  struct Waiting {
    Reader* reader;
    std::chrono::steady_clock::time_point since;
  };
  struct Queue {
    std::string caller;
    std::deque<Waiting> readers = {};
  };

  bool HasPermitFor(const std::string& caller) const;
  // Gives the free permits to waiting readers, and unlocks.
  void Reassign(std::unique_lock<std::mutex> lock);

  const Limits limits_;
  std::mutex mutex_;
  // Those in use.
  std::vector<Permit> permits_;
  // The callers of the reads that have outlived their permits.
  std::unordered_map<const Reader*, std::string> overdue_;
  std::unordered_multiset<std::string> slow_callers_;
  // One for each caller with a waiting reader, in the order in which they will be served.
  std::list<Queue> queues_;
  std::unordered_map<std::string, std::list<Queue>::iterator> queue_of_;
  // The readers in all queues.
  int waiting_ = 0;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_READ_LIMITER_H_
