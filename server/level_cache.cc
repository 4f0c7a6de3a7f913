#include "server/level_cache.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "proto/wire/level_file.h"
#include "server/level_footprint.h"
#include "server/refusals.h"

namespace vorhalt::server {
namespace {

// A build takes up to about twice what its level will, so this admits any level that can be kept.
constexpr int kBuildBytesPerCachedByte = 2;
// What the cache itself holds for a level, so that tiny ones are limited in number.
constexpr int kEntryBytes = 1024;
// A level that nobody has used for this long belongs to no running match.
constexpr std::chrono::minutes kIdleTime(1);
// Only so many of the least recently used levels are looked at, so that tiny ones cost no more.
constexpr std::ptrdiff_t kMaxDropCandidates = 256;

std::int64_t MibOf(std::int64_t bytes) { return (bytes + (1 << 20) - 1) >> 20; }

}  // namespace

class LevelCache::Build final : public Task {
 public:
  Build(LevelCache& cache, std::string level_id, std::string caller, std::string data)
      : id(std::move(level_id)),
        sender(std::move(caller)),
        memory(cache.build_memory_),
        cache_(cache),
        data_(std::move(data)) {}

  const std::string id;
  const std::string sender;
  MemoryBudget::Share memory;
  // The cache's mutex guards these two, until the result is set.
  std::vector<Waiter*> waiters;
  std::optional<absl::StatusOr<Lease>> result;

 private:
  bool Step() override {
    level_ = wire::BuildLevel(data_, id, &cache_.cancelled_);
    return false;
  }

  bool Cancelled() const override { return cache_.cancelled_; }

  void Finish(const Report& report) override {
    std::string().swap(data_);
    memory.ShrinkTo(0);
    if (!level_ || Cancelled()) {
      return cache_.EndBuild(*this, absl::UnavailableError("the server is shutting down"));
    }
    if (level_->ok()) {
      spdlog::info("built level {} in {:.3f} s: {} bytes", id, Seconds(report.worked),
                   (*level_)->memory_bytes());
    }
    absl::StatusOr<Lease> lease = cache_.MakeLease(id, *level_);
    level_.reset();
    cache_.EndBuild(*this, std::move(lease));
  }

  LevelCache& cache_;
  std::string data_;
  std::optional<Result<PreparedLevel>> level_;
};

LevelCache::LevelCache(std::int64_t limit, const Metrics& metrics)
    : limit_(limit), metrics_(metrics), build_memory_(kBuildBytesPerCachedByte * limit) {}

void LevelCache::Preload(const PreparedLevel& level) {
  const std::lock_guard lock(mutex_);
  const Slot slot = {std::make_shared<const Entry>(Entry{level}), by_use_.end()};
  if (slots_.emplace(level.serialized().id, slot).second) {
    statistics_.preloaded_bytes += static_cast<std::int64_t>(level.memory_bytes());
  }
}

LevelCache::Found LevelCache::Find(const std::string& id) {
  const std::lock_guard lock(mutex_);
  Found found = Lookup(id);
  ++(found.lease ? statistics_.hits : statistics_.misses);
  return found;
}

LevelCache::Found LevelCache::Lookup(const std::string& id) {
  if (const auto slot = slots_.find(id); slot != slots_.end()) {
    Slot& kept = slot->second;
    if (kept.use != by_use_.end()) by_use_.splice(by_use_.end(), by_use_, kept.use);
    kept.last_used = Clock::now();
    kept.reused = true;
    return {.lease = kept.lease};
  }
  const auto build = builds_.find(id);
  return {.build = build == builds_.end() ? nullptr : build->second};
}

absl::StatusOr<LevelCache::Found> LevelCache::Add(const std::string& id, std::string data,
                                                  const std::string& caller, Pool& pool) {
  const std::int64_t build_bytes = BuildBytesOf(data);
  if (build_bytes > build_memory_.limit()) {
    return ExceedsLimit("the level " + id, build_bytes / kBuildBytesPerCachedByte);
  }
  const std::int64_t bytes = build_bytes + std::ssize(data);
  const auto build = std::make_shared<Build>(*this, id, caller, std::move(data));

  const std::lock_guard lock(mutex_);
  if (Found found = Lookup(id); found.lease || found.build) return found;
  // Otherwise long calls could hold any number of levels that the cache has dropped.
  const bool too_many_in_use = live_bytes_ - statistics_.cached_bytes > limit_;
  if (too_many_in_use || !build->memory.Grow(caller, bytes)) {
    return Overloaded(metrics_, Refusal::kBuilds);
  }
  // Its memory limits it, and not the queue of work, where one neighbour's long batches would leave
  // no room for any large level. As a caller of its own, so that the sender's requests in other
  // levels do not queue behind it.
  pool.SubmitExempt(build.get(), "builds " + caller, Clock::time_point::max());
  ++statistics_.builds;
  builds_.emplace(id, build);
  return Found{.build = build};
}

absl::StatusOr<LevelCache::Lease> LevelCache::MakeLease(const std::string& id,
                                                        Result<PreparedLevel> level) {
  const auto bytes =
      level.ok() ? static_cast<std::int64_t>(level->memory_bytes()) + kEntryBytes : 0;
  if (bytes > limit_) return ExceedsLimit("the level " + id, bytes);
  live_bytes_ += bytes;
  return Lease(new Entry{std::move(level), bytes}, [this](const Entry* entry) {
    live_bytes_ -= entry->bytes;
    delete entry;
  });
}

void LevelCache::EndBuild(Build& build, absl::StatusOr<Lease> result) {
  std::list<Lease> dropped;
  std::unique_lock lock(mutex_);
  // It may be the last owner of the build.
  const auto owner = builds_.extract(build.id);
  if (result.ok() && (*result)->level.ok()) dropped = Keep(build, *result);
  build.result = std::move(result);
  const std::vector<Waiter*> waiters = std::move(build.waiters);
  lock.unlock();
  for (Waiter* waiter : waiters) waiter->Resume();
}

std::list<LevelCache::Lease> LevelCache::Keep(const Build& build, const Lease& lease) {
  std::list<Lease> dropped;
  while (statistics_.cached_bytes + lease->bytes > limit_) {
    const auto use = NextToDrop(build.sender, lease->bytes);
    Slot slot = std::move(slots_.extract(*use).mapped());
    by_use_.erase(use);
    const auto account = bytes_by_sender_.find(slot.sender);
    account->second -= slot.lease->bytes;
    if (account->second == 0) bytes_by_sender_.erase(account);
    statistics_.cached_bytes -= slot.lease->bytes;
    ++statistics_.evictions;
    dropped.push_back(std::move(slot.lease));
  }
  slots_.emplace(build.id, Slot{lease, by_use_.insert(by_use_.end(), build.id), build.sender});
  bytes_by_sender_[build.sender] += lease->bytes;
  statistics_.cached_bytes += lease->bytes;
  return dropped;
}

// By use alone, a caller who sends level after level would push out that of a game whose ticks are
// with another replica for a second. So a level that has not been asked for again goes
// first, and otherwise the sender with the most bytes gives way.
std::list<std::string>::iterator LevelCache::NextToDrop(const std::string& sender,
                                                        std::int64_t bytes) {
  if (slots_.at(by_use_.front()).last_used < Clock::now() - kIdleTime) return by_use_.begin();
  const auto rank = [&](const std::string& id) {
    const Slot& slot = slots_.at(id);
    return std::pair(!slot.reused,
                     bytes_by_sender_.at(slot.sender) + (slot.sender == sender ? bytes : 0));
  };
  const auto last = std::next(by_use_.begin(), std::min(std::ssize(by_use_), kMaxDropCandidates));
  // Of equals this is the first, and so the least recently used.
  return std::ranges::max_element(by_use_.begin(), last, {}, rank);
}

void LevelCache::Wait(Build& build, Waiter* waiter) {
  std::unique_lock lock(mutex_);
  if (!build.result) return build.waiters.push_back(waiter);
  lock.unlock();
  waiter->Resume();
}

absl::StatusOr<LevelCache::Lease> LevelCache::ResultOf(const Build& build) {
  return build.result.value_or(absl::InternalError("the level's build has not ended"));
}

void LevelCache::ResumeAbandoned(Clock::time_point now) {
  std::vector<Waiter*> abandoned;
  std::unique_lock lock(mutex_);
  for (const auto& [id, build] : builds_) {
    std::erase_if(build->waiters, [&](Waiter* waiter) {
      if (!waiter->GaveUp(now)) return false;
      abandoned.push_back(waiter);
      return true;
    });
  }
  lock.unlock();
  for (Waiter* waiter : abandoned) waiter->Resume();
}

absl::Status LevelCache::ExceedsLimit(const std::string& what, std::int64_t bytes) const {
  return TooLarge(metrics_,
                  absl::StrCat("world.level: ", what, " would take about ", MibOf(bytes),
                               " MiB, and the limit is ", MibOf(limit_),
                               " MiB; raise --level_cache_mib, or preload it with --level_dir"));
}

LevelCache::Statistics LevelCache::statistics() const {
  const std::lock_guard lock(mutex_);
  Statistics statistics = statistics_;
  statistics.levels = std::ssize(slots_);
  statistics.build_bytes = build_memory_.held();
  return statistics;
}

}  // namespace vorhalt::server
