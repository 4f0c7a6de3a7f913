// The parts of requests that are as costly as the limits admit. Each is made for a shot of 30 m/s
// from the origin at a target some 60 m along X.
#ifndef VORHALT_TESTS_LEVEL_COSTLY_SCENES_H_
#define VORHALT_TESTS_LEVEL_COSTLY_SCENES_H_

#include <vector>

#include "tests/support/mixed_shots.h"
#include "vorhalt/world.h"

namespace vorhalt::test {

// Light drag, in this many steps over the 6 s that the high arc takes.
FlightModel InSteps(int steps);

// kMaxObstacles slanting rods that no shot strikes, but whose bounds hold every shot.
std::vector<Obstacle> Thicket();

// kMaxObstacles height fields with kMaxHeights between them, one on top of the other. They lie far
// below, but each has a spike that reaches above every shot.
std::vector<Obstacle> StackedFields();

// One height field of kMaxHeights, which is all spikes but for a trench along X.
std::vector<Obstacle> Trench();

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_COSTLY_SCENES_H_
