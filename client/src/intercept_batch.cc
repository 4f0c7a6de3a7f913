#include "vorhalt/intercept_batch.h"

#include <algorithm>
#include <functional>

#include "vorhalt/limits.h"

namespace vorhalt {
namespace {

// Up to this many groups, comparing with each is quicker than hashing.
constexpr std::size_t kFewGroups = 8;

template <typename... Fields>
std::size_t HashOf(const Fields&... fields) {
  std::size_t hash = 0;
  ((hash = hash * 1'000'003 + std::hash<Fields>()(fields)), ...);
  return hash;
}

// Kinds with one hash still get their right answers, in more groups than they need.
std::size_t HashOfKind(const Weapon& w, Selection selection, double target_radius) {
  const Projectile& p = w.projectile;
  return HashOf(selection, target_radius, w.muzzle_speed, p.mass, p.drag_factor, p.linear_damping,
                p.max_speed, p.radius, p.max_flight_time, w.velocity_inheritance, w.barrel_length,
                w.spread_degrees, w.min_elevation_degrees, w.max_elevation_degrees,
                w.min_yaw_degrees, w.max_yaw_degrees, w.elevation_degrees_per_second,
                w.yaw_degrees_per_second, w.clearance, p.gravity_scale);
}

}  // namespace

std::size_t InterceptBatch::Add(const Shooter& shooter, const Weapon& weapon, const Target& target,
                                Selection selection) {
  Weapon shared = weapon;
  shared.charge = Weapon{}.charge;
  shared.fire_delay = Weapon{}.fire_delay;
  const auto fits = [&](const internal::BatchGroup& group) {
    return group.target_radius == target.radius && group.selection == selection &&
           group.weapon == shared && group.rows.size() < kMaxRows;
  };
  const std::size_t few = std::min(groups_.size(), kFewGroups);
  std::size_t index = std::find_if(groups_.begin(), groups_.begin() + few, fits) - groups_.begin();
  if (index == kFewGroups) {
    std::size_t& latest = later_groups_[HashOfKind(shared, selection, target.radius)];
    if (!fits(groups_[latest])) latest = groups_.size();
    index = latest;
  }
  if (index == groups_.size()) groups_.push_back({shared, selection, target.radius});
  groups_[index].rows.push_back({size_, shooter, target, weapon.charge, weapon.fire_delay});
  return size_++;
}

std::size_t InterceptBatch::AddCall(internal::BatchCall call) {
  return calls_of_kind_[calls_.emplace_back(std::move(call)).index()]++;
}

}  // namespace vorhalt
