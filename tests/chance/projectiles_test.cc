// Hit chances of rockets, spinning balls and shells with a blast.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>
#include <optional>

#include "tests/chance/referee.h"
#include "tests/core/expect.h"
#include "tests/level/reference_cover.h"
#include "tests/support/random_forces.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

HitChanceAnswer Solve(const HitChanceRequest& request) {
  return Answer(MaximizeHitChance(request));
}

// Where the reference flight meets cover within three times the aim's time, and when.
std::optional<FlightState> BurstOf(const HitChanceRequest& request, Aim aim) {
  const Scene scene = {request.world, request.shooter, request.weapon, request.target};
  aim.flight_time *= 3;
  const FlownShot shot(scene, aim);
  const std::optional<Contact> contact = shot.FirstContact(aim.flight_time, 0);
  return contact ? std::optional(shot.flight().At(contact->time)) : std::nullopt;
}

// For an open floor, on which nothing hides a burst.
bool HitsOrBlasts(const HitChanceRequest& request, const Aim& aim, const Trail& trail) {
  const std::optional<FlightState> burst = BurstOf(request, aim);
  const double reach = request.target.radius + request.weapon.projectile.blast_radius;
  return Hits(request, aim, trail) ||
         (burst && Distance(burst->position, trail(aim.launch_time + burst->time)) <= reach);
}

// From a shoulder, at a target whose centre is 1 m above the floor.
void TakeRocketLauncher(HitChanceRequest& request) {
  request.world.ground_height = -1;
  request.shooter.position.y = 1;
  request.weapon.muzzle_speed = 10;
  request.weapon.projectile = {.motor = Motor{.acceleration = 40, .ignores_gravity = true},
                               .blast_radius = 3};
}

TEST(VaryingForces, CarryTheShotToWhereTheTargetWillBe) {
  Random random("Forces");
  for (int draw = 0; draw < ShotCount(12, 300); ++draw) {
    Scene scene = {Duel().world, {}, Duel().weapon, Duel().target};
    scene.weapon.muzzle_speed = 40;
    scene.weapon.projectile = {.mass = 1, .drag_factor = random.OneOf({0.0, 0.003})};
    scene.weapon.projectile.max_flight_time = 10;
    if (random.Chance(0.5)) scene.world.stepping = Stepping{AnyIntegrator(random)};
    AddVaryingForces(random, Rockets::kSome, scene);
    SCOPED_TRACE(Describe(scene));
    HitChanceRequest request = {scene.world, scene.shooter, scene.weapon, scene.target};
    request.motion =
        WeightedPaths{{{{kMark + Vec3{0, 0, 50}}, 6, 0.7}, {{kMark - Vec3{0, 0, 50}}, 6, 0.3}}};
    request.target.radius = 0.01;
    const HitChanceAnswer sharp = Solve(request);
    ASSERT_EQ(sharp.outcome, Outcome::kHit);
    EXPECT_TRUE(Hits(request, *sharp.aim, Running({0, 0, 6})));
    EXPECT_NEAR(sharp.hit_chance, 0.7, 0.04);

    request.target.radius = 0.6;
    request.weapon.spread_degrees = 0.8;
    const HitChanceAnswer scattered = Solve(request);
    constexpr int kShots = 300;
    double hits = 0;
    for (int shot = 0; shot < kShots; ++shot)
      hits +=
          Hits(request, WithSpread(request, *scattered.aim, random), Running({0, 0, 6})) ? 1 : 0;
    EXPECT_NEAR(scattered.hit_chance, 0.7 * hits / kShots, 0.08);
  }
}

TEST(VaryingForces, ARocketFromRestHasAChanceAndAReach) {
  HitChanceRequest request = Duel();
  request.weapon.muzzle_speed = 0;
  request.weapon.projectile.motor = Motor{.acceleration = 60, .burn_time = 0.8};
  request.target.velocity = {0, 0, 6};
  request.wanted_hit_chance = 0.4;
  const HitChanceAnswer answer = Solve(request);
  EXPECT_EQ(answer.best_hit_chance, 1);
  EXPECT_TRUE(Hits(request, *answer.best_aim, Running({0, 0, 6})));
  EXPECT_NEAR(answer.hit_chance, 0.4, 0.04);
  request.target.position.x = 5000;
  EXPECT_EQ(Solve(request).outcome, Outcome::kOutOfReach);
}

TEST(Blast, SendsARocketAtADodgersFeet) {
  Random random("Feet");
  constexpr int kFutures = 4;
  const int shots = ShotCount(60, 1'000);
  double hits = 0;
  double stated = 0;
  double chest_hits = 0;
  int at_feet = 0;
  for (int shot = 0; shot < shots; ++shot) {
    const std::vector<Trail> trails = MakeFutures(Habit::kKeyMasher, kFutures, random);
    HitChanceRequest request = Watch(trails.front(), {}, random);
    TakeRocketLauncher(request);
    const HitChanceAnswer answer = Solve(request);
    HitChanceRequest without = request;
    without.weapon.projectile.blast_radius = 0;
    const Aim at_chest = Solve(without).aim.value();
    for (const Trail& trail : trails) {
      hits += HitsOrBlasts(request, answer.aim.value(), trail) ? 1.0 / kFutures / shots : 0;
      chest_hits += HitsOrBlasts(request, at_chest, trail) ? 1.0 / kFutures / shots : 0;
    }
    stated += answer.hit_chance / shots;
    at_feet += std::abs(answer.aim->hit_position.y + 1) < 1e-6 ? 1 : 0;
  }
  std::printf("At the feet: hits %.1f%%, stated %.1f%%. At the chest: %.1f%%\n", 100 * hits,
              100 * stated, 100 * chest_hits);
  EXPECT_GT(at_feet, 0.8 * shots);
  EXPECT_GT(hits, chest_hits + 0.15);
  EXPECT_NEAR(stated, hits, 0.12);
}

TEST(Blast, CountsTowardsTheWantedChance) {
  HitChanceRequest request = Duel();
  TakeRocketLauncher(request);
  request.target.velocity = {0, 0, 6};
  request.wanted_hit_chance = 0.4;
  request.sample_count = 500;
  const int shots = ShotCount(200, 2'000);
  double hits = 0;
  for (request.seed = 0; request.seed < shots; ++request.seed)
    hits += HitsOrBlasts(request, Solve(request).aim.value(), Running({0, 0, 6})) ? 1 : 0;
  EXPECT_NEAR(hits / shots, 0.4, 3.5 * std::sqrt(0.24 / shots));
}

TEST(Blast, NoErringAimBurstsAtItsShooter) {
  HitChanceRequest request = Duel();
  TakeRocketLauncher(request);
  request.target.position.x = 5;
  request.wanted_hit_chance = 0.2;
  request.sample_count = 100;
  for (request.seed = 0; request.seed < 40; ++request.seed) {
    const HitChanceAnswer answer = Solve(request);
    EXPECT_GT(answer.aim_error_degrees, 10);
    const std::optional<FlightState> burst = BurstOf(request, answer.aim.value());
    EXPECT_TRUE(!burst || Distance(burst->position, request.shooter.position) >= 3);
  }
  request.world.ground_height.reset();
  request.target.position.x = 2;
  EXPECT_EQ(Solve(request).outcome, Outcome::kOutsideLimits);
}

TEST(Blast, ReachesADodgerBehindCoverButNotThroughAWall) {
  HitChanceRequest request = Duel();
  TakeRocketLauncher(request);
  request.motion = RandomAcceleration{.max_acceleration = 2, .max_speed = 1};
  request.world.obstacles = {{Box{{28.5, 0, 0}, {0.1, 9, 1.2}}}, {Box{{31.5, 0, 0}, {0.1, 9, 9}}}};
  const HitChanceAnswer beside = Solve(request);
  EXPECT_GT(beside.hit_chance, 0.9);
  EXPECT_TRUE(HitsOrBlasts(request, beside.aim.value(), Running({})));
  request.world.obstacles[0] = {Box{{28.5, 0, 0}, {0.1, 9, 50}}};
  EXPECT_EQ(Solve(request).outcome, Outcome::kBlocked);
}

TEST(Blast, OfAFuseCountsInTheAir) {
  HitChanceRequest request = Duel();
  request.world.gravity = Vec3{};
  request.weapon.projectile = {.fuse_time = 0.95, .blast_radius = 2.4};
  request.weapon.spread_degrees = 3;
  request.sample_count = 20'000;
  // The shells burst on a sphere of 28.5 m, of which the target reaches a cap.
  const double cap = std::acos((28.5 * 28.5 + 30 * 30 - 3 * 3) / (2 * 28.5 * 30)) / (3 * kDegree);
  EXPECT_NEAR(Solve(request).hit_chance, 1 - std::exp(-cap * cap / 2), 0.012);
}

}  // namespace
}  // namespace vorhalt::test
