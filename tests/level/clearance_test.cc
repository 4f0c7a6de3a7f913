// Weapon::clearance, in each call.
#include "tests/level/level_test.h"
#include "tests/level/meshes.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

using Clearance = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Clearance);

// With a wall across the way, whose top is `gap` under the direct shot.
Scene OverAWall(const FlightModel& model, double gap) {
  Scene scene = Rifle(model, 20, {15, 0, 0});
  const Aim aim = Solved(scene).aims.at(0);
  const Vec3 passing = FlownShot(scene, aim).flight().PositionAt(aim.flight_time / 2);
  scene.world.obstacles = {Wall(passing.x, passing.y - gap)};
  return scene;
}

TEST_P(Clearance, AddsToTheRadiusOfAnAimButNotOfASimulation) {
  for (const double gap : {0.38, 0.42}) {
    Scene scene = OverAWall(GetParam(), gap);
    scene.weapon.projectile.radius = 0.1;
    const Aim direct = Solved(scene).aims.at(0);
    scene.weapon.clearance = 0.3;
    EXPECT_EQ(Solved(scene).ruled_out.empty(), gap > 0.4);
    EXPECT_EQ(Simulated(ReplayOf(scene, direct)).ended_by, FlightEnd::kTarget);
  }
}

TEST_P(Clearance, YieldsWhereAnEndIsNearerToCover) {
  Scene scene = Rifle(GetParam(), 20, {15, 0.1, 0});
  scene.shooter.position.y = 0.2;
  scene.weapon.clearance = 0.5;
  scene.world.ground_height = 0;
  scene.world.level =
      Prepared({{MeshOf({{0, -1, 0}, {50, 1, 50}}), MeshOf({{16.2, 0, 0}, {1, 5, 5}})}});
  EXPECT_TRUE(Solved(scene).ruled_out.empty());
}

TEST_P(Clearance, KeepsAThrowOfLeastSpeedOffTheWall) {
  Scene scene = Rifle(GetParam(), 30, {15, 0, 0});
  scene.world.obstacles = {Wall(7.5, 6)};
  scene.weapon.clearance = 0.5;
  const Aim aim = Lobbed(scene, LobLeastSpeed{}).aim.value_or(Aim{});
  const FlownShot shot(scene, aim);
  EXPECT_FALSE(shot.ContactWith(scene.world.obstacles[0], aim.flight_time, 0.499));
  EXPECT_TRUE(shot.ContactWith(scene.world.obstacles[0], aim.flight_time, 0.502));
}

TEST_P(Clearance, HoldsForTheAimOfAHitChance) {
  Scene scene = OverAWall(GetParam(), 0.2);
  scene.target.radius = 0.5;
  scene.weapon.clearance = 0.3;
  const auto answer = MaximizeHitChance({scene.world, scene.shooter, scene.weapon, scene.target});
  ASSERT_TRUE(answer.ok() && answer->aim);
  const Aim aim = answer->aim.value_or(Aim{});
  EXPECT_GT(answer->hit_chance, 0.99);
  EXPECT_FALSE(FlownShot(scene, aim).ContactWith(scene.world.obstacles[0], aim.flight_time, 0.299));
}

// A shot that falls upwards sags towards the ground between its ends.
TEST(ClearanceOverTheGround, CountsBetweenTheEnds) {
  Scene scene = SceneOnEarth(20, {20, 2, 0});
  scene.shooter.position.y = 2;
  scene.weapon.projectile.gravity_scale = -1;
  scene.world.ground_height = 0;
  // It sags by 20 tan(asin(20 g / 400) / 2) / 4 = 1.31.
  for (const double clearance : {0.65, 0.73}) {
    scene.weapon.clearance = clearance;
    EXPECT_EQ(Solved(scene).outcome, clearance < 0.69 ? Outcome::kHit : Outcome::kBlocked);
  }
}

}  // namespace

}  // namespace vorhalt::test
