#include "server/level_lookup.h"

#include <algorithm>
#include <utility>

namespace vorhalt::server {
namespace {

// Data up to this size stays in the request, so that a capture of it needs no other file.
constexpr std::size_t kMaxKeptDataBytes = 64 << 10;

}  // namespace

void LevelLookup::Start(References references) {
  references_ = std::move(references);
  levels_ = wire::RequestLevels(references_);
}

absl::Status LevelLookup::Advance(const std::string& caller) {
  while (leases_.size() < levels_.wanted().size()) {
    Wanted& wanted = levels_.wanted()[leases_.size()];
    LevelCache::Lease lease;
    if (awaited_) {
      const auto built = LevelCache::ResultOf(*std::exchange(awaited_, nullptr));
      if (!built.ok()) return built.status();
      lease = *built;
    } else {
      const absl::StatusOr<LevelCache::Found> found = FindOrAdd(wanted, caller);
      if (!found.ok()) return found.status();
      awaited_ = found->build;
      if (awaited_) return absl::OkStatus();
      lease = found->lease;
    }
    wanted.level = lease->level;
    leased_bytes_ += lease->bytes;
    leases_.push_back(std::move(lease));
    if (leased_bytes_ > cache_.limit()) {
      return cache_.ExceedsLimit("the request's levels together", leased_bytes_);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<LevelCache::Found> LevelLookup::FindOrAdd(Wanted& wanted,
                                                         const std::string& caller) {
  LevelCache::Found found = cache_.Find(wanted.id);
  const bool known = found.lease || found.build;
  if (!known && !wanted.data) return wire::MissingLevel(wanted.id);
  // Also if it is not needed, so that of many callers who send one level only one copy is held.
  std::string data = TakeData(wanted);
  if (known) return found;
  return cache_.Add(wanted.id, std::move(data), caller, pool_);
}

std::string LevelLookup::TakeData(Wanted& wanted) {
  const std::string_view bytes = std::exchange(wanted.data, std::nullopt).value_or("");
  if (bytes.size() <= kMaxKeptDataBytes) return std::string(bytes);
  const auto holder = std::ranges::find(
      references_, bytes.data(), [](const auto* reference) { return reference->data().data(); });
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): Start requires a request that may
  // change.
  auto& reference = const_cast<v1::LevelReference&>(**holder);
  std::string data;
  data.swap(*reference.mutable_data());
  reference.set_id(wanted.id);
  memory_.ShrinkTo(memory_.bytes() - std::ssize(data));
  return data;
}

}  // namespace vorhalt::server
