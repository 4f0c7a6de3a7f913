#include "vorhalt/intercept_batch.h"

#include <algorithm>

#include "vorhalt/limits.h"

namespace vorhalt {

std::size_t InterceptBatch::Add(const Shooter& shooter, const Weapon& weapon, const Target& target,
                                Selection selection) {
  Weapon shared = weapon;
  shared.charge = Weapon{}.charge;
  shared.fire_delay = Weapon{}.fire_delay;
  const auto found = std::find_if(groups_.rbegin(), groups_.rend(), [&](const auto& group) {
    return group.target_radius == target.radius && group.selection == selection &&
           group.weapon == shared && group.rows.size() < kMaxRows;
  });
  internal::BatchGroup& group =
      found != groups_.rend()
          ? *found
          : groups_.emplace_back(internal::BatchGroup{shared, selection, target.radius});
  group.rows.push_back({size_, shooter, target, weapon.charge, weapon.fire_delay});
  return size_++;
}

}  // namespace vorhalt
