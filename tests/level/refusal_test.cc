// Malformed shapes, limits and lobs are refused by the path of the field at fault.
#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "tests/level/level_test.h"
#include "vorhalt/batch.h"
#include "vorhalt/limits.h"

namespace vorhalt::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <typename T>
std::string MessageOf(const Result<T>& result) {
  return result.ok() ? "accepted" : result.error().Message();
}

// With three sound obstacles that are in nobody's way.
Scene Sound() {
  Scene scene = SceneOnEarth(30, {40, 0, 0});
  scene.world.obstacles.assign(3, {Sphere{{0, 0, 50}, 1}});
  return scene;
}

// By every call that takes such a scene. `start` is the path, or the first part of it.
void ExpectRefused(const Scene& scene, const std::string& start) {
  EXPECT_THAT(MessageOf(SolveIntercept(scene)), StartsWith(start));
  EXPECT_THAT(MessageOf(SolveLob(LobOf(scene, LobFlightTime{2}))), StartsWith(start));
  if (!start.starts_with("world")) return;
  const Aim aim = {.direction = {1, 0, 0}, .muzzle_speed = 30};
  EXPECT_THAT(MessageOf(SimulateTrajectory(ReplayOf(scene, aim))), StartsWith(start));
  EXPECT_THAT(MessageOf(PreparedWorld::Create(scene.world)), StartsWith(start));
}

void ExpectFourthRefused(const Obstacle& obstacle, const std::string& field, bool planar = false) {
  Scene scene = Sound();
  scene.world.planar = planar;
  if (planar) scene.world.obstacles.assign(3, {Sphere{{-50, 0, 0}, 1}});
  scene.world.obstacles.push_back(obstacle);
  ExpectRefused(scene, "world.obstacles[3]" + field);
}

HeightField Terrain(int columns, int rows) {
  return {{0, -5, 0}, {1, 0, 0}, {0, 0, 1}, columns, std::vector<double>(1UL * columns * rows)};
}

TEST(Refusal, MalformedSolids) {
  ExpectFourthRefused({}, "");
  for (const double size : {-1.0, kNan, kInfinity, 2 * kMaxLength}) {
    SCOPED_TRACE(size);
    ExpectFourthRefused({Sphere{{}, size}}, ".sphere.radius");
    ExpectFourthRefused({Box{{}, {1, size, 1}}}, ".box.half_extents");
    ExpectFourthRefused({Capsule{{}, {0, 1, 0}, size}}, ".capsule.radius");
  }
  for (const double far : {kNan, -kInfinity, 2 * kMaxLength}) {
    SCOPED_TRACE(far);
    ExpectFourthRefused({Sphere{{far, 0, 0}, 1}}, ".sphere.center");
    ExpectFourthRefused({Box{{0, far, 0}, {1, 1, 1}}}, ".box.center");
    ExpectFourthRefused({Capsule{{0, 0, far}, {}, 1}}, ".capsule.start");
    ExpectFourthRefused({Capsule{{}, {0, 0, far}, 1}}, ".capsule.end");
    ExpectFourthRefused({Sphere{{}, 1}, {far, 0, 0}}, ".velocity");
  }
  for (const double w : {0.0, 1 + 2 * kRotationSlack, kNan}) {
    ExpectFourthRefused({Box{{}, {1, 1, 1}, {0, 0, 0, w}}}, ".box.rotation");
  }
}

TEST(Refusal, NamesTheValue) {
  Scene scene = Sound();
  scene.world.obstacles[1].shape = Sphere{{}, -2.5};
  EXPECT_THAT(MessageOf(SolveIntercept(scene)), HasSubstr("-2.5"));
}

TEST(Refusal, MalformedHeightFields) {
  const auto expect_refused = [](const std::string& field, void (*spoil)(HeightField&)) {
    HeightField terrain = Terrain(3, 3);
    spoil(terrain);
    ExpectFourthRefused({terrain}, ".height_field." + field);
  };
  expect_refused("columns", [](HeightField& field) { field.columns = 1; });
  expect_refused("columns", [](HeightField& field) { field.columns = 0; });
  expect_refused("columns", [](HeightField& field) { field.columns = -3; });
  expect_refused("heights", [](HeightField& field) { field.heights.pop_back(); });
  expect_refused("heights", [](HeightField& field) { field.heights.clear(); });
  expect_refused("heights", [](HeightField& field) { field.heights.resize(3); });
  expect_refused("heights[7]", [](HeightField& field) { field.heights[7] = kNan; });
  expect_refused("origin", [](HeightField& field) { field.origin.x = kInfinity; });
  expect_refused("column_step", [](HeightField& field) { field.column_step = {}; });
  expect_refused("column_step", [](HeightField& field) { field.column_step.y = 0.5; });
  expect_refused("row_step", [](HeightField& field) { field.row_step = {}; });
  expect_refused("row_step", [](HeightField& field) { field.row_step.y = 0.5; });
  expect_refused("row_step", [](HeightField& field) { field.row_step = {-2, 0, 0}; });
  ExpectFourthRefused({Terrain(3, 3), {1, 0, 0}}, ".velocity");
}

TEST(Refusal, ShapesOutsideAPlanarWorld) {
  ExpectFourthRefused({Sphere{{9, 9, 1}, 1}}, ".sphere.center", true);
  ExpectFourthRefused({Box{{9, 9, 1}, {1, 1, 0}}}, ".box.center", true);
  ExpectFourthRefused({Capsule{{9, 9, 0}, {9, 9, 1}, 1}}, ".capsule.end", true);
  ExpectFourthRefused({Sphere{{9, 9, 0}, 1}, {0, 0, 1}}, ".velocity", true);
}

TEST(Refusal, MoreObstaclesThanTheLimit) {
  Scene scene = Sound();
  // All in one place, which no index can take apart.
  scene.world.obstacles.assign(kMaxObstacles - 1, {Sphere{{20, 0, 5}, 1}});
  scene.world.obstacles.push_back(Wall(20, 10));
  EXPECT_EQ(Judged(scene).ruled_out.at(0).impact.value().obstacle, kMaxObstacles - 1);
  scene.world.obstacles.push_back(Wall(20, 10));
  ExpectRefused(scene, "world.obstacles");
  EXPECT_THAT(MessageOf(SolveIntercept(scene)), HasSubstr(std::to_string(kMaxObstacles)));
}

TEST(Refusal, MoreHeightsThanTheLimitOnAllFieldsTogether) {
  static_assert(kMaxHeights == 1025 * 1025);
  Scene scene = Sound();
  scene.world.obstacles.push_back({Terrain(1025, 1025)});
  EXPECT_EQ(Solved(scene).outcome, Outcome::kHit);
  scene.world.obstacles.push_back({Terrain(2, 2)});
  ExpectRefused(scene, "world.obstacles[4].height_field.heights");
  EXPECT_THAT(MessageOf(SolveIntercept(scene)), HasSubstr(std::to_string(kMaxHeights)));
}

void ExpectSpoiltSceneRefused(const std::string& start, void (*spoil)(Scene&)) {
  Scene scene = Sound();
  spoil(scene);
  ExpectRefused(scene, start);
}

TEST(Refusal, OwnObstaclesHullsAndPresentAims) {
  const auto refused = ExpectSpoiltSceneRefused;
  refused("world.ground_height", [](Scene& s) { s.world.ground_height = kNan; });
  refused("shooter.own_obstacle", [](Scene& s) { s.shooter.own_obstacle = 3; });
  refused("shooter.own_obstacle", [](Scene& s) { s.shooter.own_obstacle = -1; });
  refused("target.own_obstacle", [](Scene& s) { s.target.own_obstacle = 3; });
  refused("shooter.hull_orientation", [](Scene& s) { s.shooter.hull_orientation.w = 0; });
  refused("shooter.present_aim.elevation", [](Scene& s) { s.shooter.present_aim = {91, 0}; });
  refused("shooter.present_aim.yaw", [](Scene& s) { s.shooter.present_aim = {0, -361}; });
}

TEST(Refusal, BarrelsLimitsAndTurnRates) {
  const auto refused = ExpectSpoiltSceneRefused;
  refused("weapon.barrel_length", [](Scene& s) { s.weapon.barrel_length = -1; });
  refused("weapon.fire_delay", [](Scene& s) { s.weapon.fire_delay = -1; });
  refused("weapon.projectile.radius", [](Scene& s) { s.weapon.projectile.radius = -1; });
  refused("weapon.min_elevation_degrees", [](Scene& s) { s.weapon.min_elevation_degrees = -91; });
  refused("weapon.max_elevation_degrees", [](Scene& s) { s.weapon.max_elevation_degrees = kNan; });
  refused("weapon.min_yaw_degrees", [](Scene& s) { s.weapon.min_yaw_degrees = -361; });
  refused("weapon.max_yaw_degrees", [](Scene& s) { s.weapon.max_yaw_degrees = 361; });
  refused("weapon.yaw_degrees_per_second", [](Scene& s) { s.weapon.yaw_degrees_per_second = 0; });
  refused("weapon.elevation_degrees_per_second",
          [](Scene& s) { s.weapon.elevation_degrees_per_second = 2 * kMaxTurnRate; });

  // Either end of a bad range may be named.
  Scene scene = Sound();
  scene.weapon.min_elevation_degrees = 20;
  scene.weapon.max_elevation_degrees = 10;
  EXPECT_THAT(MessageOf(SolveIntercept(scene)), HasSubstr("_elevation_degrees"));
  for (const double max_yaw : {-210.0, 170.0}) {
    scene = Sound();
    scene.weapon.min_yaw_degrees = -200;
    scene.weapon.max_yaw_degrees = max_yaw;
    EXPECT_THAT(MessageOf(SolveIntercept(scene)), HasSubstr("_yaw_degrees"));
  }
}

TEST(Refusal, MalformedLobs) {
  Scene scene = Sound();
  const auto message_of = [&](const LobShape& shape) {
    return MessageOf(SolveLob(LobOf(scene, shape)));
  };
  EXPECT_THAT(message_of({}), StartsWith("shape"));
  for (const double seconds : {0.0, -1.0, kNan, kDefaultMaxFlightTime + 1}) {
    EXPECT_THAT(message_of(LobFlightTime{seconds}), StartsWith("flight_time"));
  }
  EXPECT_THAT(message_of(LobApexHeight{kNan}), StartsWith("apex_height"));
  EXPECT_THAT(message_of(LobElevation{90.5}), StartsWith("elevation_degrees"));
  EXPECT_THAT(message_of(LobHorizontalSpeed{-1}), StartsWith("horizontal_speed"));
  scene.world.gravity = Vec3{};
  EXPECT_THAT(message_of(LobApexHeight{5}), HasSubstr("gravity"));
  scene.selection = Selection::kAll;
  EXPECT_THAT(message_of(LobLeastSpeed{}), StartsWith("selection"));
}

// Two rows, of which `spoilt` gives the second a bad value or a column the wrong length.
void ExpectGroupRefused(ShotGroup spoilt, const std::string& start, bool only_the_row) {
  const std::array<double, 6> targets = {40, 0, 0, 40, 0, 0};
  spoilt.weapon.muzzle_speed = 30;
  spoilt.target_positions = targets;
  std::array<Outcome, 2> outcomes = {};
  std::array<double, 6> directions = {};
  std::array<double, 2> times = {};
  const Error error =
      SolveShotGroup(*PreparedWorld::Create(Sound().world), spoilt, {outcomes, directions, times})
          .value();
  EXPECT_THAT(error.field, StartsWith(start));
  EXPECT_EQ(error.row, only_the_row ? std::optional(1) : std::nullopt);
  EXPECT_EQ(outcomes[0], only_the_row ? Outcome::kHit : Outcome::kUnspecified);
  EXPECT_EQ(outcomes[1], only_the_row ? Outcome::kInvalid : Outcome::kUnspecified);
}

TEST(Refusal, ABadRowHarmsNoOtherAndAShortColumnRefusesTheGroup) {
  const std::array<std::int32_t, 2> bodies = {kNoObstacle, 3};
  const std::array<double, 8> hulls = {0, 0, 0, 1, 0, 0, 0, 0};
  const std::array<double, 4> aims = {0, 0, 95, 0};
  ExpectGroupRefused({.shooter_own_obstacles = bodies}, "shooter_own_obstacles[", true);
  ExpectGroupRefused({.target_own_obstacles = bodies}, "target_own_obstacles[", true);
  ExpectGroupRefused({.hull_orientations = hulls}, "hull_orientations[", true);
  ExpectGroupRefused({.present_aims = aims}, "present_aims[", true);
  ExpectGroupRefused({.shooter_own_obstacles = {bodies.data(), 1}}, "shooter_own_obstacles", false);
  ExpectGroupRefused({.target_own_obstacles = {bodies.data(), 1}}, "target_own_obstacles", false);
  ExpectGroupRefused({.hull_orientations = {hulls.data(), 4}}, "hull_orientations", false);
  ExpectGroupRefused({.present_aims = {aims.data(), 2}}, "present_aims", false);
}

}  // namespace
}  // namespace vorhalt::test
