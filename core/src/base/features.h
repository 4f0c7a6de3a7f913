// What a request uses beyond the plain shot. Every shortcut in the core lists the features that it
// supports, and gets no request with any other. So a new feature goes to the general code until a
// shortcut is taught it.
//
// The plain shot has gravity, a moving shooter, a barrel, a charge, a fire delay, and a target of
// constant acceleration.
#ifndef VORHALT_BASE_FEATURES_H_
#define VORHALT_BASE_FEATURES_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "vorhalt/aim.h"
#include "vorhalt/batch.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

enum class Feature {
  // These change the flight.
  // Quadratic drag, and with it the wind.
  kDrag,
  kDamping,
  // An engine's step rule, with its default damping and its speed cap.
  kSteps,
  // The forces depend on more than the velocity: a motor, a drag curve or spin.
  kVaryingForces,
  // The same by layers of air, so that the flight depends on the height of the launch. It is set
  // only for a projectile that feels the air.
  kAirLayers,

  // These change where a shot has to go, or where it starts.
  // A path, a turn or a body: the target is not on one parabola.
  kTargetCurve,
  // Aim points, or any part of the target. Each is a target of its own.
  kTargetParts,
  // The pivot accelerates or sits off the hull's centre, or the hull turns.
  kMovingMount,
  // The barrel is beside or above the pivot.
  kBarrelOffset,

  // These decide which of the arcs that meet the target can be used.
  kGround,
  // Of the world or of a level, meshes too.
  kObstacles,
  kAimLimits,
  kTurnRate,
  // A selection that needs more than the earliest arc.
  kLaterArcs,
  // A burst near the target is a hit, and one near the shooter rules an aim out.
  kBlast,

  // These have an effect only together with obstacles, limits or a turn rate.
  kOwnObstacle,
  // A hull's orientation or a present aim.
  kHullPose,

  // CallOptions::general_solver_only. No fast kernel lists it.
  kGeneralSolverOnly,
};

class Features {
 public:
  constexpr Features() = default;
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) bits_ |= BitOf(feature);
  }

  constexpr bool Has(Feature feature) const { return (bits_ & BitOf(feature)) != 0; }
  constexpr bool HasAny(Features others) const { return (bits_ & others.bits_) != 0; }
  // Whether `supported` lists every one of these.
  constexpr bool Within(Features supported) const { return (bits_ & ~supported.bits_) == 0; }

  constexpr Features Without(Features others) const {
    Features rest = *this;
    rest.bits_ &= ~others.bits_;
    return rest;
  }

  constexpr Features& AddIf(bool condition, Feature feature) {
    bits_ |= condition ? BitOf(feature) : 0;
    return *this;
  }
  friend constexpr Features operator|(Features a, Features b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  static constexpr std::uint32_t BitOf(Feature feature) { return 1U << static_cast<int>(feature); }

  std::uint32_t bits_ = 0;
};

// Each function below that unpacks a struct names all its members. A new one fails to compile
// until someone has decided here which feature it is. None needs checked input.

inline Features FeaturesOf(const std::optional<Stepping>& stepping) {
  return Features().AddIf(stepping.has_value(), Feature::kSteps);
}

// Without kAirLayers, which depends on the projectile too.
inline Features FeaturesOf(const World& world) {
  const auto& [gravity, wind, up, stepping, ground_height, obstacles, planar, level, air] = world;
  return FeaturesOf(stepping)
      .AddIf(ground_height.has_value(), Feature::kGround)
      .AddIf(!obstacles.empty() || level, Feature::kObstacles);
}

// A drag whose ratio to the mass rounds to zero is none.
inline bool HasDrag(const Projectile& projectile) {
  return projectile.drag_factor > 0 &&
         (projectile.mass <= 0 || projectile.drag_factor / projectile.mass > 0);
}

inline bool HasLift(const Spin& spin) { return spin.backspin != 0 || spin.sidespin != 0; }

// Those that change the flight. A fuse only shortens it, and a bounce comes after an arc's end.
inline Features FeaturesOf(const Projectile& projectile) {
  const auto& [mass, drag_factor, linear_damping, max_speed, radius, max_flight_time, gravity_scale,
               motor, drag_curve, spin, bounce, fuse_time, blast_radius] = projectile;
  const bool drag = HasDrag(projectile);
  return Features()
      .AddIf(drag, Feature::kDrag)
      .AddIf(linear_damping.value_or(0) != 0, Feature::kDamping)
      .AddIf(motor || HasLift(spin) || (drag && !drag_curve.airspeeds.empty()),
             Feature::kVaryingForces);
}

inline Features FeaturesOf(std::span<const AirLayer> air, const Projectile& projectile) {
  if (air.empty() || !(HasDrag(projectile) || HasLift(projectile.spin))) return {};
  return {Feature::kVaryingForces, Feature::kAirLayers};
}

inline Features FeaturesOf(const Weapon& weapon) {
  const auto& [muzzle_speed, projectile, charge, velocity_inheritance, barrel_length, fire_delay,
               spread_degrees, min_elevation, max_elevation, min_yaw, max_yaw, elevation_rate,
               yaw_rate, clearance, solid_barrel, side_offset, up_offset] = weapon;
  return FeaturesOf(projectile)
      .AddIf(min_elevation || max_elevation || min_yaw || max_yaw, Feature::kAimLimits)
      .AddIf(elevation_rate || yaw_rate, Feature::kTurnRate)
      .AddIf(side_offset != 0 || up_offset != 0, Feature::kBarrelOffset)
      .AddIf(projectile.blast_radius != 0, Feature::kBlast);
}

inline Features FeaturesOf(const Shooter& shooter) {
  const auto& [position, velocity, own_obstacle, hull_orientation, present_aim, acceleration,
               hull_turn, mount_offset] = shooter;
  return Features()
      .AddIf(own_obstacle.has_value(), Feature::kOwnObstacle)
      .AddIf(hull_orientation != Quaternion{} || present_aim != Angles{}, Feature::kHullPose)
      .AddIf(acceleration != Vec3{} || hull_turn != Vec3{} || mount_offset != Vec3{},
             Feature::kMovingMount);
}

inline Features FeaturesOf(const Target& target) {
  const auto& [position, velocity, acceleration, radius, own_obstacle, path, turn, standing_height,
               aim_points, any_part] = target;
  return Features()
      .AddIf(own_obstacle.has_value(), Feature::kOwnObstacle)
      .AddIf(path || turn != Vec3{} || standing_height, Feature::kTargetCurve)
      .AddIf(!aim_points.empty() || any_part, Feature::kTargetParts);
}

inline Features FeaturesOf(Selection selection) {
  const bool earliest = selection == Selection::kEarliest || selection == Selection::kUnspecified;
  return Features().AddIf(!earliest, Feature::kLaterArcs);
}

// A column counts even if every row holds its default.
inline Features FeaturesOf(const ShotGroup& group) {
  const auto& [weapon, selection, shooter_positions, shooter_velocities, target_positions,
               target_velocities, target_accelerations, charges, fire_delays, target_radius,
               shooter_own_obstacles, target_own_obstacles, hull_orientations, present_aims,
               target_paths, paths, target_turns, standing_height, aim_points, any_part,
               shooter_accelerations, hull_turns, mount_offsets] = group;
  return (FeaturesOf(weapon) | FeaturesOf(selection))
      .AddIf(!shooter_own_obstacles.empty() || !target_own_obstacles.empty(), Feature::kOwnObstacle)
      .AddIf(!hull_orientations.empty() || !present_aims.empty(), Feature::kHullPose)
      .AddIf(!target_paths.empty() || !target_turns.empty() || standing_height,
             Feature::kTargetCurve)
      .AddIf(!aim_points.empty() || any_part, Feature::kTargetParts)
      .AddIf(!shooter_accelerations.empty() || !hull_turns.empty() || !mount_offsets.empty(),
             Feature::kMovingMount);
}

}  // namespace vorhalt::internal

#endif  // VORHALT_BASE_FEATURES_H_
