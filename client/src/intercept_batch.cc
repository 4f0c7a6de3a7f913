#include "vorhalt/intercept_batch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string_view>
#include <utility>

#include "client/src/batch_rows.h"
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

// Unlike the figures, their bytes tell 0 from -0, which can show in an answer.
template <typename T>
std::string_view BytesOf(const std::vector<T>& figures) {
  return {reinterpret_cast<const char*>(figures.data()), figures.size() * sizeof(T)};
}

std::array<std::string_view, 3> BytesOf(const TimedPath& path) {
  return {BytesOf(path.times), BytesOf(path.positions), BytesOf(path.accelerations)};
}

std::size_t HashOfProjectile(const Projectile& p) {
  const Motor m = p.motor.value_or(Motor{});
  const Bounce b = p.bounce.value_or(Bounce{});
  return HashOf(p.mass, p.drag_factor, p.linear_damping, p.max_speed, p.radius, p.max_flight_time,
                p.gravity_scale, m.acceleration, m.burn_time, m.along_velocity, m.ignores_gravity,
                BytesOf(p.drag_curve.airspeeds), BytesOf(p.drag_curve.factors), p.spin.backspin,
                p.spin.sidespin, p.spin.decay, p.bounce.has_value(), b.restitution, b.friction,
                b.model, b.stop_speed, b.max_bounces, b.drop_rest_of_step, p.fuse_time,
                p.blast_radius);
}

// Kinds with one hash still get their right answers, in more groups than they need.
std::size_t HashOfKind(const Weapon& w, Selection selection, const Target& t) {
  return HashOf(selection, t.radius, t.standing_height, BytesOf(t.aim_points), t.any_part,
                w.muzzle_speed, HashOfProjectile(w.projectile), w.velocity_inheritance,
                w.barrel_length, w.spread_degrees, w.min_elevation_degrees, w.max_elevation_degrees,
                w.min_yaw_degrees, w.max_yaw_degrees, w.elevation_degrees_per_second,
                w.yaw_degrees_per_second, w.clearance, w.solid_barrel, w.barrel_side_offset,
                w.barrel_up_offset);
}

bool HoldsTargetsLike(const internal::BatchGroup& group, const Target& target) {
  return group.target_radius == target.radius &&
         group.target_standing_height == target.standing_height &&
         group.target_any_part == target.any_part &&
         BytesOf(group.target_aim_points) == BytesOf(target.aim_points);
}

Weapon WithoutChargeAndDelay(Weapon weapon) {
  weapon.charge = Weapon{}.charge;
  weapon.fire_delay = Weapon{}.fire_delay;
  return weapon;
}

// Compares all but the charge and the fire delay. It lends the group those for a moment, which is
// cheaper than a copy of the weapon.
bool HoldsWeaponsLike(internal::BatchGroup& group, const Weapon& weapon) {
  // A NaN equals nothing, and would give each such shot a group of its own.
  if (std::isnan(weapon.charge) || std::isnan(weapon.fire_delay))
    return group.weapon == WithoutChargeAndDelay(weapon);
  const double charge = std::exchange(group.weapon.charge, weapon.charge);
  const double delay = std::exchange(group.weapon.fire_delay, weapon.fire_delay);
  const bool alike = group.weapon == weapon;
  group.weapon.charge = charge;
  group.weapon.fire_delay = delay;
  return alike;
}

}  // namespace

std::size_t InterceptBatch::Add(const Shooter& shooter, const Weapon& weapon, const Target& target,
                                Selection selection) {
  const auto fits = [&](internal::BatchGroup& group) {
    return HoldsTargetsLike(group, target) && group.selection == selection &&
           HoldsWeaponsLike(group, weapon) && group.rows.size() < kMaxRows;
  };
  const std::size_t few = std::min(groups_.size(), kFewGroups);
  std::size_t index = std::find_if(groups_.begin(), groups_.begin() + few, fits) - groups_.begin();
  if (index == kFewGroups) {
    std::size_t& latest = later_groups_[HashOfKind(weapon, selection, target)];
    if (!fits(groups_[latest])) latest = groups_.size();
    index = latest;
  }
  if (index == groups_.size()) {
    groups_.push_back({.weapon = WithoutChargeAndDelay(weapon),
                       .selection = selection,
                       .target_radius = target.radius,
                       .target_standing_height = target.standing_height,
                       .target_aim_points = target.aim_points,
                       .target_any_part = target.any_part});
  }
  internal::AddRow(size_, shooter, weapon, target, target.path ? AddPath(*target.path) : kNoPath,
                   groups_[index].rows);
  return size_++;
}

std::int32_t InterceptBatch::AddPath(const TimedPath& path) {
  const std::array<std::string_view, 3> bytes = BytesOf(path);
  const std::size_t hash = HashOf(bytes[0], bytes[1], bytes[2]);
  for (auto [entry, end] = paths_by_hash_.equal_range(hash); entry != end; ++entry) {
    if (BytesOf(paths_[entry->second]) == bytes) return entry->second;
  }
  const auto index = static_cast<std::int32_t>(paths_.size());
  paths_.push_back(path);
  paths_by_hash_.emplace(hash, index);
  return index;
}

std::size_t InterceptBatch::AddCall(internal::BatchCall call) {
  return calls_of_kind_[calls_.emplace_back(std::move(call)).index()]++;
}

}  // namespace vorhalt
