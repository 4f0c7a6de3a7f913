// Requests that would take minutes give up, and say so. Those that only look large are answered.
#include <string>
#include <vector>

#include "tests/level/costly_scenes.h"
#include "tests/level/level_test.h"

namespace vorhalt::test {
namespace {

Scene InThicket(int steps) {
  Scene scene = Under(InSteps(steps), SceneOnEarth(30, {60, 0, 0}));
  scene.world.obstacles = Thicket();
  return scene;
}

TEST(WorkLimit, AShotThatCannotBeSweptToItsEndIsUndecided) {
  EXPECT_EQ(Solved(InThicket(60)).outcome, Outcome::kHit);
  const InterceptAnswer answer = Solved(InThicket(200'000));
  EXPECT_EQ(answer.outcome, Outcome::kUndecided);
  EXPECT_TRUE(answer.aims.empty());
  EXPECT_TRUE(answer.ruled_out.empty());
}

TEST(WorkLimit, ATurretThatCannotBeFollowedToItsLaunchIsUndecided) {
  Scene scene = Under(InSteps(kMaxSteps), SceneOnEarth(30, {60, 0, 0}));
  scene.weapon.yaw_degrees_per_second = 1;
  scene.target.velocity = {0, 0, -0.1};
  scene.selection = Selection::kLatest;
  const InterceptAnswer answer = Solved(scene);
  EXPECT_EQ(answer.outcome, Outcome::kUndecided);
  EXPECT_TRUE(answer.ruled_out.empty());
}

TEST(WorkLimit, AThrowThatMayNotBeTheSlowestIsNotReturned) {
  Scene scene = InThicket(200);
  scene.world.obstacles.back() = Wall(30, 25);
  const LobAnswer answer = Lobbed(scene, LobLeastSpeed{});
  EXPECT_EQ(answer.outcome, Outcome::kUndecided);
  EXPECT_FALSE(answer.aim);
  scene.world.obstacles = {Wall(30, 25)};
  EXPECT_EQ(Lobbed(scene, LobLeastSpeed{}).outcome, Outcome::kHit);
}

// At every launch the slowest throw is right on the limit, which says nothing of the turn.
TEST(WorkLimit, ATurretHomesInQuicklyOnAThrowThatRidesOnALimit) {
  Scene scene = Under(InSteps(5'000), SceneOnEarth(30, {40, 0, 0}));
  scene.weapon.min_elevation_degrees = 60;
  scene.weapon.elevation_degrees_per_second = 10;
  scene.weapon.yaw_degrees_per_second = 45;
  scene.shooter.present_aim = {81, 90};
  const LobAnswer answer = Lobbed(scene, LobLeastSpeed{});
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_NEAR(answer.aim.value().launch_time, 2.1, 1e-5);
}

TEST(WorkLimit, ASimulationThatCannotBeSweptToItsEndIsRefused) {
  const Scene scene = InThicket(20'000);
  const Result<Trajectory> flight =
      SimulateTrajectory({.world = scene.world, .weapon = scene.weapon, .launch = Angles{70, 90}});
  ASSERT_FALSE(flight.ok());
  EXPECT_EQ(flight.error().field, "weapon.projectile.max_flight_time");
  EXPECT_NE(flight.error().problem.find("the work limit ran out after"), std::string::npos);
}

// To test each of 16,384 tiles at each of 7,000 steps would be over the limit.
TEST(WorkLimit, TerrainInTilesCostsOnlyWhereTheShotIs) {
  Scene scene = Under(InSteps(20'000), SceneOnEarth(30, {60, 0, 0}));
  for (int tile = 0; tile < kMaxObstacles; ++tile) {
    const int column = tile % 128 - 64;
    const int row = tile / 128 - 64;
    const std::vector<double> heights(4, column == 15 && row == 0 ? 20 : 0);
    scene.world.obstacles.push_back(
        {HeightField{{2.0 * column, -1, 2.0 * row - 1}, {2, 0, 0}, {0, 0, 2}, 2, heights}});
  }
  const InterceptAnswer answer = Solved(scene);
  EXPECT_EQ(answer.outcome, Outcome::kHit);
  const Impact impact = answer.ruled_out.at(0).impact.value();
  EXPECT_EQ(impact.obstacle, 64 * 128 + 64 + 15);
  EXPECT_NEAR(impact.point.x, 30, 1e-9);
  EXPECT_TRUE(IsNear(impact.normal, {-1, 0, 0}));
}

}  // namespace
}  // namespace vorhalt::test
