// Levels and their triangles, in scenes whose answers can be worked out on paper.
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "tests/level/level_test.h"
#include "tests/level/meshes.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

using testing::StartsWith;

// Squares of two triangles each, from `corner` along the steps `u` and `v`.
Mesh Tiles(const Vec3& corner, const Vec3& u, const Vec3& v, std::uint32_t count) {
  Mesh mesh = {.origin = corner};
  for (std::uint32_t row = 0; row <= count; ++row) {
    for (std::uint32_t column = 0; column <= count; ++column) {
      const Vec3 point = u * column + v * row;
      for (const double figure : {point.x, point.y, point.z}) {
        mesh.vertices.push_back(static_cast<float>(figure));
      }
      if (row == count || column == count) continue;
      const std::uint32_t first = row * (count + 1) + column;
      const std::uint32_t opposite = first + count + 2;
      mesh.triangles.insert(mesh.triangles.end(),
                            {first, first + 1, opposite, first, opposite - 1, opposite});
    }
  }
  return mesh;
}

Mesh Floor() { return Tiles({-20, 0, -20}, {0.5, 0, 0}, {0, 0, 0.5}, 80); }

Vec3 VertexOf(const Mesh& mesh, std::size_t index) {
  return mesh.origin +
         Vec3{mesh.vertices[3 * index], mesh.vertices[3 * index + 1], mesh.vertices[3 * index + 2]};
}

TEST(Level, AnImpactNamesWhatItStruck) {
  Scene scene = SceneInSpace(10, {30, 0.25, 0.75});
  scene.shooter.position = {0, 0.25, 0.75};
  Level level = {{Floor(), Tiles({20, -1, -1}, {0, 1, 0}, {0, 0, 1}, 2)}, {{Sphere{{0, 9, 0}, 1}}}};
  scene.world.level = Prepared(level);
  RuledOutAim blocked = Solved(scene).ruled_out.at(0);
  EXPECT_EQ(blocked.hindrance, Hindrance::kLevel);
  Impact impact = blocked.impact.value_or(Impact{});
  EXPECT_EQ(impact.level_mesh, 1);
  EXPECT_EQ(impact.triangle, 7);
  EXPECT_FALSE(impact.obstacle || impact.level_obstacle);
  EXPECT_NEAR(impact.time, 2, 1e-9);
  EXPECT_TRUE(IsNear(impact.point, {20, 0.25, 0.75}));
  EXPECT_TRUE(IsNear(impact.normal, {-1, 0, 0}));
  EXPECT_EQ(Simulated(ReplayOf(scene, blocked.aim)).ended_by, FlightEnd::kLevel);

  level.obstacles.push_back(Wall(15, 5));
  scene.world.level = Prepared(level);
  impact = Solved(scene).ruled_out.at(0).impact.value_or(Impact{});
  EXPECT_EQ(impact.level_obstacle, 1);
  EXPECT_FALSE(impact.obstacle || impact.level_mesh || impact.triangle);

  // A door of the world that slides into the way.
  scene.world.obstacles = {{Box{{10, 0, 10}, {0, 2, 2}}, {0, 0, -10}}};
  blocked = Solved(scene).ruled_out.at(0);
  EXPECT_EQ(blocked.hindrance, Hindrance::kObstacle);
  EXPECT_EQ(blocked.impact.value_or(Impact{}).obstacle, 0);
}

TEST(Level, ABallStrikesEdgesAndCornersRoundly) {
  Scene scene = SceneInSpace(10, {40, 0, 0});
  scene.weapon.projectile.radius = 3;
  scene.world.level = Prepared({{MeshOf({{20, 4, 4}, {2, 2, 2}})}});
  const Impact impact = Solved(scene).ruled_out.at(0).impact.value_or(Impact{});
  EXPECT_NEAR(impact.time, 1.7, 1e-6);
  EXPECT_TRUE(IsNear(impact.point, {18, 2, 2}));
  EXPECT_TRUE(IsNear(impact.normal, Vec3{-1, -2, -2} / 3));
  scene.weapon.projectile.radius = 2.8;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kHit);
}

TEST(Level, AShotSlidesAlongAFloorOfTriangles) {
  Scene scene = SceneInSpace(10, {15, 0, 3});
  scene.world.level = Prepared({{Floor()}});
  ExpectDirectShot(true, scene);
  scene.shooter.position.y = scene.target.position.y = scene.weapon.projectile.radius = 0.25;
  ExpectDirectShot(true, scene);
}

TEST(Level, APlanarWorldSeesWhereThePlaneCutsIt) {
  Scene scene = SceneInSpace(10, {30, 0, 0});
  scene.world.planar = true;
  for (const double z : {0.0, 2.5}) {
    scene.world.level = Prepared({{MeshOf({{20, 0, z}, {2, 2, 2}})}});
    ExpectDirectShot(z > 2, scene);
  }
}

TEST(Level, AVerticalShotWithALongLifeStrikesTheFloor) {
  const PreparedLevel level = Prepared({{MeshOf({{0, -1, 0}, {50, 0, 50}})}});
  for (int shot = 1; shot < 200; ++shot) {
    Scene scene = SceneOnEarth(0.1 * shot, {});
    scene.world.level = level;
    scene.weapon.projectile.max_flight_time = kMaxTime;
    const TrajectoryRequest request = {
        .world = scene.world, .weapon = scene.weapon, .launch = LaunchDirection{{0, 1, 0}}};
    EXPECT_EQ(Simulated(request).ended_by, FlightEnd::kLevel) << shot;
  }
}

// The ball overlaps the sheet at both ends, so it is as good as a point all the way.
TEST(Level, ABallDoesNotPassThroughTheSheetThatItsEndsAreNear) {
  for (int throw_number = 1; throw_number < 50; ++throw_number) {
    Scene scene = SceneOnEarth(10, {1.5, 0, 0.3});
    scene.shooter.position.y = -0.001 * throw_number;
    scene.weapon.projectile.radius = 0.3;
    scene.world.level = Prepared({{MeshOf({{}, {50, 0, 50}})}});
    EXPECT_EQ(Lobbed(scene, LobApexHeight{0.1}).outcome, Outcome::kBlocked) << throw_number;
  }
}

TEST(Level, AHitChanceCountsATargetOnASurface) {
  for (const double radius : {0.0, 0.2}) {
    Scene scene = SceneOnEarth(20, {1015, -2e-5, 0});
    scene.shooter.position = {1000, 1.7, 0};
    scene.weapon.projectile.radius = radius;
    scene.world.level = Prepared({{MeshOf({{1000, -1, 0}, {50, 1, 50}})}});
    const auto answer = MaximizeHitChance({scene.world, scene.shooter, scene.weapon, scene.target});
    ASSERT_TRUE(answer.ok());
    EXPECT_EQ(answer->hit_chance, 1);
    EXPECT_EQ(answer->intercept_hit_chance, 1);
  }
}

using Meshes = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Meshes);

// Each shot is aimed at a vertex or at an edge, and then flies on without its target.
TEST_P(Meshes, NoShotSlipsThroughAVertexOrAnEdge) {
  for (int wall = 0; wall < ShotCount(4, 100); ++wall) {
    const Vec3 far = random_.InBall(wall % 2 == 0 ? 0 : 1e6);
    const double skew = wall % 4 == 0 ? 0 : 0.3;
    const Mesh mesh = Tiles(far + Vec3{20, -8, -8}, Vec3{0, 1, 0} + random_.InBall(skew),
                            Vec3{0, 0, 1} + random_.InBall(skew), 16);
    const PreparedLevel level = Prepared({{mesh}});
    for (int shot = 0; shot < 25; ++shot) {
      const std::size_t vertex = 17 * random_.Integer(2, 14) + random_.Integer(2, 14);
      const auto other = static_cast<std::size_t>(random_.OneOf({0.0, 1.0, 17.0, 18.0}));
      Scene scene =
          Rifle(GetParam(), 60, (VertexOf(mesh, vertex) + VertexOf(mesh, vertex + other)) / 2);
      scene.shooter.position = far;
      TrajectoryRequest flight = ReplayOf(scene, Solved(scene).aims.at(0));
      flight.target.reset();
      flight.world.level = level;
      const Trajectory flown = Simulated(flight);
      ASSERT_EQ(flown.ended_by, FlightEnd::kLevel) << wall << ", " << shot;
      EXPECT_TRUE(IsNear(flown.end.position, scene.target.position, 2e-3));
    }
  }
}

TEST_P(Meshes, TheRealPathIsSweptToTheMillimetre) {
  Scene scene = Under(GetParam(), SceneOnEarth(30, {50, 0, 0}));
  const Aim aim = Solved(scene).aims.at(0);
  double apex = 0;
  for (const FlightState& state : FlownShot(scene, aim).flight().Polyline()) {
    apex = std::max(apex, state.position.y);
  }
  for (const double gap : {-0.001, 0.001}) {
    scene.world.level = Prepared({{Tiles({0, apex + gap, -25}, {1, 0, 0}, {0, 0, 1}, 50)}});
    ExpectDirectShot(gap > 0, scene);
  }
}

TEST_P(Meshes, BothEndsMayLieOnTheFloor) {
  const PreparedLevel level = Prepared({{Floor()}});
  for (const double radius : {0.0, 0.2}) {
    for (const double height : {-1e-6, 0.0, 0.1}) {
      SCOPED_TRACE(testing::Message() << "radius " << radius << " at " << height);
      Scene scene = Rifle(GetParam(), 40, {15, height, 3.3});
      scene.shooter.position = {-10, height, 0.1};
      scene.weapon.projectile.radius = radius;
      scene.world.level = level;
      ExpectDirectShot(true, scene);
      scene.target.position.y = -0.05;
      ExpectDirectShot(false, scene);
    }
  }
}

TEST_P(Meshes, AThrowOfLeastSpeedFindsTheWindow) {
  Scene scene = Rifle(GetParam(), 25, {20, 0, 0});
  Mesh wall = Tiles({10, -20, -20.5}, {0, 1, 0}, {0, 0, 1}, 60);
  // The square from a height of 2 to one of 3, right ahead.
  const auto window = wall.triangles.begin() + std::ptrdiff_t{6} * (20 * 60 + 22);
  wall.triangles.erase(window, window + 6);
  scene.world.level = Prepared({{wall}});
  scene.weapon.projectile.radius = 0.3;
  const LobAnswer answer = Lobbed(scene, LobLeastSpeed{});
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  const Trajectory flight = Simulated(ReplayOf(scene, answer.aim.value_or(Aim{})));
  EXPECT_EQ(flight.ended_by, FlightEnd::kTarget);
  EXPECT_NEAR(flight.apex.position.y, 2.7, 0.02);
}

std::string RefusalOf(const Level& level) {
  const Result<PreparedLevel> prepared = PreparedLevel::Create(level);
  return prepared.ok() ? "" : prepared.error().Message();
}

TEST(Level, AFaultIsRefusedByName) {
  const Mesh good = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2}};
  Level level = {{good, good}};
  level.meshes[1].triangles[2] = 3;
  EXPECT_EQ(RefusalOf(level), "level.meshes[1].triangles[2] is 3; it must be an index from 0 to 2");
  level.meshes[1] = good;
  level.meshes[1].vertices[4] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(RefusalOf(level), StartsWith("level.meshes[1].vertices[4] is NaN"));
  level.meshes[1].vertices.pop_back();
  EXPECT_THAT(RefusalOf(level), StartsWith("level.meshes[1].vertices holds 8 values"));
  EXPECT_THAT(RefusalOf({{{good.vertices, {0, 1}}}}),
              StartsWith("level.meshes[0].triangles holds 2 values"));
  EXPECT_EQ(RefusalOf({{{good.vertices, std::vector<std::uint32_t>(3 * kMaxTriangles + 3)}}}),
            "level.meshes holds 8388609 triangles in all; the limit is 8388608");
  EXPECT_THAT(RefusalOf({{}, {{Sphere{}, {1, 0, 0}}}}),
              StartsWith("level.obstacles[0].velocity is set"));
  EXPECT_THAT(RefusalOf({{}, {{Sphere{{}, -1}}}}),
              StartsWith("level.obstacles[0].sphere.radius is -1"));
}

TEST(Level, AHeightFieldTiesItToOneUp) {
  HeightField field = {{-5, -1, -5}, {10, 0, 0}, {0, 0, 10}, 2};
  field.float_heights = {0, 0, 0, 0};
  EXPECT_THAT(RefusalOf({{}, {{field}}}), StartsWith("level.up is missing"));
  World world = {.gravity = Vec3{0, 0, -9.81}, .level = Prepared({{}, {{field}}, Vec3{0, 2, 0}})};
  EXPECT_EQ(PreparedWorld::Create(world).error().Message(),
            "world.up is by default (0, 0, 1); it must be that of world.level, (0, 1, 0)");
  world.up = Vec3{0, 1, 0};
  EXPECT_TRUE(PreparedWorld::Create(world).ok());
  field.heights = {0, 0, 0, 0};
  EXPECT_THAT(
      RefusalOf({{}, {{field}}, world.up}),
      StartsWith("level.obstacles[0].height_field.float_heights is set, and so is heights"));
}

TEST(Level, HoldsTheLargestHeightFieldOfAnEngine) {
  constexpr std::size_t kSide = 4097;
  HeightField field = {{}, {1, 0, 0}, {0, 0, 1}, kSide};
  field.float_heights.resize(kSide * kSide);
  field.float_heights[4000 * kSide + 4010] = 50;
  Scene scene = SceneInSpace(10, {4020, 1, 4000});
  scene.shooter.position = {4000, 1, 4000};
  Level level = {.up = Vec3{0, 1, 0}};
  level.obstacles.push_back({std::move(field)});
  const PreparedLevel prepared = Prepared(level);
  scene.world.level = prepared;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kBlocked);
  EXPECT_LT(prepared.memory_bytes(), 6 * kSide * kSide);
}

TEST(Level, TakesUnderAHundredBytesATriangle) {
  EXPECT_LT(Prepared({{Floor()}}).memory_bytes(), 100 * Floor().triangles.size() / 3);
}

// Sizes that grow without bound, or many copies of one triangle, leave no good plane to split at.
TEST(Level, WorksWhateverTheShapeOfItsTree) {
  Mesh nested;
  for (int i = 0; i < 3000; ++i) {
    const auto size = static_cast<float>(std::pow(1.5, std::min(i, 150) - 90));
    nested.vertices.insert(nested.vertices.end(), {size, 0, 0, size, size, 0, size, 0, size});
    for (int corner = 0; corner < 3; ++corner) nested.triangles.push_back(3 * i + corner);
  }
  Scene scene = SceneInSpace(10, {1.7, 0.1, 0.1});
  scene.shooter.position = {1.2, 0.1, 0.1};
  scene.world.level = Prepared({{nested}});
  EXPECT_EQ(Solved(scene).ruled_out.at(0).impact.value_or(Impact{}).triangle, 91);
}

TEST(Level, ABuildCanBeCancelled) {
  const std::atomic<bool> cancel = true;
  EXPECT_TRUE(PreparedLevel::Create({{Floor()}}, {}, &cancel).error().cancelled);
}

}  // namespace

}  // namespace vorhalt::test
