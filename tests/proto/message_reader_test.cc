// Every figure differs from all others, so that two swapped fields show.
#include "proto/wire/message_reader.h"

#include <gmock/gmock.h>

#include "tests/proto/messages.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;

TEST(MessageReader, ReadsAWorld) {
  const Result<World> world = wire::Read(FromText<v1::World>(R"(
    gravity { x: 1 y: 2 z: 3 } wind { x: 4 } up { z: 5 } ground_height: 6 planar: true
    stepping { integrator: INTEGRATOR_GODOT frame_time: 7 steps_per_frame: 8 }
    obstacles { sphere { center { x: 9 } radius: 10 } velocity { y: 11 } }
    obstacles { box { center { x: 12 } half_extents { y: 13 } rotation { x: 1 y: 2 z: 3 w: 4 } } }
    obstacles { capsule { start { x: 14 } end { x: 15 } radius: 16 } }
    obstacles { height_field { origin { x: 17 } column_step { x: 18 } row_step { z: 19 }
                               columns: 20 heights: [21, 22] flip_diagonals: true } })"));
  ASSERT_TRUE(world.ok());
  EXPECT_TRUE(world->gravity == (Vec3{1, 2, 3}) && world->wind.x == 4 && world->up->z == 5);
  EXPECT_TRUE(world->ground_height == 6 && world->planar);
  const Stepping& stepping = *world->stepping;
  EXPECT_TRUE(stepping.integrator == Integrator::kGodot && stepping.frame_time == 7 &&
              stepping.steps_per_frame == 8);
  ASSERT_EQ(world->obstacles.size(), 4U);
  const auto& sphere = std::get<Sphere>(world->obstacles[0].shape);
  EXPECT_TRUE(sphere.center.x == 9 && sphere.radius == 10 && world->obstacles[0].velocity.y == 11);
  const auto& box = std::get<Box>(world->obstacles[1].shape);
  EXPECT_TRUE(box.center.x == 12 && box.half_extents.y == 13);
  EXPECT_TRUE(box.rotation == (Quaternion{1, 2, 3, 4}));
  const auto& capsule = std::get<Capsule>(world->obstacles[2].shape);
  EXPECT_TRUE(capsule.start.x == 14 && capsule.end.x == 15 && capsule.radius == 16);
  const auto& field = std::get<HeightField>(world->obstacles[3].shape);
  EXPECT_TRUE(field.origin.x == 17 && field.column_step.x == 18 && field.row_step.z == 19);
  EXPECT_TRUE(field.columns == 20 && field.flip_diagonals);
  EXPECT_THAT(field.heights, ElementsAre(21, 22));
}

TEST(MessageReader, ReadsAShot) {
  const Result<InterceptRequest> request = wire::Read(FromText<v1::SolveInterceptRequest>(R"(
    shooter { position { x: 1 } velocity { x: 2 } own_obstacle: 3 hull_orientation { y: 4 }
              present_aim { elevation_degrees: 5 yaw_degrees: 6 } }
    target { position { x: 7 } velocity { x: 8 } acceleration { x: 9 } radius: 10 own_obstacle: 11 }
    weapon { muzzle_speed: 12 charge: 13 velocity_inheritance: 14 barrel_length: 15 fire_delay: 16
             min_elevation_degrees: 17 max_elevation_degrees: 18 min_yaw_degrees: 19
             max_yaw_degrees: 20 elevation_degrees_per_second: 21 yaw_degrees_per_second: 22
             projectile { mass: 23 drag_factor: 24 linear_damping: 25 max_speed: 26 radius: 27
                          max_flight_time: 28 } }
    selection: SELECTION_LATEST skip_near_miss: true)"));
  ASSERT_TRUE(request.ok());
  const Shooter& s = request->shooter;
  const Target& t = request->target;
  const Weapon& w = request->weapon;
  const Projectile& p = w.projectile;
  const std::vector<std::optional<double>> figures = {s.position.x,
                                                      s.velocity.x,
                                                      s.own_obstacle,
                                                      s.hull_orientation.y,
                                                      s.present_aim.elevation_degrees,
                                                      s.present_aim.yaw_degrees,
                                                      t.position.x,
                                                      t.velocity.x,
                                                      t.acceleration.x,
                                                      t.radius,
                                                      t.own_obstacle,
                                                      w.muzzle_speed,
                                                      w.charge,
                                                      w.velocity_inheritance,
                                                      w.barrel_length,
                                                      w.fire_delay,
                                                      w.min_elevation_degrees,
                                                      w.max_elevation_degrees,
                                                      w.min_yaw_degrees,
                                                      w.max_yaw_degrees,
                                                      w.elevation_degrees_per_second,
                                                      w.yaw_degrees_per_second,
                                                      p.mass,
                                                      p.drag_factor,
                                                      p.linear_damping,
                                                      p.max_speed,
                                                      p.radius,
                                                      p.max_flight_time};
  for (int i = 0; i < 28; ++i) EXPECT_EQ(figures.at(i).value_or(-1), i + 1);
  EXPECT_TRUE(request->selection == Selection::kLatest && request->skip_near_miss);
}

TEST(MessageReader, ReadsAThrowOfARocketThatSpinsAndBounces) {
  const Result<BounceRequest> request = wire::Read(FromText<v1::SolveBounceRequest>(R"(
    world { air { height: 1 density: 2 wind { z: 3 } } } target {} min_charge: 4 min_bounces: 5
    weapon { projectile {
      motor { acceleration: 6 burn_time: 7 along_velocity: true }
      drag_curve { airspeeds: [8, 9] factors: [10, 11] }
      spin { backspin: 12 sidespin: 13 decay: 14 }
      bounce { restitution: 15 friction: 16 model: BOUNCE_MODEL_RIGID_BALL stop_speed: 17
               max_bounces: 18 drop_rest_of_step: true }
      fuse_time: 19 blast_radius: 20 } })"));
  ASSERT_TRUE(request.ok());
  const AirLayer& layer = request->world.air.at(0);
  EXPECT_TRUE(layer.height == 1 && layer.density == 2 && layer.wind.z == 3);
  EXPECT_TRUE(request->min_charge == 4 && request->min_bounces == 5);
  const Projectile expected = {
      .motor = Motor{.acceleration = 6, .burn_time = 7, .along_velocity = true},
      .drag_curve = {.airspeeds = {8, 9}, .factors = {10, 11}},
      .spin = {.backspin = 12, .sidespin = 13, .decay = 14},
      .bounce = Bounce{.restitution = 15,
                       .friction = 16,
                       .model = BounceModel::kRigidBall,
                       .stop_speed = 17,
                       .max_bounces = 18,
                       .drop_rest_of_step = true},
      .fuse_time = 19,
      .blast_radius = 20};
  EXPECT_TRUE(request->weapon.projectile == expected);
}

TEST(MessageReader, TellsAnUnsetPartOfAThrowFromZero) {
  const auto read = [](const std::string& text) {
    return *wire::Read(FromText<v1::SolveBounceRequest>("target {} " + text));
  };
  const BounceRequest unset = read("world { air {} } weapon { projectile {} }");
  EXPECT_EQ(unset.world.air.at(0).density, 1);
  EXPECT_TRUE(unset.weapon.projectile == Projectile{} && !unset.min_charge);

  const Projectile empty = read("weapon { projectile { motor {} bounce {} } }").weapon.projectile;
  EXPECT_FALSE(empty.motor.value().burn_time);
  EXPECT_FALSE(empty.bounce.value().stop_speed || empty.bounce->max_bounces);

  const BounceRequest zero =
      read(R"(world { air { density: 0 } } min_charge: 0 weapon { projectile {
    motor { burn_time: 0 } bounce { stop_speed: 0 max_bounces: 0 } fuse_time: 0 } })");
  const Projectile& p = zero.weapon.projectile;
  EXPECT_EQ(zero.world.air.at(0).density, 0);
  EXPECT_TRUE(zero.min_charge && p.fuse_time && p.motor.value().burn_time);
  EXPECT_TRUE(p.bounce.value().stop_speed && p.bounce->max_bounces);
}

TEST(MessageReader, TellsAnUnsetFieldFromZero) {
  const Result<InterceptRequest> unset =
      wire::Read(FromText<v1::SolveInterceptRequest>("target {} world { obstacles { box {} } }"));
  ASSERT_TRUE(unset.ok());
  const World& world = unset->world;
  EXPECT_FALSE(world.gravity || world.up || world.stepping || world.ground_height);
  EXPECT_TRUE(std::get<Box>(world.obstacles[0].shape).rotation == Quaternion{});
  EXPECT_TRUE(unset->shooter.hull_orientation == Quaternion{});
  EXPECT_FALSE(unset->shooter.own_obstacle || unset->target.own_obstacle);
  EXPECT_TRUE(unset->weapon.charge == 1 && unset->weapon.velocity_inheritance == 1);
  EXPECT_EQ(unset->weapon.projectile.max_flight_time, 300);

  const Result<InterceptRequest> zero = wire::Read(FromText<v1::SolveInterceptRequest>(R"(
    world { gravity {} ground_height: 0 } target { own_obstacle: 0 }
    weapon { velocity_inheritance: 0 min_elevation_degrees: 0 projectile { linear_damping: 0 } })"));
  ASSERT_TRUE(zero.ok());
  EXPECT_TRUE(zero->world.gravity && zero->world.ground_height && zero->target.own_obstacle);
  EXPECT_TRUE(zero->weapon.min_elevation_degrees && zero->weapon.projectile.linear_damping);
  EXPECT_EQ(zero->weapon.velocity_inheritance, 0);
}

TEST(MessageReader, ReadsEachLaunchAndSampling) {
  const auto read = [](const char* text) {
    return *wire::Read(FromText<v1::SimulateTrajectoryRequest>(text));
  };
  EXPECT_EQ(std::get<LaunchDirection>(read("direction { x: 1 }").launch).direction.x, 1);
  EXPECT_EQ(std::get<Angles>(read("angles { yaw_degrees: 2 }").launch).yaw_degrees, 2);
  EXPECT_EQ(std::get<LaunchVelocity>(read("launch_velocity { x: 3 }").launch).velocity.x, 3);
  EXPECT_EQ(std::get<SampleCount>(read("sample_count: 0").sampling).count, 0);
  EXPECT_EQ(std::get<SampleCount>(read("").sampling).count, 33);
  EXPECT_EQ(std::get<SampleInterval>(read("sample_interval: 4").sampling).seconds, 4);
  EXPECT_FALSE(read("").target);
}

TEST(MessageReader, ReadsEachShapeOfALob) {
  const auto read = [](const std::string& text) {
    return *wire::Read(FromText<v1::SolveLobRequest>("target {} " + text));
  };
  EXPECT_EQ(std::get<LobFlightTime>(read("flight_time: 1").shape).seconds, 1);
  EXPECT_EQ(std::get<LobApexHeight>(read("apex_height: 2").shape).height, 2);
  EXPECT_EQ(std::get<LobElevation>(read("elevation_degrees: 0").shape).degrees, 0);
  EXPECT_EQ(std::get<LobHorizontalSpeed>(read("horizontal_speed: 4").shape).speed, 4);
  EXPECT_TRUE(std::holds_alternative<LobLeastSpeed>(read("least_speed {}").shape));
  EXPECT_TRUE(read("selection: SELECTION_LATEST").selection == Selection::kLatest);
}

TEST(MessageReader, ReadsColumnsInPlace) {
  const auto m = FromText<v1::ShotGroup>(R"(
    shooter_positions: 1 shooter_velocities: 1 target_positions: 1 target_velocities: 1
    target_accelerations: 1 charges: 1 fire_delays: 1 shooter_own_obstacles: 1
    target_own_obstacles: 1 hull_orientations: 1 present_aims: 1
    target_radius: 2 selection: SELECTION_LATEST)");
  const ShotGroup group = *wire::Read(m);
  EXPECT_EQ(group.shooter_positions.data(), m.shooter_positions().data());
  EXPECT_EQ(group.shooter_velocities.data(), m.shooter_velocities().data());
  EXPECT_EQ(group.target_positions.data(), m.target_positions().data());
  EXPECT_EQ(group.target_velocities.data(), m.target_velocities().data());
  EXPECT_EQ(group.target_accelerations.data(), m.target_accelerations().data());
  EXPECT_EQ(group.charges.data(), m.charges().data());
  EXPECT_EQ(group.fire_delays.data(), m.fire_delays().data());
  EXPECT_EQ(group.shooter_own_obstacles.data(), m.shooter_own_obstacles().data());
  EXPECT_EQ(group.target_own_obstacles.data(), m.target_own_obstacles().data());
  EXPECT_EQ(group.hull_orientations.data(), m.hull_orientations().data());
  EXPECT_EQ(group.present_aims.data(), m.present_aims().data());
  EXPECT_TRUE(group.target_radius == 2 && group.selection == Selection::kLatest);
}

// The conversion casts between the contract's enums and the core's.
template <typename Core>
void ExpectSameNumbers(const google::protobuf::EnumDescriptor* type, const std::string& prefix,
                       const std::vector<std::pair<const char*, Core>>& values) {
  EXPECT_EQ(type->value_count(), static_cast<int>(values.size()) + 1) << prefix;
  for (const auto& [name, value] : values) {
    EXPECT_EQ(type->FindValueByName(prefix + name)->number(), static_cast<int>(value)) << name;
  }
}

TEST(MessageReader, EnumsHaveTheCoresNumbers) {
  using I = Integrator;
  ExpectSameNumbers<I>(v1::Integrator_descriptor(), "INTEGRATOR_",
                       {{"SEMI_IMPLICIT_EULER", I::kSemiImplicitEuler},
                        {"EXPLICIT_EULER", I::kExplicitEuler},
                        {"UNREAL", I::kUnreal},
                        {"PHYSX", I::kPhysx},
                        {"JOLT", I::kJolt},
                        {"BULLET", I::kBullet},
                        {"GODOT", I::kGodot},
                        {"BOX2D_V2", I::kBox2dV2},
                        {"BOX2D_V3", I::kBox2dV3},
                        {"RAPIER", I::kRapier},
                        {"HAVOK", I::kHavok},
                        {"GODOT_JOLT", I::kGodotJolt},
                        {"CHAOS", I::kChaos},
                        {"UNITY_2D", I::kUnity2d}});
  using O = Outcome;
  ExpectSameNumbers<O>(v1::Outcome_descriptor(), "OUTCOME_",
                       {{"HIT", O::kHit},
                        {"OUT_OF_REACH", O::kOutOfReach},
                        {"BLOCKED", O::kBlocked},
                        {"OUTSIDE_LIMITS", O::kOutsideLimits},
                        {"POINT_BLANK", O::kPointBlank},
                        {"UNDECIDED", O::kUndecided},
                        {"INVALID", O::kInvalid}});
  using S = Selection;
  ExpectSameNumbers<S>(v1::Selection_descriptor(), "SELECTION_",
                       {{"EARLIEST", S::kEarliest}, {"LATEST", S::kLatest}, {"ALL", S::kAll}});
  ExpectSameNumbers<BounceModel>(
      v1::BounceModel_descriptor(), "BOUNCE_MODEL_",
      {{"SCRIPTED", BounceModel::kScripted}, {"RIGID_BALL", BounceModel::kRigidBall}});
  using H = Hindrance;
  ExpectSameNumbers<H>(v1::Hindrance_descriptor(), "HINDRANCE_",
                       {{"MIN_ELEVATION", H::kMinElevation},
                        {"MAX_ELEVATION", H::kMaxElevation},
                        {"MIN_YAW", H::kMinYaw},
                        {"MAX_YAW", H::kMaxYaw},
                        {"TURN_RATE", H::kTurnRate},
                        {"GROUND", H::kGround},
                        {"OBSTACLE", H::kObstacle},
                        {"LEVEL", H::kLevel},
                        {"OWN_BLAST", H::kOwnBlast}});
  using F = FlightEnd;
  ExpectSameNumbers<F>(v1::FlightEnd_descriptor(), "FLIGHT_END_",
                       {{"TIME", F::kTime},
                        {"GROUND", F::kGround},
                        {"OBSTACLE", F::kObstacle},
                        {"LEVEL", F::kLevel},
                        {"FUSE", F::kFuse},
                        {"REST", F::kRest},
                        {"TARGET", F::kTarget}});
}

}  // namespace
}  // namespace vorhalt::test
