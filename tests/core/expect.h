// Assertions that the core's tests share.
#ifndef VORHALT_TESTS_CORE_EXPECT_H_
#define VORHALT_TESTS_CORE_EXPECT_H_

#include <gtest/gtest.h>

#include <stdexcept>
#include <utility>

#include "tests/support/describe.h"
#include "tests/support/vectors.h"
#include "vorhalt/result.h"

namespace vorhalt::test {

inline testing::AssertionResult IsNear(const Vec3& actual, const Vec3& expected, double tolerance) {
  if (Distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << Describe(actual) << " is " << Distance(actual, expected) << " from "
         << Describe(expected) << ", more than " << tolerance;
}

// A refusal ends the test, with its message.
template <typename T>
T Answer(Result<T> result) {
  if (!result.ok()) throw std::runtime_error("Refused: " + result.error().Message());
  return *std::move(result);
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CORE_EXPECT_H_
