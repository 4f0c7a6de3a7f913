// Real engines fire the returned aims at a moving target.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <limits>
#include <optional>
#include <vector>

#include "tests/engines/real_engines.h"
#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// The solver's tolerance, and the engine's rounding to single precision in every step. Where only
// whole frames are seen, the steps between them sag below the straight line.
double AllowedMiss(const FiredShot& shot, const EnginePath& path, const Miss& miss) {
  const FlightRules rules(shot.request.world, shot.request.weapon.projectile);
  const double steps = shot.aim.flight_time / rules.step();
  const auto last = static_cast<std::size_t>(shot.aim.flight_time / path.interval);
  const Vec3 bend = path.points.at(last + 1) - 2 * path.points[last] + path.points.at(last - 1);
  const double sag = path.interval > 1.5 * rules.step() ? Length(bend) / 8 : 0;
  return (kAimTolerance + steps * std::numeric_limits<float>::epsilon() / 2) * miss.path_length +
         sag;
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

// Unset: the engine's default. Godot has no sub-steps.
std::vector<std::optional<int>> StepsToTry(Integrator engine) {
  if (engine == Integrator::kBullet || engine == Integrator::kBox2dV2) return {1, 2, 4};
  if (engine == Integrator::kGodot || engine == Integrator::kGodotJolt) return {std::nullopt};
  return {std::nullopt, 2};
}

class EngineTest : public InRealEngine {
 protected:
  void AddHit(const InterceptRequest& request, const Aim& aim) {
    hits_.push_back({request, aim, aim.flight_time + 0.1});
  }
  void AddMiss(const InterceptRequest& request, const Aim& aim) {
    misses_.push_back({request, aim, aim.flight_time + 1});
  }

  // The misses must be by `least` or more, and far beyond what is allowed.
  void Fire(const char* misses_are, double least) const {
    std::vector<FiredShot> shots = hits_;
    shots.insert(shots.end(), misses_.begin(), misses_.end());
    const std::vector<EnginePath> paths = FlyIn(GetParam(), shots);
    double worst_hit = 0;
    std::vector<double> wide;
    for (std::size_t i = 0; i < shots.size(); ++i) {
      SCOPED_TRACE(Describe(shots[i].request));
      const Miss miss = MissOf(shots[i], paths[i]);
      const double allowed = AllowedMiss(shots[i], paths[i], miss);
      if (i < hits_.size()) {
        EXPECT_LE(miss.on_time, allowed) << "after " << shots[i].aim.flight_time << " s";
        worst_hit = std::max(worst_hit, miss.on_time);
      } else {
        EXPECT_GT(miss.closest, std::max(least, 3 * allowed));
        wide.push_back(miss.closest);
      }
    }
    std::cout << IntegratorName(GetParam()) << ": worst miss " << worst_hit << " m; " << misses_are
              << " misses by " << std::ranges::min(wide) << " to " << std::ranges::max(wide)
              << " m\n";
  }

 private:
  std::vector<FiredShot> hits_;
  std::vector<FiredShot> misses_;
};

TEST_P(EngineTest, BothArcsLandAndThePlainQuarticMisses) {
  for (const double hertz : {30, 60, 128}) {
    for (const std::optional<int>& steps : StepsToTry(GetParam())) {
      for (const Projectile& projectile :
           {Projectile{.mass = 2}, Projectile{.mass = 2, .linear_damping = 0.15},
            Projectile{.mass = 2, .drag_factor = 0.008, .linear_damping = 0},
            Projectile{.mass = 2, .drag_factor = 0.004, .linear_damping = 0.1}}) {
        const InterceptRequest shot = Scene({GetParam(), 1 / hertz, steps}, projectile);
        const std::vector<Aim> aims = SolveIntercept(shot)->aims;
        ASSERT_EQ(aims.size(), 2U) << Describe(shot);
        for (const Aim& aim : aims) AddHit(shot, aim);
        AddMiss(shot, PlainAim(shot));
      }
    }
  }
  Fire("the plain quartic", 0);
}

// A shot down from a cliff leaves at the engine's default cap, and gravity would take it beyond.
TEST_P(EngineTest, AnAimAllowsForTheSpeedCap) {
  for (const double hertz : {30, 60}) {
    for (const double damping : {0.0, 0.005}) {
      InterceptRequest shot =
          Scene({GetParam(), 1 / hertz}, {.mass = 1, .linear_damping = damping});
      const double cap = FlightRules(shot.world, shot.weapon.projectile).max_speed;
      const double speed = cap > 0 ? cap : 600;
      shot.shooter.velocity = {};
      shot.weapon.muzzle_speed = speed;
      shot.target.position = {2 * speed, -2 * speed, 0};
      shot.selection = Selection::kEarliest;
      AddHit(shot, SolveIntercept(shot)->aims.at(0));

      // An engine without a cap must not be taken for one that has one, nor the reverse.
      InterceptRequest mistaken = shot;
      mistaken.weapon.projectile.max_speed = cap > 0 ? 0 : speed;
      AddMiss(shot, SolveIntercept(mistaken)->aims.at(0));
    }
  }
  Fire("an aim with the wrong cap", 0.05);
}

INSTANTIATE_TEST_SUITE_P(Engines, EngineTest, testing::ValuesIn(RealEngines()), EngineName);

class Box2dTest : public EngineTest {};

// At 30 Hz Box2D holds a body to 60 m/s. The high arc meets that only on its way down.
TEST_P(Box2dTest, BothArcsAllowForTheSpeedCap) {
  InterceptRequest shot = Scene({GetParam(), 1.0 / 30, 1}, {.mass = 1});
  shot.weapon.muzzle_speed = 60;
  shot.target.position = {150, -120, 0};
  const std::vector<Aim> aims = SolveIntercept(shot)->aims;
  ASSERT_EQ(aims.size(), 2U);
  for (const Aim& aim : aims) AddHit(shot, aim);
  shot.weapon.projectile.max_speed = 0;
  AddMiss(shot, SolveIntercept(shot)->aims.at(0));
  Fire("an aim without the cap", 1);
}

INSTANTIATE_TEST_SUITE_P(Engines, Box2dTest, testing::Values(Integrator::kBox2dV2), EngineName);

}  // namespace
}  // namespace vorhalt::test
