// Every shape of lob, against closed forms and the reference flight.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <variant>
#include <vector>

#include "tests/level/level_test.h"
#include "tests/level/reference_turret.h"

namespace vorhalt::test {
namespace {

// Lobs, and holds the whole answer against the references.
LobAnswer JudgedLob(const Scene& scene, const LobShape& shape) {
  LobAnswer answer = Lobbed(scene, shape);
  EXPECT_EQ(answer.aim.has_value(),
            answer.outcome == Outcome::kHit || answer.outcome == Outcome::kPointBlank);
  if (answer.outcome == Outcome::kHit && answer.aim) {
    EXPECT_EQ(FaultOfAim(scene, *answer.aim), "");
    if (scene.weapon.muzzle_speed > 0) {
      EXPECT_LE(answer.aim->muzzle_speed, scene.weapon.muzzle_speed * scene.weapon.charge);
    }
  }
  for (const RuledOutAim& one : answer.ruled_out) EXPECT_EQ(FaultOfRuledOut(scene, one), "");
  return answer;
}

Aim Throw(const Scene& scene, const LobShape& shape) { return JudgedLob(scene, shape).aim.value(); }

Outcome OutcomeOf(const Scene& scene, const LobShape& shape) {
  return JudgedLob(scene, shape).outcome;
}

// The throw that takes `seconds` in vacuum, from a shooter at rest in the origin.
void ExpectThrowOf(double seconds, const Scene& scene, const LobShape& shape) {
  SCOPED_TRACE(testing::Message() << "shape " << shape.index());
  const Aim aim = Throw(scene, shape);
  const Vec3 velocity =
      TargetAt(scene.target, seconds) / seconds - scene.world.gravity.value() * (seconds / 2);
  // A minimum fixes its value far better than its place.
  EXPECT_NEAR(aim.muzzle_speed, Length(velocity), 1e-6);
  EXPECT_NEAR(aim.flight_time, seconds, 1e-4);
  EXPECT_TRUE(IsNear(aim.launch_velocity, velocity, 1e-3));
}

double FallTime(double height) { return std::sqrt(2 * height / kGravity); }

TEST(Lob, EachShapeMatchesItsClosedForm) {
  for (const double y : {-12.0, 0.0, 9.0}) {
    SCOPED_TRACE(y);
    const Scene scene = SceneOnEarth(0, {24, y, -32});
    ExpectThrowOf(2.5, scene, LobFlightTime{2.5});
    ExpectThrowOf(FallTime(10) + FallTime(10 - y), scene, LobApexHeight{10});
    ExpectThrowOf(FallTime(40 * std::tan(50 * kDegree) - y), scene, LobElevation{50});
    ExpectThrowOf(2.5, scene, LobHorizontalSpeed{16});
    ExpectThrowOf(FallTime(std::hypot(40, y)), scene, LobLeastSpeed{});
  }
  ExpectThrowOf(FallTime(12), SceneOnEarth(0, {40, -12, 0}), LobElevation{0});
  ExpectThrowOf(FallTime(10), SceneOnEarth(0, {40, -50, 0}), LobElevation{-45});
  ExpectThrowOf(FallTime(9), SceneOnEarth(0, {40, 9, 0}), LobApexHeight{9});
}

TEST(Lob, LeadsAMovingTarget) {
  Scene scene = SceneOnEarth(0, {30, 0, 0});
  scene.target.velocity = {5, 0, 0};
  ExpectThrowOf(2, scene, LobFlightTime{2});
  ExpectThrowOf(2 * FallTime(10), scene, LobApexHeight{10});
  ExpectThrowOf(3, scene, LobHorizontalSpeed{15});
  ExpectThrowOf((5 + std::sqrt(25 + 60 * kGravity)) / kGravity, scene, LobElevation{45});
  EXPECT_EQ(OutcomeOf(scene, LobHorizontalSpeed{4}), Outcome::kOutOfReach);
}

TEST(Lob, TheSelectionChoosesAmongThrowsOfOneShape) {
  // The target runs past the thrower, and is met in front or behind.
  Scene scene = SceneOnEarth(0, {30, 0, 0});
  scene.target.velocity = {-20, 0, 0};
  ExpectThrowOf(1.2, scene, LobHorizontalSpeed{5});
  scene.selection = Selection::kLatest;
  ExpectThrowOf(2, scene, LobHorizontalSpeed{5});

  scene.selection = Selection::kEarliest;
  scene.world.obstacles = {Wall(3, 100)};
  ExpectThrowOf(2, scene, LobHorizontalSpeed{5});
  EXPECT_EQ(Lobbed(scene, LobHorizontalSpeed{5}).ruled_out.size(), 1U);
}

TEST(Lob, AShapeThatNoThrowHasIsOutOfReach) {
  Scene scene = SceneOnEarth(0, {40, 20, 0});
  EXPECT_EQ(OutcomeOf(scene, LobApexHeight{19.9}), Outcome::kOutOfReach);
  EXPECT_EQ(OutcomeOf(scene, LobElevation{26}), Outcome::kOutOfReach);
  EXPECT_EQ(OutcomeOf(scene, LobElevation{90}), Outcome::kOutOfReach);
  scene.weapon.projectile.max_flight_time = 3;
  EXPECT_EQ(OutcomeOf(scene, LobHorizontalSpeed{13}), Outcome::kOutOfReach);
  EXPECT_EQ(OutcomeOf(scene, LobApexHeight{40}), Outcome::kOutOfReach);
}

// Each gives a throw of 40 m on the level.
std::vector<LobShape> EveryShape() {
  return {LobFlightTime{2.5}, LobApexHeight{10}, LobElevation{50}, LobHorizontalSpeed{16},
          LobLeastSpeed{}};
}

TEST(Lob, ASpeedAboveTheWeaponsIsOutOfReach) {
  for (const LobShape& shape : EveryShape()) {
    SCOPED_TRACE(shape.index());
    Scene scene = SceneOnEarth(0, {40, 0, 0});
    scene.weapon.muzzle_speed = 2 * Throw(scene, shape).muzzle_speed;
    scene.weapon.charge = 0.5001;
    EXPECT_EQ(OutcomeOf(scene, shape), Outcome::kHit);
    scene.weapon.charge = 0.4999;
    EXPECT_EQ(OutcomeOf(scene, shape), Outcome::kOutOfReach);
  }
}

TEST(Lob, EveryShapeHeedsCoverLimitsTheTurretAndTheBarrel) {
  for (const LobShape& shape : EveryShape()) {
    SCOPED_TRACE(shape.index());
    Scene scene = SceneOnEarth(30, {40, 0, 0});
    scene.weapon.yaw_degrees_per_second = 45;
    EXPECT_NEAR(Throw(scene, shape).launch_time, 2, 1e-6);

    scene.world.obstacles = {Wall(20, 500)};
    const LobAnswer blocked = JudgedLob(scene, shape);
    EXPECT_EQ(blocked.outcome, Outcome::kBlocked);
    EXPECT_EQ(blocked.ruled_out.at(0).hindrance, Hindrance::kObstacle);

    scene.weapon.max_yaw_degrees = 80;
    const LobAnswer limited = JudgedLob(scene, shape);
    EXPECT_EQ(limited.outcome, Outcome::kOutsideLimits);
    EXPECT_EQ(limited.ruled_out.at(0).hindrance, Hindrance::kMaxYaw);

    scene = SceneOnEarth(30, {1, 0, 0});
    scene.weapon.barrel_length = 2;
    EXPECT_EQ(OutcomeOf(scene, shape), Outcome::kPointBlank);
  }
}

TEST(Lob, TheElevationIsInWorldSpaceAndTheLimitsAreNot) {
  Scene scene = SceneOnEarth(0, {0, 0, 40});
  scene.shooter.hull_orientation = Turn({1, 0, 0}, -20);
  scene.weapon.max_elevation_degrees = 35;
  EXPECT_NEAR(Throw(scene, LobElevation{50}).hull_angles.elevation_degrees, 30, 1e-6);
  EXPECT_EQ(OutcomeOf(scene, LobElevation{60}), Outcome::kOutsideLimits);
}

// On the level, a throw at elevation e goes s^2 sin(2 e) / g far.
void ExpectSlowestAt(double elevation_degrees, const Scene& scene, Hindrance hindrance) {
  const LobAnswer answer = JudgedLob(scene, LobLeastSpeed{});
  const double speed = std::sqrt(40 * kGravity / std::sin(2 * elevation_degrees * kDegree));
  EXPECT_NEAR(answer.aim.value().muzzle_speed, speed, 1e-3 * speed);
  ASSERT_EQ(answer.ruled_out.size(), 1U);
  EXPECT_EQ(answer.ruled_out[0].hindrance, hindrance);
  EXPECT_NEAR(answer.ruled_out[0].aim.angles.elevation_degrees, 45, 0.01);
}

TEST(Lob, TheLeastSpeedJustClearsWhatIsInTheWay) {
  // The path is y = tan(e) x (1 - x / 40).
  const auto through = [](double x, double y) { return std::atan(y / x / (1 - x / 40)) / kDegree; };
  Scene scene = SceneOnEarth(0, {40, 0, 0});
  scene.world.obstacles = {Wall(10, 15)};
  ExpectSlowestAt(through(10, 15), scene, Hindrance::kObstacle);

  scene.world.obstacles = {{Box{{20, 6, 0}, {30, 0, 30}}}};
  ExpectSlowestAt(through(20, 6), scene, Hindrance::kObstacle);

  // A window from 4 m to 5 m in a wall too high to throw over.
  scene.world.obstacles = {Wall(20, 4), {Box{{20, 1005, 0}, {0, 1000, 1000}}}};
  ExpectSlowestAt(through(20, 5), scene, Hindrance::kObstacle);

  scene.world.obstacles = {};
  scene.weapon.min_elevation_degrees = 60;
  ExpectSlowestAt(60, scene, Hindrance::kMinElevation);
  scene.weapon.muzzle_speed = 20.5;
  EXPECT_EQ(OutcomeOf(scene, LobLeastSpeed{}), Outcome::kOutsideLimits);
}

TEST(Lob, WithDragAndNoTopSpeedNoThrowIsAbsurd) {
  // The terminal airspeed is 14 m/s, and over 200 m drag divides the speed by e^10.
  Scene scene = SceneOnEarth(0, {200, 0, 0});
  scene.weapon.projectile = {.mass = 1, .drag_factor = 0.05};
  for (const LobShape& shape : EveryShape()) {
    const LobAnswer answer = JudgedLob(scene, shape);
    EXPECT_EQ(answer.outcome, Outcome::kOutOfReach);
    EXPECT_NEAR(answer.max_muzzle_speed, 30 * std::sqrt(kGravity / 0.05), 1e-9);
  }
  scene.weapon.muzzle_speed = 1e6;
  EXPECT_GT(Throw(scene, LobLeastSpeed{}).muzzle_speed, 1e4);
}

TEST(Lob, ASlowTurretRulesOutAnImpossibleShapeWithinTheWorkLimit) {
  Scene scene = SceneOnEarth(0, {-2, 15, -18});
  scene.world.stepping = Stepping{Integrator::kRapier};
  scene.target.acceleration = {0, 0.3, 0.6};
  scene.weapon.projectile = {.mass = 1, .drag_factor = 0.002, .max_flight_time = 15};
  scene.weapon.yaw_degrees_per_second = 10;
  EXPECT_EQ(OutcomeOf(scene, LobApexHeight{10}), Outcome::kOutOfReach);

  // Seen from above, every throw is level.
  scene.world.gravity = Vec3{};
  scene.world.up = Vec3{0, 0, 1};
  scene.world.planar = true;
  scene.target.position.z = scene.target.acceleration.z = 0;
  EXPECT_EQ(OutcomeOf(scene, LobElevation{50}), Outcome::kOutOfReach);
  EXPECT_EQ(OutcomeOf(scene, LobElevation{0}), Outcome::kHit);
}

TEST(Lob, AtATargetStraightAbove) {
  const Scene scene = SceneOnEarth(0, {0, 10, 0});
  ExpectThrowOf(1, scene, LobFlightTime{1});
  ExpectThrowOf(FallTime(15) + FallTime(5), scene, LobApexHeight{15});
  ExpectThrowOf(FallTime(10), scene, LobElevation{90});
  ExpectThrowOf(FallTime(10), scene, LobLeastSpeed{});
  EXPECT_EQ(OutcomeOf(scene, LobElevation{80}), Outcome::kOutOfReach);
  EXPECT_EQ(OutcomeOf(scene, LobElevation{-90}), Outcome::kOutOfReach);
  EXPECT_EQ(OutcomeOf(scene, LobHorizontalSpeed{3}), Outcome::kOutOfReach);
}

TEST(Lob, AtATargetStraightBelow) {
  const Scene scene = SceneOnEarth(0, {0, -10, 0});
  ExpectThrowOf(1, scene, LobFlightTime{1});
  ExpectThrowOf(3, scene, LobFlightTime{3});
  ExpectThrowOf(FallTime(5) + FallTime(15), scene, LobApexHeight{5});
  // To let go is enough.
  ExpectThrowOf(FallTime(10), scene, LobFlightTime{FallTime(10)});
  ExpectThrowOf(FallTime(10), scene, LobElevation{-90});
  ExpectThrowOf(FallTime(10), scene, LobLeastSpeed{});
  EXPECT_EQ(OutcomeOf(scene, LobHorizontalSpeed{3}), Outcome::kOutOfReach);
}

TEST(Lob, WithoutGravity) {
  Scene scene = SceneInSpace(0, {40, 0, 0});
  scene.weapon.projectile.max_flight_time = 20;
  ExpectThrowOf(2.5, scene, LobFlightTime{2.5});
  ExpectThrowOf(2.5, scene, LobHorizontalSpeed{16});
  ExpectThrowOf(20, scene, LobLeastSpeed{});
  ExpectThrowOf(20, scene, LobElevation{0});
  EXPECT_EQ(OutcomeOf(scene, LobElevation{10}), Outcome::kOutOfReach);
  scene.target.velocity = {0, 10, 0};
  ExpectThrowOf(4, scene, LobElevation{45});
}

double Elevation(const Scene& scene, const Aim& aim) {
  return Compass(scene.world).AnglesOf(aim.direction).elevation_degrees;
}

double HorizontalSpeed(const Scene& scene, const Aim& aim) {
  return aim.muzzle_speed * std::cos(Elevation(scene, aim) * kDegree);
}

class Lobs : public ModelTest {
 protected:
  // A clear and permitted throw amid cover, which the weapon is strong enough for.
  PlantedScene Planted(double clearance) {
    PlantedScene planted = PlantShot(random_, GetParam());
    auto& [scene, aim] = planted;
    scene.weapon.muzzle_speed *= random_.OneOf({0.0, 1.01, 2.0});
    if (random_.Chance(0.5)) AddLimits(random_, aim.direction, scene);
    if (random_.Chance(0.7)) AddCover(random_, {&aim, 1}, scene);
    ClearTheWay(aim, clearance, scene);
    return planted;
  }
};
VORHALT_UNDER_EVERY_MODEL(Lobs);

TEST_P(Lobs, PlantedThrowsAreFoundByEachOfTheirShapes) {
  for (int shot = 0; shot < ShotCount(20, 1000); ++shot) {
    SCOPED_TRACE(shot);
    PlantedScene planted = Planted(0.05);
    Scene& scene = planted.scene;
    const Aim& aim = planted.aim;
    const bool latest = random_.Chance(0.5);
    scene.selection = latest ? Selection::kLatest : Selection::kEarliest;
    const auto found_by = [&](const LobShape& shape) {
      SCOPED_TRACE(testing::Message() << "shape " << shape.index());
      const LobAnswer answer = JudgedLob(scene, shape);
      EXPECT_EQ(answer.outcome, Outcome::kHit);
      const Aim found = answer.aim.value_or(aim);
      EXPECT_LE((found.flight_time - aim.flight_time) * (latest ? -1 : 1), 2e-3);
      return found;
    };

    EXPECT_EQ(found_by(LobFlightTime{aim.flight_time}).flight_time, aim.flight_time);
    const double across = HorizontalSpeed(scene, aim);
    EXPECT_NEAR(HorizontalSpeed(scene, found_by(LobHorizontalSpeed{across})), across,
                kContactTolerance * aim.muzzle_speed);
    if (scene.world.gravity == Vec3{}) continue;
    const double elevation = Elevation(scene, aim);
    EXPECT_NEAR(Elevation(scene, found_by(LobElevation{elevation})), elevation,
                kContactTolerance / kDegree);
    if (const std::optional<double> height = ApexOf(scene, aim, 0.1)) {
      const Aim found = found_by(LobApexHeight{*height});
      EXPECT_NEAR(ApexOf(scene, found, 0).value(), *height,
                  kContactTolerance * FlownShot(scene, found).path_length());
    }
  }
}

TEST_P(Lobs, NoSlowerThrowIsClearAndPermitted) {
  for (int shot = 0; shot < ShotCount(12, 500); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, planted] = Planted(0.5);
    const LobAnswer answer = JudgedLob(scene, LobLeastSpeed{});
    EXPECT_EQ(answer.outcome, Outcome::kHit);
    if (!answer.aim) continue;
    EXPECT_LE(answer.aim->muzzle_speed, planted.muzzle_speed * 1.001);
    // Where the muzzle passes over the target, to let go is enough.
    if (answer.aim->muzzle_speed < 1e-6) continue;

    // A gap that only a narrower range of speeds fits through may be overlooked.
    const bool open = scene.world.obstacles.empty() && !scene.world.ground_height;
    scene.weapon.charge = 1;
    scene.skip_near_miss = true;
    for (const double share : {0.998, 0.98, 0.9, 0.7}) {
      scene.weapon.muzzle_speed = answer.aim->muzzle_speed * share;
      const InterceptAnswer slower = Solved(scene);
      if (slower.outcome != Outcome::kHit) continue;
      const Aim& aim = slower.aims[0];
      EXPECT_TRUE(!open && FlownShot(scene, aim).FirstContact(aim.flight_time, 0.5))
          << share << " of the speed hits";
    }
  }
}

TEST_P(Lobs, WaitForTheTurret) {
  int waits = 0;
  for (int shot = 0; shot < ShotCount(8, 300); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, planted] = Planted(0.5);
    AddTurret(random_, scene);
    for (const LobShape& shape : EveryShape()) {
      if (std::holds_alternative<LobApexHeight>(shape) && scene.world.gravity == Vec3{}) continue;
      SCOPED_TRACE(testing::Message() << "shape " << shape.index());
      const LobAnswer answer = JudgedLob(scene, shape);
      EXPECT_NE(answer.outcome, Outcome::kUndecided);
      const std::optional<Aim>& aim = answer.aim;
      if (!aim) continue;
      waits += aim->launch_time > scene.weapon.fire_delay ? 1 : 0;
      if (!HasIdled(scene, *aim)) continue;
      // Then this throw cannot have been possible for the last moment. One that is coming into the
      // limits is put off by up to 1 ms, until it need not be moved onto them.
      const bool on_limit = DegreesBeyondLimits(scene.weapon, aim->hull_angles) > -1e-4;
      const double moment = on_limit ? 1.1e-3 : 1e-4;
      const auto was_possible = [&, &scene = scene](double share) {
        const double time = aim->launch_time - share * moment;
        const std::optional<Aim> sooner = Lobbed(OnTargetAt(time, scene), shape).aim;
        return sooner && std::abs(sooner->flight_time - aim->flight_time) < 0.01 &&
               TurnTime(scene.weapon, scene.shooter.present_aim, sooner->hull_angles) < time;
      };
      EXPECT_FALSE(std::ranges::all_of(std::array{0.25, 0.5, 1.0}, was_possible));
    }
  }
  EXPECT_GT(waits, 0);
}

// For a while a shot that is let go from the muzzle would be past the target on every side.
TEST_P(Lobs, AreDecidedAtATargetThatPassesUnderALongBarrel) {
  for (const double aside : {0.0, 0.001, 0.03}) {
    SCOPED_TRACE(aside);
    Scene scene = Under(GetParam(), SceneOnEarth(30, {aside, -20, 0}));
    scene.weapon.barrel_length = 2.5;
    scene.weapon.projectile.max_flight_time = 10;
    EXPECT_EQ(OutcomeOf(scene, LobHorizontalSpeed{16}), Outcome::kOutOfReach);
    EXPECT_LT(Throw(scene, LobLeastSpeed{}).muzzle_speed, 1e-4);
  }
}

TEST_P(Lobs, GoStraightUpAndDown) {
  for (const double height : {10.0, -10.0}) {
    const Scene scene = Under(GetParam(), SceneOnEarth(0, {0, height, 0}));
    for (const LobShape& shape :
         {LobShape{LobFlightTime{1}}, LobShape{LobApexHeight{15}},
          LobShape{LobElevation{std::copysign(90, height)}}, LobShape{LobLeastSpeed{}}}) {
      SCOPED_TRACE(testing::Message() << "height " << height << ", shape " << shape.index());
      const Vec3 velocity = Throw(scene, shape).launch_velocity;
      EXPECT_LT(std::hypot(velocity.x, velocity.z), 1e-6);
    }
  }
}

}  // namespace
}  // namespace vorhalt::test
