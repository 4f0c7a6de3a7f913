// What the tests of this folder share.
#ifndef VORHALT_TESTS_LEVEL_LEVEL_TEST_H_
#define VORHALT_TESTS_LEVEL_LEVEL_TEST_H_

#include <gtest/gtest.h>

#include <string>

#include "tests/level/judge.h"
#include "tests/level/scenes.h"
#include "tests/support/random.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {

// A suite whose tests run under every flight model, each with random numbers of its own.
class ModelTest : public testing::TestWithParam<FlightModel> {
 protected:
  Random random_{testing::UnitTest::GetInstance()->current_test_info()->name()};
};

#define VORHALT_UNDER_EVERY_MODEL(suite)                                        \
  INSTANTIATE_TEST_SUITE_P(Level, suite, testing::ValuesIn(EveryFlightModel()), \
                           testing::PrintToStringParamName())

// Solves, and holds the whole answer against the references.
inline InterceptAnswer Judged(const Scene& scene) {
  InterceptAnswer answer = Solved(scene);
  EXPECT_EQ(FaultOfAnswer(scene, answer), "");
  return answer;
}

// The solver's verdict on the direct shot, and a simulation of that shot, which must agree.
inline void ExpectDirectShot(bool clear, const Scene& scene) {
  const InterceptAnswer answer = Solved(scene);
  ASSERT_FALSE(answer.aims.empty() && answer.ruled_out.empty());
  EXPECT_EQ(answer.ruled_out.empty(), clear);
  const Aim& direct = answer.ruled_out.empty() ? answer.aims[0] : answer.ruled_out[0].aim;
  EXPECT_EQ(Simulated(ReplayOf(scene, direct)).ended_by == FlightEnd::kTarget, clear);
}

inline Scene Rifle(const FlightModel& model, double muzzle_speed, const Vec3& target) {
  Scene scene = Under(model, SceneOnEarth(muzzle_speed, target));
  if (scene.world.stepping) scene.weapon.projectile.max_speed = 0;
  scene.weapon.projectile.max_flight_time = 5;
  return scene;
}

inline testing::AssertionResult IsNear(const Vec3& actual, const Vec3& expected,
                                       double tolerance = 1e-6) {
  if (Distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z
                                     << ") is off by " << Distance(actual, expected);
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_LEVEL_TEST_H_
