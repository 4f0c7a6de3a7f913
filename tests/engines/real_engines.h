// Flights in real physics engines, in single precision, driven as a game would drive them.
#ifndef VORHALT_TESTS_ENGINES_REAL_ENGINES_H_
#define VORHALT_TESTS_ENGINES_REAL_ENGINES_H_

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// The request gives the forces, a mass and the frame time. What else it leaves unset, the engine
// does by its own defaults. Of the aim only the launch counts.
struct FiredShot {
  InterceptRequest request;
  Aim aim;
  double seconds = 0;
};

// The body's position at the launch and after every step, or every frame where the engine does not
// show its steps.
struct EnginePath {
  double interval = 0;
  std::vector<Vec3> points = {};
};

// An engine goes by the name of its rule. It takes many shots at once, since some are slow to
// start.
std::vector<EnginePath> FlyIn(Integrator engine, const std::vector<FiredShot>& shots);

// Those that this build can drive. Godot is among them where VORHALT_GODOT is the command for it.
std::vector<Integrator> RealEngines();

// Skips an engine that is not installed, or in CI fails.
class InRealEngine : public testing::TestWithParam<Integrator> {
 protected:
  void SetUp() override;
};

std::string EngineName(const testing::TestParamInfo<Integrator>& test);

struct Miss {
  // From the target at the aim's flight time, and at any time.
  double on_time = 0;
  double closest = 0;
  // Of the flight up to the aim's time.
  double path_length = 0;
};

// The path must last beyond the aim's flight time.
Miss MissOf(const FiredShot& shot, const EnginePath& path);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_ENGINES_REAL_ENGINES_H_
