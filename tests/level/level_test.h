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

inline testing::AssertionResult IsNear(const Vec3& actual, const Vec3& expected,
                                       double tolerance = 1e-6) {
  if (Distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z
                                     << ") is off by " << Distance(actual, expected);
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_LEVEL_TEST_H_
