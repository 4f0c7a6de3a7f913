// Who shoots, with what, and at whom. limits.h bounds every figure.
#ifndef VORHALT_SHOT_H_
#define VORHALT_SHOT_H_

#include <optional>

#include "vorhalt/limits.h"
#include "vorhalt/vec3.h"

namespace vorhalt {

// Elevation rises from the plane across `up`. Yaw is a right-handed turn about `up`, from the
// positive axis that follows its largest component: +Z with Y up, +X with Z up. As input,
// elevation is from -90 to 90 and yaw from -360 to 360; answers have a yaw in (-180, 180].
struct Angles {
  double elevation_degrees = 0;
  double yaw_degrees = 0;

  friend bool operator==(const Angles&, const Angles&) = default;
};

struct Shooter {
  // The weapon's pivot.
  Vec3 position = {};
  Vec3 velocity = {};
  // The index of the obstacle that is the shooter's own body. It blocks none of its shots.
  std::optional<int> own_obstacle = {};
  // Turns the level hull that faces yaw 0 into the real one. The weapon's limits turn with it.
  Quaternion hull_orientation = {};
  // Where the barrel points now, relative to the hull. It counts where the weapon has a turn rate.
  Angles present_aim = {};
};

struct Target {
  Vec3 position = {};
  Vec3 velocity = {};
  Vec3 acceleration = {};
  // Aims go for the centre. The radius says where the flight ends.
  double radius = 0;
  // The index of the obstacle that is the target's own body. It blocks no shot at this target.
  std::optional<int> own_obstacle = {};
};

struct Projectile {
  // Required where drag_factor is set.
  double mass = 0;
  // Drag force = drag_factor * airspeed^2.
  double drag_factor = 0;
  // Per second: all the damping that the engine applies. Unset: that engine's default.
  std::optional<double> linear_damping = {};
  // The engine's speed cap. Unset: that engine's default. 0: none. Needs `stepping`.
  std::optional<double> max_speed = {};
  double radius = 0;
  // Nothing later counts as a hit, and a simulation ends here.
  double max_flight_time = kDefaultMaxFlightTime;
  // A factor on the world's gravity, for this projectile alone. It leaves `up` as it is.
  double gravity_scale = 1;

  friend bool operator==(const Projectile&, const Projectile&) = default;
};

struct Weapon {
  // At full charge, relative to the muzzle.
  double muzzle_speed = 0;
  Projectile projectile = {};
  // The shot leaves at muzzle_speed * charge.
  double charge = 1;
  // The share of the shooter's velocity that the shot takes along, from 0 to 1.
  double velocity_inheritance = 1;
  // The shot starts this far from the pivot, along the aim.
  double barrel_length = 0;
  // The time from the state in the request to the launch. Everything moves on meanwhile.
  double fire_delay = 0;
  // The standard deviation of the shot's direction on each axis across the aim. For hit chances
  // only: the other calls answer for the middle of the spread, so it has no effect on them.
  double spread_degrees = 0;

  // The rest is relative to the hull, and has no effect on a simulation.
  std::optional<double> min_elevation_degrees = {};
  std::optional<double> max_elevation_degrees = {};
  // The sector from min up to max, each from -360 to 360 and at most 360 apart, so 150 to 210 is
  // a rear gun. The turret never turns through the rest. With one set, the other is -180 or 180.
  std::optional<double> min_yaw_degrees = {};
  std::optional<double> max_yaw_degrees = {};
  // Both axes turn at once, from Shooter::present_aim, also during the fire delay. Unset: at once.
  std::optional<double> elevation_degrees_per_second = {};
  std::optional<double> yaw_degrees_per_second = {};

  // Aims pass cover by this much more than the projectile's radius, except where the muzzle or the
  // target is itself nearer to it than that. No effect on a simulation.
  double clearance = 0;

  friend bool operator==(const Weapon&, const Weapon&) = default;
};

}  // namespace vorhalt

#endif  // VORHALT_SHOT_H_
