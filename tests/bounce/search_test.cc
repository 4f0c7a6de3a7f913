// SolveBounce.
#include <gmock/gmock.h>

#include <cmath>
#include <iostream>
#include <string>

#include "tests/bounce/bounce_test.h"
#include "tests/level/judge.h"

namespace vorhalt::test {
namespace {

using ::testing::StartsWith;

BounceAnswer Solve(const BounceRequest& request) { return ValueOf(SolveBounce(request)); }

Box Between(const Vec3& low, const Vec3& high) { return {(low + high) / 2, (high - low) / 2}; }

// A corridor 3 m wide and high runs along x, and turns towards z after 10 m. The target is 6 m
// round that corner.
BounceRequest RoundACorner() {
  return {.world = {.gravity = kEarthGravity,
                    .ground_height = 0,
                    .obstacles = {{Between({-3, 3, -3}, {15, 4, 15})},
                                  {Between({-3, 0, -2}, {15, 3, -1.5})},
                                  {Between({13, 0, -2}, {14, 3, 15})},
                                  {Between({-3, 0, 1.5}, {10, 3, 15})}}},
          .shooter = {{0, 1.6, 0}},
          .weapon = {.muzzle_speed = 22,
                     .projectile = {.radius = 0.05,
                                    .bounce = Bounce{0.6, 0.1},
                                    .fuse_time = 2,
                                    .blast_radius = 1.5}},
          .target = {.position = {11.5, 0.9, 6}, .radius = 0.4},
          .min_charge = 0.3};
}

double ShareFound(const std::function<Place(Random&)>& next_place, int count, Random& random) {
  int found = 0;
  for (int done = 0; done < count; done += 10) {
    for (const Planted& planted : PlantGrenades(next_place(random), 10, random)) {
      const BounceAnswer answer = Solve(planted.request);
      if (answer.outcome == Outcome::kUndecided) continue;
      EXPECT_EQ(FaultOfHit(planted.request, answer), "");
      ++found;
    }
  }
  std::cout << found << " of " << count << " are found\n";
  return static_cast<double>(found) / count;
}

TEST(PlantedGrenades, AreFoundInClosedRooms) {
  Random random("Rooms");
  EXPECT_GE(ShareFound(ClosedRoom, ShotCount(200, 3'000), random), 0.98);
}

TEST(PlantedGrenades, AreFoundInALevel) {
  Random random("Town");
  const Place town = MeshTown(random);
  EXPECT_GE(
      ShareFound([&](Random&) -> const Place& { return town; }, ShotCount(100, 3'000), random),
      0.9);
}

TEST(BounceSearch, GoesRoundACornerAndRepeats) {
  const BounceRequest request = RoundACorner();
  const BounceAnswer answer = Solve(request);
  ASSERT_EQ(FaultOfHit(request, answer), "");
  EXPECT_FALSE(answer.bounces.empty());
  EXPECT_EQ(Solve(request).aim, answer.aim);
}

// The stated share is held against throws that the test scatters and flies itself.
TEST(BounceSearch, SaysHowOftenAScatteredThrowStillHits) {
  Random random("Scatter");
  BounceRequest request = RoundACorner();
  request.target.position.z = 4;
  for (const double spread : {0.0, 2.0, 6.0}) {
    request.weapon.spread_degrees = spread;
    const BounceAnswer answer = Solve(request);
    ASSERT_EQ(FaultOfHit(request, answer), "");
    const Across across(answer.aim->direction);
    constexpr int kThrows = 1'000;
    double hits = 0;
    for (int i = 0; i < kThrows; ++i) {
      const double turn =
          std::max(spread, 0.5) * kDegree * std::sqrt(-2 * std::log(1 - random.Uniform(0, 1)));
      const double heading = random.Uniform(0, 360) * kDegree;
      Aim aim = *answer.aim;
      aim.direction = aim.direction + across.first * (std::tan(turn) * std::cos(heading)) +
                      across.second * (std::tan(turn) * std::sin(heading));
      const Vec3 burst = Flown(ReplayOf(request, aim)).end.position;
      hits += Distance(burst, request.target.position) <= 1.9 ? 1 : 0;
    }
    EXPECT_NEAR(answer.hit_chance, hits / kThrows, 0.1) << spread;
    EXPECT_GT(answer.hit_chance, spread == 0 ? 0.9 : 0) << spread;
  }
}

// The wall has a slit of 6 cm, and room above it.
TEST(BounceSearch, PrefersTheThrowThatForgivesAnError) {
  BounceRequest request = RoundACorner();
  request.world.obstacles = {{Between({6, 0, -20}, {6.2, 1.2, 20})},
                             {Between({6, 1.26, -20}, {6.2, 3, 20})}};
  request.weapon.projectile.radius = 0;
  request.target.position = {12, 0.5, 0};
  const BounceAnswer answer = Solve(request);
  ASSERT_EQ(FaultOfHit(request, answer), "");
  EXPECT_GT(answer.hit_chance, 0.95);
}

// Seen from above. The target's mirror image in the wall is at (10, 8).
TEST(BounceSearch, BanksAShotAtAPoint) {
  const BounceRequest request = {
      .world = {.gravity = Vec3{},
                .obstacles = {{Between({-50, 4, 0}, {50, 5, 0})}},
                .planar = true},
      .weapon = {.muzzle_speed = 10, .projectile = {.bounce = Bounce{1, 0}}},
      .target = {.position = {10, 0, 0}, .radius = 0.01},
      .min_bounces = 1};
  const BounceAnswer answer = Solve(request);
  ASSERT_EQ(FaultOfHit(request, answer), "");
  EXPECT_TRUE(IsNear(answer.aim->direction, Unit({10, 8, 0}), 1e-3));
  EXPECT_EQ(answer.bounces.size(), 1);
}

TEST(BounceSearch, StrikesAPointWithoutASize) {
  BounceRequest request = RoundACorner();
  request.world.obstacles.clear();
  request.weapon.projectile = {.bounce = Bounce{0.6, 0.1}};
  request.target = {.position = {14, 0.7, 3}};
  request.min_bounces = 1;
  EXPECT_EQ(FaultOfHit(request, Solve(request)), "");
}

TEST(BounceSearch, KeepsToLimitsAndLeadsWithATurret) {
  BounceRequest request = RoundACorner();
  request.world.obstacles.clear();
  request.weapon.max_elevation_degrees = -5;
  request.weapon.yaw_degrees_per_second = 90;
  request.shooter.present_aim = {-10, 120};
  request.target.velocity = {0, 0, -2};
  const BounceAnswer answer = Solve(request);
  ASSERT_EQ(FaultOfHit(request, answer), "");
  EXPECT_GT(answer.aim->launch_time, 0.3);
  EXPECT_EQ(FaultOfLaunch({request.world, request.shooter, request.weapon}, *answer.aim), "");
}

TEST(BounceSearch, SaysNoOnlyWhereThatIsCertain) {
  BounceRequest request = RoundACorner();
  request.world.obstacles.push_back({Between({10, 0, 2}, {13, 3, 2.2})});
  const BounceAnswer walled = Solve(request);
  EXPECT_EQ(walled.outcome, Outcome::kUndecided);
  EXPECT_FALSE(walled.aim);
  const Vec3 end = Flown(ReplayOf(request, walled.closest.value())).end.position;
  EXPECT_NEAR(Distance(end, request.target.position), walled.closest_distance, 1e-9);
  EXPECT_LT(walled.closest_distance, 5);

  // 44 m by its speed, and 20 m by gravity.
  request.target.position.x = 80;
  EXPECT_EQ(Solve(request).outcome, Outcome::kOutOfReach);
  request.world.obstacles[0].velocity = {50, 0, 0};
  EXPECT_EQ(Solve(request).outcome, Outcome::kUndecided);
}

TEST(BounceSearch, NeverBurstsAtItsThrower) {
  BounceRequest request = RoundACorner();
  request.weapon.projectile.blast_radius = 4;
  request.target.position = {1, 0.9, 0};
  EXPECT_EQ(FaultOfHit(request, Solve(request)), "");
}

TEST(BounceSearch, RefusesByName) {
  const auto message = [](const auto& change) {
    BounceRequest request = RoundACorner();
    change(request, request.weapon.projectile);
    const Result<BounceAnswer> result = SolveBounce(request);
    return result.ok() ? "accepted" : result.error().Message();
  };
  EXPECT_THAT(message([](BounceRequest&, Projectile& p) { p.bounce.reset(); }),
              StartsWith("weapon.projectile.bounce is missing"));
  EXPECT_THAT(message([](BounceRequest&, Projectile& p) { p.bounce->restitution = 1.5; }),
              StartsWith("weapon.projectile.bounce.restitution is 1.5"));
  EXPECT_THAT(message([](BounceRequest&, Projectile& p) { p.bounce->max_bounces = 1001; }),
              StartsWith("weapon.projectile.bounce.max_bounces is 1001"));
  EXPECT_THAT(message([](BounceRequest&, Projectile& p) { p.bounce->drop_rest_of_step = true; }),
              StartsWith("weapon.projectile.bounce.drop_rest_of_step is set"));
  EXPECT_THAT(message([](BounceRequest&, Projectile& p) { p.max_flight_time = 1; }),
              StartsWith("weapon.projectile.fuse_time is 2"));
  EXPECT_THAT(message([](BounceRequest& r, Projectile&) { r.min_charge = 2; }),
              StartsWith("min_charge is 2"));
  EXPECT_THAT(message([](BounceRequest& r, Projectile&) { r.min_bounces = -1; }),
              StartsWith("min_bounces is -1"));
}

}  // namespace
}  // namespace vorhalt::test
