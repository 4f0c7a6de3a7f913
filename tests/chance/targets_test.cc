// Paths, turns, bodies, aim points and mounts, and targets that have just changed their ways.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "tests/chance/players.h"
#include "tests/chance/referee.h"
#include "tests/core/expect.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

HitChanceAnswer Solve(const HitChanceRequest& request) {
  return Answer(MaximizeHitChance(request));
}

// The answer is all but sure of its aim, and that hits the target on `trail`.
testing::AssertionResult SurelyHits(const HitChanceRequest& request, const Trail& trail) {
  const HitChanceAnswer answer = Solve(request);
  if (answer.aim && answer.hit_chance > 0.9 && Hits(request, *answer.aim, trail)) {
    return testing::AssertionSuccess();
  }
  const Vec3 at = answer.aim.value_or(Aim{}).hit_position;
  return testing::AssertionFailure()
         << "chance " << answer.hit_chance << " at " << at.x << ", " << at.y << ", " << at.z;
}

std::string RefusedField(const HitChanceRequest& request) {
  const Result<HitChanceAnswer> answer = MaximizeHitChance(request);
  return answer.ok() ? "" : answer.error().field;
}

HitChanceRequest Seen(const Trail& trail, const Sight& sight = {}) {
  Random random("Seen");
  return Watch(trail, sight, random);
}

// Along +z, and from 0.5 s on along +x.
Vec3 RoundACorner(double t) {
  return kMark + Vec3{6 * std::max(0.0, t - 0.5), 0, 6 * std::min(t, 0.5)};
}
TimedPath CornerPath() { return {{0.5, 5.5}, {30, 0, 3, 60, 0, 3}}; }

// From +z toward +x, at 6 m/s on a radius of 3 m.
Vec3 RoundACircle(double t) {
  return kMark + Vec3{3 - 3 * std::cos(2 * t), 0, 3 * std::sin(2 * t)};
}
constexpr Vec3 kCircleTurn = {0, 2 / kDegree, 0};

TEST(Courses, APathOverrulesTheHistory) {
  for (HitChanceRequest request : {Duel(), Seen(RoundACorner)}) {
    request.target.path = CornerPath();
    request.target.radius = 0.01;
    EXPECT_TRUE(SurelyHits(request, RoundACorner));
    EXPECT_EQ(Solve(request).motion_basis, MotionBasis::kPresentCourse);
  }
}

TEST(Courses, ATurnTakesOnlyAMissingVelocityFromTheHistory) {
  for (const bool gives_velocity : {true, false}) {
    HitChanceRequest request = Seen(Running({0, 0, 6}), {.gives_velocity = gives_velocity});
    request.target.turn_degrees_per_second = kCircleTurn;
    request.target.radius = 0.01;
    EXPECT_TRUE(SurelyHits(request, RoundACircle)) << gives_velocity;
  }
}

TEST(Courses, GetTheRightChanceUnderSpread) {
  HitChanceRequest request = Duel();
  request.target.velocity = {0, 0, 6};
  request.target.turn_degrees_per_second = kCircleTurn;
  request.weapon.spread_degrees = 1;
  const HitChanceAnswer answer = Solve(request);
  Random random("Spread");
  double hits = 0;
  for (int i = 0; i < 2'000; ++i) {
    hits += Hits(request, WithSpread(request, answer.aim.value(), random), RoundACircle) ? 1 : 0;
  }
  EXPECT_NEAR(answer.hit_chance, hits / 2'000, 0.05);
}

TEST(Courses, AreWhatARandomAccelerationStraysFrom) {
  HitChanceRequest on_path = Duel();
  on_path.target.path = CornerPath();
  HitChanceRequest turning = Duel();
  turning.target.velocity = {0, 0, 6};
  turning.target.turn_degrees_per_second = kCircleTurn;
  for (auto [request, trail] : {std::pair{on_path, &RoundACorner}, {turning, &RoundACircle}}) {
    request.motion = RandomAcceleration{.max_acceleration = 1, .max_speed = 8};
    EXPECT_TRUE(SurelyHits(request, trail));
    request.motion = RandomAcceleration{.max_acceleration = 15, .max_speed = 8};
    EXPECT_LT(Solve(request).hit_chance, 0.6);
  }
}

TEST(Courses, AreRefusedBesideAnotherCourse) {
  HitChanceRequest request = Duel();
  request.target.path = CornerPath();
  request.motion = SteadyTurn{90};
  EXPECT_EQ(RefusedField(request), "steady_turn");
  request.target.path.reset();
  request.target.turn_degrees_per_second = kCircleTurn;
  request.motion = WeightedPaths{{{{kMark}, 6}}};
  EXPECT_EQ(RefusedField(request), "weighted_paths");
}

// The same body by each account of its motion. It has run at `run` so far, and `trail` is its way.
void ExpectEachBasisToHit(const std::vector<Obstacle>& obstacles, const Trail& trail,
                          double ground = -kStandingHeight) {
  HitChanceRequest learnt = Seen(trail);
  learnt.world.ground_height = ground;
  learnt.world.obstacles = obstacles;
  learnt.target.standing_height = kStandingHeight;
  learnt.target.radius = 0.3;
  EXPECT_EQ(Solve(learnt).motion_basis, MotionBasis::kStraight);
  EXPECT_TRUE(SurelyHits(learnt, trail)) << "learnt";
  HitChanceRequest request = learnt;
  request.history.clear();
  EXPECT_TRUE(SurelyHits(request, trail)) << "present course";
  request.motion = RandomAcceleration{.max_acceleration = 0.3, .max_speed = 8};
  EXPECT_TRUE(SurelyHits(request, trail)) << "random acceleration";
  request.motion = WeightedPaths{{{{kMark + Vec3{0, 0, 50}}, 6}}};
  EXPECT_TRUE(SurelyHits(request, trail)) << "weighted paths";
  learnt.target.velocity = {};
  EXPECT_TRUE(SurelyHits(learnt, trail)) << "learnt without a velocity";
  learnt.history.erase(learnt.history.begin(), learnt.history.end() - 3);
  EXPECT_TRUE(SurelyHits(learnt, trail)) << "short history without a velocity";
}

TEST(Bodies, Land) {
  const Trail jump = [](double t) {
    const double since = t + 0.3;
    return kMark + Vec3{0, std::max(0.0, (4 - 4.905 * since) * since), 6 * t};
  };
  ExpectEachBasisToHit({}, jump);
  ExpectEachBasisToHit({{Box{{30, -1.9, 0}, {5, 1, 100}}}}, jump, -50);
}

TEST(Bodies, StopAtAWall) {
  ExpectEachBasisToHit({{Box{{35, 0, 4}, {6, 3, 1}}}}, [](double t) {
    return kMark + Vec3{0, 0, std::min(6 * t, 2.7)};
  });
}

TEST(Bodies, FollowTerrain) {
  // Level up to z = 2, and then rising by 1 in 2.
  const HeightField hill = {.origin = {25, 0, -98},
                            .column_step = {10, 0, 0},
                            .row_step = {0, 0, 100},
                            .columns = 2,
                            .heights = {-0.9, -0.9, -0.9, -0.9, 49.1, 49.1}};
  ExpectEachBasisToHit(
      {{hill}},
      [](double t) {
        return kMark + Vec3{0, std::max(0.0, 3 * t - 1), 6 * t};
      },
      -50);
}

TEST(Bodies, FallOffALedge) {
  const Trail fall = [](double t) {
    return kMark + Vec3{0, -4.905 * std::pow(std::max(0.0, t - 0.4), 2), 6 * t};
  };
  ExpectEachBasisToHit({{Box{{30, -1.9, -97.6}, {1, 1, 100}}}}, fall, -50);
}

// It may run either way, but the walls leave it 0.2 m to each side.
TEST(Bodies, ThatDodgeAreCaughtBetweenWalls) {
  HitChanceRequest request = Duel();
  request.world.ground_height = -kStandingHeight;
  request.world.obstacles = {{Box{{30, 0, 1.8}, {20, 3, 1}}}, {Box{{30, 0, -1.8}, {20, 3, 1}}}};
  request.motion = WeightedPaths{{{{kMark + Vec3{0, 0, 9}}, 6}, {{kMark - Vec3{0, 0, 9}}, 6}}};
  EXPECT_LT(Solve(request).hit_chance, 0.6);
  request.target.standing_height = kStandingHeight;
  for (const double side : {-1, 1}) {
    EXPECT_TRUE(SurelyHits(request, [=](double t) {
      return kMark + Vec3{0, 0, side * std::min(6 * t, 0.2)};
    }));
  }
}

// Thin fences of knee height keep it within 1.13 m of the middle of its pen, and so in the way of a
// mortar shot that touches it from 1.2 m.
TEST(Bodies, ThatWanderStayInTheirPen) {
  HitChanceRequest request = Duel();
  request.weapon.min_elevation_degrees = 45;
  request.world.ground_height = -kStandingHeight;
  for (const double side : {-1, 1}) {
    request.world.obstacles.push_back({Box{{30 + 0.8 * side, -0.6, 0}, {0.01, 0.3, 1}}});
    request.world.obstacles.push_back({Box{{30, -0.6, 0.8 * side}, {1, 0.3, 0.01}}});
  }
  request.weapon.projectile.radius = 0.6;
  request.motion = RandomAcceleration{.max_acceleration = 20, .max_speed = 6};
  EXPECT_LT(Solve(request).hit_chance, 0.1);
  request.target.standing_height = kStandingHeight;
  EXPECT_GT(Solve(request).hit_chance, 0.97);
}

TEST(Bodies, DoNotFly) {
  HitChanceRequest request = Duel();
  request.target.standing_height = kStandingHeight;
  request.motion = RandomAcceleration{.max_acceleration = 1, .max_speed = 8, .airborne = true};
  EXPECT_EQ(RefusedField(request), "random_acceleration.airborne");
}

// Under a roof and behind a wall that hides all that is lower than `top`.
HitChanceRequest BehindAWall(double top) {
  HitChanceRequest request = Duel();
  request.weapon.muzzle_speed = 300;
  request.weapon.max_elevation_degrees = 30;
  request.world.obstacles = {{Box{{29, top - 5, 0}, {0.1, 5, 50}}}};
  return request;
}

TEST(AimPoints, AreHitOutsideTheRadius) {
  HitChanceRequest request = BehindAWall(0.8);
  request.weapon.projectile.radius = 0.05;
  EXPECT_EQ(Solve(request).outcome, Outcome::kBlocked);
  request.target.aim_points = {{}, {0, 1, 0}};
  const HitChanceAnswer still = Solve(request);
  EXPECT_EQ(still.hit_chance, 1);
  EXPECT_EQ(still.aim.value().aim_point, 1);
  EXPECT_TRUE(IsNear(still.aim.value().hit_position, {30, 1, 0}, 1e-6));

  request.motion =
      WeightedPaths{{{{kMark + Vec3{0, 0, 50}}, 6, 0.7}, {{kMark - Vec3{0, 0, 50}}, 6, 0.3}}};
  const HitChanceAnswer fork = Solve(request);
  EXPECT_NEAR(fork.hit_chance, 0.7, 0.03);
  request.target = {};
  EXPECT_TRUE(Hits(request, fork.aim.value(), [](double t) { return kMark + Vec3{0, 1, 6 * t}; }));
}

TEST(AnyPart, FindsASliverOfATargetThatMayGoEitherWay) {
  HitChanceRequest request = BehindAWall(0.55);
  request.target.any_part = true;
  EXPECT_TRUE(SurelyHits(request, Running({})));
  request.motion =
      WeightedPaths{{{{kMark + Vec3{0, 0, 50}}, 6, 0.7}, {{kMark - Vec3{0, 0, 50}}, 6, 0.3}}};
  const HitChanceAnswer answer = Solve(request);
  EXPECT_NEAR(answer.hit_chance, 0.7, 0.03);
  EXPECT_TRUE(Hits(request, answer.aim.value(), Running({0, 0, 6})));
}

// The target is small and its velocity is not given, so the plain intercept cannot be the answer.
// The launch is worked out here, from the formulas in shot.h.
TEST(Mounts, ThatMoveAndHoldTheirBarrelsAsideAreAimedFrom) {
  constexpr double kDelay = 0.5;
  for (const FlightModel& model : kFlightModels) {
    HitChanceRequest request = Duel();
    request.motion = WeightedPaths{{{{kMark + Vec3{0, 0, 50}}, 6}}};
    request.target.radius = 0.02;
    request.world.stepping = model.stepping;
    request.shooter.velocity = {2, 0, 0};
    request.shooter.acceleration = {0, 0, 4};
    request.shooter.hull_degrees_per_second = {0, 180, 0};
    request.shooter.mount_offset = {0, 1, 2};
    request.weapon = {.muzzle_speed = 40,
                      .projectile = model.projectile,
                      .barrel_length = 1,
                      .fire_delay = kDelay};
    request.weapon.barrel_side_offset = 0.5;
    request.weapon.barrel_up_offset = 0.3;
    const HitChanceAnswer answer = Solve(request);
    EXPECT_EQ(answer.hit_chance, 1) << model;
    const Aim& aim = answer.aim.value();

    // After a quarter turn the offset is {2, 1, 0}, and moves along -z.
    const Vec3 pivot = Vec3{1, 0, 0.5} + Vec3{2, 1, 0};
    const Vec3 pivot_velocity = Vec3{2, 0, 2} + Vec3{0, 0, -2 * 180 * kDegree};
    const Vec3 side = Unit(Cross(aim.direction, {0, 1, 0}));
    const ReferenceFlight flight(
        request.world, model.projectile,
        {pivot + aim.direction + side * 0.5 + Cross(side, aim.direction) * 0.3,
         aim.direction * 40 + pivot_velocity},
        aim.flight_time);
    EXPECT_TRUE(IsNear(flight.PositionAt(aim.flight_time),
                       Running({0, 0, 6})(kDelay + aim.flight_time), 0.02))
        << model;
  }
}

TEST(Mounts, WithASolidBarrelDoNotFireThroughAWall) {
  // The second target has the muzzle in it.
  for (const double distance : {30.0, 2.3}) {
    HitChanceRequest request = Duel();
    request.target.position.x = distance;
    request.motion = RandomAcceleration{.max_acceleration = 0.3, .max_speed = 8};
    request.world.obstacles = {{Box{{0.5, 0, 0}, {0.1, 100, 100}}}};
    request.weapon.barrel_length = 2;
    request.weapon.max_elevation_degrees = 45;
    EXPECT_EQ(Solve(request).hit_chance, 1) << distance;
    request.weapon.solid_barrel = true;
    EXPECT_EQ(Solve(request).outcome, Outcome::kBlocked) << distance;
    request.world.obstacles = {{Box{{-0.5, 0, 0}, {0.1, 100, 100}}}};
    EXPECT_EQ(Solve(request).hit_chance, 1) << distance;
  }
}

// The history shows nothing of the stop yet.
TEST(Breaks, AKnownVelocityOfZeroOverrulesTheHistory) {
  for (const Trail& before : {Running({0, 0, 6}), Trail(RoundACircle)}) {
    HitChanceRequest request = Seen(before, {.noise = 0.02, .gives_velocity = false});
    EXPECT_TRUE(SurelyHits(request, before));
    request.velocity_known = true;
    EXPECT_TRUE(SurelyHits(request, Running({})));
  }
}

TEST(Breaks, ARunnerWhoStoppedTwoObservationsAgoIsShotWhereHeStands) {
  HitChanceRequest request = Duel();
  request.weapon.muzzle_speed = 40;
  for (int i = 60; i > 0; --i) {
    request.history.push_back({-0.05 * i, kMark - Vec3{0, 0, 0.3 * std::max(0, i - 2)}});
  }
  for (const bool known : {true, false}) {
    request.velocity_known = known;
    EXPECT_NEAR(Solve(request).aim.value().angles.yaw_degrees, 90, 0.1) << known;
  }
}

TEST(Breaks, AreNoticedInTheLatestObservations) {
  const Trail runner = Running({0, 0, 6});
  const std::vector<std::pair<Trail, Vec3>> changes = {
      {runner, {}}, {runner, {0, 0, -6}}, {runner, {6, 0, 0}}, {RoundACircle, {}}};
  for (const auto& change : changes) {
    for (const double when : {-0.1, -0.2, -0.4}) {
      const Trail trail = [=](double t) {
        return change.first(std::min(t, when)) + change.second * std::max(0.0, t - when);
      };
      HitChanceRequest request = Seen(trail, {.noise = 0.005, .gives_velocity = false});
      request.weapon.muzzle_speed = 60;
      EXPECT_TRUE(SurelyHits(request, trail)) << when << " " << &change - changes.data();
    }
  }
}

TEST(Breaks, TellARampFromAJump) {
  const Trail ramp = [](double t) { return kMark + Vec3{0, 3 * std::max(t, -0.4), 6 * t}; };
  EXPECT_TRUE(SurelyHits(Seen(ramp), ramp));
}

// The flight has more steps than are kept, and each part of the target is followed from its start.
TEST(AimPoints, AreHitAtTheEndOfAFlightOfVeryManySteps) {
  const HitChanceRequest request = {
      .world = {.gravity = Vec3{},
                .up = Vec3{0, 1, 0},
                .stepping = Stepping{Integrator::kSemiImplicitEuler, 0.001}},
      .weapon = {.muzzle_speed = 3, .projectile = {.max_flight_time = 60}},
      .target = {.position = {60, 0, 0}, .radius = 0.5, .aim_points = {{0, 2, 0}}},
      // In 20 s it strays by less than its radius.
      .motion = RandomAcceleration{0.001, 0.02, 5},
      .sample_count = 100};
  EXPECT_EQ(Solve(request).hit_chance, 1);
}

// The ball sinks into the floor from 24 m on, as it may on its way to a target that lies there. It
// meets the first future at 30 m, and the second at 36 m.
TEST(Cover, ThatAShotSkimsHidesNoLaterFuture) {
  const HitChanceRequest request = {
      .world = {.gravity = Vec3{},
                .up = Vec3{0, 1, 0},
                .obstacles = {{Box{{25, -1, 0}, {50, 1, 10}}}}},
      .shooter = {.position = {0, 0.5, 0}},
      .weapon = {.muzzle_speed = 30, .projectile = {.radius = 0.3}},
      .target = {.position = {30, 0.25, 0}, .radius = 0.02},
      .motion = WeightedPaths{{{{{30, 0.25, 0.001}}, 1, 3}, {{{36, 0.1, 0}}, 30}}}};
  EXPECT_EQ(Solve(request).hit_chance, 1);
}

}  // namespace
}  // namespace vorhalt::test
