// Bad input is refused by name, with its value and the limit.
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/core/expect.h"
#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/limits.h"
#include "vorhalt/prepared_weapon.h"

namespace vorhalt::test {
namespace {

using Shot = InterceptRequest;
using ::testing::AssertionFailure;
using ::testing::AssertionResult;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Shot ValidShot(const FlightModel& model = kVacuum) {
  Shot shot = Gun(model);
  shot.weapon.projectile.max_flight_time = 1;
  shot.target.position = {30, 0, 0};
  return shot;
}

template <typename T>
std::optional<Error> ErrorOf(const Result<T>& result) {
  return result.ok() ? std::nullopt : std::optional(result.error());
}

bool Mentions(const std::string& text, double number) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i > 0 && text[i - 1] != ' ' && text[i - 1] != '(') continue;
    char* end = nullptr;
    const double read = std::strtod(&text[i], &end);
    if (end != &text[i] && std::abs(read - number) <= 1e-5 * std::abs(number)) return true;
  }
  return false;
}

// A vector's path may go on to the component.
AssertionResult Names(const std::optional<Error>& error, const std::string& field,
                      const std::vector<double>& numbers = {}) {
  if (!error) return AssertionFailure() << field << " was accepted";
  if (error->field != field && !error->field.starts_with(field + ".")) {
    return AssertionFailure() << '"' << error->Message() << "\" does not name " << field;
  }
  for (const double number : numbers) {
    if (!Mentions(error->problem, number)) {
      return AssertionFailure() << '"' << error->Message() << "\" does not give " << number;
    }
  }
  return testing::AssertionSuccess();
}

std::optional<Error> ErrorOfPreparedWeapon(const Shot& shot) {
  const Result<PreparedWorld> world = PreparedWorld::Create(shot.world);
  if (!world.ok()) return world.error();
  const Result<PreparedWeapon> weapon = PreparedWeapon::Create(*world, shot.weapon, shot.selection);
  return weapon.ok() ? ErrorOf(weapon->Solve(shot.shooter, shot.target)) : weapon.error();
}

// Each call that takes the field refuses it.
void ExpectRefused(const Shot& shot, const std::string& field,
                   const std::vector<double>& numbers = {}) {
  EXPECT_TRUE(Names(ErrorOf(SolveIntercept(shot)), field, numbers));
  EXPECT_TRUE(Names(ErrorOf(SimulateTrajectory(Replay(shot, {1, 0, 0}))), field, numbers));
  EXPECT_TRUE(Names(ErrorOfPreparedWeapon(shot), field, numbers));
  if (field.starts_with("weapon.")) {
    ShotBatch batch({&shot, 1});
    batch.group().charges = batch.group().fire_delays = {};
    EXPECT_TRUE(Names(batch.Solve(Selection::kEarliest), field, numbers));
  }
}

struct Figure {
  std::string field;
  double& (*place)(Shot&);
  double least;
  double most;
};

std::vector<Figure> Figures() {
#define FIGURE(field, member, least, most)                                \
  Figure {                                                                \
    field, [](Shot& shot) -> double& { return shot.member; }, least, most \
  }
  return {FIGURE("world.gravity", world.gravity.emplace().y, -kMaxAcceleration, kMaxAcceleration),
          FIGURE("world.wind", world.wind.z, -kMaxSpeed, kMaxSpeed),
          FIGURE("world.ground_height", world.ground_height.emplace(), -kMaxLength, kMaxLength),
          FIGURE("shooter.position", shooter.position.x, -kMaxLength, kMaxLength),
          FIGURE("shooter.velocity", shooter.velocity.y, -kMaxSpeed, kMaxSpeed),
          FIGURE("target.position", target.position.z, -kMaxLength, kMaxLength),
          FIGURE("target.velocity", target.velocity.x, -kMaxSpeed, kMaxSpeed),
          FIGURE("target.acceleration", target.acceleration.y, -kMaxAcceleration, kMaxAcceleration),
          FIGURE("target.radius", target.radius, 0, kMaxLength),
          FIGURE("weapon.muzzle_speed", weapon.muzzle_speed, kMinMuzzleSpeed, kMaxSpeed),
          FIGURE("weapon.velocity_inheritance", weapon.velocity_inheritance, 0, 1),
          FIGURE("weapon.barrel_length", weapon.barrel_length, 0, kMaxLength),
          FIGURE("weapon.fire_delay", weapon.fire_delay, 0, kMaxTime),
          FIGURE("weapon.projectile.mass", weapon.projectile.mass, 0, kMaxMass),
          FIGURE("weapon.projectile.radius", weapon.projectile.radius, 0, kMaxLength),
          FIGURE("weapon.projectile.linear_damping", weapon.projectile.linear_damping.emplace(), 0,
                 kMaxDamping),
          FIGURE("weapon.projectile.max_flight_time", weapon.projectile.max_flight_time, kMinTime,
                 kMaxTime)};
#undef FIGURE
}

TEST(ValidationTest, EachFigureIsAcceptedUpToItsLimitsAndNoFurther) {
  for (const Figure& figure : Figures()) {
    const auto with = [&](double value) {
      Shot shot = ValidShot();
      figure.place(shot) = value;
      return shot;
    };
    for (const double value : {figure.least, figure.most}) {
      EXPECT_TRUE(SolveIntercept(with(value)).ok()) << figure.field << " = " << value;
    }
    const double below = figure.least - std::abs(figure.least) - 1;
    ExpectRefused(with(below), figure.field, {below, figure.least});
    ExpectRefused(with(2 * figure.most), figure.field, {2 * figure.most, figure.most});
    for (const double value : {kNan, kInfinity, -kInfinity, std::nextafter(figure.most, kInfinity),
                               std::nextafter(figure.least, -kInfinity)}) {
      ExpectRefused(with(value), figure.field);
    }
  }
}

TEST(ValidationTest, MissingAndMalformedFieldsAreNamed) {
  const auto expect = [](const std::string& field, void (*spoil)(Shot&),
                         const std::vector<double>& numbers = {}) {
    Shot shot = ValidShot();
    spoil(shot);
    ExpectRefused(shot, field, numbers);
  };
  expect("world.gravity", [](Shot& s) { s.world.gravity.reset(); });
  expect("world.up", [](Shot& s) { s.world.up = Vec3{}; });
  expect("world.up", [](Shot& s) { s.world.up = Vec3{0, kNan, 0}; });
  expect("world.wind", [](Shot& s) { s.world.planar = true; });
  expect("target.velocity", [](Shot& s) {
    s.world = {.gravity = kEarthGravity, .planar = true};
    s.target.velocity.z = 1;
  });
  expect("weapon.muzzle_speed", [](Shot& s) { s.weapon.muzzle_speed = 0; });
  expect("weapon.charge", [](Shot& s) { s.weapon.charge = 0; });
  expect("weapon.charge", [](Shot& s) { s.weapon.charge = kNan; });
  expect("weapon.charge", [](Shot& s) { s.weapon.charge = 11; }, {11, kMaxCharge});
  expect("weapon.projectile.mass", [](Shot& s) { s.weapon.projectile.drag_factor = 0.1; });
  expect("weapon.projectile.drag_factor", [](Shot& s) { s.weapon.projectile = {1, -1}; }, {-1});
  expect("weapon.projectile.drag_factor", [](Shot& s) { s.weapon.projectile = {1, kNan}; });
  expect("weapon.projectile.drag_factor",
         [](Shot& s) {
           s.weapon.projectile = {1, 2e6};
         },
         {2e6, kMaxDragPerMass});
  expect("weapon.projectile.max_speed", [](Shot& s) { s.weapon.projectile.max_speed = 100; });
}

TEST(ValidationTest, SteppingIsChecked) {
  const auto expect = [](const Stepping& stepping, const Projectile& projectile,
                         const std::string& field, const std::vector<double>& numbers = {}) {
    Shot shot = ValidShot({"", stepping});
    shot.weapon.projectile = projectile;
    ExpectRefused(shot, field, numbers);
  };
  constexpr Integrator kGodot = Integrator::kGodot;
  expect({}, {}, "world.stepping.integrator");
  expect({static_cast<Integrator>(99)}, {}, "world.stepping.integrator", {99});
  expect({kGodot, 0.0}, {}, "world.stepping.frame_time");
  expect({kGodot, kNan}, {}, "world.stepping.frame_time");
  expect({kGodot, 11.0}, {}, "world.stepping.frame_time", {11, kMaxFrameTime});
  expect({kGodot, {}, 0}, {}, "world.stepping.steps_per_frame");
  expect({kGodot, {}, 65}, {}, "world.stepping.steps_per_frame", {65, kMaxStepsPerFrame});
  expect({kGodot, 1e-4}, {}, "weapon.projectile.max_flight_time");
  expect({kGodot}, {.max_speed = -1}, "weapon.projectile.max_speed", {-1});
  // Too stiff for the step.
  expect({kGodot}, {.linear_damping = 61}, "weapon.projectile.linear_damping", {61});
  expect({Integrator::kExplicitEuler}, {.linear_damping = 200}, "weapon.projectile.linear_damping");
  expect({Integrator::kBullet}, {.linear_damping = 1.5}, "weapon.projectile.linear_damping", {1.5});
  expect({kGodot}, {.mass = 1, .drag_factor = 1}, "weapon.projectile.drag_factor");
}

// drag_factor / mass * airspeed * step is 2/3, so the flight exists but speed no longer buys range.
TEST(ValidationTest, SolvingNeedsGentlerDragThanSimulating) {
  const Shot shot = ValidShot({"", Stepping{Integrator::kGodot}, {.mass = 2, .drag_factor = 1}});
  EXPECT_TRUE(Names(ErrorOf(SolveIntercept(shot)), "weapon.projectile.drag_factor"));
  EXPECT_TRUE(SimulateTrajectory(Replay(shot, {1, 0, 0})).ok());
}

TEST(ValidationTest, ASpeedAboveTheCapIsRefusedWithTheWayToLiftIt) {
  Shot shot = ValidShot({"", Stepping{Integrator::kBox2dV2}});
  shot.weapon.muzzle_speed = std::nextafter(120.0, 121.0);
  EXPECT_EQ(Answer(SolveIntercept(shot)).outcome, Outcome::kHit);
  shot.weapon.muzzle_speed = 121;
  ExpectRefused(shot, "weapon.muzzle_speed", {121, 120});
  EXPECT_NE(SolveIntercept(shot).error().problem.find("max_speed"), std::string::npos);
  shot.weapon.charge = 0.5;
  EXPECT_EQ(Answer(SolveIntercept(shot)).outcome, Outcome::kHit);
  shot.weapon.charge = 3;
  shot.weapon.projectile.max_speed = 0;
  EXPECT_EQ(Answer(SolveIntercept(shot)).outcome, Outcome::kHit);
}

TEST(ValidationTest, AShooterFarAboveTheCapIsRefusedWhenAiming) {
  Shot shot = ValidShot({"", Stepping{Integrator::kUnreal}, {.max_speed = 40}});
  shot.weapon.muzzle_speed = 30;
  shot.shooter.velocity = {50, 0, 0};
  EXPECT_EQ(Answer(SolveIntercept(shot)).outcome, Outcome::kHit);
  shot.shooter.velocity = {51, 0, 0};
  EXPECT_TRUE(Names(ErrorOf(SolveIntercept(shot)), "shooter.velocity", {51, 40, 50}));
  EXPECT_TRUE(Names(ErrorOfPreparedWeapon(shot), "shooter.velocity", {51, 40, 50}));
  ShotBatch batch({&shot, 1});
  EXPECT_TRUE(Names(batch.Solve(Selection::kEarliest), "shooter_velocities[0]", {51, 40, 50}));
  EXPECT_FALSE(ErrorOf(SimulateTrajectory(Replay(shot, {1, 0, 0}))));
}

TEST(ValidationTest, APreparedWeaponGivesOneAim) {
  Shot shot = ValidShot();
  shot.selection = Selection::kAll;
  EXPECT_TRUE(Names(ErrorOfPreparedWeapon(shot), "selection"));
}

TEST(ValidationTest, SelectionLaunchAndSamplingAreChecked) {
  Shot shot = ValidShot();
  const auto launch = [&](const auto& how) {
    TrajectoryRequest request = Replay(shot, {});
    request.launch = how;
    return ErrorOf(SimulateTrajectory(request));
  };
  EXPECT_TRUE(Names(launch(std::monostate{}), "launch"));
  EXPECT_TRUE(Names(launch(LaunchDirection{}), "direction"));
  EXPECT_TRUE(Names(launch(LaunchDirection{{kNan, 1, 0}}), "direction"));
  EXPECT_FALSE(launch(LaunchDirection{{1e-300, 0, 0}}));
  EXPECT_TRUE(Names(launch(Angles{91, 0}), "angles.elevation_degrees", {91, 90}));
  EXPECT_TRUE(Names(launch(Angles{0, -361}), "angles.yaw_degrees", {-361, -360}));
  EXPECT_TRUE(Names(launch(LaunchVelocity{{0, kInfinity, 0}}), "launch_velocity"));

  const auto sample = [&](const auto& how) {
    TrajectoryRequest request = Replay(shot, {1, 0, 0});
    request.sampling = how;
    return ErrorOf(SimulateTrajectory(request));
  };
  EXPECT_TRUE(Names(sample(SampleCount{1}), "sample_count", {1, 2}));
  EXPECT_TRUE(Names(sample(SampleCount{kMaxSamples + 1}), "sample_count", {kMaxSamples}));
  EXPECT_FALSE(sample(SampleCount{kMaxSamples}));
  for (const double seconds : {0.0, -1.0, kNan, 0.5 / kMaxSamples}) {
    EXPECT_TRUE(Names(sample(SampleInterval{seconds}), "sample_interval"));
  }

  shot.selection = static_cast<Selection>(9);
  EXPECT_TRUE(Names(ErrorOf(SolveIntercept(shot)), "selection", {9}));
}

TEST(BatchValidationTest, ABadRowFailsAlone) {
  struct Case {
    std::string field;
    void (*spoil)(Shot&);
  };
  for (const FlightModel& model : kFlightModels) {
    Random random("bad rows");
    const std::vector<Shot> good = MixedShots(model, 13, random, 10, 200);
    ShotBatch expected(good);
    ASSERT_FALSE(expected.Solve(Selection::kEarliest));
    // A path gives the index in the column, three to a row for vectors.
    std::vector<Case> cases = {
        {"shooter_positions[15]", [](Shot& s) { s.shooter.position.x = kInfinity; }},
        {"shooter_velocities[16]", [](Shot& s) { s.shooter.velocity.y = -2e9; }},
        {"target_positions[17]", [](Shot& s) { s.target.position.z = kNan; }},
        {"target_velocities[15]", [](Shot& s) { s.target.velocity.x = kNan; }},
        {"target_accelerations[17]", [](Shot& s) { s.target.acceleration.z = 1e300; }},
        {"charges[5]", [](Shot& s) { s.weapon.charge = 0; }},
        {"charges[5]", [](Shot& s) { s.weapon.charge = kNan; }},
        {"fire_delays[5]", [](Shot& s) { s.weapon.fire_delay = -1; }}};
    if (model.projectile.max_speed) {
      cases.push_back({"charges[5]", [](Shot& s) { s.weapon.charge = 1.1; }});
    }
    for (const auto& [field, spoil] : cases) {
      SCOPED_TRACE(std::string(model.name) + " " + field);
      std::vector<Shot> shots = good;
      spoil(shots[5]);
      spoil(shots[12]);
      ShotBatch batch(shots);
      const std::optional<Error> error = batch.Solve(Selection::kEarliest);
      EXPECT_TRUE(Names(error, field));
      EXPECT_EQ(error.value_or(Error{}).row, 5);
      for (std::size_t i = 0; i < shots.size(); ++i) {
        const RowAnswer row = i == 5 || i == 12 ? RowAnswer{Outcome::kInvalid} : expected.Row(i);
        EXPECT_EQ(batch.Row(i).Bits(), row.Bits()) << "row " << i;
      }
    }
  }
}

TEST(BatchValidationTest, AMalformedGroupIsRefusedWholeAndNothingIsWritten) {
  const std::vector<Shot> shots(4, ValidShot());
  const auto expect_refused = [](ShotBatch& batch, Selection selection, const std::string& field) {
    const std::optional<Error> error = batch.Solve(selection);
    EXPECT_TRUE(Names(error, field));
    EXPECT_FALSE(error.value_or(Error{}).row.has_value()) << field;
    EXPECT_EQ(batch.Row(0).outcome, Outcome::kUnspecified) << field;
    EXPECT_TRUE(std::isnan(batch.Row(0).flight_time)) << field;
  };
  for (const auto& [field, column] :
       {std::pair("shooter_positions", &ShotGroup::shooter_positions),
        std::pair("shooter_velocities", &ShotGroup::shooter_velocities),
        std::pair("target_positions", &ShotGroup::target_positions),
        std::pair("target_velocities", &ShotGroup::target_velocities),
        std::pair("target_accelerations", &ShotGroup::target_accelerations),
        std::pair("charges", &ShotGroup::charges),
        std::pair("fire_delays", &ShotGroup::fire_delays)}) {
    ShotBatch batch(shots);
    batch.group().*column = (batch.group().*column).subspan(1);
    expect_refused(batch, Selection::kEarliest, field);
  }
  ShotBatch batch(shots);
  expect_refused(batch, Selection::kAll, "selection");
  batch.group().target_radius = -1;
  expect_refused(batch, Selection::kEarliest, "target_radius");

  ShotBatch short_of_room(shots);
  short_of_room.aims().directions = short_of_room.aims().directions.first(9);
  EXPECT_TRUE(short_of_room.Solve(Selection::kEarliest));
}

TEST(BatchValidationTest, RowsGoFromNoneToTheLimit) {
  std::vector<Shot> shots(kMaxRows, ValidShot());
  ShotBatch full(shots);
  EXPECT_FALSE(full.Solve(Selection::kEarliest));
  EXPECT_EQ(full.Row(kMaxRows - 1).outcome, Outcome::kHit);
  full.group() = {.weapon = shots[0].weapon};
  full.aims() = {};
  EXPECT_FALSE(full.Solve(Selection::kEarliest));
  shots.push_back(ValidShot());
  EXPECT_TRUE(Names(ShotBatch(shots).Solve(Selection::kEarliest), "target_positions", {kMaxRows}));
}

}  // namespace
}  // namespace vorhalt::test
