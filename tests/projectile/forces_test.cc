// Motors, spin, drag curves and layers of air, in cases whose answers are known.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>

#include "tests/core/expect.h"
#include "tests/level/judge.h"
#include "tests/level/scenes.h"
#include "tests/support/aim_judge.h"
#include "vorhalt/prepared_weapon.h"

namespace vorhalt::test {
namespace {

using ::testing::StartsWith;

template <typename T>
std::string MessageOf(const Result<T>& result) {
  return result.ok() ? "accepted" : result.error().Message();
}

Trajectory FlownFor(double seconds, Scene scene, const Vec3& direction) {
  scene.weapon.projectile.max_flight_time = seconds;
  TrajectoryRequest request = Replay(scene, direction);
  request.target.reset();
  return Simulated(request);
}

TEST(Motor, FromRestCoversTheDistanceOfItsBurnAndCoast) {
  Scene scene = SceneInSpace(0, {0, 0, 300});
  scene.weapon.projectile.motor = Motor{.acceleration = 50, .burn_time = 2};
  // 100 m in the burn, and 200 m at 100 m/s.
  const Aim aim = Solved(scene).aims.at(0);
  EXPECT_NEAR(aim.flight_time, 4, 1e-5);
  EXPECT_TRUE(IsNear(aim.direction, {0, 0, 1}, 5e-6));
  EXPECT_EQ(aim.launch_velocity, Vec3{});
  EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kTarget);
  const PreparedWeapon prepared =
      Answer(PreparedWeapon::Create(Answer(PreparedWorld::Create(scene.world)), scene.weapon));
  EXPECT_EQ(Answer(prepared.Solve(scene.shooter, scene.target)).direction, aim.direction);
}

TEST(Motor, AnUpdateBurnsOnlyIfItStartsBeforeTheBurnTime) {
  Scene scene = SceneInSpace(0, {});
  scene.world.stepping = Stepping{Integrator::kPhysx};
  // 0.02 times some of these rounds down, and times others up.
  for (int updates = 1; updates < 60; ++updates) {
    scene.weapon.projectile.motor = Motor{.acceleration = 50, .burn_time = updates / 50.0};
    EXPECT_NEAR(FlownFor(2, scene, {1, 0, 0}).end.velocity.x, updates, 1e-9);
    scene.weapon.projectile.motor = Motor{.acceleration = 50, .burn_time = updates / 50.0 + 1e-6};
    EXPECT_NEAR(FlownFor(2, scene, {1, 0, 0}).end.velocity.x, updates + 1, 1e-9);
  }
}

TEST(Motor, ReachesATargetRightOverhead) {
  for (const bool along_velocity : {false, true}) {
    Scene scene = SceneOnEarth(10, {0, 150, 0});
    scene.weapon.projectile.motor = Motor{29.81, 3, along_velocity};
    scene.selection = Selection::kAll;
    const InterceptAnswer answer = Solved(scene);
    EXPECT_EQ(FaultOfAnswer(scene, answer), "");
    // 120 m in the burn, and then 30 = 70 t - 9.81 t^2 / 2 on the way up and on the way down.
    ASSERT_EQ(answer.aims.size(), 2);
    const double root = std::sqrt(70 * 70 - 2 * 9.81 * 30);
    EXPECT_NEAR(answer.aims[0].flight_time, 3 + (70 - root) / 9.81, 1e-4);
    EXPECT_NEAR(answer.aims[1].flight_time, 3 + (70 + root) / 9.81, 1e-4);
  }
}

TEST(Motor, ATargetOutOfRangeGetsANearMissAndTheSpeedThatHits) {
  Scene scene = SceneOnEarth(10, {400, 0, 0});
  scene.world.ground_height = -1;
  scene.weapon.projectile.motor = Motor{.acceleration = 40, .burn_time = 1};
  const InterceptAnswer answer = Solved(scene);
  ASSERT_EQ(answer.outcome, Outcome::kOutOfReach);
  EXPECT_EQ(FaultOfAnswer(scene, answer), "");
  const NearMiss miss = answer.near_miss.value_or(NearMiss{});
  double best = 400;
  for (int half_degrees = 60; half_degrees < 140; ++half_degrees) {
    const double degrees = half_degrees / 2.0;
    const Trajectory flight =
        Simulated(Replay(scene, {std::cos(degrees * kDegree), std::sin(degrees * kDegree), 0}));
    best = std::min(best, flight.closest_approach.value_or(ClosestApproach{}).distance);
  }
  EXPECT_LE(miss.distance, best + 1e-3);
  scene.skip_near_miss = true;
  scene.weapon.muzzle_speed = miss.required_muzzle_speed.value_or(0);
  EXPECT_EQ(Solved(scene).outcome, Outcome::kHit);
  scene.weapon.muzzle_speed *= 0.99;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kOutOfReach);
}

TEST(Spin, TurnsTheVelocityAtItsRate) {
  Scene scene = SceneInSpace(10, {});
  // Half a circle of radius 10 / 0.5.
  scene.weapon.projectile.spin = {.backspin = 0.5};
  EXPECT_TRUE(
      IsNear(FlownFor(2 * std::numbers::pi, scene, {1, 0, 0}).end.position, {0, 40, 0}, 6e-6));
  scene.weapon.projectile.spin = {.sidespin = 0.5};
  EXPECT_TRUE(
      IsNear(FlownFor(2 * std::numbers::pi, scene, {1, 0, 0}).end.position, {0, 0, -40}, 6e-6));
}

TEST(Spin, ABallThatCirclesReachesNothingBeyondItsCircle) {
  Scene scene = SceneInSpace(10, {39, 0, 0});
  scene.weapon.projectile.spin = {.sidespin = 0.5};
  // A chord of 39 in a circle of radius 20.
  EXPECT_NEAR(Solved(scene).aims.at(0).flight_time, 2 * std::asin(39.0 / 40) / 0.5, 1e-3);
  scene.target.position.x = 41;
  scene.weapon.projectile.max_flight_time = 30;
  const InterceptAnswer answer = Solved(scene);
  EXPECT_EQ(answer.outcome, Outcome::kOutOfReach);
  EXPECT_NEAR(answer.near_miss.value_or(NearMiss{}).distance, 1, 1e-3);
}

// Without gravity, drag takes the share 1 - exp(-k * the integral of the density) of the speed.
TEST(Air, AThinLayerIsNotSteppedOver) {
  Scene scene = SceneInSpace(100, {0, 500, 0});
  scene.shooter.position.y = 100;
  scene.weapon.projectile = {.mass = 1, .drag_factor = 0.01};
  scene.world.air = {{300, 0}, {300.1, 500}, {300.2, 0}};
  const double slowed = 100 * std::exp(-0.01 * 50);
  EXPECT_NEAR(FlownFor(4, scene, {0, 1, 0}).end.velocity.y, slowed, 1e-5);
  const Aim aim = Solved(scene).aims.at(0);
  EXPECT_NEAR(aim.flight_time, 2.001 + 199.9 / slowed, 2e-4);
  EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kTarget);
}

TEST(Air, HasNoEffectOnAProjectileWithoutDragOrSpin) {
  Scene scene = SceneOnEarth(30, {40, 0, 0});
  const InterceptAnswer plain = Solved(scene);
  scene.world.air = {{0, 2, {5, 0, 0}}, {10, 1}};
  scene.weapon.projectile.drag_curve = {{10, 20}, {1, 2}};
  EXPECT_EQ(Solved(scene).aims, plain.aims);
}

// The terminal speed lies on the steep stretch, so the shot never leaves it.
TEST(DragCurve, IsNamedWhereItsSteepnessUsesUpTheWork) {
  Scene scene = SceneOnEarth(30, {20, -50, 0});
  scene.weapon.projectile.mass = 1;
  scene.weapon.projectile.drag_factor = 0.01;
  scene.weapon.projectile.drag_curve = {{10, 10.000001}, {1, 100}};
  EXPECT_THAT(MessageOf(SimulateTrajectory(Replay(scene, {1, 0, 0}))),
              ::testing::HasSubstr("too steep a stretch of its drag_curve"));
}

TEST(VaryingForces, AreRefusedByNameWhereTheyMakeNoSense) {
  const auto message = [](const auto& change) {
    Scene scene = SceneOnEarth(30, {40, 0, 0});
    change(scene, scene.weapon.projectile);
    return MessageOf(SolveIntercept(scene));
  };
  EXPECT_THAT(message([](Scene&, Projectile& p) { p.motor = Motor{}; }),
              StartsWith("weapon.projectile.motor.acceleration is 0"));
  EXPECT_THAT(message([](Scene&, Projectile& p) {
                p.drag_curve = {{1, 2}, {1}};
              }),
              StartsWith("weapon.projectile.drag_curve.factors holds 1 values"));
  EXPECT_THAT(message([](Scene&, Projectile& p) {
                p.drag_curve = {{2, 2}, {1, 1}};
              }),
              StartsWith("weapon.projectile.drag_curve.airspeeds[1] is 2; airspeeds must rise"));
  EXPECT_THAT(message([](Scene& s, Projectile&) {
                s.world.air = {{5}, {4}};
              }),
              StartsWith("world.air[1].height is 4; heights must rise"));
  EXPECT_THAT(message([](Scene& s, Projectile&) { s.world.air.resize(kMaxTableRows + 1); }),
              StartsWith("world.air holds 1025 layers; the limit is 1024"));
  EXPECT_THAT(message([](Scene& s, Projectile& p) {
                s.world.planar = true;
                p.spin.sidespin = 1;
              }),
              StartsWith("weapon.projectile.spin.sidespin is 1; it must be 0 in a planar world"));
  EXPECT_THAT(
      message([](Scene& s, Projectile& p) {
        s.weapon.muzzle_speed = 0;
        p.motor = Motor{.acceleration = 50, .along_velocity = true};
      }),
      StartsWith("weapon.projectile.motor.along_velocity is set for a shot that starts at rest"));
  EXPECT_THAT(message([](Scene& s, Projectile& p) {
                s.world.stepping = Stepping{Integrator::kPhysx};
                p.spin.backspin = 30;
              }),
              StartsWith("weapon.projectile.spin turns the velocity at 30"));
  EXPECT_THAT(message([](Scene& s, Projectile& p) {
                s.world.stepping = Stepping{Integrator::kPhysx};
                p.spin.backspin = 5;
              }),
              StartsWith("weapon.projectile.max_flight_time is 300, in which steps"));

  Scene rocket = SceneOnEarth(30, {40, 0, 0});
  rocket.weapon.projectile.motor = Motor{10};
  EXPECT_THAT(MessageOf(SolveLob(LobOf(rocket, LobLeastSpeed{}))),
              StartsWith("weapon.projectile.motor is set"));
  TrajectoryRequest in_flight = Replay(rocket, {});
  in_flight.launch = LaunchVelocity{};
  EXPECT_THAT(MessageOf(SimulateTrajectory(in_flight)), StartsWith("launch_velocity is (0, 0, 0)"));
}

}  // namespace

}  // namespace vorhalt::test
