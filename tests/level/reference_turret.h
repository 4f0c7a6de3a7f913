// Angles, hulls, limits and turning, written from their definitions.
#ifndef VORHALT_TESTS_LEVEL_REFERENCE_TURRET_H_
#define VORHALT_TESTS_LEVEL_REFERENCE_TURRET_H_

#include "tests/support/reference_flight.h"
#include "vorhalt/aim.h"
#include "vorhalt/shot.h"
#include "vorhalt/vec3.h"
#include "vorhalt/world.h"

namespace vorhalt::test {

// A right-handed turn.
Quaternion Turn(const Vec3& axis, double degrees);
// First `b`, then `a`.
Quaternion Product(const Quaternion& a, const Quaternion& b);
Vec3 Rotate(const Quaternion& rotation, const Vec3& vector);
Vec3 RotateBack(const Quaternion& rotation, const Vec3& vector);

// The directions that a world's angles count from.
struct Compass {
  explicit Compass(const World& world);

  Angles AnglesOf(const Vec3& direction) const;
  Vec3 DirectionOf(const Angles& angles) const;

  Vec3 up;
  // Yaw 0 and yaw 90.
  Vec3 forward;
  Vec3 side;
};

// The hull's orientation and the pivot at a time.
Quaternion HullAt(const Shooter& shooter, double time);
Vec3 PivotAt(const Shooter& shooter, double time);

// As LaunchOf, for any mount and barrel.
Launch LaunchIn(const World& world, const Shooter& shooter, const Weapon& weapon,
                const Vec3& direction);

// By how many degrees an aim relative to the hull is beyond one limit, or beyond the worst of all.
// Negative: within it. Of the two yaw limits, an aim in the forbidden sector breaks the nearer.
double DegreesBeyond(const Weapon& weapon, const Angles& aim, Hindrance limit);
double DegreesBeyondLimits(const Weapon& weapon, const Angles& aim);

// Seconds from one permitted aim to another.
double TurnTime(const Weapon& weapon, const Angles& from, const Angles& to);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_REFERENCE_TURRET_H_
