// The closest shot at a target out of reach, against closed forms and a search by brute force.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>

#include "tests/level/level_test.h"
#include "tests/level/reference_turret.h"

namespace vorhalt::test {
namespace {

NearMiss NearMissIn(const Scene& scene) { return Judged(scene).near_miss.value(); }

TEST(NearMiss, OnTheLevel) {
  const NearMiss miss = NearMissIn(SceneOnEarth(30, {100, 0, 0}));
  EXPECT_NEAR(miss.distance, 5.90, 0.005);
  EXPECT_NEAR(miss.required_muzzle_speed.value(), std::sqrt(100 * kGravity), 1e-6);
}

TEST(NearMiss, StraightAbove) {
  const NearMiss miss = NearMissIn(SceneOnEarth(30, {0, 100, 0}));
  EXPECT_NEAR(miss.distance, 100 - 450 / kGravity, 1e-6);
  EXPECT_TRUE(IsNear(miss.aim.direction, {0, 1, 0}));
  EXPECT_NEAR(miss.required_muzzle_speed.value(), std::sqrt(200 * kGravity), 1e-6);
}

TEST(NearMiss, EndsWithTheProjectilesLifeAndCountsTheChargeAndTheBarrel) {
  Scene scene = SceneInSpace(20, {100, 0, 0});
  scene.weapon.charge = 0.5;
  scene.weapon.barrel_length = 5;
  scene.weapon.projectile.max_flight_time = 5;
  const NearMiss miss = NearMissIn(scene);
  EXPECT_NEAR(miss.distance, 45, 1e-6);
  EXPECT_NEAR(miss.required_muzzle_speed.value(), 19, 1e-6);
}

TEST(NearMiss, ATargetThatOutrunsTheShotIsNearestAtTheLaunch) {
  Scene scene = SceneInSpace(10, {100, 0, 0});
  scene.target.velocity = {20, 0, 0};
  const NearMiss miss = NearMissIn(scene);
  EXPECT_NEAR(miss.distance, 100, 1e-4);
  EXPECT_NEAR(miss.required_muzzle_speed.value(), 20 + 100 / kDefaultMaxFlightTime, 1e-6);
}

TEST(NearMiss, KeepsToTheLimits) {
  Scene scene = SceneOnEarth(30, {100, 0, 0});
  scene.weapon.max_elevation_degrees = 15;
  const NearMiss miss = NearMissIn(scene);
  EXPECT_NEAR(miss.aim.angles.elevation_degrees, 15, 0.01);
  EXPECT_NEAR(miss.required_muzzle_speed.value(), std::sqrt(200 * kGravity), 0.01);
}

TEST(NearMiss, EndsAtAWallThatNoSpeedGetsPast) {
  Scene scene = SceneInSpace(10, {100, 0, 0});
  scene.weapon.projectile.max_flight_time = 5;
  scene.world.obstacles = {Wall(30, 1000)};
  const NearMiss miss = NearMissIn(scene);
  EXPECT_NEAR(miss.distance, 70, 0.01);
  EXPECT_FALSE(miss.required_muzzle_speed);
}

// The barrel reaches above the ground only from 60 degrees up. At that angle the shot flies
// 30^2 sin(120) / g from a muzzle that is 1 ahead.
TEST(NearMiss, LeavesFromABarrelThatRisesOutOfTheGround) {
  Scene scene = SceneOnEarth(30, {200, std::sqrt(3.0), 0});
  scene.weapon.barrel_length = 2;
  scene.world.ground_height = std::sqrt(3.0);
  EXPECT_NEAR(NearMissIn(scene).distance, 199 - 450 * std::sqrt(3.0) / kGravity, 0.05);
}

TEST(NearMiss, OfARocketThatHoversIsAtTheMuzzle) {
  Scene scene = SceneOnEarth(0, {500, 0, 0});
  scene.world.stepping = Stepping{Integrator::kSemiImplicitEuler, 1.0 / 60};
  scene.weapon.min_elevation_degrees = 90;
  scene.weapon.projectile = {.max_flight_time = 5, .motor = Motor{kGravity, 2, true}};
  EXPECT_NEAR(Solved(scene).near_miss.value_or(NearMiss{}).distance, 500, 1e-6);
}

// Only the aim point keeps this from being point blank.
TEST(NearMiss, OfARocketIsFoundWhereTheTargetsCentreIsAtThePivot) {
  for (const double blast_radius : {0.0, 2.0}) {
    Scene scene = SceneOnEarth(20, {});
    scene.world.ground_height = -1;
    scene.weapon.projectile.max_flight_time = 2;
    scene.weapon.projectile.motor = Motor{.acceleration = 30, .burn_time = 1};
    scene.weapon.projectile.blast_radius = blast_radius;
    scene.target.aim_points = {{0, 500, 0}};
    const InterceptAnswer answer = Solved(scene);
    EXPECT_EQ(answer.outcome, Outcome::kOutOfReach);
    const double climb = 20 * 2 + 30 * (0.5 + 1) - kGravity * 2;
    EXPECT_NEAR(answer.near_miss.value().distance, 500 - climb, 1e-3);
  }
}

// The search follows the nearest point back toward time 0, and must stop short of it.
TEST(NearMiss, OfASpinningShotInStiffDragIsAtTheLaunch) {
  Scene scene = SceneOnEarth(1, {0, 0, 7});
  scene.weapon.projectile.mass = 1;
  scene.weapon.projectile.drag_factor = 10;
  scene.weapon.projectile.spin = Spin{.sidespin = 1e-3};
  scene.target.velocity = {0, 0, 20};
  EXPECT_NEAR(Solved(scene).near_miss.value().distance, 7, 1e-4);
}

// The time that the barrel needs for its turn is denormal.
TEST(NearMiss, OnATurningHullIsFoundFromAHairBesideItsAim) {
  Scene scene = SceneOnEarth(30, {0, 0, 200});
  scene.weapon.max_elevation_degrees = 0;
  scene.weapon.elevation_degrees_per_second = 10;
  scene.shooter.hull_degrees_per_second = {0, 10, 0};
  scene.shooter.present_aim = Angles{.elevation_degrees = -1e-320};
  // The level shot is nearest where this is least.
  double least = 200;
  for (int step = 0; step < 100000; ++step) {
    const double time = 1e-4 * step;
    least = std::min(least, std::hypot(200 - 30 * time, kGravity * time * time / 2));
  }
  EXPECT_NEAR(Solved(scene).near_miss.value().distance, least, 1e-3);
}

TEST(NearMiss, CanBeSkipped) {
  Scene scene = SceneOnEarth(30, {100, 0, 0});
  scene.skip_near_miss = true;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kOutOfReach);
}

// How close one aim, relative to the hull, comes before it strikes anything.
double ClosestOf(const Scene& scene, const Angles& angles) {
  const Compass compass(scene.world);
  const Quaternion& hull = scene.shooter.hull_orientation;
  Vec3 direction = Rotate(hull, compass.DirectionOf(angles));
  if (scene.world.planar) direction.z = 0;
  if (Length(direction) < 1e-3 ||
      DegreesBeyondLimits(scene.weapon, compass.AnglesOf(RotateBack(hull, direction))) > 1e-9) {
    return std::numeric_limits<double>::infinity();
  }
  const double turn = TurnTime(scene.weapon, scene.shooter.present_aim,
                               compass.AnglesOf(RotateBack(hull, direction)));
  const double life = scene.weapon.projectile.max_flight_time;
  const FlownShot shot(scene, {.direction = Unit(direction),
                               .flight_time = life,
                               .muzzle_speed = scene.weapon.muzzle_speed * scene.weapon.charge,
                               .launch_time = std::max(scene.weapon.fire_delay, turn)});
  const double end = shot.FirstContact(life, 1e-3).value_or(Contact{life}).time;
  // Samples the flight, and then ever more finely about the best time.
  double best_time = 0;
  double best = shot.DistanceToTarget(0);
  double step = end / 24;
  for (int round = 0; round < 9; ++round) {
    const double centre = best_time;
    for (int index = round == 0 ? 1 : -2; index <= (round == 0 ? 24 : 2); ++index) {
      const double time = std::clamp(centre + index * step, 0.0, end);
      const double distance = shot.DistanceToTarget(time);
      if (distance < best) {
        best = distance;
        best_time = time;
      }
    }
    step /= 3;
  }
  return best;
}

// The best of a grid over the permitted aims, improved by a compass search.
double BruteForce(const Scene& scene) {
  const Weapon& weapon = scene.weapon;
  const Angles low = {weapon.min_elevation_degrees.value_or(-90),
                      weapon.min_yaw_degrees.value_or(-200)};
  const Angles high = {weapon.max_elevation_degrees.value_or(90),
                       weapon.max_yaw_degrees.value_or(200)};
  double best = std::numeric_limits<double>::infinity();
  Angles best_aim;
  const auto improves = [&](double elevation, double yaw) {
    const Angles aim = {std::clamp(elevation, low.elevation_degrees, high.elevation_degrees),
                        std::clamp(yaw, low.yaw_degrees, high.yaw_degrees)};
    const double distance = ClosestOf(scene, aim);
    if (distance >= best) return false;
    best = distance;
    best_aim = aim;
    return true;
  };
  const int lines = ShotCount(10, 40);
  for (int row = 0; row <= lines; ++row) {
    for (int column = 0; column <= lines; ++column) {
      improves(std::lerp(low.elevation_degrees, high.elevation_degrees, 1.0 * row / lines),
               std::lerp(low.yaw_degrees, high.yaw_degrees, 1.0 * column / lines));
    }
  }
  double step = 16;
  for (int move = 0; move < 200 && step > 0.005; ++move) {
    const auto [elevation, yaw] = best_aim;
    if (!improves(elevation + step, yaw) && !improves(elevation - step, yaw) &&
        !improves(elevation, yaw + step) && !improves(elevation, yaw - step)) {
      step /= 2;
    }
  }
  return best;
}

class NearMisses : public ModelTest {
 protected:
  // The aim is one that fell short when the weapon was weakened.
  PlantedScene OutOfReach() {
    for (int attempt = 0; attempt < 1000; ++attempt) {
      PlantedScene planted = PlantShot(random_, GetParam());
      Scene& scene = planted.scene;
      scene.weapon.projectile.max_flight_time = 6;
      scene.weapon.muzzle_speed *= random_.Uniform(0.4, 0.9);
      planted.aim.muzzle_speed = scene.weapon.muzzle_speed * scene.weapon.charge;
      Scene verdict_only = scene;
      verdict_only.skip_near_miss = true;
      if (Solved(verdict_only).outcome == Outcome::kOutOfReach) return planted;
    }
    throw std::runtime_error("no weakened shot is out of reach");
  }
};
VORHALT_UNDER_EVERY_MODEL(NearMisses);

TEST_P(NearMisses, InTheOpenNoShotComesCloserAndNoLessSpeedHits) {
  for (int shot = 0; shot < ShotCount(4, 60); ++shot) {
    SCOPED_TRACE(shot);
    Scene scene = OutOfReach().scene;
    const NearMiss miss = NearMissIn(scene);
    const double path = FlownShot(scene, miss.aim).path_length();
    EXPECT_LE(miss.distance, BruteForce(scene) + kContactTolerance * path + 1e-6);

    scene.weapon.charge = 1;
    scene.skip_near_miss = true;
    scene.weapon.muzzle_speed = miss.required_muzzle_speed.value() * 1.0001;
    EXPECT_EQ(Judged(scene).outcome, Outcome::kHit);
    scene.weapon.muzzle_speed = miss.required_muzzle_speed.value() * 0.9999;
    EXPECT_EQ(Judged(scene).outcome, Outcome::kOutOfReach);
  }
}

TEST_P(NearMisses, WithLimitsAndCoverTheSearchIsWithinOnePercentOfTheRange) {
  for (int shot = 0; shot < ShotCount(4, 60); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, short_aim] = OutOfReach();
    const Aim open_aim = NearMissIn(scene).aim;
    if (shot % 3 != 0) AddLimits(random_, open_aim.direction + random_.InBall(0.7), scene);
    if (shot % 3 != 1)
      AddCover(random_, {open_aim.flight_time > 0 ? &open_aim : &short_aim, 1}, scene);
    const InterceptAnswer answer = Judged(scene);
    ASSERT_EQ(answer.outcome, Outcome::kOutOfReach);
    // The judge has made sure that no aim at all is permitted.
    if (!answer.near_miss) continue;
    const NearMiss& miss = *answer.near_miss;
    const double range = Distance(scene.shooter.position, scene.target.position);
    EXPECT_LE(miss.distance, BruteForce(scene) + 0.01 * range);

    scene.weapon.muzzle_speed = 0;
    const LobAnswer slowest = Lobbed(scene, LobLeastSpeed{});
    ASSERT_EQ(miss.required_muzzle_speed.has_value(), slowest.aim.has_value());
    if (slowest.aim) {
      EXPECT_EQ(FaultOfAim(scene, *slowest.aim), "");
      EXPECT_NEAR(miss.required_muzzle_speed.value() / slowest.aim->muzzle_speed, 1, 1e-4);
    }
  }
}

TEST_P(NearMisses, OverLevelGroundNoShotComesCloser) {
  for (int shot = 0; shot < ShotCount(4, 100); ++shot) {
    SCOPED_TRACE(shot);
    Scene scene = OutOfReach().scene;
    const Vec3 up = Compass(scene.world).up;
    if (scene.world.gravity == Vec3{}) continue;
    scene.world.ground_height = Dot(scene.shooter.position, up) - random_.Uniform(0, 8);
    const double range = Distance(scene.shooter.position, scene.target.position);
    EXPECT_LE(NearMissIn(scene).distance, BruteForce(scene) + 0.001 * range);
  }
}

// These are searched in a cheaper model first, which here flies quite differently.
TEST(NearMiss, OverLevelGroundNoShotComesCloserAtTheCapOrInStiffDrag) {
  Random random("NearMissAtTheCap");
  for (int shot = 0; shot < ShotCount(16, 400); ++shot) {
    SCOPED_TRACE(shot);
    const bool capped = shot % 2 == 0;
    Scene scene = SceneOnEarth(25, {capped ? 130.0 : 25.0, random.OneOf({0.0, 1.0, 20.0}), 0});
    scene.world.stepping =
        Stepping{kIntegrators.at(random.Integer(0, kIntegrators.size() - 1)), 1.0 / 30};
    scene.world.ground_height = 0;
    scene.world.wind = random.InBall(3);
    scene.shooter.position.y = random.Uniform(1, capped ? 40 : 3);
    scene.shooter.velocity = {random.Uniform(-5, 5), 0, random.Uniform(-5, 5)};
    scene.target.velocity = {random.Uniform(0, 2), 0, random.Uniform(-2, 2)};
    Projectile& projectile = scene.weapon.projectile;
    projectile = {.mass = 1,
                  .drag_factor = capped ? random.OneOf({0.0, 0.002}) : 0.07,
                  .max_speed = capped ? 25 : 0,
                  .max_flight_time = 8};
    const InterceptAnswer answer = Judged(scene);
    const NearMiss& miss = answer.near_miss.value();
    EXPECT_LE(miss.distance, BruteForce(scene) + 0.001 * scene.target.position.x);

    scene.weapon.muzzle_speed = 0;
    const LobAnswer slowest = Lobbed(scene, LobLeastSpeed{});
    ASSERT_EQ(miss.required_muzzle_speed.has_value(), slowest.aim.has_value());
    if (!slowest.aim) continue;
    EXPECT_NEAR(*miss.required_muzzle_speed / slowest.aim->muzzle_speed, 1, 1e-3);
    scene.weapon.muzzle_speed = *miss.required_muzzle_speed;
    EXPECT_EQ(Judged(scene).outcome, Outcome::kHit);
  }
}

TEST_P(NearMisses, TheRequiredSpeedHitsWhenItIsSentBack) {
  for (int shot = 0; shot < ShotCount(12, 200); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, short_aim] = OutOfReach();
    if (shot % 6 == 4) AddLimits(random_, short_aim.direction, scene);
    const bool covered = shot % 12 == 5;
    if (covered) AddCover(random_, {&short_aim, 1}, scene);
    const std::optional<double> required = Solved(scene).near_miss.value().required_muzzle_speed;
    // The planted shot hits at its full speed and is within the limits, so only cover can leave no
    // speed that hits. Then no lob gets through either.
    scene.weapon.muzzle_speed = 0;
    ASSERT_EQ(required.has_value(), !covered || Lobbed(scene, LobLeastSpeed{}).aim.has_value());
    if (!required) continue;
    scene.weapon.charge = 1;
    scene.weapon.muzzle_speed = *required;
    scene.skip_near_miss = true;
    EXPECT_EQ(Judged(scene).outcome, Outcome::kHit);
  }
}

TEST_P(NearMisses, ATurretFiresEachShotOnceItHasTurnedToIt) {
  for (int shot = 0; shot < ShotCount(1, 30); ++shot) {
    SCOPED_TRACE(shot);
    Scene scene = OutOfReach().scene;
    AddTurret(random_, scene);
    const InterceptAnswer answer = Judged(scene);
    // The target may come into reach during the turn.
    if (answer.outcome != Outcome::kOutOfReach) continue;
    const double range = Distance(scene.shooter.position, scene.target.position);
    EXPECT_LE(answer.near_miss.value().distance, BruteForce(scene) + 0.01 * range);
  }
}

}  // namespace
}  // namespace vorhalt::test
