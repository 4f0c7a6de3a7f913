// Random motors, drag curves, layers of air and spin.
#ifndef VORHALT_TESTS_SUPPORT_RANDOM_FORCES_H_
#define VORHALT_TESTS_SUPPORT_RANDOM_FORCES_H_

#include "tests/support/random.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// Any of all, and Havok's own rule most often.
Integrator AnyIntegrator(Random& random);

enum class Rockets { kNone, kSome };

// Gives the shot at least one of them, in sizes that suit its muzzle speed and where its shooter
// is. It uses no maths library, so its bits are fixed.
void AddVaryingForces(Random& random, Rockets rockets, InterceptRequest& shot);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_RANDOM_FORCES_H_
