// Paths, aim points and barrels, in scenes whose answers can be worked out on paper.
#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "tests/level/level_test.h"

namespace vorhalt::test {
namespace {

using testing::StartsWith;

using Targets = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Targets);

// The target darts in and out again between two points of a long path, and is otherwise far away.
TEST_P(Targets, ABriefVisitOnALongPathIsTheEarliestAim) {
  Scene scene = Under(GetParam(), SceneOnEarth(30, {500, 0, 0}));
  TimedPath path;
  for (int i = 1; i <= 1024; ++i) {
    path.times.push_back(i / 200.0);
    path.positions.insert(path.positions.end(),
                          {i == 300 || i == 500 ? 20.0 : 500.0, 0, 0.1 * (i % 2)});
  }
  scene.target.path = path;
  scene.selection = Selection::kAll;
  const InterceptAnswer answer = Solved(scene);
  ASSERT_EQ(answer.aims.size(), 4);
  EXPECT_NEAR(answer.aims[0].flight_time, 1.5, 0.005);
  EXPECT_NEAR(answer.aims[3].flight_time, 2.5, 0.005);
  for (const Aim& aim : answer.aims) {
    const FlownShot shot(scene, aim);
    EXPECT_LT(shot.DistanceToTarget(aim.flight_time), 5e-6 * shot.path_length());
  }
}

// A soldier whose head shows over a wall.
Scene BehindAWall(const FlightModel& model) {
  Scene scene = Rifle(model, 300, {30, 0.9, 0});
  scene.weapon.projectile.max_flight_time = 100;
  scene.world.ground_height = 0;
  scene.world.obstacles = {{Box{{28, 0.6, 0}, {0.2, 0.6, 5}}}};
  scene.shooter.position.y = 1.6;
  scene.target.radius = 0.9;
  return scene;
}

TEST_P(Targets, ADirectShotAtALaterAimPointGoesBeforeAHighArc) {
  Scene scene = BehindAWall(GetParam());
  scene.target.radius = 0.1;
  scene.target.aim_points = {{}, {0, -0.8, 0}, {0, 0.7, 0}, {0, 0.8, 0}};
  const InterceptAnswer answer = Solved(scene);
  const Aim& aim = answer.aims.at(0);
  EXPECT_EQ(aim.aim_point, 2);
  EXPECT_TRUE(IsNear(aim.hit_position, {30, 1.6, 0}));
  EXPECT_TRUE(
      IsNear(FlownShot(scene, aim).flight().PositionAt(aim.flight_time), {30, 1.6, 0}, 2e-4));
  EXPECT_EQ(answer.ruled_out.size(), 2);
  EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kTarget);
  EXPECT_EQ(Lobbed(scene, LobFlightTime{0.2}).aim.value_or(Aim{}).aim_point, 2);
  scene.selection = Selection::kAll;
  EXPECT_EQ(Solved(scene).aims.at(0), aim);
}

TEST_P(Targets, AnyPartKeepsClearOfBothEdges) {
  Scene scene = BehindAWall(GetParam());
  scene.target.any_part = true;
  const Aim aim = Solved(scene).aims.at(0);
  // What can be seen reaches from a height of 1.17 to one of 1.8.
  EXPECT_TRUE(IsNear(aim.hit_position, {30, 1.485, 0}, 0.15));
  EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kTarget);
  scene.world.obstacles = {{Box{{28, 0.6, 0}, {0.2, 1.3, 5}}}};
  scene.weapon.max_elevation_degrees = 45;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kBlocked);
}

// No point of the disc needs the search for a faster throw that clears the wall.
TEST_P(Targets, ALobOfLeastSpeedAtAnyPartClearsAWallThatHidesThemAll) {
  Scene scene = Under(GetParam(), SceneOnEarth(0, {30, 0.9, 0}));
  scene.world.ground_height = 0;
  scene.world.obstacles = {{Box{{27, 0, 0}, {0.2, 9, 5}}}};
  scene.shooter.position.y = 1.6;
  scene.target.radius = 0.9;
  const LobAnswer at_centre = Lobbed(scene, LobLeastSpeed{});
  scene.target.any_part = true;
  const LobAnswer answer = Lobbed(scene, LobLeastSpeed{});
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_EQ(answer.aim, at_centre.aim);
}

TEST(AnyPart, ReachesATargetWhoseCentreIsJustOutOfReach) {
  // The level range is 91.74, and the nearest shot passes 0.707 times the excess from the centre.
  Scene scene = SceneOnEarth(30, {92.74, 0, 0});
  scene.target.any_part = true;
  scene.target.radius = 0.72;
  const InterceptAnswer answer = Solved(scene);
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_EQ(Simulated(ReplayOf(scene, answer.aims[0])).ended_by, FlightEnd::kTarget);
  scene.target.radius = 0.69;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kOutOfReach);
}

TEST(SolidBarrel, DoesNotFireFromTheOtherSideOfAWall) {
  for (const double distance : {0.9, 20.0}) {
    Scene scene = SceneInSpace(40, {distance, 0, 0});
    scene.world.obstacles = {Wall(0.6, 5)};
    scene.weapon.barrel_length = 1;
    const Aim aim = Solved(scene).aims.at(0);
    scene.weapon.solid_barrel = true;
    const InterceptAnswer answer = Solved(scene);
    EXPECT_EQ(answer.outcome, Outcome::kBlocked);
    EXPECT_TRUE(IsNear(answer.ruled_out.at(0).impact.value_or(Impact{}).point, {0.6, 0, 0}));
    EXPECT_EQ(Lobbed(scene, LobFlightTime{1}).outcome, Outcome::kBlocked);
    EXPECT_EQ(Simulated(ReplayOf(scene, aim)).ended_by, FlightEnd::kObstacle);
    // A gun that is mounted on the wall's face.
    scene.world.obstacles = {{Box{{-1 + 1e-7, 0, 0}, {1, 5, 5}}}};
    EXPECT_EQ(Solved(scene).aims.size(), 1);
  }
}

TEST(BarrelOffset, CannotPointAtWhatIsRightAboveThePivot) {
  Scene scene = SceneInSpace(40, {0.5, 20, 0});
  scene.weapon.barrel_side_offset = 0.6;
  scene.skip_near_miss = true;
  EXPECT_EQ(Solved(scene).outcome, Outcome::kOutOfReach);
  scene.target.position.x = 0.7;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kHit);
}

std::string RefusalOf(const Target& target) {
  Scene scene = SceneOnEarth(30, {});
  scene.target = target;
  const auto answer = SolveIntercept(scene);
  return answer.ok() ? "" : answer.error().Message();
}

TEST(TargetRefusals, NameTheField) {
  const TimedPath path = {{1, 2}, {1, 0, 0, 2, 0, 0}};
  EXPECT_EQ(RefusalOf({.path = path}), "");
  EXPECT_EQ(RefusalOf({.path = TimedPath{{1, 0.5}, path.positions}}),
            "target.path.times[1] is 0.5, but times must rise, so it must be above 1");
  EXPECT_THAT(RefusalOf({.path = TimedPath{{0, 1}, path.positions}}),
              StartsWith("target.path.times[0] is 0"));
  EXPECT_THAT(RefusalOf({.path = TimedPath{{1e-12, 1}, path.positions}}),
              testing::HasSubstr("gives a speed above"));
  EXPECT_THAT(RefusalOf({.path = TimedPath{{1}, path.positions}}),
              StartsWith("target.path.positions holds 6"));
  EXPECT_THAT(RefusalOf({.path = TimedPath{std::vector<double>(4097)}}),
              StartsWith("target.path.times holds 4097 values; the limit is 4096"));
  EXPECT_THAT(RefusalOf({.path = path, .turn_degrees_per_second = {0, 1, 0}}),
              StartsWith("target.turn_degrees_per_second is set, and so is a path"));
  EXPECT_THAT(RefusalOf({.acceleration = {1, 0, 0}, .path = path}),
              StartsWith("target.acceleration is set"));
  EXPECT_THAT(RefusalOf({.path = path, .standing_height = 1}),
              StartsWith("target.standing_height is set"));
  EXPECT_THAT(RefusalOf({.turn_degrees_per_second = {1, 0, 0}, .standing_height = 1}),
              StartsWith("target.turn_degrees_per_second is not along up"));
  EXPECT_THAT(RefusalOf({.aim_points = std::vector<Vec3>(33)}),
              StartsWith("target.aim_points holds 33"));
}

}  // namespace

}  // namespace vorhalt::test
