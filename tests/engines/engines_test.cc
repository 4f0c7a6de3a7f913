// Bullet and Box2D fire the returned aims at a moving target.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

#include "tests/engines/real_engines.h"
#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

struct Verdict {
  // From the target at the aim's flight time, and at any time.
  double miss = 0;
  double closest = std::numeric_limits<double>::infinity();
  // The solver's tolerance, and the engine's rounding to single precision in every step.
  double allowed = 0;
};

Verdict Fire(const InterceptRequest& shot, const Aim& aim) {
  const FlightRules rules(shot.world, shot.weapon.projectile);
  const int frames = static_cast<int>((aim.flight_time + 1) / rules.frame_time);
  const std::vector<Vec3> path = rules.integrator == Integrator::kBullet
                                     ? FlyInBullet(shot, aim, frames)
                                     : FlyInBox2d(shot, aim, frames);
  EXPECT_EQ(path.size(), static_cast<std::size_t>(frames * rules.steps_per_frame + 1));
  const auto from_target = [&](std::size_t step) {
    const double time = aim.launch_time + static_cast<double>(step) * rules.step();
    return path.at(step) - TargetAt(shot.target, time);
  };

  Verdict verdict;
  const double steps = aim.flight_time / rules.step();
  double length = 0;
  for (std::size_t step = 0; step + 1 < path.size(); ++step) {
    const Vec3 start = from_target(step);
    const Vec3 move = from_target(step + 1) - start;
    const double nearest = std::clamp(-Dot(start, move) / Dot(move, move), 0.0, 1.0);
    verdict.closest = std::min(verdict.closest, Length(start + move * nearest));
    const double share = steps - static_cast<double>(step);
    if (share >= 0 && share < 1) verdict.miss = Length(start + move * share);
    length += Distance(path[step], path[step + 1]) * std::clamp(share, 0.0, 1.0);
  }
  verdict.allowed = (kAimTolerance + steps * std::numeric_limits<float>::epsilon() / 2) * length;
  return verdict;
}

InterceptRequest Scene(const Stepping& stepping, const Projectile& projectile) {
  const bool planar = stepping.integrator == Integrator::kBox2dV2;
  const double z = planar ? 0 : 1;
  return {.world = {.gravity = kEarthGravity,
                    .wind = {-3, 0, 4 * z},
                    .stepping = stepping,
                    .planar = planar},
          .shooter = {.position = {-2, 1, z}, .velocity = {2, 0, -z}},
          .weapon = {.muzzle_speed = 36,
                     .projectile = projectile,
                     .barrel_length = 0.5,
                     .fire_delay = 0.1},
          .target = {.position = {60, 2, 5 * z}, .velocity = {-2, 0.5, 3 * z}},
          .selection = Selection::kAll};
}

// What the same shooter would get from the quartic alone.
Aim PlainAim(InterceptRequest shot) {
  shot.world.stepping.reset();
  shot.weapon.projectile = {};
  return SolveIntercept(shot)->aims.at(0);
}

class EngineTest : public testing::TestWithParam<Integrator> {};

TEST_P(EngineTest, BothArcsLandAndThePlainQuarticMisses) {
  double worst_miss = 0;
  double least_plain_miss = std::numeric_limits<double>::infinity();
  double most_plain_miss = 0;
  for (const double hertz : {30, 60, 128}) {
    for (const int steps : {1, 2, 4}) {
      for (const Projectile& projectile :
           {Projectile{.mass = 2}, Projectile{.mass = 2, .linear_damping = 0.15},
            Projectile{.mass = 2, .drag_factor = 0.008},
            Projectile{.mass = 2, .drag_factor = 0.004, .linear_damping = 0.1}}) {
        const InterceptRequest shot = Scene({GetParam(), 1 / hertz, steps}, projectile);
        SCOPED_TRACE(Describe(shot));
        const std::vector<Aim> aims = SolveIntercept(shot)->aims;
        ASSERT_EQ(aims.size(), 2U);
        for (const Aim& aim : aims) {
          const Verdict verdict = Fire(shot, aim);
          EXPECT_LE(verdict.miss, verdict.allowed) << "after " << aim.flight_time << " s";
          worst_miss = std::max(worst_miss, verdict.miss);
        }
        const Verdict plain = Fire(shot, PlainAim(shot));
        EXPECT_GT(plain.closest, 3 * plain.allowed);
        least_plain_miss = std::min(least_plain_miss, plain.closest);
        most_plain_miss = std::max(most_plain_miss, plain.closest);
      }
    }
  }
  std::cout << IntegratorName(GetParam()) << ": worst miss " << worst_miss
            << " m; the plain quartic misses by " << least_plain_miss << " to " << most_plain_miss
            << " m\n";
}

INSTANTIATE_TEST_SUITE_P(Engines, EngineTest,
                         testing::Values(Integrator::kBullet, Integrator::kBox2dV2),
                         [](const auto& test) { return std::string(IntegratorName(test.param)); });

// At 30 Hz Box2D holds a body to 60 m/s, which a shot from a cliff would exceed.
TEST(Box2dTest, AnAimAllowsForTheSpeedCap) {
  InterceptRequest shot = Scene({Integrator::kBox2dV2, 1.0 / 30, 1}, {.mass = 1});
  shot.weapon.muzzle_speed = 60;
  shot.target.position = {150, -120, 0};
  const std::vector<Aim> aims = SolveIntercept(shot)->aims;
  ASSERT_EQ(aims.size(), 2U);
  for (const Aim& aim : aims) {
    const Verdict verdict = Fire(shot, aim);
    EXPECT_LE(verdict.miss, verdict.allowed);
  }
  shot.weapon.projectile.max_speed = 0;
  EXPECT_GT(Fire(shot, SolveIntercept(shot)->aims.at(0)).closest, 1);
}

}  // namespace
}  // namespace vorhalt::test
