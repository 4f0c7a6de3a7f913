// Flights in real physics engines, in single precision, driven as a game would drive them.
#ifndef VORHALT_TESTS_ENGINES_REAL_ENGINES_H_
#define VORHALT_TESTS_ENGINES_REAL_ENGINES_H_

#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// Each returns the body's position at the launch and after every step, for this many frames.
// The request gives the frame time, the steps per frame and a mass.
std::vector<Vec3> FlyInBullet(const InterceptRequest& shot, const Aim& aim, int frames);
std::vector<Vec3> FlyInBox2d(const InterceptRequest& shot, const Aim& aim, int frames);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_ENGINES_REAL_ENGINES_H_
