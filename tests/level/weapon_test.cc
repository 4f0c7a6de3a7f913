// Barrels, delays, limits on a tilted hull, and turrets that take time to turn.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "tests/level/level_test.h"
#include "tests/level/reference_turret.h"

namespace vorhalt::test {
namespace {

// Without gravity the aim at a resting target has just these angles.
Scene TargetToward(double elevation_degrees, double yaw_degrees) {
  return SceneInSpace(100, CannonDirection(elevation_degrees, yaw_degrees) * 50);
}

// kUnspecified: nothing hinders the only aim.
Hindrance HindranceIn(const Scene& scene) {
  const InterceptAnswer answer = Judged(scene);
  EXPECT_EQ(answer.aims.size() + answer.ruled_out.size(), 1U);
  return answer.ruled_out.empty() ? Hindrance::kUnspecified : answer.ruled_out[0].hindrance;
}

double LaunchTimeIn(const Scene& scene) { return Judged(scene).aims.at(0).launch_time; }

TEST(Barrel, ShortensTheFlightAndTheDelayMovesEverything) {
  Scene scene = SceneInSpace(10, {100, 0, 0});
  scene.weapon.barrel_length = 4;
  EXPECT_NEAR(Judged(scene).aims.at(0).flight_time, 9.6, 1e-11);

  scene.weapon.fire_delay = 2;
  scene.shooter.velocity = {3, 0, 0};
  scene.target.velocity = {-2, 0, 0};
  const Aim aim = Judged(scene).aims.at(0);
  EXPECT_TRUE(IsNear(aim.launch_position, {10, 0, 0}, 1e-11));
  EXPECT_NEAR(aim.flight_time, 86.0 / 15, 1e-11);
}

TEST(Barrel, PointBlankIsJudgedAtTheFireDelay) {
  Scene scene = SceneOnEarth(30, {12, 0, 0});
  scene.target.velocity = {-10, 0, 0};
  scene.weapon.barrel_length = 3;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kHit);

  scene.weapon.fire_delay = 1;
  for (const bool slow_turret : {false, true}) {
    if (slow_turret) scene.weapon.yaw_degrees_per_second = 1;
    const InterceptAnswer answer = Judged(scene);
    EXPECT_EQ(answer.outcome, Outcome::kPointBlank);
    EXPECT_TRUE(IsNear(answer.aims.at(0).direction, {1, 0, 0}));
    EXPECT_EQ(answer.aims.at(0).flight_time, 0);
  }
}

TEST(Limits, EachIsNamedWhereItIsBroken) {
  struct Case {
    double elevation;
    double yaw;
    Hindrance hindrance;
  };
  for (const Case& one :
       {Case{-10.001, 0, Hindrance::kMinElevation}, Case{-9.999, -29.999, Hindrance::kUnspecified},
        Case{20.001, 0, Hindrance::kMaxElevation}, Case{19.999, 39.999, Hindrance::kUnspecified},
        Case{0, -30.001, Hindrance::kMinYaw}, Case{0, 40.001, Hindrance::kMaxYaw}}) {
    Scene scene = TargetToward(one.elevation, one.yaw);
    scene.weapon.min_elevation_degrees = -10;
    scene.weapon.max_elevation_degrees = 20;
    scene.weapon.min_yaw_degrees = -30;
    scene.weapon.max_yaw_degrees = 40;
    EXPECT_EQ(HindranceIn(scene), one.hindrance) << one.elevation << ", " << one.yaw;
  }
}

TEST(Limits, AnAimRightOnALimitIsPermitted) {
  Scene scene = TargetToward(0, 0);
  scene.weapon.min_elevation_degrees = scene.weapon.max_elevation_degrees = 0;
  scene.weapon.min_yaw_degrees = scene.weapon.max_yaw_degrees = 0;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kUnspecified);
}

TEST(Limits, ASectorMayReachAcrossTheRear) {
  for (const double from : {150.0, -210.0}) {
    for (const double yaw : {0.0, 149.0, 151.0, 180.0, -151.0, -149.0}) {
      Scene scene = TargetToward(0, yaw);
      scene.weapon.min_yaw_degrees = from;
      scene.weapon.max_yaw_degrees = from + 60;
      EXPECT_EQ(HindranceIn(scene) == Hindrance::kUnspecified, std::abs(yaw) > 150) << yaw;
    }
  }
}

TEST(Limits, OneYawLimitAloneEndsAtTheRear) {
  for (const double yaw : {-170.0, 10.0, 30.0, 170.0}) {
    Scene scene = TargetToward(0, yaw);
    scene.weapon.min_yaw_degrees = 20;
    EXPECT_EQ(HindranceIn(scene) == Hindrance::kUnspecified, yaw > 20) << yaw;
    std::swap(scene.weapon.min_yaw_degrees, scene.weapon.max_yaw_degrees);
    EXPECT_EQ(HindranceIn(scene) == Hindrance::kUnspecified, yaw < 20) << yaw;
  }
}

TEST(Limits, AVerticalAimSatisfiesAnyYawLimit) {
  for (const double height : {50.0, -50.0}) {
    Scene scene = SceneInSpace(100, {0, height, 0});
    scene.weapon.min_yaw_degrees = 80;
    scene.weapon.max_yaw_degrees = 100;
    EXPECT_EQ(HindranceIn(scene), Hindrance::kUnspecified);
  }
}

TEST(Limits, TheyTiltAndTurnWithTheHull) {
  // On a slope with its nose up by 20 degrees, a tank cannot get its gun down to the level.
  Scene scene = TargetToward(0, 0);
  scene.shooter.hull_orientation = Turn({1, 0, 0}, -20);
  scene.weapon.min_elevation_degrees = -10;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kMinElevation);
  scene.target.position = {0, 0, -50};
  EXPECT_NEAR(Judged(scene).aims.at(0).hull_angles.elevation_degrees, 20, 1e-9);

  scene = TargetToward(0, 100);
  scene.weapon.min_yaw_degrees = -15;
  scene.weapon.max_yaw_degrees = 15;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kMaxYaw);
  // Four typed decimals of a quarter turn.
  scene.shooter.hull_orientation = {0, 0.7071, 0, 0.7071};
  EXPECT_NEAR(Judged(scene).aims.at(0).hull_angles.yaw_degrees, 10, 1e-9);
}

TEST(Turret, BothAxesTurnAtOnceAndDuringTheFireDelay) {
  Scene scene = TargetToward(30, 90);
  scene.weapon.yaw_degrees_per_second = 45;
  EXPECT_NEAR(LaunchTimeIn(scene), 2, 1e-6);
  scene.weapon.elevation_degrees_per_second = 20;
  EXPECT_NEAR(LaunchTimeIn(scene), 2, 1e-6);
  scene.shooter.present_aim = {-30, 0};
  EXPECT_NEAR(LaunchTimeIn(scene), 3, 1e-6);
  scene.weapon.fire_delay = 2.5;
  EXPECT_NEAR(LaunchTimeIn(scene), 3, 1e-6);
  scene.weapon.fire_delay = 4;
  EXPECT_EQ(LaunchTimeIn(scene), 4);
}

TEST(Turret, TakesTheShortWayButNeverThroughTheForbiddenSector) {
  Scene scene = TargetToward(0, -170);
  scene.weapon.yaw_degrees_per_second = 10;
  for (const double present_yaw : {170.0, -190.0}) {
    scene.shooter.present_aim = {0, present_yaw};
    scene.weapon.min_yaw_degrees = scene.weapon.max_yaw_degrees = std::nullopt;
    EXPECT_NEAR(LaunchTimeIn(scene), 2, 1e-6);
    scene.weapon.min_yaw_degrees = -175;
    scene.weapon.max_yaw_degrees = 175;
    EXPECT_NEAR(LaunchTimeIn(scene), 34, 1e-6);
  }
}

TEST(Turret, ThePresentAimIsRelativeToTheHull) {
  Scene scene = TargetToward(0, 90);
  scene.weapon.yaw_degrees_per_second = 10;
  scene.shooter.hull_orientation = Turn({0, 1, 0}, 60);
  scene.shooter.present_aim = {0, 20};
  EXPECT_NEAR(LaunchTimeIn(scene), 1, 1e-6);
}

TEST(Turret, EachArcHasItsOwnLaunchAndTheSelectionGoesByFlightTime) {
  // The arcs are at 15 and 75 degrees.
  Scene scene = SceneOnEarth(30, {0, 0, 450 / kGravity});
  scene.weapon.elevation_degrees_per_second = 5;
  scene.shooter.present_aim = {70, 0};
  EXPECT_NEAR(LaunchTimeIn(scene), 11, 1e-6);
  scene.selection = Selection::kLatest;
  EXPECT_NEAR(LaunchTimeIn(scene), 1, 1e-6);
}

// The lead passes the barrel within 0.02 s, and then stays out of its reach for over a minute.
TEST(Turret, ASlowOneCatchesATargetThatCrossesItsBarrel) {
  Scene scene = SceneInSpace(500, {-80, 0, 50});
  scene.target.velocity = {100, 0, 0};
  scene.weapon.yaw_degrees_per_second = 1;
  const Aim aim = Judged(scene).aims.at(0);
  EXPECT_NEAR(aim.launch_time, 0.694, 0.001);
  EXPECT_LT(aim.angles.yaw_degrees, 0);
}

TEST(Turret, AnArcThatVanishesDuringTheTurnIsOutsideLimits) {
  Scene scene = SceneOnEarth(30, {50, 0, 0});
  scene.target.velocity = {4, 0, 0};
  scene.weapon.yaw_degrees_per_second = 3;
  const InterceptAnswer answer = Judged(scene);
  EXPECT_EQ(answer.outcome, Outcome::kOutsideLimits);
  EXPECT_EQ(answer.ruled_out.size(), 2U);
  for (const RuledOutAim& one : answer.ruled_out) EXPECT_EQ(one.hindrance, Hindrance::kTurnRate);
}

TEST(Turret, CoverIsJudgedAtTheLaunchAndNotWaitedFor) {
  Scene scene = TargetToward(0, 90);
  scene.world.obstacles = {{Sphere{{25, 0, -4.5}, 1}, {0, 0, 2}}};
  EXPECT_EQ(HindranceIn(scene), Hindrance::kUnspecified);
  scene.weapon.yaw_degrees_per_second = 45;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kObstacle);
  scene.weapon.yaw_degrees_per_second = 30;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kUnspecified);
}

TEST(Turret, AnArcThatLeavesItsLimitsDuringTheTurnIsLost) {
  // The target climbs through the limit of 20 degrees after about 1.3 s.
  Scene scene = TargetToward(0, 90);
  scene.target.velocity = {0, 10, 0};
  scene.weapon.max_elevation_degrees = 20;
  scene.weapon.yaw_degrees_per_second = 90;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kUnspecified);
  scene.weapon.yaw_degrees_per_second = 45;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kTurnRate);
}

TEST(Turret, WaitsForAnArcToEnterItsLimitsNoLongerThanItsLongestTurn) {
  Scene scene = TargetToward(0, 90);
  scene.target.velocity = {0, 10, 0};
  scene.weapon.min_elevation_degrees = 20;
  scene.shooter.present_aim = {20, 0};
  scene.weapon.yaw_degrees_per_second = 90;
  const double rise = 50 * std::tan(20 * kDegree);
  EXPECT_NEAR(LaunchTimeIn(scene), rise / 10 - std::hypot(50, rise) / 100, 1e-5);
  scene.weapon.yaw_degrees_per_second = 180;
  EXPECT_EQ(HindranceIn(scene), Hindrance::kMinElevation);
}

TEST(Turret, WaitsForATargetToComeIntoRangeNoLongerThanItsLongestTurn) {
  // The shot lives for 100 m, and the target is in range from 4 s on.
  Scene scene = SceneInSpace(100, {0, 0, 150});
  scene.weapon.projectile.max_flight_time = 1;
  scene.target.velocity = {0, 0, -10};
  scene.weapon.yaw_degrees_per_second = 30;
  EXPECT_NEAR(LaunchTimeIn(scene), 4, 1e-5);
  scene.weapon.yaw_degrees_per_second = 60;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kOutOfReach);
}

TEST(Turret, FindsATargetThatTurnsBackJustWithinRange) {
  for (int tenths = 20; tenths < 60; ++tenths) {
    // The shot flies for 1 s and 100 m. The target is nearer than that for 0.1 s around `turn`.
    const double turn = tenths / 10.0;
    Scene scene = SceneInSpace(100, {0, 0, 100 - 0.05 * 0.05 / 2 + turn * turn / 2});
    scene.target.velocity = {0, 0, -turn};
    scene.target.acceleration = {0, 0, 1};
    scene.weapon.projectile.max_flight_time = 1;
    scene.weapon.yaw_degrees_per_second = 30;
    const InterceptAnswer answer = Solved(scene);
    ASSERT_EQ(answer.outcome, Outcome::kHit) << turn;
    EXPECT_NEAR(answer.aims[0].launch_time, turn - 1.05, 1e-4);
  }
}

// A fast target brushes the reach of a slow shot, long after the turret has turned to that side.
TEST(Turret, FindsAChanceOf30Milliseconds) {
  for (int shift = 0; shift < 20; ++shift) {
    // The shot lives for 10 m, and the target is that near for 0.9 m of its way.
    const double arrival = 5 + 0.137 * shift;
    Scene scene = SceneInSpace(100, {-30 * (arrival + 0.1), 0, std::sqrt(100 - 0.45 * 0.45)});
    scene.weapon.projectile.max_flight_time = 0.1;
    scene.target.velocity = {30, 0, 0};
    scene.weapon.yaw_degrees_per_second = 20;
    EXPECT_NEAR(LaunchTimeIn(scene), arrival - 0.015, 1e-5);
  }
}

using Mortars = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Mortars);

// At 45 degrees the elevation of an aim is at its most sensitive to the speed.
TEST_P(Mortars, OfFixedElevationHitAtTheSpeedThatTheyAreTold) {
  for (const double elevation : {20.0, 45.0, 60.0}) {
    SCOPED_TRACE(elevation);
    Scene scene = Under(GetParam(), SceneOnEarth(5, {24, 0, 32}));
    scene.world.ground_height = 0;
    scene.weapon.min_elevation_degrees = scene.weapon.max_elevation_degrees = elevation;
    const double speed = Judged(scene).near_miss.value().required_muzzle_speed.value();
    scene.weapon.muzzle_speed = static_cast<float>(speed);
    const Aim aim = Judged(scene).aims.at(0);
    EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kTarget);
    scene.weapon.muzzle_speed = 1.0001 * speed;
    EXPECT_EQ(Judged(scene).outcome, Outcome::kOutsideLimits);
    EXPECT_NEAR(Lobbed(scene, LobElevation{elevation}).aim.value().muzzle_speed, speed,
                1e-4 * speed);
  }
}

using Turrets = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Turrets);

std::vector<Aim> ArcsAt(Scene scene, double delay) {
  scene.selection = Selection::kAll;
  scene.skip_near_miss = true;
  return Solved(OnTargetAt(delay, scene)).aims;
}

TEST_P(Turrets, NoArcCouldHaveBeenFiredSooner) {
  int waits = 0;
  for (int shot = 0; shot < ShotCount(15, 500); ++shot) {
    SCOPED_TRACE(shot);
    Scene scene = PlantShot(random_, GetParam()).scene;
    AddTurret(random_, scene);
    scene.selection = Selection::kAll;
    const std::vector<Aim> aims = Judged(scene).aims;

    // While their number stays the same, arcs keep their order.
    const std::size_t count = ArcsAt(scene, scene.weapon.fire_delay).size();
    std::vector<bool> reached(count);
    for (int tick = 0; tick < 50 && std::count(reached.begin(), reached.end(), false) > 0; ++tick) {
      const double delay = scene.weapon.fire_delay + 0.2 * tick;
      const std::vector<Aim> arcs = ArcsAt(scene, delay);
      if (arcs.size() != count) break;
      for (std::size_t arc = 0; arc < count; ++arc) {
        const double turn = TurnTime(scene.weapon, scene.shooter.present_aim, arcs[arc].angles);
        if (reached[arc] || turn > delay - 1e-3) continue;
        reached[arc] = true;
        waits += tick > 0 ? 1 : 0;
        const auto is_this_arc = [&](const Aim& aim) {
          const std::vector<Aim> then = ArcsAt(scene, aim.launch_time);
          return aim.launch_time <= delay && then.size() == count &&
                 std::abs(then[arc].flight_time - aim.flight_time) < 2e-3;
        };
        EXPECT_TRUE(std::any_of(aims.begin(), aims.end(), is_this_arc))
            << "arc " << arc << " can be fired after " << delay << " s";
      }
    }
  }
  EXPECT_GT(waits, 3);
}

TEST_P(Turrets, WorkTogetherWithLimitsAndCover) {
  int waits = 0;
  for (int shot = 0; shot < ShotCount(40, 1000); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, planted] = PlantShot(random_, GetParam());
    AddLimits(random_, planted.direction, scene);
    AddTurret(random_, scene);
    AddCover(random_, {&planted, 1}, scene);
    scene.selection = Selection::kAll;
    for (const Aim& aim : Judged(scene).aims) {
      waits += aim.launch_time > scene.weapon.fire_delay ? 1 : 0;
      EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kTarget);
    }
  }
  EXPECT_GT(waits, 3);
}

// The target is in reach only between two times of the coarse grid, and the barrel is near its high
// arc.
TEST(BriefReach, HasAChanceForEachArc) {
  Scene scene = SceneOnEarth(30, {91.7, 0, -6});
  scene.target.velocity = {0, 0, 0.5};
  scene.weapon.elevation_degrees_per_second = 1;
  scene.shooter.present_aim = {46, 90};
  scene.selection = Selection::kAll;
  const InterceptAnswer answer = Judged(scene);
  ASSERT_EQ(answer.aims.size(), 2);
  EXPECT_LT(answer.aims[1].launch_time, 2.5);
}

}  // namespace
}  // namespace vorhalt::test
