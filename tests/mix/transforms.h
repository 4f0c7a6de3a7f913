// Changes to a scene that must not change its verdict.

#ifndef VORHALT_TESTS_MIX_TRANSFORMS_H_
#define VORHALT_TESTS_MIX_TRANSFORMS_H_

#include <vector>

#include "tests/level/scenes.h"
#include "tests/support/random.h"

namespace vorhalt::test {

// As an engine would hold it.
Scene RoundedTo32Bits(Scene scene);

// Turned about `up`, moved, and in another unit of length.
Scene Transformed(Random& random, Scene scene);

// As they are `seconds` later.
void Move(double seconds, std::vector<Obstacle>& obstacles);

// With a rounding error in the z of every position and velocity.
Scene WithNoiseInZ(Random& random, Scene scene);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MIX_TRANSFORMS_H_
