// The levels that the server has, by id, and the builds of those that it is about to have.
//
// A build is a task in the pool, and belongs to no call. It goes on when its callers have given up,
// since a tick's deadline is far shorter than a large build, and the next tick will need the level
// too. No thread waits for it: a request that needs it is parked, and resumed when it ends.
#ifndef VORHALT_SERVER_LEVEL_CACHE_H_
#define VORHALT_SERVER_LEVEL_CACHE_H_

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "server/memory_budget.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "vorhalt/level.h"

namespace vorhalt::server {

class LevelCache {
 public:
  // A request holds this for as long as it uses the level, so that the cache knows of the memory of
  // levels that it has dropped and that are still in use.
  struct Entry {
    // A level that is invalid goes to those who waited for it, and is not kept.
    Result<PreparedLevel> level;
    // What it counts against the limit. 0 for a level that is preloaded or invalid.
    std::int64_t bytes = 0;
  };
  using Lease = std::shared_ptr<const Entry>;

  class Build;

  // At most one is set. Neither: the level is not known.
  struct Found {
    Lease lease = nullptr;
    std::shared_ptr<Build> build = nullptr;
  };

  // A request that is parked until a build ends.
  class Waiter {
   public:
    // Whether it has expired or was cancelled. Is asked under the cache's lock.
    virtual bool GaveUp(Clock::time_point now) const = 0;
    // Comes once, on any thread and under no lock: the build has ended, or the waiter gave up.
    virtual void Resume() = 0;

   protected:
    ~Waiter() = default;
  };

  struct Statistics {
    std::int64_t hits = 0;
    std::int64_t misses = 0;
    std::int64_t builds = 0;
    std::int64_t evictions = 0;
    // With the preloaded ones.
    std::int64_t levels = 0;
    // Without them.
    std::int64_t cached_bytes = 0;
    std::int64_t preloaded_bytes = 0;
    std::int64_t build_bytes = 0;
  };

  // It keeps up to `limit` bytes of levels, and builds may take twice that. It must outlive the
  // pool that runs its builds.
  LevelCache(std::int64_t limit, const Metrics& metrics);

  // Keeps a level for good, outside the limit.
  void Preload(const PreparedLevel& level);

  // Counts a hit or a miss, and marks the level as the most recently used.
  Found Find(const std::string& id);
  // After a miss: starts the build, unless another request has done so meanwhile. `id` must be the
  // hash of `data`. It fails if the level is too large, or the server is overloaded.
  absl::StatusOr<Found> Add(const std::string& id, std::string data, const std::string& caller,
                            Pool& pool);

  // The waiter may be resumed before this returns.
  void Wait(Build& build, Waiter* waiter);
  // Of a build that has ended.
  static absl::StatusOr<Lease> ResultOf(const Build& build);
  // Resumes the waiters that gave up. To be called every few tens of milliseconds.
  void ResumeAbandoned(Clock::time_point now);
  // For the end of the process. Builds stop soon, and fail.
  void CancelBuilds() { cancelled_ = true; }

  std::int64_t limit() const { return limit_; }
  // The refusal of `what`, which takes `bytes`, more than the limit.
  absl::Status ExceedsLimit(const std::string& what, std::int64_t bytes) const;
  Statistics statistics() const;

 private:
  struct Slot {
    Lease lease;
    // Its place in by_use_, unless it is preloaded.
    std::list<std::string>::iterator use;
    // The caller who sent it.
    std::string sender = {};
    Clock::time_point last_used = Clock::now();
    // Whether any request but the one that brought it has asked for it.
    bool reused = false;
  };

  // These three need the mutex. Keep returns what it drops, to be freed without the mutex.
  Found Lookup(const std::string& id);
  std::list<Lease> Keep(const Build& build, const Lease& lease);
  // The level to drop for a new one of `bytes` from `sender`.
  std::list<std::string>::iterator NextToDrop(const std::string& sender, std::int64_t bytes);

  absl::StatusOr<Lease> MakeLease(const std::string& id, Result<PreparedLevel> level);
  void EndBuild(Build& build, absl::StatusOr<Lease> result);

  const std::int64_t limit_;
  const Metrics& metrics_;
  MemoryBudget build_memory_;
  std::atomic<bool> cancelled_ = false;
  // Of all entries that exist, whether they are still kept or not.
  std::atomic<std::int64_t> live_bytes_ = 0;

  mutable std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
  // The ids of the levels that may be dropped, the least recently used first.
  std::list<std::string> by_use_;
  // The bytes of those levels, by their sender.
  std::unordered_map<std::string, std::int64_t> bytes_by_sender_;
  std::unordered_map<std::string, std::shared_ptr<Build>> builds_;
  Statistics statistics_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LEVEL_CACHE_H_
