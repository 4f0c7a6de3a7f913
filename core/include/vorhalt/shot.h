// Who shoots, with what, and at whom. limits.h bounds every figure.
#ifndef VORHALT_SHOT_H_
#define VORHALT_SHOT_H_

#include <cstdint>
#include <optional>
#include <vector>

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

// With D the launch time, W the hull's turn in radians a second, and R the hull's orientation
// turned by W D:
//   pivot          = position + velocity D + acceleration D^2 / 2 + R mount_offset
//   pivot velocity = velocity + acceleration D + W x R mount_offset
struct Shooter {
  // The weapon's pivot, unless there is a mount_offset.
  Vec3 position = {};
  Vec3 velocity = {};
  // The index of the obstacle that is the shooter's own body. It blocks none of its shots.
  std::optional<int> own_obstacle = {};
  // Turns the level hull that faces yaw 0 into the real one. The weapon's limits turn with it.
  Quaternion hull_orientation = {};
  // Where the barrel points now, relative to the hull. It counts where the weapon has a turn rate.
  Angles present_aim = {};
  Vec3 acceleration = {};
  // The hull turns right-handedly about this vector in world space, at a rate of its length.
  // Limits, turn rates and Aim::hull_angles are relative to the hull as it is at the launch.
  Vec3 hull_degrees_per_second = {};
  // From `position` to the pivot, on the level hull that faces yaw 0.
  Vec3 mount_offset = {};
};

// The way from a target's position now to each point in turn. The target stops at the last.
struct TimedPath {
  // From the state in the request: above 0, and rising.
  std::vector<double> times = {};
  // x, y, z for each time, in world space.
  std::vector<double> positions = {};
  // x, y, z for each time: the constant acceleration on the way there, as in a jump. Empty: zeros.
  std::vector<double> accelerations = {};

  friend bool operator==(const TimedPath&, const TimedPath&) = default;
};

// It may have one of an acceleration, a path and a turn.
struct Target {
  Vec3 position = {};
  Vec3 velocity = {};
  Vec3 acceleration = {};
  // Aims go for the centre. The radius says where the flight ends.
  double radius = 0;
  // The index of the obstacle that is the target's own body. It blocks no shot at this target.
  std::optional<int> own_obstacle = {};
  // Takes the place of `velocity`.
  std::optional<TimedPath> path = {};
  // The velocity turns right-handedly about this vector, at a rate of its length.
  Vec3 turn_degrees_per_second = {};
  // Set: the target is a body whose centre stands this high over its floor. It falls, lands,
  // follows slopes and stops at walls, as docs/targets.md tells. Not with a path.
  std::optional<double> standing_height = {};
  // Offsets from the centre in world space, best first, that aims go for in place of the centre. A
  // direct shot at any of them goes before a higher arc.
  std::vector<Vec3> aim_points = {};
  // Where the centre is hidden or just out of reach, any point within `radius` will do.
  bool any_part = false;
};

// An unguided rocket's. With one, the weapon's muzzle_speed may be 0.
struct Motor {
  double acceleration = 0;
  // Unset: it never burns out. With stepping, an update of the forces burns if it starts earlier.
  std::optional<double> burn_time = {};
  // It pushes along the velocity, and not along the direction in which it was aimed.
  bool along_velocity = false;
  // No gravity acts while it burns.
  bool ignores_gravity = false;

  friend bool operator==(const Motor&, const Motor&) = default;
};

// A factor on the drag, by airspeed: linear between the points, and constant beyond the ends.
struct DragCurve {
  // Rising. Empty: the factor is 1.
  std::vector<double> airspeeds = {};
  std::vector<double> factors = {};

  friend bool operator==(const DragCurve&, const DragCurve&) = default;
};

// The Magnus force as games add it. The launch fixes the vector
//   spin = backspin unit(direction x up) + sidespin up.
// Both figures are the rate, in radians a second, at which they turn the velocity.
struct Spin {
  double backspin = 0;
  double sidespin = 0;
  // Per second.
  double decay = 0;

  friend bool operator==(const Spin&, const Spin&) = default;
};

// vn and vt are the parts of the velocity along and across the normal, relative to what is struck.
enum class BounceModel : std::int32_t {
  // As kScripted.
  kUnspecified = 0,
  // v' = (1 - friction) vt - restitution vn, as in Unreal's projectile movement, Quake and Source.
  kScripted = 1,
  // A solid sphere with Coulomb friction. It picks up spin, and rolls once it no longer bounces.
  kRigidBall = 2,
};

struct Bounce {
  // From 0 to 1.
  double restitution = 0;
  // From 0 to 1, or for kRigidBall to kMaxFriction.
  double friction = 0;
  BounceModel model = BounceModel::kScripted;
  // It comes to rest on a floor once it is slower than this. docs/bounces.md has the default.
  std::optional<double> stop_speed = {};
  // The next strike after this many ends the flight. Unset: no such end.
  std::optional<int> max_bounces = {};
  // Needs stepping. It stays at the point of impact for the rest of that step, as in Quake.
  bool drop_rest_of_step = false;

  friend bool operator==(const Bounce&, const Bounce&) = default;
};

// With t the time since the launch, u = wind + the air layer's wind - v, and rho that layer's
// density:
//   a = gravity_scale gravity + rho (drag_factor / mass) drag_curve(|u|) |u| u
//       + rho exp(-decay t) u x spin + thrust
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
  std::optional<Motor> motor = {};
  DragCurve drag_curve = {};
  Spin spin = {};
  // For SimulateTrajectory and SolveBounce. The other calls aim shots that strike nothing first.
  std::optional<Bounce> bounce = {};
  // From the launch to the burst, which ends the flight. Unset: it bursts where it ends.
  std::optional<double> fuse_time = {};
  // A burst within this of the target's surface, with a clear line to its centre or an aim point,
  // is a hit. On each arc a direct hit goes first. No aim bursts within this of the shooter.
  double blast_radius = 0;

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
  // The standard deviation of the shot's direction on each axis across the aim. For the hit
  // chances of MaximizeHitChance and SolveBounce. The other calls answer for the middle of the
  // spread, so it has no effect on them.
  double spread_degrees = 0;

  // Limits and turn rates are relative to the hull, and have no effect on a simulation.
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
  // Cover between the pivot and the muzzle blocks the shot.
  bool solid_barrel = false;
  // The muzzle is this far along side = unit(direction x the hull's up), and along side x
  // direction.
  double barrel_side_offset = 0;
  double barrel_up_offset = 0;

  friend bool operator==(const Weapon&, const Weapon&) = default;
};

}  // namespace vorhalt

#endif  // VORHALT_SHOT_H_
