// Targets with a standing_height, in scenes whose answers can be worked out on paper.
#include <cmath>
#include <utility>
#include <vector>

#include "tests/level/level_test.h"
#include "tests/level/meshes.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

// A runner of height 0.9 and radius 0.4, on his feet in the origin, at 4 m/s along +X.
Scene Runner() {
  Scene scene = SceneOnEarth(1e8, {0, 0.9, 0});
  scene.shooter.position = {0, 500, 50};
  scene.weapon.projectile.max_flight_time = 1;
  scene.target.velocity = {4, 0, 0};
  scene.target.radius = 0.4;
  scene.target.standing_height = 0.9;
  return scene;
}

// The shot is so fast that it meets the target where that is at the launch.
Vec3 PlaceAt(double time, Scene scene) {
  scene.weapon.fire_delay = time;
  const InterceptAnswer answer = Solved(scene);
  return (answer.aims.empty() ? answer.ruled_out.at(0).aim : answer.aims[0]).hit_position;
}

// Whether the futures of a hit chance, which are walked in steps, are at `place` at this time. They
// get their run from a stated path, and are shot at from the side.
testing::AssertionResult FuturesAreAt(const Vec3& place, double time, const Scene& scene) {
  HitChanceRequest request = {scene.world, {place + Vec3{0, 0, 60}}, scene.weapon, scene.target};
  request.weapon.muzzle_speed = 1e5;
  request.weapon.fire_delay = time;
  const double run = std::exchange(request.target.velocity.x, 0);
  request.motion = WeightedPaths{{{{scene.target.position + Vec3{100, 0, 0}}, run}}};
  request.sample_count = kMinChanceSamples;
  const HitChanceAnswer answer = *MaximizeHitChance(request);
  if (answer.hit_chance < 1) return testing::AssertionFailure() << "they cannot be hit";
  return IsNear(answer.aim.value().hit_position, place, 0.03);
}

Box Slab(double from, double to, double top) {
  return {{(from + to) / 2, top - 5, 0}, {(to - from) / 2, 5, 20}};
}

// As solids of the world, and as triangles of a level.
std::vector<Scene> Among(const std::vector<Box>& boxes, Scene scene = Runner()) {
  Scene in_level = scene;
  Level level;
  for (const Box& box : boxes) {
    scene.world.obstacles.push_back({box});
    level.meshes.push_back(MeshOf(box));
  }
  in_level.world.level = Prepared(level);
  return {scene, in_level};
}

constexpr double kClose = 1e-3;

// With nothing to land on, its way is one piece, in which it turns a billion times.
TEST(Body, ThatTurnsOnTheSpotFallsStraight) {
  Scene scene = Runner();
  scene.target.velocity = {};
  scene.target.turn_degrees_per_second = {0, 1000, 0};
  EXPECT_TRUE(IsNear(PlaceAt(1, scene), {0, 0.9 - 4.905, 0}, kClose));
}

TEST(Body, JumpsLandsAndRunsOn) {
  Scene jumper = Runner();
  jumper.target.velocity.y = 4.905;
  std::vector<Scene> scenes = Among({Slab(-50, 50, 0)}, jumper);
  scenes.push_back(jumper);
  scenes.back().world.ground_height = 0;
  for (Scene& scene : scenes) {
    EXPECT_TRUE(IsNear(PlaceAt(0.5, scene), {2, 0.9 + 1.22625, 0}, kClose));
    EXPECT_TRUE(IsNear(PlaceAt(3, scene), {12, 0.9, 0}, kClose));
    scene.target.acceleration = {0, -4.905, 0};
    EXPECT_TRUE(IsNear(PlaceAt(1, scene), {4, 0.9 + 2.4525, 0}, kClose));
  }
}

TEST(Body, FollowsTerrain) {
  HeightField hills = {{-2, 0, -5}, {2, 0, 0}, {0, 0, 10}, 8};
  hills.heights = {0, 0, 1, 3, 2, 2, -1, 0, 0, 0, 1, 3, 2, 2, -1, 0};
  Scene scene = Runner();
  scene.world.obstacles = {{hills}};
  for (int tenths = 1; tenths < 30; ++tenths) {
    const Vec3 place = {0.4 * tenths, 0, 0};
    const double height = TerrainHeight(hills, {0, 1, 0}, place);
    EXPECT_TRUE(IsNear(PlaceAt(tenths / 10.0, scene), {place.x, height + 0.9, 0}, kClose))
        << tenths;
  }
}

TEST(Body, StopsItsRadiusShortOfAWall) {
  for (const double top : {0.7, 9.0}) {
    for (Scene& scene : Among({Slab(-50, 50, 0), Slab(10, 12, top)})) {
      EXPECT_TRUE(IsNear(PlaceAt(2, scene), {8, 0.9, 0}, kClose));
      EXPECT_TRUE(IsNear(PlaceAt(9, scene), {9.6, 0.9, 0}, kClose));
      scene.target.velocity.z = 3;
      EXPECT_TRUE(IsNear(PlaceAt(9, scene), {9.6, 0.9, 7.2}, kClose));
    }
  }
}

TEST(Body, ThatJumpsAtAWallComesDownBeforeIt) {
  Scene jumper = Runner();
  jumper.target.velocity.y = 4.905;
  for (const Scene& scene : Among({Slab(-50, 50, 0), Slab(2, 4, 9)}, jumper)) {
    EXPECT_TRUE(IsNear(PlaceAt(0.5, scene), {1.6, 0.9 + 1.22625, 0}, kClose));
    EXPECT_TRUE(IsNear(PlaceAt(3, scene), {1.6, 0.9, 0}, kClose));
  }
}

TEST(Body, TakesStairsAndFallsOffALedge) {
  std::vector<Box> boxes = {Slab(-50, 50, 0)};
  for (int step = 1; step <= 10; ++step) boxes.push_back(Slab(2 + 0.3 * step, 8, 0.18 * step));
  for (const Scene& scene : Among(boxes)) {
    EXPECT_TRUE(IsNear(PlaceAt(1.5, scene), {6, 2.7, 0}, kClose));
    EXPECT_TRUE(IsNear(PlaceAt(2.5, scene), {10, 2.7 - 1.22625, 0}, kClose));
    EXPECT_TRUE(IsNear(PlaceAt(5, scene), {20, 0.9, 0}, kClose));
  }
}

TEST(Body, RunsUpARampThatStandsOnAFloor) {
  for (const double height : {0.0, 0.1, 0.9}) {
    for (const float top : {2.0F, 15.0F}) {
      Scene scene = Runner();
      scene.target = {
          .position = {0, height, 0}, .velocity = {10, 0, 0}, .standing_height = height};
      const Mesh ramp = {{3.3F, 0, -9, 3.3F, 0, 9, 13.3F, top, 0}, {0, 1, 2}};
      scene.world.level = Prepared({{MeshOf(Slab(-50, 50, 0)), ramp}});
      EXPECT_TRUE(IsNear(PlaceAt(0.83, scene), {8.3, height + top / 2, 0}, kClose))
          << height << ", " << top;
      scene.target.radius = 0.02;
      EXPECT_TRUE(FuturesAreAt({8.3, height + top / 2, 0}, 0.83, scene)) << height << ", " << top;
    }
  }
}

TEST(Body, ThatJumpsOnTheSpotLandsOnItsFloorAndCanBeHitThere) {
  for (int jump = 1; jump < 30; ++jump) {
    Scene jumper = SceneOnEarth(30, {});
    jumper.shooter.position = {-20, 3, 0};
    jumper.weapon.fire_delay = 3;
    jumper.target = {
        .position = {0.37 * jump, 0, 0.1}, .velocity = {0, 0.3 * jump, 0}, .standing_height = 0};
    for (const Scene& scene : Among({Slab(-50, 50, 0)}, jumper)) {
      const InterceptAnswer answer = Solved(scene);
      EXPECT_TRUE(answer.ruled_out.empty());
      EXPECT_TRUE(IsNear(answer.aims.at(0).hit_position, jumper.target.position));
      HitChanceRequest request = {scene.world, scene.shooter, scene.weapon, scene.target};
      request.motion = RandomAcceleration{.max_speed = 1};
      request.sample_count = kMinChanceSamples;
      EXPECT_EQ(MaximizeHitChance(request)->hit_chance, 1) << jump;
    }
  }
}

TEST(Body, DoesNotRiseThroughALowCeiling) {
  Scene jumper = Runner();
  jumper.target.velocity.y = 5;
  // Its head is past the slab's height by the time that it gets under the edge.
  for (const Scene& scene : Among({Slab(-50, 50, 0), {{5.5, 1.7, 0}, {5, 0, 20}}}, jumper)) {
    EXPECT_LT(PlaceAt(0.4, scene).y, 1.7);
    // Its centre meets the slab after 0.199 s, and falls from there.
    for (const auto& [time, height] : {std::pair{0.4, 1.5}, {1.0, 0.9}}) {
      EXPECT_TRUE(IsNear(PlaceAt(time, scene), {4 * time, height, 0}, 0.01));
      EXPECT_TRUE(FuturesAreAt({4 * time, height, 0}, time, scene)) << time;
    }
  }
}

// At the sheet's edge its feet are under the sheet already.
TEST(Body, ThatComesDownAcrossTheEdgeOfASheetStandsUpOnIt) {
  Scene jumper = Runner();
  jumper.target.velocity.y = 4.905;
  for (const Scene& scene : Among({Slab(-50, 50, 0), {{13.2, 1.1, 0}, {10, 0, 20}}}, jumper)) {
    EXPECT_TRUE(IsNear(PlaceAt(2, scene), {8, 2, 0}, kClose));
    EXPECT_TRUE(FuturesAreAt({8, 2, 0}, 2, scene));
  }
}

TEST(Body, ThatJumpsFromACrouchLandsInItAndStandsUp) {
  Scene jumper = Runner();
  jumper.target.position.y = 0.1;
  jumper.target.velocity.y = 4.905;
  jumper.target.radius = 0.05;
  for (const Scene& scene : Among({Slab(-50, 8, 0), Slab(8, 50, -4.905)}, jumper)) {
    // The last is after a fall from the ledge, which it ends upright.
    for (const auto& [time, height] : {std::pair{0.95, 0.333}, {1.8, 0.9}, {3.1, 0.9 - 4.905}}) {
      EXPECT_TRUE(IsNear(PlaceAt(time, scene), {4 * time, height, 0}, kClose));
      EXPECT_TRUE(FuturesAreAt({4 * time, height, 0}, time, scene)) << time;
    }
  }
}

TEST(Body, RunsOnUnderAShelfThatIsHigherThanItsCentre) {
  Scene runner = Runner();
  runner.target.velocity.x = 8;
  for (const Scene& scene : Among({Slab(-50, 50, 0), {{12, 1.3, 0}, {10, 0, 20}}}, runner)) {
    EXPECT_TRUE(IsNear(PlaceAt(1, scene), {8, 0.9, 0}, kClose));
    EXPECT_TRUE(FuturesAreAt({8, 0.9, 0}, 1, scene));
  }
}

// Whatever got through the wall could be shot at.
TEST(Body, ThatSwervesAlongAThinWallStaysBehindIt) {
  Scene runner = Runner();
  runner.shooter.position = {4, 0.9, 30};
  runner.weapon.muzzle_speed = 1e5;
  runner.weapon.fire_delay = 0.9;
  runner.target.radius = 0;
  for (const Scene& scene : Among({Slab(-50, 50, 0), {{0, 0, 0.02}, {50, 50, 0}}}, runner)) {
    HitChanceRequest request = {scene.world, scene.shooter, scene.weapon, scene.target};
    request.motion = RandomAcceleration{.max_acceleration = 40, .max_speed = 8};
    EXPECT_EQ(MaximizeHitChance(request)->outcome, Outcome::kBlocked);
  }
}

TEST(Body, RunsItsTurnOnASlope) {
  Scene scene = Runner();
  scene.target.turn_degrees_per_second = {0, 45, 0};
  const Target on_the_level = scene.target;
  scene.world.obstacles = {
      {HeightField{{-50, 0, -50}, {100, 0, 0}, {0, 0, 100}, 2, {-15, 15, -15, 15}}}};
  for (const double time : {1.0, 3.0, 7.0}) {
    const Vec3 place = TargetAt(on_the_level, time);
    EXPECT_TRUE(IsNear(PlaceAt(time, scene), {place.x, 0.9 + 0.3 * place.x, place.z}, kClose));
  }
}

TEST(Body, IsNotStoppedByItselfOrByWhatMoves) {
  Scene scene = Runner();
  scene.world.ground_height = 0;
  scene.world.obstacles = {{Sphere{{0, 0.9, 0}, 0.9}}, {Slab(3, 4, 2), {0, 0, 0.1}}};
  scene.target.own_obstacle = 0;
  EXPECT_TRUE(IsNear(PlaceAt(3, scene), {12, 0.9, 0}, kClose));
}

using Bodies = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Bodies);

// The reference knows no bodies, so it gets the same way as a path.
TEST_P(Bodies, AreHitBeforeAndAfterTheyLand) {
  for (const double speed : {25.0, 55.0}) {
    Scene body = Under(GetParam(), SceneOnEarth(speed, {35, 0.9, 0}));
    body.world.ground_height = 0;
    body.shooter.position.y = 1.7;
    body.selection = Selection::kAll;
    Scene on_path = body;
    on_path.target.path = {{1, 101}, {35, 0.9, 3, 35, 0.9, 303}, {0, -9.81, 0, 0, 0, 0}};
    body.target.velocity = {0, 4.905, 3};
    body.target.standing_height = 0.9;
    const InterceptAnswer answer = Solved(body);
    EXPECT_EQ(answer.aims.size(), 2);
    for (const Aim& aim : answer.aims) {
      EXPECT_LT(FlownShot(on_path, aim).DistanceToTarget(aim.flight_time), kClose);
      EXPECT_EQ(Simulated(ReplayOf(body, aim)).ended_by, FlightEnd::kTarget);
    }
  }
}

}  // namespace

}  // namespace vorhalt::test
