// Gets the levels of one request from the cache, and has those built that the request brings.
#ifndef VORHALT_SERVER_LEVEL_LOOKUP_H_
#define VORHALT_SERVER_LEVEL_LOOKUP_H_

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "proto/wire/request_levels.h"
#include "server/level_cache.h"
#include "server/memory_budget.h"

namespace vorhalt::server {

class LevelLookup {
 public:
  using References = std::vector<const v1::LevelReference*>;

  // `memory` is what the request is charged.
  LevelLookup(LevelCache& cache, Pool& pool, MemoryBudget::Share& memory)
      : cache_(cache), pool_(pool), memory_(memory) {}

  // Hashes the data. The request must outlive this, and must not be const: the data of a large
  // level is taken out of it, and its id is left.
  void Start(References references);

  // Goes on until it has all levels, or has to wait for a build. Call it again when that has ended.
  absl::Status Advance(const std::string& caller);

  // Null: nothing to wait for.
  const std::shared_ptr<LevelCache::Build>& awaited() const { return awaited_; }
  const wire::RequestLevels& levels() const { return levels_; }

 private:
  using Wanted = wire::RequestLevels::Wanted;

  absl::StatusOr<LevelCache::Found> FindOrAdd(Wanted& wanted, const std::string& caller);
  std::string TakeData(Wanted& wanted);

  LevelCache& cache_;
  Pool& pool_;
  MemoryBudget::Share& memory_;
  References references_;
  wire::RequestLevels levels_;
  // One for each of the first levels of levels_.wanted(), and their sum.
  std::vector<LevelCache::Lease> leases_;
  std::int64_t leased_bytes_ = 0;
  std::shared_ptr<LevelCache::Build> awaited_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LEVEL_LOOKUP_H_
