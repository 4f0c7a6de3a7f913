// Bouncing flights whose course has a closed form.
#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "tests/bounce/bounce_test.h"

namespace vorhalt::test {
namespace {

enum class Floor { kGround, kBox, kLevelBox, kMesh, kTerrain };

// A level floor at height 0, from -40 to 40.
void Lay(Floor floor, World& world) {
  const Box slab = {{0, -1, 0}, {40, 1, 40}};
  if (floor == Floor::kGround) world.ground_height = 0;
  if (floor == Floor::kBox) world.obstacles.push_back({slab});
  if (floor == Floor::kLevelBox) world.level = Prepared({.obstacles = {{slab}}});
  if (floor == Floor::kMesh) world.level = Prepared({{MeshOf({{}, {40, 0, 40}})}});
  if (floor == Floor::kTerrain) {
    world.obstacles.push_back(
        {HeightField{{-40, 0, -40}, {2, 0, 0}, {0, 0, 2}, 41, std::vector<double>(41UL * 41)}});
  }
}

class FloorTest : public testing::TestWithParam<std::tuple<Floor, double>> {
 protected:
  // Of the centre of a ball that lies on the floor. The ground meets the centre itself.
  static double Lying() { return std::get<0>(GetParam()) == Floor::kGround ? 0 : Radius(); }
  static double Radius() { return std::get<1>(GetParam()); }

  static TrajectoryRequest Over(double height, const Vec3& velocity, const Bounce& bounce) {
    TrajectoryRequest request = Toss({0.3, Lying() + height, 0.1}, velocity, bounce, Radius());
    Lay(std::get<0>(GetParam()), request.world);
    return request;
  }
};

INSTANTIATE_TEST_SUITE_P(Bounce, FloorTest,
                         testing::Combine(testing::Values(Floor::kGround, Floor::kBox,
                                                          Floor::kLevelBox, Floor::kMesh,
                                                          Floor::kTerrain),
                                          testing::Values(0.0, 0.1)));

TEST_P(FloorTest, GrenadeBouncesUntilItsFuseEnds) {
  TrajectoryRequest request = Over(1.6, {11, 5, 2}, {0.6, 0.2});
  request.weapon.projectile.fuse_time = 2.5;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kFuse);
  ASSERT_EQ(flight.bounces.size(), 2);
  EXPECT_TRUE(IsNear(flight.end.position, {24.5664063, Lying() + 0.3678866, 4.5120739}, 1e-5));
  EXPECT_NEAR(flight.bounces[0].time, (5 + std::sqrt(25 + 2 * kG * 1.6)) / kG, 1e-7);
  EXPECT_NEAR(flight.bounces[1].point.y, 0, 1e-7);
  EXPECT_TRUE(IsNear(flight.bounces[1].normal, {0, 1, 0}));
}

TEST_P(FloorTest, HopsEndInTheTimeOfTheirSeries) {
  const Trajectory flight = Flown(Over(2, {}, {0.5, 0}));
  EXPECT_EQ(flight.ended_by, FlightEnd::kRest);
  // The hops that are left out are each shorter than 0.02 s.
  EXPECT_NEAR(flight.end.time, std::sqrt(4 / kG) * 1.5 / 0.5, 0.04);
  EXPECT_TRUE(IsNear(flight.end.position, {0.3, Lying(), 0.1}, 1e-4));
  EXPECT_EQ(flight.end.velocity, Vec3{});
  EXPECT_FALSE(flight.impact);
}

TEST_P(FloorTest, SlidesToAStopAndLiesThereUntilItsFuseEnds) {
  TrajectoryRequest request = Over(0, {6, 0, 0}, {.friction = 0.3, .stop_speed = 1});
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kRest);
  EXPECT_NEAR(flight.end.time, 5 / (0.3 * kG), 1e-3);
  EXPECT_TRUE(IsNear(flight.end.position, {0.3 + 35 / (0.6 * kG), Lying(), 0.1}, 5e-3));
  EXPECT_TRUE(flight.bounces.empty());

  request.weapon.projectile.fuse_time = 7;
  const Trajectory fused = Flown(request);
  EXPECT_EQ(fused.ended_by, FlightEnd::kFuse);
  EXPECT_EQ(fused.end.time, 7);
  EXPECT_TRUE(IsNear(fused.end.position, flight.end.position, 1e-9));
}

TEST_P(FloorTest, RigidBallRollsOnAtFiveSevenths) {
  TrajectoryRequest request = Over(0, {7, 0, 0}, {0.5, 0.4, kRigid});
  request.weapon.projectile.max_flight_time = 4;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kTime);
  EXPECT_TRUE(IsNear(flight.end.velocity, {5, 0, 0}, 1e-5));
  EXPECT_NEAR(flight.end.position.x, 0.3 + 5 * 4 + 2 / (0.4 * kG), 2e-3);
}

TEST_P(FloorTest, RoundingOfTheMuzzleIsForgiven) {
  for (const double height : {-3e-6, 0.0, 3e-6}) {
    TrajectoryRequest request = Over(0, {1, 5, 0}, {0.5, 0});
    request.shooter.position = {20, height, 20};
    const Trajectory flight = Flown(request);
    ASSERT_GE(flight.bounces.size(), 3) << height;
    EXPECT_NEAR(flight.bounces[0].time, (5 + std::sqrt(25 - 2 * kG * Lying())) / kG, 1e-4);
    EXPECT_NEAR(flight.end.position.y, Lying(), 1e-4);
  }
}

TEST_P(FloorTest, BallThatStartsWithItsCentreOnTheFloorSlidesOnIt) {
  TrajectoryRequest request = Over(-Lying(), {4, 0, 0}, {0.5, 0.5});
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kRest);
  EXPECT_TRUE(IsNear(flight.end.position, {0.3 + 16 / kG, Lying(), 0.1}, 0.01));
}

TEST_P(FloorTest, StrikeAfterTheLastBounceEndsTheFlight) {
  const Trajectory flight = Flown(Over(2, {1, 0, 0}, {.restitution = 0.5, .max_bounces = 2}));
  EXPECT_EQ(flight.bounces.size(), 2);
  EXPECT_NEAR(flight.impact.value().time, std::sqrt(4 / kG) * 2.5, 1e-6);
  EXPECT_EQ(flight.end.time, flight.impact.value().time);
}

TEST(BouncingFlight, ElasticBallEndsAtTheLimitOfBounces) {
  TrajectoryRequest request = Toss({0, 0.05, 0}, {}, {1, 0});
  request.world.ground_height = 0;
  request.weapon.projectile.max_flight_time = 300;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kGround);
  EXPECT_EQ(flight.bounces.size(), kMaxBounces);
  EXPECT_NEAR(flight.apex.position.y, 0.05, 1e-8);
}

TEST(BouncingFlight, MuzzleInsideASolidIsBlocked) {
  TrajectoryRequest request = Toss({0, 0, 0}, {5, 5, 0}, {0.5, 0}, 0.1);
  request.world.obstacles = {{Sphere{{0, 0.2, 0}, 1}}};
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kObstacle);
  EXPECT_EQ(flight.end.time, 0);
  EXPECT_TRUE(flight.bounces.empty());
}

TEST(BouncingFlight, SolidBarrelThroughAWallIsBlocked) {
  TrajectoryRequest request = Toss({}, {}, {0.5, 0});
  request.world.obstacles = {{Box{{0.5, 0, 0}, {0, 5, 5}}}};
  request.launch = LaunchDirection{{1, 0, 0}};
  request.weapon.muzzle_speed = 10;
  request.weapon.barrel_length = 1;
  EXPECT_EQ(Flown(request).ended_by, FlightEnd::kTime);
  request.weapon.solid_barrel = true;
  EXPECT_EQ(Flown(request).ended_by, FlightEnd::kObstacle);
  EXPECT_EQ(Flown(request).end.time, 0);
}

// Down a ramp that falls along x.
Trajectory DownRamp(double degrees, const Bounce& bounce) {
  const Vec3 normal = {std::sin(degrees * kDegree), std::cos(degrees * kDegree), 0};
  TrajectoryRequest request = Toss(normal * 0.1, {}, bounce, 0.1);
  request.world.obstacles = {{Box{-normal, {50, 1, 50}, TurnAbout({0, 0, 1}, -degrees)}}};
  request.weapon.projectile.max_flight_time = 2;
  return Flown(request);
}

TEST(BouncingFlight, SlidesAndRollsDownSlopes) {
  const double along = kG / 2;
  const double across = kG * std::sqrt(0.75);
  const auto speed = [](const Bounce& bounce) { return Length(DownRamp(30, bounce).end.velocity); };
  EXPECT_NEAR(speed({0.5, 0.2}), 2 * (along - 0.2 * across), 1e-3);
  EXPECT_NEAR(speed({0.5, 0.5, kRigid}), 2 * along * 5 / 7, 1e-3);
  // Too little friction to roll.
  EXPECT_NEAR(speed({0.5, 0.1, kRigid}), 2 * (along - 0.1 * across), 1e-3);
  EXPECT_EQ(DownRamp(30, {0.5, 0.6}).ended_by, FlightEnd::kRest);
}

TEST(BouncingFlight, GivenStopSpeedHoldsOnAnyFloorButNotOnAWall) {
  EXPECT_EQ(DownRamp(44, {.stop_speed = 0.5}).ended_by, FlightEnd::kRest);
  EXPECT_EQ(DownRamp(47, {.stop_speed = 0.5}).ended_by, FlightEnd::kTime);
}

TEST(BouncingFlight, RollsAlongACrease) {
  // A right-angled groove along z. Gravity is tilted in its place.
  const double side = std::sqrt(0.5);
  for (const Bounce& bounce : {Bounce{0.3, 0.1}, Bounce{0.3, 0.9, kRigid}}) {
    TrajectoryRequest request = Toss({0, 0.1 / side, 0}, {}, bounce, 0.1);
    request.world.gravity = {0, -9, 3};
    request.world.obstacles = {{Box{{}, {5, 0, 50}, TurnAbout({0, 0, 1}, 45)}},
                               {Box{{}, {5, 0, 50}, TurnAbout({0, 0, 1}, -45)}}};
    request.weapon.projectile.max_flight_time = 3;
    const double gain = bounce.model == kRigid ? 3 / (1 + 0.4 / 0.5) : 3 - 0.1 * 9 / side;
    EXPECT_TRUE(IsNear(Flown(request).end.position, {0, 0.1 / side, gain * 4.5}, 0.02));
  }
}

TEST(BouncingFlight, SlidesOffAnEdge) {
  for (const double radius : {0.0, 0.05}) {
    TrajectoryRequest request = Toss({0, 1 + radius, 0}, {3, 0, 0}, {0.5, 0}, radius);
    request.world.ground_height = radius;
    request.world.level = Prepared({{MeshOf({{0, 0.5, 0}, {2, 0.5, 2}})}});
    const Trajectory flight = Flown(request);
    ASSERT_FALSE(flight.bounces.empty());
    EXPECT_NEAR(flight.bounces[0].point.x, 2 + 3 * std::sqrt(2 / kG), 0.005);
  }
}

// It leaves where the cosine of its angle from the top is 2/3, and rolling 10/17.
TEST(BouncingFlight, LeavesASphereWhereItCanNoLongerFollowIt) {
  for (const Bounce& bounce : {Bounce{.stop_speed = 0}, Bounce{0, 100, kRigid, 0}}) {
    TrajectoryRequest request = Toss({0, 2, 0}, {0.1, 0, 0}, bounce, 0.1);
    request.world.obstacles = {{Sphere{{}, 1.9}}};
    const double cos = bounce.model == kRigid ? 10.0 / 17 : 2.0 / 3;
    EXPECT_NEAR(Flown(request).end.velocity.x, std::sqrt(2 * kG * cos) * cos, 0.03);
  }
}

TEST(BouncingFlight, MovingWallGivesItsSpeed) {
  TrajectoryRequest request = Toss({}, {4, 0, 3}, {0.5, 0.25});
  request.world = {.gravity = Vec3{}, .obstacles = {{Box{{6, 0, 0}, {0, 50, 50}}, {-2, 0, 1}}}};
  const Trajectory flight = Flown(request);
  ASSERT_EQ(flight.bounces.size(), 1);
  EXPECT_NEAR(flight.bounces[0].time, 1, 1e-7);
  EXPECT_TRUE(IsNear(flight.end.velocity, {-2 - 0.5 * 6, 0, 1 + 0.75 * 2}));
}

TEST(BouncingFlight, RidesOnALift) {
  TrajectoryRequest request = Toss({0, 1, 0}, {}, {0.3, 0.8}, 0.1);
  request.world.obstacles = {{Box{{0, -1, 0}, {5, 1, 5}}, {1, 2, 0}}};
  request.weapon.projectile.fuse_time = 6;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.end.velocity, (Vec3{1, 2, 0}));
  EXPECT_NEAR(flight.end.position.y, 12.1, 1e-4);
}

TEST(BouncingFlight, WhatLiesStillIsPushedAlong) {
  for (const double speed : {0.02, 1.0}) {
    TrajectoryRequest request = Toss({0, 0, 0}, {}, {0.3, 0.5}, 0.1);
    request.world.ground_height = 0;
    request.world.obstacles = {{Box{{-0.6 - speed, 0, 0}, {0.5, 1, 5}}, {speed, 0, 0}}};
    request.weapon.projectile.fuse_time = 4;
    const Trajectory flight = Flown(request);
    EXPECT_EQ(flight.ended_by, FlightEnd::kFuse);
    EXPECT_NEAR(flight.end.position.x, 3 * speed, 0.01 * speed);
  }
}

TEST(BouncingFlight, CrushedBallEndsItsFlight) {
  TrajectoryRequest request = Toss({0, 0.1, 0}, {}, {0.3, 0.5}, 0.1);
  request.world.obstacles = {{Box{{0, -1, 0}, {5, 1, 5}}},
                             {Box{{0, 2.2, 0}, {5, 1, 5}}, {0, -1, 0}}};
  request.weapon.projectile.fuse_time = 4;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kObstacle);
  EXPECT_NEAR(flight.end.time, 1, 1e-3);
}

TEST(BouncingFlight, SeenFromAboveItStopsAnywhere) {
  TrajectoryRequest request = Toss({}, {4, 0, 0}, {.restitution = 1, .stop_speed = 0.5}, 0.5);
  request.world = {.gravity = Vec3{}, .obstacles = {{Box{{3.5, 0, 0}, {1, 9, 0}}}}, .planar = true};
  request.weapon.projectile.linear_damping = 1;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kRest);
  EXPECT_NEAR(flight.end.time, std::log(8), 1e-4);
  EXPECT_TRUE(IsNear(flight.end.position, {2 - 1.5, 0, 0}, 1e-4));
}

TEST(BouncingFlight, SamplesApexAndClosestApproachFollowTheBounces) {
  TrajectoryRequest request = Toss({0, 1, 0}, {2, -10, 0}, {.restitution = 0.8, .max_bounces = 1});
  request.world.ground_height = 0;
  const double strike = (std::sqrt(100 + 2 * kG) - 10) / kG;
  const double rebound = 0.8 * std::sqrt(100 + 2 * kG);
  const Vec3 top = {2 * (strike + rebound / kG), rebound * rebound / (2 * kG), 0};
  request.target = Target{top + Vec3{0, 1, 0}};
  const Trajectory flight = Flown(request);
  EXPECT_TRUE(IsNear(flight.apex.position, top));
  EXPECT_TRUE(IsNear(flight.closest_approach.value().projectile.position, top));
  EXPECT_NEAR(flight.closest_approach.value().distance, 1, 1e-9);
  for (const FlightState& sample : flight.samples) {
    const double t = sample.time - strike;
    if (t < 0) continue;
    EXPECT_TRUE(IsNear(sample.position, {2 * sample.time, (rebound - kG * t / 2) * t, 0}));
    EXPECT_TRUE(IsNear(sample.velocity, {2, rebound - kG * t, 0}));
  }
}

TEST(BouncingFlight, TargetEndsItUnlessItHasAFuse) {
  TrajectoryRequest request = Toss({0, 0.5, 0}, {5, 0, 0}, {0.2, 0});
  request.world.ground_height = 0;
  request.target = Target{.position = {20, 0, 0}, .radius = 0.5};
  EXPECT_EQ(Flown(request).ended_by, FlightEnd::kTarget);
  EXPECT_NEAR(Flown(request).end.time, 3.9, 1e-9);
  request.weapon.projectile.fuse_time = 5;
  EXPECT_EQ(Flown(request).ended_by, FlightEnd::kFuse);
  EXPECT_NEAR(Flown(request).closest_approach.value().projectile.time, 4, 1e-9);
}

TEST(Bounce, APlayerPushesAGrenadeAlongTheGroundUntilItBursts) {
  for (const BounceModel model : {BounceModel::kScripted, kRigid}) {
    for (const double speed : {0.5, 2.0, 5.0}) {
      TrajectoryRequest request = Toss({0, 0.3, 0}, {0, -1, 0}, {0.6, 0.2, model}, 0.05);
      request.world.ground_height = 0;
      request.world.obstacles = {{Capsule{{1, 0.3, 0}, {1, 1.5, 0}, 0.3}, {-speed, 0, 0}}};
      request.weapon.projectile.fuse_time = 5;
      const Trajectory flight = Flown(request);
      EXPECT_EQ(flight.ended_by, FlightEnd::kFuse);
      EXPECT_LT(flight.end.position.x, 1 - 5 * speed);
    }
  }
}

TEST(Bounce, AGrenadeThatIsThrownIntoAWedgeStillBursts) {
  TrajectoryRequest request = Toss({-6, 0.05, 0}, {22, 0.6, -0.3}, {0.5}, 0.05);
  request.world.ground_height = 0;
  request.world.obstacles = {{Box{{}, {20, 0, 20}, TurnAbout({0, 0, 1}, -2)}}};
  request.weapon.projectile.fuse_time = 4;
  const Trajectory flight = Flown(request);
  EXPECT_EQ(flight.ended_by, FlightEnd::kFuse);
  EXPECT_LT(flight.end.position.x, 0);
}

TEST(Bounce, ALivelyBallIsFollowedUntilItRolls) {
  BounceRequest request = {.world = {.gravity = kEarthGravity, .ground_height = 0},
                           .shooter = {{0, 1.6, 0}},
                           .weapon = {.muzzle_speed = 10},
                           .target = {.position = {80, 0.3, 0}, .radius = 0.5}};
  request.weapon.projectile = {.radius = 0.1, .bounce = Bounce{0.8, 0.3, kRigid}};
  EXPECT_EQ(ValueOf(SolveBounce(request)).outcome, Outcome::kHit);
}

TEST(Bounce, WithNoneAllowedAShellStillBurstsOnAWall) {
  Scene scene = SceneInSpace(30, {30, 0.9, 0});
  scene.shooter.position.y = 1.6;
  scene.world.obstacles = {{Box{{29, 0.9, 0}, {0.2, 0.9, 2}}}, {Box{{32, 3, 0}, {0.2, 3, 4}}}};
  scene.weapon.projectile.blast_radius = 3;
  const InterceptAnswer plain = Solved(scene);
  ASSERT_TRUE(plain.aims.at(0).blast_distance);
  scene.weapon.projectile.bounce = Bounce{.restitution = 0.5, .max_bounces = 0};
  EXPECT_EQ(Solved(scene).aims, plain.aims);
}

}  // namespace
}  // namespace vorhalt::test
