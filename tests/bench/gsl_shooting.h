// The drag baseline: GSL's hybrids around a flight, from the vacuum root, with no input checks.
#ifndef VORHALT_TESTS_BENCH_GSL_SHOOTING_H_
#define VORHALT_TESTS_BENCH_GSL_SHOOTING_H_

#include "vorhalt/batch.h"

namespace vorhalt::test {

// As SolveWithGsl, through drag and wind. The flight is Boost.odeint's dopri5 at `tolerance`, or
// with world.stepping PhysX's steps. A row whose search does not converge is out of reach.
void ShootWithGsl(const World& world, double tolerance, const ShotGroup& group,
                  const AimColumns& aims);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_GSL_SHOOTING_H_
