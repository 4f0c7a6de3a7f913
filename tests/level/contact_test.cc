// The rules of contact, in scenes whose answers can be worked out on paper.
#include <cmath>
#include <numbers>
#include <vector>

#include "tests/level/level_test.h"
#include "tests/level/reference_turret.h"

namespace vorhalt::test {
namespace {

constexpr double kRootHalf = std::numbers::sqrt2 / 2;

// A straight shot along +X at 10 m/s. The target is out of the way, far behind the shooter.
Scene Lane(const Obstacle& obstacle, double radius = 0) {
  Scene scene = SceneInSpace(10, {-1000, 0, 0});
  scene.weapon.projectile = {.radius = radius, .max_flight_time = 10};
  scene.world.obstacles = {obstacle};
  return scene;
}

Aim Along(const Scene& scene, const Vec3& direction) {
  return {.direction = Unit(direction),
          .flight_time = scene.weapon.projectile.max_flight_time,
          .muzzle_speed = scene.weapon.muzzle_speed,
          .launch_time = scene.weapon.fire_delay};
}

Trajectory Fired(const Scene& scene, const Vec3& direction = {1, 0, 0}) {
  return Simulated(ReplayOf(scene, Along(scene, direction)));
}

// Also proves the reference, which the random tests rely on, against the figure from paper.
void ExpectImpact(const Scene& scene, const Impact& expected, const Vec3& direction = {1, 0, 0}) {
  const FlownShot shot(scene, Along(scene, direction));
  EXPECT_NEAR(shot.FirstContact(10, 0).value().time, expected.time, 1e-8);
  EXPECT_EQ(FaultOfImpact(scene, shot, expected, 1e-6), "");

  const Trajectory flight = Fired(scene, direction);
  ASSERT_TRUE(flight.impact);
  EXPECT_EQ(flight.impact->obstacle, expected.obstacle);
  EXPECT_NEAR(flight.impact->time, expected.time, 1e-6);
  EXPECT_TRUE(IsNear(flight.impact->point, expected.point, 1e-5));
  EXPECT_TRUE(IsNear(flight.impact->normal, expected.normal, 1e-5));
}

// One cell of 10 by 10 from x = 10, whose far corner alone is raised, by 10.
HeightField RaisedCorner(bool flip_diagonals) {
  return {{10, -1, -5}, {10, 0, 0}, {0, 0, 10}, 2, {0, 0, 0, 10}, flip_diagonals};
}

TEST(Contact, SolidsMeetTheProjectilesSurface) {
  ExpectImpact(Lane({Sphere{{20, 3, 0}, 4}}, 1), {1.6, {16.8, 0.6, 0}, {-0.8, -0.6, 0}, 0});
  ExpectImpact(Lane({Capsule{{20, -9, 3}, {20, 9, 3}, 4}}, 1),
               {1.6, {16.8, 0, 0.6}, {-0.8, 0, -0.6}, 0});
  ExpectImpact(Lane({Capsule{{20, 0, 0}, {30, 0, 0}, 2}}, 1), {1.7, {18, 0, 0}, {-1, 0, 0}, 0});
  ExpectImpact(Lane({Capsule{{20, 0, 0}, {20, 0, 0}, 2}}), {1.8, {18, 0, 0}, {-1, 0, 0}, 0});
  ExpectImpact(Lane({Box{{20, 0, 0}, {2, 2, 2}}}, 0.5), {1.75, {18, 0, 0}, {-1, 0, 0}, 0});
}

TEST(Contact, ARoundShotMeetsABoxsEdgesAndCornersRoundly) {
  ExpectImpact(Lane({Box{{20, 5, 0}, {2, 2, 2}}}, 5), {1.4, {18, 3, 0}, {-0.8, -0.6, 0}, 0});
  ExpectImpact(Lane({Box{{20, 4, 4}, {2, 2, 2}}}, 3), {1.7, {18, 2, 2}, Vec3{-1, -2, -2} / 3, 0});
  // A box that was merely made larger by the radius would stop this one.
  EXPECT_EQ(Fired(Lane({Box{{20, 4, 4}, {2, 2, 2}}}, 2.8)).ended_by, FlightEnd::kTime);
}

TEST(Contact, ABoxTurnsRightHandedly) {
  ExpectImpact(Lane({Box{{20, 1, 0}, {0, 5, 5}, Turn({0, 0, 1}, 45)}}),
               {2.1, {21, 0, 0}, {-kRootHalf, -kRootHalf, 0}, 0});
}

TEST(Contact, ObstaclesMoveDuringTheFireDelay) {
  Scene scene = Lane({Sphere{{51, 0, 0}, 1}, {-10, 0, 0}});
  scene.weapon.fire_delay = 1;
  ExpectImpact(scene, {2, {20, 0, 0}, {-1, 0, 0}, 0});
}

TEST(Contact, AFasterSolidCatchesTheShotFromBehind) {
  ExpectImpact(Lane({Box{{-20, 0, 0}, {0, 1, 1}}, {30, 0, 0}}), {1, {10, 0, 0}, {1, 0, 0}, 0});
}

TEST(Contact, TheDiagonalShapesTheCell) {
  ExpectImpact(Lane({RaisedCorner(false)}), {1.1, {11, 0, 0}, {-kRootHalf, kRootHalf, 0}, 0});
  ExpectImpact(Lane({RaisedCorner(true)}), {1.6, {16, 0, 0}, Unit({-1, 1, -1}), 0});
}

TEST(Contact, TerrainMeetsTheProjectilesSurface) {
  // A face, a ridge, a peak, and the side of the field.
  const Vec3 normal = {-kRootHalf, kRootHalf, 0};
  ExpectImpact(Lane({RaisedCorner(false)}, 0.5),
               {1.1 - 0.1 * kRootHalf, Vec3{11 - kRootHalf, 0, 0} - normal * 0.5, normal, 0});
  HeightField field = {{19, -9.3, -1}, {1, 0, 0}, {0, 0, 1}, 3, {0, 9, 0, 0, 9, 0, 0, 9, 0}};
  ExpectImpact(Lane({field}, 0.5), {1.96, {20, -0.3, 0}, {-0.8, 0.6, 0}, 0});
  field.heights = {0, 0, 0, 0, 9, 0, 0, 0, 0};
  ExpectImpact(Lane({field}, 0.5), {1.96, {20, -0.3, 0}, {-0.8, 0.6, 0}, 0});
  EXPECT_EQ(Fired(Lane({field}, 0.29)).ended_by, FlightEnd::kTime);
  field.heights.assign(9, 50);
  ExpectImpact(Lane({field}, 0.5), {1.85, {19, 0, 0}, {-1, 0, 0}, 0});
}

TEST(Contact, TerrainIsSolidBelowAndAbsentBeyondItsEdges) {
  Scene scene = Lane({RaisedCorner(false)});
  scene.shooter.position = {0, -50, 0};
  ExpectImpact(scene, {1, {10, -50, 0}, {-1, 0, 0}, 0});
  scene.shooter.position.z = 5.001;
  EXPECT_EQ(Fired(scene).ended_by, FlightEnd::kTime);
}

TEST(Contact, APlanarWorldHasTerrainOfOneRow) {
  Scene scene = Lane({HeightField{{10, -1, 0}, {4, 0, 0}, {}, 3, {0, 0, 4}}});
  scene.world.planar = true;
  ExpectImpact(scene, {1.5, {15, 0, 0}, {-kRootHalf, kRootHalf, 0}, 0});
}

TEST(Contact, TheGroundMeetsTheProjectilesCentre) {
  Scene scene = Lane({Sphere{{0, 50, 0}, 1}}, 0.5);
  scene.world.ground_height = -6;
  ExpectImpact(scene, {1, {8, -6, 0}, {0, 1, 0}}, {4, -3, 0});
}

TEST(Contact, TheNearerObstacleIsStruckWhateverItsIndex) {
  Scene scene = Lane(Wall(30, 5));
  scene.world.obstacles.push_back(Wall(29.999, 5));
  scene.world.obstacles.push_back(Wall(31, 5));
  ExpectImpact(scene, {2.9999, {29.999, 0, 0}, {-1, 0, 0}, 1});
}

using ContactRules = ModelTest;
VORHALT_UNDER_EVERY_MODEL(ContactRules);

// Each has the origin on its surface and lies behind or below it, for a shot toward +X and up.
std::vector<Obstacle> TouchingTheOrigin() {
  return {{Sphere{{-2, 0, 0}, 2}},
          {Box{{0, -1, 0}, {3, 1, 3}}},
          {Box{{0, 0, 0}, {0, 3, 3}}},
          {Capsule{{-5, -1, 0}, {5, -1, 0}, 1}},
          {HeightField{{-5, 0, -5}, {10, 0, 0}, {0, 0, 10}, 2, {0, 0, 0, 0}}}};
}

TEST_P(ContactRules, ALaunchThatTouchesASurfaceAndLeavesItIsClear) {
  for (const Obstacle& obstacle : TouchingTheOrigin()) {
    SCOPED_TRACE(obstacle.shape.index());
    Scene scene = Under(GetParam(), SceneOnEarth(30, {40, 2, 0}));
    scene.world.ground_height = 0;
    scene.world.obstacles = {obstacle};
    ExpectDirectShot(true, scene);
  }
  Scene ball = Under(GetParam(), SceneOnEarth(30, {40, 2, 0}));
  ball.weapon.projectile.radius = 0.25;
  ball.world.obstacles = {{Box{{0, -1.25, 0}, {3, 1, 3}}}};
  ExpectDirectShot(true, ball);
}

TEST_P(ContactRules, ALaunchThatTouchesASurfaceAndEntersItIsBlocked) {
  for (const Obstacle& obstacle : TouchingTheOrigin()) {
    const auto* box = std::get_if<Box>(&obstacle.shape);
    // A sheet is left on either side.
    if (box != nullptr && box->half_extents.x == 0) continue;
    SCOPED_TRACE(obstacle.shape.index());
    Scene scene = Under(GetParam(), SceneOnEarth(30, {-20, -20, 0}));
    scene.world.obstacles = {obstacle};
    ExpectDirectShot(false, scene);
  }
}

TEST_P(ContactRules, ALaunchFromInsideIsBlockedUnlessTheSolidIsTheShootersOwn) {
  for (const Obstacle& body : {Obstacle{Sphere{{}, 1}}, Obstacle{Box{{}, {1, 1, 1}}},
                               Obstacle{Capsule{{0, -1, 0}, {0, 1, 0}, 1}}}) {
    SCOPED_TRACE(body.shape.index());
    Scene scene = Under(GetParam(), SceneOnEarth(30, {40, 0, 0}));
    scene.world.obstacles = {body};
    const InterceptAnswer answer = Judged(scene);
    EXPECT_EQ(answer.outcome, Outcome::kBlocked);
    EXPECT_EQ(answer.ruled_out.at(0).impact.value().time, 0);
    scene.weapon.barrel_length = 2.5;
    ExpectDirectShot(true, scene);
    scene.weapon.barrel_length = 0;
    scene.shooter.own_obstacle = 0;
    ExpectDirectShot(true, scene);
  }
}

TEST_P(ContactRules, ALaunchFromUnderTheGroundIsBlocked) {
  Scene scene = Under(GetParam(), SceneOnEarth(30, {40, 5, 0}));
  scene.world.ground_height = 0.1;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kBlocked);
}

TEST_P(ContactRules, TheTargetsOwnBodyBlocksNoShotAtIt) {
  Scene scene = Under(GetParam(), SceneOnEarth(30, {40, 0, 0}));
  scene.world.obstacles = {{Capsule{{40, -1, 0}, {40, 1, 0}, 0.5}}};
  EXPECT_EQ(Judged(scene).outcome, Outcome::kBlocked);
  scene.target.own_obstacle = 0;
  ExpectDirectShot(true, scene);
}

TEST_P(ContactRules, NothingBlocksOnceTheTargetIsTouchedAndTheTargetWinsATie) {
  Scene scene = Under(GetParam(), SceneInSpace(30, {40, 0, 0}));
  scene.world.obstacles = {Wall(40, 9)};
  ExpectDirectShot(true, scene);

  scene.target.radius = 1;
  scene.weapon.projectile.radius = 0.25;
  for (const double wall : {39.5, 39.0, 38.99}) {
    SCOPED_TRACE(wall);
    scene.world.obstacles = {Wall(wall, 9)};
    ExpectDirectShot(wall >= 39, scene);
  }
  scene.world.obstacles = {{Sphere{{40, 0, 0}, 1}}};
  ExpectDirectShot(true, scene);

  // From inside a solid, the only tie is with a target that the shot already touches.
  scene.world.obstacles = {{Sphere{{}, 5}}};
  for (const double distance : {1.2, 1.3}) {
    scene.target.position.x = distance;
    ExpectDirectShot(distance < 1.25, scene);
  }
}

TEST_P(ContactRules, NoBulletIsTooFastForAThinWall) {
  Scene scene = Rifle(GetParam(), 5000, {100, 0, 0});
  scene.world.obstacles = {Wall(37, 1)};
  ExpectDirectShot(false, scene);
}

// At the shallowest of these angles, an aim that is a hair too low meets the ground metres short.
TEST_P(ContactRules, AShotAtAPointOnTheGroundIsClear) {
  for (int shot = 0; shot < ShotCount(40, 1000); ++shot) {
    SCOPED_TRACE(shot);
    const double speed = random_.LogUniform(40, 1200);
    const Vec3 point = CannonDirection(0, random_.Uniform(-180, 180)) * random_.Uniform(20, 80);
    Scene scene = Rifle(GetParam(), speed, point);
    scene.shooter.position.y = random_.LogUniform(0.05, 2);
    scene.weapon.projectile.radius = random_.OneOf({0.0, 0.0, 0.1});
    scene.world.ground_height = 0;
    ExpectDirectShot(true, scene);
  }
}

TEST_P(ContactRules, AShotAtAPointOnTerrainIsClear) {
  // A bowl, so that every point of it can be seen from every other.
  HeightField bowl = {{-100, 0, -100}, {10, 0, 0}, {0, 0, 10}, 21};
  for (int row = -10; row <= 10; ++row) {
    for (int column = -10; column <= 10; ++column) {
      bowl.heights.push_back(0.002 * (row * row + column * column));
    }
  }
  for (int shot = 0; shot < ShotCount(40, 1000); ++shot) {
    SCOPED_TRACE(shot);
    bowl.flip_diagonals = random_.Chance(0.5);
    Vec3 point = {random_.Uniform(20, 60), 0, random_.Uniform(-50, 50)};
    // Some points lie on an edge or on a sample.
    if (shot % 2 == 0) point.x = 10 * std::round(point.x / 10);
    if (shot % 4 == 0) point.z = 10 * std::round(point.z / 10);
    point.y = TerrainHeight(bowl, {0, 1, 0}, point);
    Scene scene = Rifle(GetParam(), random_.LogUniform(40, 1200), point);
    scene.shooter.position.y = random_.LogUniform(0.05, 2);
    scene.world.obstacles = {{bowl}};
    ExpectDirectShot(true, scene);
  }
}

// A grenade from head height at a point 15 m away, on a floor of tiles.
Scene BallAtTheFloor(const FlightModel& model) {
  Scene scene = Rifle(model, 20, {15, 0, 0});
  scene.shooter.position.y = 1.7;
  scene.weapon.projectile.radius = 0.2;
  for (int tile = -10; tile < 100; ++tile) {
    scene.world.obstacles.push_back({Box{{0.25 * tile, -1, 0}, {0.125, 1, 5}}});
  }
  return scene;
}

TEST_P(ContactRules, ABallHitsAPointOnASurfaceButMustClearAllElse) {
  Scene scene = BallAtTheFloor(GetParam());
  ExpectDirectShot(true, scene);
  const Aim aim = Judged(scene).aims.at(0);
  const Vec3 passing = FlownShot(scene, aim).flight().PositionAt(0.7 * aim.flight_time);
  for (const double gap : {0.19, 0.22}) {
    scene = BallAtTheFloor(GetParam());
    scene.world.obstacles.push_back(Wall(passing.x, passing.y - gap));
    ExpectDirectShot(gap > 0.2, scene);
  }
}

TEST_P(ContactRules, ABallHitsTheFootOfAWallThatStandsOnTheGround) {
  Scene scene = Rifle(GetParam(), 20, {15, 0, 0});
  scene.shooter.position.y = 1.7;
  scene.weapon.projectile.radius = 0.2;
  scene.world.ground_height = 0;
  scene.world.obstacles = {{Box{{16, 0, 0}, {1, 3, 3}}}};
  ExpectDirectShot(true, scene);
}

TEST_P(ContactRules, ABallOnTheFloorIsStillTooWideForASlit) {
  for (const double slit_at : {0.6, 14.4}) {
    for (const double width : {0.25, 0.7}) {
      SCOPED_TRACE(testing::Message() << width << " wide at " << slit_at);
      Scene scene = Rifle(GetParam(), 30, {15, 0, 0});
      scene.weapon.projectile.radius = 0.3;
      scene.world.obstacles = {{Box{{0, -1, 0}, {50, 1, 50}}},
                               {Box{{slit_at, 0, 5 + width / 2}, {0.05, 5, 5}}},
                               {Box{{slit_at, 0, -5 - width / 2}, {0.05, 5, 5}}}};
      ExpectDirectShot(width > 0.6, scene);
    }
  }
}

TEST_P(ContactRules, BothEndsMayLieOnThinWalls) {
  for (int shot = 0; shot < 20; ++shot) {
    SCOPED_TRACE(shot);
    Scene scene = Rifle(GetParam(), 60, {1010, 0, random_.Uniform(-60, 60)});
    scene.shooter.position.x = 1000 - 1e-4;
    scene.world.obstacles = {Wall(1000, 50), Wall(1010, 50)};
    ExpectDirectShot(true, scene);
  }
}

TEST_P(ContactRules, ABallHitsNothingBehindAThinWall) {
  Scene scene = Rifle(GetParam(), 20, {15, 0, 0});
  scene.weapon.projectile.radius = 0.3;
  for (const double wall : {15.1, 15.0, 14.95}) {
    scene.world.obstacles = {Wall(wall, 50)};
    ExpectDirectShot(wall >= 15, scene);
  }
}

TEST_P(ContactRules, ABallThatStartsTooNearTheTerrainIsClearUntilItComesNearer) {
  Scene scene = Rifle(GetParam(), 20, {15, 2, 0});
  scene.shooter.position.y = 0.1;
  scene.weapon.projectile.radius = 0.5;
  HeightField field = {{-4, 0, -4}, {1, 0, 0}, {0, 0, 8}, 21, std::vector<double>(42)};
  scene.world.obstacles = {{field}};
  ExpectDirectShot(true, scene);
  // Once it has left the terrain, its whole radius counts.
  const Aim aim = Judged(scene).aims.at(0);
  double time = 0;
  while (FlownShot(scene, aim).flight().PositionAt(time).x < 8) time += 1e-3;
  field.heights[12] = field.heights[33] = FlownShot(scene, aim).flight().PositionAt(time).y - 0.4;
  scene.world.obstacles = {{field}};
  ExpectDirectShot(false, scene);
}

// The muzzle lies on the floor of a hollow, whose far side the ball overlaps from the start.
TEST_P(ContactRules, ABallInAHollowStrikesTheSlopeAheadAndNotTheFloorThatItLeaves) {
  Scene scene = Rifle(GetParam(), 60, {10, 12, 0});
  scene.world.planar = true;
  scene.weapon.projectile.radius = 0.4;
  scene.shooter.position = {-0.45, 0.02, 0};
  for (const double top : {2.4, 3.0, 4.0}) {
    scene.world.obstacles = {{HeightField{{-1, 0, 0}, {1, 0, 0}, {}, 3, {0, 0, top}}}};
    const Impact impact = Judged(scene).ruled_out.at(0).impact.value();
    EXPECT_TRUE(IsNear(impact.normal, Unit({-top, 1, 0})));
  }
}

TEST_P(ContactRules, AnEndThatRoundingLeavesJustInsideIsOnTheSurface) {
  const Vec3 far = {3000, 100.7, -2000};
  const std::vector<Obstacle> floors = {
      {Box{far - Vec3{0, 1, 0}, {50, 1, 50}}},
      {Box{far, {50, 0, 50}}},
      {HeightField{far - Vec3{50, 0, 50}, {100, 0, 0}, {0, 0, 100}, 2, {0, 0, 0, 0}}}};
  // One step of a 32-bit float is 2.4e-4 there.
  for (const double depth : {2.4e-4, 0.02}) {
    for (std::size_t floor = 0; floor <= floors.size(); ++floor) {
      for (const bool at_target : {false, true}) {
        SCOPED_TRACE(testing::Message() << depth << " under floor " << floor << ", " << at_target);
        Scene scene = Rifle(GetParam(), 100, far + Vec3{30, at_target ? -depth : 1.7, 0});
        scene.shooter.position = far + Vec3{0, at_target ? 1.7 : -depth, 0};
        if (floor < floors.size()) {
          scene.world.obstacles = {floors[floor]};
        } else {
          scene.world.ground_height = far.y;
        }
        ExpectDirectShot(depth < 0.01, scene);
      }
    }
  }
}

TEST_P(ContactRules, ATargetJustUnderTheGroundIsBlocked) {
  Scene scene = Rifle(GetParam(), 900, {100, -0.01, 0});
  scene.shooter.position.y = 1.5;
  scene.world.ground_height = 0;
  ExpectDirectShot(false, scene);
}

// A sweep along the chord, or along too few chords, passes under the roof or through the wall.
TEST_P(ContactRules, TheRealPathIsSweptToTheMillimetre) {
  Scene scene = Under(GetParam(), SceneOnEarth(30, {50, 0, 0}));
  const Aim aim = Judged(scene).aims.at(0);
  const FlownShot shot(scene, aim);
  Vec3 apex;
  for (const FlightState& state : shot.flight().Polyline()) {
    if (state.position.y > apex.y) apex = state.position;
  }
  const Vec3 rising = shot.flight().PositionAt(0.31 * aim.flight_time);
  for (const double gap : {-0.001, 0.001}) {
    SCOPED_TRACE(gap);
    scene.world.obstacles = {{Box{{25, apex.y + gap, 0}, {20, 0, 5}}}};
    ExpectDirectShot(gap > 0, scene);
    scene.world.obstacles = {Wall(rising.x, rising.y - gap)};
    ExpectDirectShot(gap > 0, scene);
  }
}

TEST_P(ContactRules, ATeamMateBlocksOnlyWhileInTheLineOfFire) {
  Scene scene = Under(GetParam(), SceneInSpace(100, {40, 0, 0}));
  // In the line from 0.95 s to 1.45 s. The shot gets there about 0.2 s after its launch.
  scene.world.obstacles = {{Capsule{{20, -1, -2.4}, {20, 1, -2.4}, 0.5}, {0, 0, 2}}};
  for (const double delay : {0.0, 1.0, 2.0}) {
    SCOPED_TRACE(delay);
    scene.weapon.fire_delay = delay;
    ExpectDirectShot(delay != 1, scene);
  }
}

TEST_P(ContactRules, ALevelFarFromTheOriginLosesNothing) {
  const Vec3 far = {3e8, -2e8, 1e8};
  Scene scene = Under(GetParam(), SceneInSpace(30, far + Vec3{40, 0, 0}));
  scene.shooter.position = far;
  for (const double gap : {-0.001, 0.001}) {
    SCOPED_TRACE(gap);
    scene.world.obstacles = {{Sphere{far + Vec3{20, 1 + gap, 0}, 1}}};
    ExpectDirectShot(gap > 0, scene);
  }
}

}  // namespace
}  // namespace vorhalt::test
