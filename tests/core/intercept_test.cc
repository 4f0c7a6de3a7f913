// What an answer means: angles, launch state, outcomes, planar worlds, caps and stiffness.
#include "vorhalt/intercept.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <vector>

#include "tests/core/expect.h"
#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

InterceptAnswer Solve(InterceptRequest request, Selection selection = Selection::kEarliest) {
  request.selection = selection;
  return Answer(SolveIntercept(request));
}

// Without gravity the aim at a resting target points straight at it.
InterceptRequest StraightShot(const Vec3& up, const Vec3& target) {
  return {.world = {.gravity = Vec3{}, .up = up},
          .weapon = {.muzzle_speed = 10},
          .target = {.position = target}};
}

TEST(AnglesTest, FollowTheUpAxis) {
  struct Case {
    Vec3 up;
    Vec3 direction;
    Angles angles;
  };
  constexpr Vec3 kX = {1, 0, 0};
  constexpr Vec3 kY = {0, 1, 0};
  constexpr Vec3 kZ = {0, 0, 1};
  for (const auto& [up, direction, angles] :
       std::vector<Case>{{kY, kZ, {0, 0}},
                         {kY, kX, {0, 90}},
                         {kY, -kX, {0, -90}},
                         {kY, -kZ, {0, 180}},
                         {kY, {0, 0, -1}, {0, 180}},
                         {kY, {-1e-20, 0, -1}, {0, 180}},
                         {kY, {1, std::numbers::sqrt2, 1}, {45, 45}},
                         {kY, kY, {90, 0}},
                         {kY, -kY, {-90, 0}},
                         {kZ, kX, {0, 0}},
                         {kZ * 980, kY, {0, 90}},
                         {kX, kY, {0, 0}},
                         {kX, kZ, {0, 90}},
                         {-kY, kZ, {0, 0}},
                         {-kY, {1, -1, 0}, {45, -90}},
                         {{0, 2, 1}, {0, -1, 2}, {0, 0}},
                         {{0, 2, 1}, kX, {0, 90}}}) {
    SCOPED_TRACE("up " + Describe(up) + ", direction " + Describe(direction));
    const Aim aim = Solve(StraightShot(up, direction * 10)).aims.at(0);
    EXPECT_NEAR(aim.angles.elevation_degrees, angles.elevation_degrees, 1e-12);
    EXPECT_NEAR(aim.angles.yaw_degrees, angles.yaw_degrees, 1e-12);
  }
}

TEST(AnglesTest, AgreeWithTheCannonFormulaBothWays) {
  Random random("angles");
  for (int i = 0; i < ShotCount(500, 100'000); ++i) {
    const Angles angles = {random.Uniform(-89.9, 89.9), random.Uniform(-180, 180)};
    const Vec3 direction = CannonDirection(angles.elevation_degrees, angles.yaw_degrees);
    const InterceptRequest shot = StraightShot({0, 1, 0}, direction * 20);
    const Aim aim = Solve(shot).aims.at(0);
    ASSERT_NEAR(aim.angles.elevation_degrees, angles.elevation_degrees, 1e-11);
    ASSERT_NEAR(aim.angles.yaw_degrees, angles.yaw_degrees, 1e-11);

    TrajectoryRequest flight = Replay(shot, direction);
    flight.launch = angles;
    ASSERT_TRUE(
        IsNear(Answer(SimulateTrajectory(flight)).samples.at(0).velocity, direction * 10, 1e-13));
  }
}

TEST(AnglesTest, UpIsAgainstGravityOrElseY) {
  InterceptRequest shot = {.world = {.gravity = Vec3{0, 0, -10}},
                           .weapon = {.muzzle_speed = 50},
                           .target = {.position = {0, 240, 0}}};
  const Angles angles = Solve(shot).aims.at(0).angles;
  EXPECT_NEAR(angles.elevation_degrees, std::asin(0.6) / kDegree, 1e-9);
  EXPECT_NEAR(angles.yaw_degrees, 90, 1e-12);
  shot.world.gravity = Vec3{};
  EXPECT_NEAR(Solve(shot).aims.at(0).angles.elevation_degrees, 90, 1e-12);
}

class EveryModelTest : public testing::TestWithParam<FlightModel> {};

TEST_P(EveryModelTest, AnAimCarriesItsLaunchAndItsHit) {
  InterceptRequest shot = Gun(GetParam());
  shot.shooter = {.position = {10, 20, 30}, .velocity = {4, 1, -6}};
  shot.weapon.charge = 0.75;
  shot.weapon.velocity_inheritance = 0.5;
  shot.weapon.barrel_length = 2;
  shot.weapon.fire_delay = 0.4;
  shot.target = {.position = {150, 25, -20}, .velocity = {-3, 0, 5}, .acceleration = {0.2, 0, 0}};
  const InterceptAnswer answer = Solve(shot, Selection::kAll);
  EXPECT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_FALSE(answer.incomplete);
  ASSERT_EQ(answer.aims.size(), 2U);
  for (const Aim& aim : answer.aims) {
    const Launch launch = LaunchOf(shot.shooter, shot.weapon, aim.direction);
    const ReferenceFlight flight = Fly(shot, aim.direction, aim.flight_time);
    EXPECT_TRUE(IsNear(aim.launch_position, launch.position, 1e-13));
    EXPECT_TRUE(IsNear(aim.launch_velocity, launch.velocity, 1e-13));
    EXPECT_TRUE(IsNear(aim.hit_position, flight.PositionAt(aim.flight_time),
                       kAimTolerance * flight.PathLength(aim.flight_time)));
    EXPECT_LE(RelativeMiss(shot, aim.direction, aim.flight_time), kAimTolerance);
    EXPECT_TRUE(IsNear(CannonDirection(aim.angles.elevation_degrees, aim.angles.yaw_degrees),
                       aim.direction, 1e-14));
    EXPECT_EQ(aim.muzzle_speed, 60);
    EXPECT_EQ(aim.launch_time, 0.4);
  }
  EXPECT_NEAR(Solve(shot).aims.at(0).flight_time, answer.aims[0].flight_time, 1e-4);
  EXPECT_NEAR(Solve(shot, Selection::kLatest).aims.at(0).flight_time, answer.aims[1].flight_time,
              1e-4);
  EXPECT_TRUE(Solve(shot, Selection::kUnspecified).aims == Solve(shot).aims);
}

TEST_P(EveryModelTest, NothingAfterTheLongestFlightCounts) {
  InterceptRequest shot = Gun(GetParam());
  shot.target.position = {200, 0, 0};
  const std::vector<Aim> arcs = Solve(shot, Selection::kAll).aims;
  ASSERT_EQ(arcs.size(), 2U);
  shot.weapon.projectile.max_flight_time = arcs[1].flight_time * 1.001;
  EXPECT_NEAR(Solve(shot, Selection::kLatest).aims.at(0).flight_time, arcs[1].flight_time, 1e-3);
  shot.weapon.projectile.max_flight_time = arcs[1].flight_time * 0.999;
  EXPECT_NEAR(Solve(shot, Selection::kLatest).aims.at(0).flight_time, arcs[0].flight_time, 1e-3);
  shot.weapon.projectile.max_flight_time = arcs[0].flight_time * 0.999;
  EXPECT_EQ(Solve(shot).outcome, Outcome::kOutOfReach);
}

TEST_P(EveryModelTest, AFarTargetIsOutOfReach) {
  InterceptRequest shot = Gun(GetParam());
  for (const Vec3& position : {Vec3{900, 0, 0}, Vec3{0, 400, 0}, Vec3{1e6, 0, 1e6}}) {
    shot.target.position = position;
    for (const Selection selection : {Selection::kEarliest, Selection::kLatest, Selection::kAll}) {
      const InterceptAnswer answer = Solve(shot, selection);
      EXPECT_EQ(answer.outcome, Outcome::kOutOfReach) << Describe(position);
      EXPECT_TRUE(answer.aims.empty());
      EXPECT_FALSE(answer.near_miss.has_value());
    }
  }
}

TEST_P(EveryModelTest, PointBlankGoesBeforeAnyRoot) {
  InterceptRequest shot = Gun(GetParam());
  shot.weapon.barrel_length = 5;
  shot.weapon.fire_delay = 2;
  shot.shooter.velocity = {1, 0, 0};
  shot.target.velocity = {-4, 0, 0};
  // At launch: inside the muzzle's reach, exactly on it, and on the pivot.
  for (const Vec3& offset : {Vec3{0, 1, 0}, Vec3{3, 4, 0}, Vec3{}}) {
    shot.target.position = Vec3{10, 0, 0} + offset;
    const InterceptAnswer answer = Solve(shot, Selection::kAll);
    EXPECT_EQ(answer.outcome, Outcome::kPointBlank);
    ASSERT_EQ(answer.aims.size(), 1U);
    EXPECT_EQ(answer.aims[0].flight_time, 0);
    EXPECT_TRUE(
        IsNear(answer.aims[0].direction, offset == Vec3{} ? Vec3{0, 0, 1} : Unit(offset), 1e-15));
  }
  shot.target.position = {15.01, 0, 0};
  EXPECT_EQ(Solve(shot).outcome, Outcome::kHit);
}

TEST_P(EveryModelTest, StraightAboveIsHitOnTheWayUpAndDown) {
  InterceptRequest shot = Gun(GetParam());
  shot.world.wind = {};
  shot.target.position = {0, 50, 0};
  const std::vector<Aim> aims = Solve(shot, Selection::kAll).aims;
  ASSERT_EQ(aims.size(), 2U);
  for (const Aim& aim : aims) {
    EXPECT_EQ(aim.angles, (Angles{90, 0}));
    EXPECT_LE(RelativeMiss(shot, aim.direction, aim.flight_time), kAimTolerance);
  }
}

TEST_P(EveryModelTest, APlanarAnswerStaysInThePlane) {
  InterceptRequest shot = Gun(GetParam());
  shot.world.planar = true;
  shot.world.wind.z = 0;
  shot.weapon.barrel_length = 1;
  shot.target = {.position = {-150, 10, 0}, .velocity = {3, 1, 0}};
  std::vector<Aim> aims = Solve(shot, Selection::kAll).aims;
  ASSERT_EQ(aims.size(), 2U);
  for (const Aim& aim : aims) {
    EXPECT_LE(RelativeMiss(shot, aim.direction, aim.flight_time), kAimTolerance);
  }
  // Yaw 0 would leave the plane where Y is up.
  shot.target = {};
  aims.push_back(Solve(shot).aims.at(0));
  for (const Aim& aim : aims) {
    EXPECT_NEAR(Length(aim.direction), 1, 1e-15);
    for (const Vec3& v :
         {aim.direction, aim.launch_position, aim.launch_velocity, aim.hit_position}) {
      EXPECT_EQ(v.z, 0);
    }
  }
}

TEST_P(EveryModelTest, AFarOriginChangesNothing) {
  InterceptRequest shot = Gun(GetParam());
  shot.target = {.position = {64, 2, -32}, .velocity = {1, 0, 3}};
  const Aim here = Solve(shot).aims.at(0);
  shot.shooter.position = {3e7, -3e7, 3e7};
  shot.target.position = shot.target.position + shot.shooter.position;
  const Aim there = Solve(shot).aims.at(0);
  EXPECT_EQ(there.direction, here.direction);
  EXPECT_EQ(there.flight_time, here.flight_time);
}

TEST_P(EveryModelTest, EmptyColumnsMeanTheirDefaults) {
  std::vector<InterceptRequest> shots(9, Gun(GetParam()));
  for (std::size_t i = 0; i < shots.size(); ++i) {
    shots[i].weapon.charge = 0.9;
    shots[i].weapon.fire_delay = 0.1;
    shots[i].target.position = {30 + 100 * static_cast<double>(i), 5, 20};
  }
  ShotBatch batch(shots);
  batch.group() = {.weapon = shots[0].weapon, .target_positions = batch.group().target_positions};
  ASSERT_FALSE(batch.Solve(Selection::kUnspecified));
  for (std::size_t i = 0; i < shots.size(); ++i) {
    EXPECT_EQ(batch.Row(i).Bits(), AsRow(Solve(shots[i])).Bits()) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Models, EveryModelTest, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

TEST(InterceptTest, ZeroDragGivesTheVacuumAnswer) {
  Random random("zero drag");
  for (InterceptRequest& shot : MixedShots(kVacuum, 60, random)) {
    shot.world.wind = {};
    const std::vector<Aim> vacuum = Solve(shot, Selection::kAll).aims;
    shot.world.wind = {30, 5, -20};
    shot.weapon.projectile = {.mass = 2, .drag_factor = 0, .linear_damping = 0};
    EXPECT_TRUE(Solve(shot, Selection::kAll).aims == vacuum) << Describe(shot);

    // The other solvers approach it.
    for (const Projectile& faint :
         {Projectile{.mass = 1, .drag_factor = 1e-15}, Projectile{.linear_damping = 1e-13}}) {
      shot.weapon.projectile = faint;
      const std::vector<Aim> aims = Solve(shot, Selection::kAll).aims;
      ASSERT_EQ(aims.size(), vacuum.size()) << Describe(shot);
      for (std::size_t i = 0; i < aims.size(); ++i) {
        EXPECT_TRUE(IsNear(aims[i].direction, vacuum[i].direction, 1e-4)) << Describe(shot);
      }
    }
  }
}

// Without gravity, damping stops the shot at s / c and drag never does: x = ln(1 + k s t) / k.
TEST(InterceptTest, MatchesClosedFormsWithoutGravity) {
  InterceptRequest shot = StraightShot({0, 1, 0}, {19, 0, 0});
  shot.skip_near_miss = true;
  shot.weapon.projectile = {.linear_damping = 0.5};
  EXPECT_NEAR(Solve(shot).aims.at(0).flight_time, 2 * std::log(20), 2e-4);
  shot.target.position.x = 20.01;
  EXPECT_EQ(Solve(shot).outcome, Outcome::kOutOfReach);
  shot.weapon.projectile = {.mass = 2, .drag_factor = 0.2};
  EXPECT_NEAR(Solve(shot).aims.at(0).flight_time, std::expm1(2.001), 1e-4);
}

// The target is on the path of a shot, so every request that is not too stiff must be a hit.
TEST(InterceptTest, StiffFlightIsSolvedUnlessItIsTooStiffForTheStep) {
  using enum Integrator;
  struct Case {
    Projectile projectile;
    // Continuous flight is never refused.
    std::vector<Integrator> refused_with = {};
    const char* field = "";
  };
  constexpr char kDamping[] = "weapon.projectile.linear_damping";
  constexpr char kDragFactor[] = "weapon.projectile.drag_factor";
  const std::vector<Integrator> every_engine(kIntegrators.begin(), kIntegrators.end());
  const std::vector<Case> cases = {
      {{.linear_damping = 0.999}},
      // Bullet's factor for a step of h is (1 - c)^h, which needs c < 1.
      {{.linear_damping = 45}, {kBullet}, kDamping},
      // The factor 1 - c h needs c < 1 / h. That of Box2D and Rapier, 1 / (1 + c h), takes any c.
      {{.linear_damping = kMaxDamping},
       {kSemiImplicitEuler, kExplicitEuler, kUnreal, kPhysx, kJolt, kBullet, kGodot},
       kDamping},
      // k * airspeed * frame_time is at most 0.28 * 85 * 0.02 = 0.476, and the limit is 0.5.
      {{.mass = 1, .drag_factor = 0.28}},
      {{.mass = 1, .drag_factor = 30}, every_engine, kDragFactor},
      {{.mass = 1, .drag_factor = 1e4}, every_engine, kDragFactor}};
  std::vector<std::optional<Stepping>> steppings = {std::nullopt};
  for (const Integrator integrator : kIntegrators) steppings.emplace_back(Stepping{integrator});

  for (const auto& [projectile, refused_with, field] : cases) {
    for (const std::optional<Stepping>& stepping : steppings) {
      InterceptRequest shot = Gun({"", stepping, projectile});
      if (stepping && std::ranges::count(refused_with, stepping->integrator) > 0) {
        shot.target.position = {1, 0, 0};
        const Result<InterceptAnswer> refusal = SolveIntercept(shot);
        EXPECT_EQ(refusal.ok() ? "answered" : refusal.error().field, field) << Describe(shot);
        continue;
      }
      shot.target.position = Fly(shot, CannonDirection(20, 70), 0.11).PositionAt(0.11);
      SCOPED_TRACE(Describe(shot));
      const InterceptAnswer answer = Solve(shot);
      EXPECT_EQ(answer.outcome, Outcome::kHit);
      for (const Aim& aim : answer.aims) {
        EXPECT_LE(RelativeMiss(shot, aim.direction, aim.flight_time), kAimTolerance);
      }
      EXPECT_EQ(answer.aims.size(), 1U);
    }
  }
}

}  // namespace
}  // namespace vorhalt::test
