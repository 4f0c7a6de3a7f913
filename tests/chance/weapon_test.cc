// Spread, radii, flight models, limits, cover and difficulty.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>
#include <string>

#include "tests/chance/referee.h"
#include "tests/core/expect.h"
#include "tests/level/reference_turret.h"
#include "tests/support/mixed_shots.h"

namespace vorhalt::test {
namespace {

HitChanceAnswer Solve(const HitChanceRequest& request) {
  return Answer(MaximizeHitChance(request));
}

// The target runs left, or less often right.
HitChanceRequest AtAFork() {
  HitChanceRequest request = Duel();
  request.motion =
      WeightedPaths{{{{kMark + Vec3{0, 0, 50}}, 6, 0.7}, {{kMark - Vec3{0, 0, 50}}, 6, 0.3}}};
  return request;
}

double ShareOfHits(const HitChanceRequest& request, const Aim& aim, const Trail& trail) {
  constexpr int kShots = 1'000;
  Random random("Spread");
  double hits = 0;
  for (int i = 0; i < kShots; ++i) {
    hits += Hits(request, WithSpread(request, aim, random), trail) ? 1 : 0;
  }
  return hits / kShots;
}

TEST(Spread, AloneMatchesTheFormula) {
  for (const bool planar : {false, true}) {
    for (const double sigma : {0.3, 0.7, 1.0, 2.0, 5.0}) {
      HitChanceRequest request = Duel();
      request.world = {.gravity = Vec3{}, .planar = planar};
      request.target.radius = 0.4;
      request.weapon.projectile.radius = 0.2;
      request.weapon.spread_degrees = sigma;
      request.sample_count = 20'000;
      const double ratio = std::asin(0.6 / 30) / (sigma * kDegree);
      const double chance =
          planar ? std::erf(ratio / std::sqrt(2.0)) : 1 - std::exp(-ratio * ratio / 2);
      const double error = std::sqrt(chance * (1 - chance) / request.sample_count);
      EXPECT_NEAR(Solve(request).hit_chance, chance, 4 * error) << sigma << " " << planar;
    }
  }
}

TEST(Spread, HasNoEffectOnAnIntercept) {
  HitChanceRequest request = Duel();
  const Vec3 direction = PlainLead(request)->direction;
  request.weapon.spread_degrees = 5;
  EXPECT_EQ(PlainLead(request)->direction, direction);
}

TEST(Spread, LeavesAPointInReachWithNoChance) {
  HitChanceRequest request = AtAFork();
  request.target = {.position = kMark, .velocity = {100, 0, 0}};
  request.weapon.spread_degrees = 1;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_EQ(answer.hit_chance, 0);
}

TEST(FlightModels, AllCarryTheShotToWhereTheTargetWillBe) {
  for (const FlightModel& model : kFlightModels) {
    SCOPED_TRACE(model);
    HitChanceRequest request = AtAFork();
    request.world.stepping = model.stepping;
    request.world.wind = {-5, 0, 12};
    request.shooter.velocity = {2, 0, -3};
    request.weapon = {.muzzle_speed = 40,
                      .projectile = model.projectile,
                      .charge = 0.75,
                      .barrel_length = 1,
                      .fire_delay = 0.3};
    request.target.radius = 0.01;
    const HitChanceAnswer sharp = Solve(request);
    EXPECT_TRUE(Hits(request, *sharp.aim, Running({0, 0, 6})));
    EXPECT_NEAR(sharp.hit_chance, 0.7, 0.03);

    request.target.radius = 0.6;
    request.weapon.spread_degrees = 0.8;
    const HitChanceAnswer spread = Solve(request);
    EXPECT_NEAR(spread.hit_chance, 0.7 * ShareOfHits(request, *spread.aim, Running({0, 0, 6})),
                0.045);
  }
}

// The shots reach 30^2 / 9.81 = 91.74 on the level. There the boundary of all that they reach
// slopes at 45 degrees.
TEST(Radii, BringATargetWithinReachWhoseCentreIsNot) {
  HitChanceRequest request = Duel();
  request.target = {.position = {94, 0, 0}, .radius = 1};
  request.weapon.projectile.radius = 1;
  ASSERT_FALSE(PlainLead(request));
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.hit_chance, 1);
  ASSERT_TRUE(answer.aim);
  EXPECT_TRUE(Hits(request, *answer.aim, [&](double) { return request.target.position; }));
  request.target.position.x = 95;
  EXPECT_EQ(Solve(request).outcome, Outcome::kOutOfReach);
}

TEST(Radii, BringATargetWithinTheFlightTime) {
  for (const FlightModel& model : kFlightModels) {
    SCOPED_TRACE(model);
    HitChanceRequest request = Duel();
    request.world.stepping = model.stepping;
    request.weapon.projectile = model.projectile;
    request.weapon.projectile.max_flight_time = PlainLead(request)->flight_time - 0.01;
    ASSERT_FALSE(PlainLead(request));
    const HitChanceAnswer answer = Solve(request);
    EXPECT_EQ(answer.hit_chance, 1);
    ASSERT_TRUE(answer.aim);
    EXPECT_TRUE(Hits(request, *answer.aim, Running({})));
  }
}

TEST(Limits, TurnTheShotToTheFutureThatTheyPermit) {
  HitChanceRequest request = AtAFork();
  request.weapon.min_yaw_degrees = 90;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_TRUE(Hits(request, *answer.aim, Running({0, 0, -6})));
  EXPECT_NEAR(answer.hit_chance, 0.3, 0.03);
}

TEST(Limits, LeaveAMortarTheHighArc) {
  HitChanceRequest request = AtAFork();
  request.weapon.min_elevation_degrees = 45;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_GE(answer.aim->angles.elevation_degrees, 45);
  EXPECT_NEAR(answer.hit_chance, 0.7, 0.03);
  EXPECT_TRUE(Hits(request, *answer.aim, Running({0, 0, 6})));
}

TEST(Limits, GiveATurretTimeToTurn) {
  HitChanceRequest request = AtAFork();
  request.weapon.yaw_degrees_per_second = 60;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_GE(answer.aim->launch_time, TurnTime(request.weapon, {}, answer.aim->hull_angles) - 1e-9);
  EXPECT_TRUE(Hits(request, *answer.aim, Running({0, 0, 6})));
  EXPECT_NEAR(answer.hit_chance, 0.7, 0.03);
}

TEST(Cover, TurnsTheShotToTheFutureInTheOpen) {
  HitChanceRequest request = AtAFork();
  request.world.obstacles = {{Box{{25, 0, 52}, {0.1, 100, 50}}}};
  const HitChanceAnswer answer = Solve(request);
  EXPECT_TRUE(Hits(request, *answer.aim, Running({0, 0, -6})));
  EXPECT_NEAR(answer.hit_chance, 0.3, 0.03);
}

TEST(Cover, IsShotOver) {
  HitChanceRequest request = AtAFork();
  request.world.obstacles = {{Box{{15, 0, 0}, {0.1, 8, 100}}}};
  const HitChanceAnswer answer = Solve(request);
  EXPECT_GT(answer.aim->angles.elevation_degrees, 45);
  EXPECT_NEAR(answer.hit_chance, 0.7, 0.03);
}

TEST(Cover, LeavesThePartThatShows) {
  HitChanceRequest request = Duel();
  request.world = {.gravity = Vec3{}, .obstacles = {{Box{{29, -4.75, 0}, {0.1, 5, 5}}}}};
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.hit_chance, 1);
  EXPECT_EQ(answer.intercept_hit_chance, 0);
  EXPECT_TRUE(Hits(request, answer.aim.value(), Running({})));
}

TEST(Cover, TakesItsShareOfASpreadAndMovesTheAim) {
  HitChanceRequest request = Duel();
  request.world = {.gravity = Vec3{}, .obstacles = {{Box{{20, -5.01, 0}, {0.1, 5, 5}}}}};
  request.weapon.spread_degrees = 0.4;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_NEAR(answer.hit_chance, ShareOfHits(request, *answer.aim, Running({})), 0.05);
  EXPECT_NEAR(answer.intercept_hit_chance, 0.52, 0.04);
  EXPECT_GT(answer.hit_chance, 0.75);
}

TEST(Outcomes, SayWhyThereIsNoAim) {
  const auto expect = [](const HitChanceRequest& request, Outcome outcome) {
    const HitChanceAnswer answer = Solve(request);
    EXPECT_EQ(answer.outcome, outcome);
    EXPECT_FALSE(answer.aim || answer.best_aim);
    EXPECT_EQ(answer.hit_chance, 0);
  };
  HitChanceRequest request = AtAFork();
  request.weapon.muzzle_speed = 10;
  expect(request, Outcome::kOutOfReach);
  request = AtAFork();
  request.weapon.max_yaw_degrees = 0;
  expect(request, Outcome::kOutsideLimits);
  request = AtAFork();
  request.world.obstacles = {{Box{{15, 0, 0}, {0.1, 100, 100}}}};
  expect(request, Outcome::kBlocked);
}

TEST(Outcomes, IncludePointBlank) {
  HitChanceRequest request = Duel();
  request.target.position = {0.8, 0, 0};
  request.weapon.barrel_length = 1;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.outcome, Outcome::kPointBlank);
  EXPECT_EQ(answer.aim->direction, (Vec3{1, 0, 0}));
  EXPECT_EQ(answer.hit_chance, 1);
}

TEST(Difficulty, MeetsTheWantedChance) {
  struct Case {
    Habit habit;
    double wanted;
    double spread;
  };
  for (const Case& c : {Case{Habit::kRunner, 0.3, 0}, Case{Habit::kWeaver, 0.7, 0.3},
                        Case{Habit::kRandomStrafer, 0.1, 0}}) {
    Random random("Difficulty");
    const int shots = ShotCount(500, 2'000);
    const Record record =
        Play(c.habit, {.observations = 100}, shots, 1, random, [&](auto& request) {
          request.wanted_hit_chance = c.wanted;
          request.weapon.spread_degrees = c.spread;
          if (shots == 500) request.sample_count = kMinChanceSamples;
        });
    std::printf("%-14s wanted %.0f%%, hits %.1f%%, stated %.1f%% of %d\n",
                std::string(NameOf(c.habit)).c_str(), 100 * c.wanted, 100 * record.hits,
                100 * record.stated, shots);
    EXPECT_NEAR(record.hits, c.wanted, 0.05);
    EXPECT_NEAR(record.stated, c.wanted, 0.02);
  }
}

TEST(Difficulty, GivesTheErrorOfTheFormulaAndShotsThatScatterByIt) {
  constexpr int kShots = 100;
  HitChanceRequest request = Duel();
  request.world.gravity = Vec3{};
  request.wanted_hit_chance = 0.3;
  request.sample_count = kMinChanceSamples;
  double error = 0;
  double square = 0;
  for (request.seed = 0; request.seed < kShots; ++request.seed) {
    const HitChanceAnswer answer = Solve(request);
    ASSERT_EQ(answer.best_hit_chance, 1);
    error += answer.aim_error_degrees / kShots;
    square += std::pow(Distance(answer.aim->direction, answer.best_aim->direction), 2) / kShots;
  }
  const double expected = std::asin(0.6 / 30) / std::sqrt(-2 * std::log(0.7)) / kDegree;
  EXPECT_NEAR(error, expected, 0.02 * expected);
  EXPECT_NEAR(std::sqrt(square / 2) / kDegree, expected, 0.15 * expected);
}

TEST(Difficulty, CannotRaiseTheChance) {
  HitChanceRequest request = AtAFork();
  request.wanted_hit_chance = 0.9;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.aim_error_degrees, 0);
  EXPECT_EQ(answer.aim->direction, answer.best_aim->direction);
  EXPECT_NEAR(answer.hit_chance, 0.7, 0.03);
}

TEST(Difficulty, LeavesAShotAloneThatCannotMiss) {
  HitChanceRequest request = Duel();
  request.target.position = {0.3, 0, 0};
  request.wanted_hit_chance = 0.3;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.aim_error_degrees, 0);
  EXPECT_EQ(answer.hit_chance, 1);
}

TEST(Difficulty, KeepsToThePlaneAndTheLimits) {
  HitChanceRequest request = Duel();
  request.world.planar = true;
  request.weapon.max_elevation_degrees = 11;
  request.wanted_hit_chance = 0.2;
  request.sample_count = 1'000;
  for (request.seed = 0; request.seed < 20; ++request.seed) {
    const HitChanceAnswer answer = Solve(request);
    EXPECT_EQ(answer.aim->direction.z, 0);
    EXPECT_LE(answer.aim->angles.elevation_degrees, 11 + 1e-9);
    EXPECT_NEAR(answer.hit_chance, 0.2, 0.06);
  }
}

}  // namespace
}  // namespace vorhalt::test
