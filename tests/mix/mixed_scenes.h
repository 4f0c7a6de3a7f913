// Random scenes that mix every feature, each with a planted shot. A new feature joins DrawScene.

#ifndef VORHALT_TESTS_MIX_MIXED_SCENES_H_
#define VORHALT_TESTS_MIX_MIXED_SCENES_H_

#include <optional>
#include <string>

#include "tests/level/scenes.h"
#include "tests/support/random.h"

namespace vorhalt::test {

struct MixedScene {
  Scene scene;
  // Has direction, muzzle_speed, launch_time and flight_time. It meets the target.
  Aim aim;
  // It is permitted and clear, and a turret has 20 ms in which to fire it.
  bool usable = true;
  // The cover leaves it room for a search to find a slower throw.
  bool roomy = true;
  // Every figure was rounded to 32 bits after the planting.
  bool rounded = false;
  // The solver gets it in the words of reworded.h.
  bool reworded = false;
  // Set where the target's path is the way of a body, which the solver gets in its place: that
  // body's standing_height, in radii.
  std::optional<double> body_height = {};
};

MixedScene DrawScene(Random& random);

// The same with paths and turns, mounts that move, and barrels with an offset.
MixedScene DrawMovingScene(Random& random);

// The target is a body that jumps or drops, runs along a slope and stops at a wall.
MixedScene DrawBodyScene(Random& random);

// Any of these three, with aim points or any_part. The planted shot goes for one of those.
MixedScene DrawPartScene(Random& random);

// Any of these four in any engine, with a motor, spin, a drag curve or layers of air.
MixedScene DrawRocketScene(Random& random);
// The same without motors, which lobs refuse.
MixedScene DrawSpinScene(Random& random);
// Any of all these.
MixedScene DrawAnyScene(Random& random);

// Two kinds that DrawScene gives too seldom. The engine's cap clips the planted launch.
MixedScene DrawClippedScene(Random& random);
// The target is mostly out of a turret's reach, and coming nearer. The planted aim means nothing.
MixedScene DrawApproach(Random& random);

// The planted shot and the rest that Describe(Scene) leaves out, in brief.
std::string Describe(const MixedScene& mixed);

bool HasParts(const Target& target);

bool HasTurret(const Weapon& weapon);

// Whether the turret can be on `aim`, by the reference.
bool CanTurnTo(const Scene& scene, const Aim& aim);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MIX_MIXED_SCENES_H_
