// What the solvers answer.
#ifndef VORHALT_AIM_H_
#define VORHALT_AIM_H_

#include <cstdint>
#include <optional>

#include "vorhalt/shot.h"
#include "vorhalt/vec3.h"

namespace vorhalt {

struct Aim {
  // Unit length.
  Vec3 direction = {};
  Angles angles = {};
  // What the game gives to the projectile that it spawns.
  Vec3 launch_position = {};
  Vec3 launch_velocity = {};
  // From the launch.
  double flight_time = 0;
  // Where the projectile is at flight_time.
  Vec3 hit_position = {};
  // Relative to the muzzle, charge included.
  double muzzle_speed = 0;
  // From the state in the request: the fire delay, or longer where a turret must turn.
  double launch_time = 0;
  // The direction as the turret sees it: relative to the hull.
  Angles hull_angles = {};
  // The index in Target::aim_points of the point that it goes for.
  std::optional<int> aim_point = {};
  // Set where the hit is a burst near the target: from hit_position to the target's surface.
  std::optional<double> blast_distance = {};

  friend bool operator==(const Aim&, const Aim&) = default;
};

// A shot that cannot be made is an answer, not an error.
enum class Outcome : std::int32_t {
  kUnspecified = 0,
  kHit = 1,
  kOutOfReach = 2,
  // At least one aim within the weapon's limits reaches the target, and each such meets something.
  kBlocked = 3,
  // The target is in reach, but only outside the weapon's limits.
  kOutsideLimits = 4,
  // At launch the target is no farther from the pivot than the muzzle is. The one aim points at
  // the target, or at yaw 0 if they coincide, with flight time 0.
  kPointBlank = 5,
  // The work limit ran out before the selected aim was found or ruled out.
  kUndecided = 6,
  // Batches only: this row was refused.
  kInvalid = 7,
};

// One shot's answer in brief. The fields are those of Aim, and zeros where there is no aim.
struct ShotAnswer {
  Outcome outcome = Outcome::kUnspecified;
  Vec3 direction = {};
  Vec3 launch_position = {};
  Vec3 launch_velocity = {};
  double flight_time = 0;
  double launch_time = 0;
  std::optional<int> aim_point = {};

  bool has_aim() const { return outcome == Outcome::kHit || outcome == Outcome::kPointBlank; }

  friend bool operator==(const ShotAnswer&, const ShotAnswer&) = default;
};

// Which of the clear, permitted aims to return.
enum class Selection : std::int32_t {
  // As kEarliest.
  kUnspecified = 0,
  // The shortest flight.
  kEarliest = 1,
  // The longest flight: the high arc.
  kLatest = 2,
  // By flight time. Not for batches or lobs.
  kAll = 3,
};

// Where a flight meets the ground, an obstacle or the level.
struct Impact {
  // From the launch.
  double time = 0;
  // On the surface that was struck.
  Vec3 point = {};
  // Unit length, out of that surface.
  Vec3 normal = {};
  // What was struck. With none of these set, it is the ground.
  // An index in World::obstacles.
  std::optional<int> obstacle = {};
  // An index in Level::meshes, and the number of the triangle in that mesh.
  std::optional<int> level_mesh = {};
  std::optional<int> triangle = {};
  // An index in Level::obstacles.
  std::optional<int> level_obstacle = {};
};

enum class Hindrance : std::int32_t {
  kUnspecified = 0,
  kMinElevation = 1,
  kMaxElevation = 2,
  kMinYaw = 3,
  kMaxYaw = 4,
  // The aim exists now, but no longer by the time that the turret has turned to it.
  kTurnRate = 5,
  kGround = 6,
  kObstacle = 7,
  kLevel = 8,
  // The burst would reach the shooter.
  kOwnBlast = 9,
};

// An aim that reaches the target but cannot be used.
struct RuledOutAim {
  Aim aim = {};
  Hindrance hindrance = Hindrance::kUnspecified;
  // For kGround, kObstacle and kLevel.
  std::optional<Impact> impact = {};
};

}  // namespace vorhalt

#endif  // VORHALT_AIM_H_
