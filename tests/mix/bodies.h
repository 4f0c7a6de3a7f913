// Bodies for the mixed scenes. The references know no bodies, so the scene has the way that
// docs/targets.md prescribes as a path, and a floor and a wall that lead a body along it.

#ifndef VORHALT_TESTS_MIX_BODIES_H_
#define VORHALT_TESTS_MIX_BODIES_H_

#include <optional>
#include <vector>

#include "tests/mix/mixed_scenes.h"

namespace vorhalt::test {

struct BodyWay {
  // In radii.
  double standing_height = 0;
  // Measured from the target's position. Without a floor among them, the ground is the floor.
  std::vector<Box> boxes = {};
  std::optional<double> ground_height = {};
};

// Gives the target a radius, and a path from the origin. Empty in a world without gravity.
std::optional<BodyWay> DrawBodyWay(Random& random, Scene& scene);

// Takes out whatever else would carry or stop the body, and puts in its floor and its wall.
void BuildBodyWay(const BodyWay& way, MixedScene& mixed);

// The body that starts along the path of `target`.
Target BodyOn(Target target, double height_in_radii);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MIX_BODIES_H_
