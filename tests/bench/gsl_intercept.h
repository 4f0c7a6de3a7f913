// The vacuum baseline: the textbook quartic on GSL's polynomial solver, with no input checks.
#ifndef VORHALT_TESTS_BENCH_GSL_INTERCEPT_H_
#define VORHALT_TESTS_BENCH_GSL_INTERCEPT_H_

#include "vorhalt/batch.h"

namespace vorhalt::test {

// Fills outcomes, directions and flight times with each row's earliest or latest aim. The group
// must have all its columns of motion and its charges, and no barrel or delay.
void SolveWithGsl(const Vec3& gravity, const ShotGroup& group, const AimColumns& aims);

// The CPU time of one such solve, as a mean over this many mixed shots.
double SecondsOfGslSolve(int shots);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_GSL_INTERCEPT_H_
