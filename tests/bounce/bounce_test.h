// What the tests of this folder share.
#ifndef VORHALT_TESTS_BOUNCE_BOUNCE_TEST_H_
#define VORHALT_TESTS_BOUNCE_BOUNCE_TEST_H_

#include <cmath>

#include "tests/bounce/grenades.h"
#include "tests/level/level_test.h"
#include "tests/level/meshes.h"

namespace vorhalt::test {

inline constexpr double kG = 9.81;
inline constexpr BounceModel kRigid = BounceModel::kRigidBall;

// On Earth, in an empty world, for up to 10 s.
inline TrajectoryRequest Toss(const Vec3& from, const Vec3& velocity, const Bounce& bounce,
                              double radius = 0) {
  return {.world = {.gravity = kEarthGravity},
          .shooter = {from},
          .weapon = {.projectile = {.radius = radius, .max_flight_time = 10, .bounce = bounce}},
          .launch = LaunchVelocity{velocity}};
}

inline Trajectory Flown(const TrajectoryRequest& request) {
  return ValueOf(SimulateTrajectory(request));
}

inline Quaternion TurnAbout(const Vec3& axis, double degrees) {
  const Vec3 part = axis * std::sin(degrees * kDegree / 2);
  return {part.x, part.y, part.z, std::cos(degrees * kDegree / 2)};
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BOUNCE_BOUNCE_TEST_H_
