// The baseline in vacuum: the intercept quartic, handed to GSL's polynomial solver.
#ifndef VORHALT_TESTS_BENCH_GSL_INTERCEPT_H_
#define VORHALT_TESTS_BENCH_GSL_INTERCEPT_H_

#include "vorhalt/batch.h"

namespace vorhalt::test {

// Writes each row's outcome, direction and earliest flight time. It checks no input, knows no
// barrel or delay, and needs every vector column and a target that is not in free fall.
void SolveWithGsl(const Vec3& gravity, const ShotGroup& group, const AimColumns& aims);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_GSL_INTERCEPT_H_
