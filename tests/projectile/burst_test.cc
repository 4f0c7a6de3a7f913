// Fuses and blasts.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

#include "tests/core/expect.h"
#include "tests/level/judge.h"
#include "tests/level/reference_blast.h"
#include "tests/level/reference_turret.h"
#include "tests/level/scenes.h"
#include "tests/projectile/draws.h"
#include "tests/support/aim_judge.h"
#include "tests/support/random_forces.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

// A soldier behind a low wall's end, with another wall behind him.
Scene BehindAWall() {
  Scene scene = SceneOnEarth(60, {21.5, 1, 0});
  scene.world.ground_height = 0;
  scene.world.obstacles = {{Box{{20, 2, 2}, {0.2, 2, 3}}}, {Box{{23, 2, 0}, {0.2, 2, 10}}}};
  scene.shooter.position.y = 1.6;
  scene.target.radius = 0.4;
  scene.weapon.projectile.blast_radius = 3;
  return scene;
}

std::string FaultOfBurst(const Scene& scene, const Aim& aim) {
  return aim.blast_distance ? FaultOfAim(scene, aim) : "is no burst";
}

TEST(Burst, BesideAHiddenTargetGoesBeforeTheHighArc) {
  Scene scene = BehindAWall();
  const InterceptAnswer answer = Solved(scene);
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_LT(answer.aims[0].flight_time, 0.5);
  EXPECT_EQ(FaultOfBurst(scene, answer.aims[0]), "");
  EXPECT_EQ(answer.ruled_out.at(0).hindrance, Hindrance::kObstacle);

  ShotBatch batch({&scene, 1});
  ASSERT_FALSE(batch.Solve(Selection::kEarliest));
  EXPECT_EQ(batch.Row(0).Bits(), AsRow(answer).Bits());

  scene.selection = Selection::kAll;
  const InterceptAnswer all = Solved(scene);
  ASSERT_EQ(all.aims.size(), 2);
  EXPECT_EQ(all.aims[0], answer.aims[0]);
  EXPECT_FALSE(all.aims[1].blast_distance);
  EXPECT_GT(all.aims[1].flight_time, 10);
}

TEST(Burst, ADirectHitGoesFirst) {
  Scene scene = BehindAWall();
  scene.target.position.z = -4;
  const InterceptAnswer answer = Solved(scene);
  scene.weapon.projectile.blast_radius = 0;
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_EQ(answer.aims, Solved(scene).aims);
}

TEST(Burst, DoesNotReachThroughAWall) {
  Scene scene = BehindAWall();
  scene.weapon.max_elevation_degrees = 30;
  scene.world.obstacles[0] = {Box{{20, 5, 0}, {0, 5, 50}}};
  EXPECT_EQ(Solved(scene).outcome, Outcome::kBlocked);
}

TEST(Burst, ReachesAnAimPointThatShows) {
  Scene scene = SceneOnEarth(60, {20.5, 0.5, 0});
  scene.world.ground_height = 0;
  scene.shooter.position.y = 0.2;
  scene.weapon.max_elevation_degrees = 3;
  // A crate hides all but the head from the floor before it, and no aim may rise to the head.
  scene.world.obstacles = {{Box{{20, 0.5, 0}, {0.1, 0.5, 50}}}};
  scene.weapon.projectile.blast_radius = 3;
  scene.target.aim_points = {{}};
  EXPECT_EQ(Solved(scene).outcome, Outcome::kBlocked);
  scene.target.aim_points = {{}, {0, 1.4, 0}};
  const InterceptAnswer answer = Solved(scene);
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_LT(answer.aims[0].hit_position.x, 19.9);
}

TEST(Burst, NeverReachesItsShooter) {
  Scene scene = SceneOnEarth(30, {3, 1, 0});
  scene.shooter.position.y = 1;
  scene.weapon.projectile.blast_radius = 4;
  const InterceptAnswer open = Solved(scene);
  EXPECT_EQ(open.outcome, Outcome::kOutsideLimits);
  EXPECT_EQ(open.ruled_out.at(0).hindrance, Hindrance::kOwnBlast);
  EXPECT_EQ(Lobbed(scene, LobFlightTime{1}).ruled_out.at(0).hindrance, Hindrance::kOwnBlast);

  Scene point_blank = scene;
  point_blank.weapon.barrel_length = 3.5;
  EXPECT_EQ(Solved(point_blank).ruled_out.at(0).hindrance, Hindrance::kOwnBlast);

  // It has run clear by the time that the high arc comes down.
  Scene running = scene;
  running.shooter.velocity = {-3, 0, 0};
  EXPECT_GT(Solved(running).aims.at(0).flight_time, 5);

  // The floor behind the target is far enough.
  scene.world.ground_height = 0;
  const Aim aim = Solved(scene).aims.at(0);
  EXPECT_EQ(FaultOfBurst(scene, aim), "");
}

TEST(Burst, AddsToTheRange) {
  // The range is 91.74 m.
  Scene scene = SceneOnEarth(30, {95, 0, 0});
  scene.world.ground_height = 0;
  scene.weapon.projectile.blast_radius = 4;
  EXPECT_EQ(FaultOfBurst(scene, Solved(scene).aims.at(0)), "");
  scene.target.position.x = 96;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kOutOfReach);
}

// The shots come nearest to this target long after they have landed.
TEST(Burst, CatchesATargetThatDivesIntoTheGround) {
  Scene scene = SceneOnEarth(30, {-22.3, 146.9, 0});
  scene.world.ground_height = 0;
  scene.target.velocity = {27, -34, 0};
  scene.weapon.projectile.blast_radius = 2.5;
  EXPECT_EQ(FaultOfBurst(scene, Solved(scene).aims.at(0)), "");
}

TEST(Burst, OfALobKeepsItsShape) {
  Scene scene = BehindAWall();
  const LobAnswer answer = Lobbed(scene, LobElevation{10});
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  const Aim aim = answer.aim.value_or(Aim{});
  EXPECT_NEAR(aim.angles.elevation_degrees, 10, 1e-6);
  EXPECT_EQ(FaultOfBurst(scene, aim), "");
}

TEST(Fuse, EndsTheFlightShortOfTheTarget) {
  Scene scene = SceneInSpace(100, {203, 0, 0});
  scene.weapon.projectile.fuse_time = 2;
  const InterceptAnswer dud = Solved(scene);
  EXPECT_EQ(dud.outcome, Outcome::kOutOfReach);
  EXPECT_NEAR(dud.near_miss.value_or(NearMiss{}).distance, 3, 1e-6);
  scene.weapon.projectile.blast_radius = 5;
  const Aim aim = Solved(scene).aims.at(0);
  EXPECT_NEAR(aim.blast_distance.value_or(0), 3, 1e-3);
  EXPECT_EQ(FaultOfBurst(scene, aim), "");
}

TEST(Fuse, BurstsOverATrench) {
  Scene scene = SceneInSpace(100, {200, -2, 0});
  scene.world.obstacles = {{Box{{190, -10.5, 0}, {8, 10, 100}}}};
  scene.weapon.projectile = {.bounce = Bounce{}, .fuse_time = 2, .blast_radius = 4};
  EXPECT_EQ(FaultOfBurst(scene, Solved(scene).aims.at(0)), "");
}

// Fires into random cover, and puts the target in sight of the burst and within 0.8 of its reach.
std::optional<Scene> PlantBurst(Random& random) {
  FlightModel model = random.OneOf({kVacuum, kVacuum, kDrag, kStepped, kSteppedDrag});
  auto [scene, aim] = PlantShot(random, model, [&](PlantedScene& draw) {
    if (random.Chance(0.25)) AddVaryingForces(random, Rockets::kSome, draw.scene);
  });
  AddCover(random, {&aim, 1}, scene);
  if (random.Chance(0.5)) AddLimits(random, aim.direction, scene, aim.launch_time);
  Projectile& projectile = scene.weapon.projectile;
  projectile.blast_radius = random.Uniform(1, 6);
  if (random.Chance(0.3)) projectile.fuse_time = aim.flight_time;
  scene.target.own_obstacle.reset();
  TrajectoryRequest request = ReplayOf(scene, aim);
  request.target.reset();
  const Trajectory flight = Simulated(request);
  if (flight.ended_by == FlightEnd::kTime || flight.end.time < 0.1) return std::nullopt;

  aim.flight_time = flight.end.time;
  const double clock = aim.launch_time + aim.flight_time;
  Vec3 offset = random.InBall(0.8 * projectile.blast_radius);
  if (scene.world.planar) offset.z = 0;
  const Vec3 center = flight.end.position + offset;
  scene.target.position = scene.target.position + center - TargetAt(scene.target, clock);
  const FlownShot shot(scene, aim);
  const bool is_safe =
      Distance(flight.end.position, scene.shooter.position + scene.shooter.velocity * clock) >
      1.3 * projectile.blast_radius;
  // A point that is right on a wall without thickness would see both sides of it.
  const Vec3 burst = flight.end.position + flight.impact.value_or(Impact{}).normal * 1e-5;
  if (!is_safe || GapToCover(scene, shot, center, aim.flight_time, 0) <= 1e-3 ||
      !HasLineOfSight(scene, shot, burst, center, aim.flight_time, 0))
    return std::nullopt;
  scene.skip_near_miss = true;
  return scene;
}

TEST(Burst, PlantedOnesAreFound) {
  const int count = ShotCount(400, 20'000);
  int planted = 0;
  int bursts = 0;
  int undecided = 0;
  for (const int draw : Draws(count, {1'868, 4'573, 4'951, 7'658, 9'266, 12'227, 14'485, 19'055})) {
    Random random("Burst" + std::to_string(draw));
    const std::optional<Scene> scene = PlantBurst(random);
    if (!scene) continue;
    ++planted;
    const InterceptAnswer answer = Solved(*scene);
    if (answer.outcome == Outcome::kUndecided) {
      ++undecided;
    } else if (answer.aims.empty()) {
      ADD_FAILURE() << "draw " << draw << " is lost: " << Describe(*scene) << "\n"
                    << Describe(answer);
    } else if (answer.aims[0].blast_distance) {
      ++bursts;
      EXPECT_EQ(FaultOfBurst(*scene, answer.aims[0]), "")
          << "draw " << draw << ": " << Describe(*scene);
    }
  }
  std::cout << "Of " << planted << " planted, " << bursts << " are hit by a burst and " << undecided
            << " are undecided\n";
  EXPECT_GT(bursts, planted / 10);
  EXPECT_LE(undecided, 1 + planted / 100);
}

}  // namespace

}  // namespace vorhalt::test
