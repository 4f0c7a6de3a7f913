// The C interface against the C++ one: each field arrives, each answer has the same bits, and no
// exception gets out.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <exception>
#include <functional>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "tests/c/failing_new.h"
#include "tests/c/figures.h"
#include "vorhalt/batch.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::test {
namespace {

template <typename Enum>
constexpr bool Numbered(std::initializer_list<std::pair<Enum, int>> pairs) {
  for (const auto& [ours, theirs] : pairs) {
    if (static_cast<int>(ours) != theirs) return false;
  }
  return true;
}

static_assert(Numbered<Integrator>({
    {Integrator::kSemiImplicitEuler, VORHALT_INTEGRATOR_SEMI_IMPLICIT_EULER},
    {Integrator::kExplicitEuler, VORHALT_INTEGRATOR_EXPLICIT_EULER},
    {Integrator::kUnreal, VORHALT_INTEGRATOR_UNREAL},
    {Integrator::kPhysx, VORHALT_INTEGRATOR_PHYSX},
    {Integrator::kJolt, VORHALT_INTEGRATOR_JOLT},
    {Integrator::kBullet, VORHALT_INTEGRATOR_BULLET},
    {Integrator::kGodot, VORHALT_INTEGRATOR_GODOT},
    {Integrator::kBox2dV2, VORHALT_INTEGRATOR_BOX2D_V2},
    {Integrator::kBox2dV3, VORHALT_INTEGRATOR_BOX2D_V3},
    {Integrator::kRapier, VORHALT_INTEGRATOR_RAPIER},
    {Integrator::kHavok, VORHALT_INTEGRATOR_HAVOK},
    {Integrator::kGodotJolt, VORHALT_INTEGRATOR_GODOT_JOLT},
    {Integrator::kChaos, VORHALT_INTEGRATOR_CHAOS},
    {Integrator::kUnity2d, VORHALT_INTEGRATOR_UNITY_2D},
}));
static_assert(Numbered<Outcome>({
    {Outcome::kHit, VORHALT_OUTCOME_HIT},
    {Outcome::kOutOfReach, VORHALT_OUTCOME_OUT_OF_REACH},
    {Outcome::kBlocked, VORHALT_OUTCOME_BLOCKED},
    {Outcome::kOutsideLimits, VORHALT_OUTCOME_OUTSIDE_LIMITS},
    {Outcome::kPointBlank, VORHALT_OUTCOME_POINT_BLANK},
    {Outcome::kUndecided, VORHALT_OUTCOME_UNDECIDED},
    {Outcome::kInvalid, VORHALT_OUTCOME_INVALID},
}));
static_assert(Numbered<Selection>({
    {Selection::kEarliest, VORHALT_SELECTION_EARLIEST},
    {Selection::kLatest, VORHALT_SELECTION_LATEST},
    {Selection::kAll, VORHALT_SELECTION_ALL},
}));
static_assert(Numbered<Hindrance>({
    {Hindrance::kMinElevation, VORHALT_HINDRANCE_MIN_ELEVATION},
    {Hindrance::kMaxElevation, VORHALT_HINDRANCE_MAX_ELEVATION},
    {Hindrance::kMinYaw, VORHALT_HINDRANCE_MIN_YAW},
    {Hindrance::kMaxYaw, VORHALT_HINDRANCE_MAX_YAW},
    {Hindrance::kTurnRate, VORHALT_HINDRANCE_TURN_RATE},
    {Hindrance::kGround, VORHALT_HINDRANCE_GROUND},
    {Hindrance::kObstacle, VORHALT_HINDRANCE_OBSTACLE},
    {Hindrance::kLevel, VORHALT_HINDRANCE_LEVEL},
    {Hindrance::kOwnBlast, VORHALT_HINDRANCE_OWN_BLAST},
}));
static_assert(Numbered<FlightEnd>({
    {FlightEnd::kTime, VORHALT_FLIGHT_END_TIME},
    {FlightEnd::kGround, VORHALT_FLIGHT_END_GROUND},
    {FlightEnd::kObstacle, VORHALT_FLIGHT_END_OBSTACLE},
    {FlightEnd::kTarget, VORHALT_FLIGHT_END_TARGET},
    {FlightEnd::kLevel, VORHALT_FLIGHT_END_LEVEL},
    {FlightEnd::kFuse, VORHALT_FLIGHT_END_FUSE},
    {FlightEnd::kRest, VORHALT_FLIGHT_END_REST},
}));
static_assert(Numbered<BounceModel>({
    {BounceModel::kUnspecified, VORHALT_BOUNCE_MODEL_DEFAULT},
    {BounceModel::kScripted, VORHALT_BOUNCE_MODEL_SCRIPTED},
    {BounceModel::kRigidBall, VORHALT_BOUNCE_MODEL_RIGID_BALL},
}));
static_assert(Numbered<MotionBasis>({
    {MotionBasis::kPresentCourse, VORHALT_MOTION_BASIS_PRESENT_COURSE},
    {MotionBasis::kStated, VORHALT_MOTION_BASIS_STATED},
    {MotionBasis::kStraight, VORHALT_MOTION_BASIS_STRAIGHT},
    {MotionBasis::kPeriodic, VORHALT_MOTION_BASIS_PERIODIC},
    {MotionBasis::kIrregular, VORHALT_MOTION_BASIS_IRREGULAR},
}));

// One scene that uses every field but those of the other files, written out for each interface.
class CApi : public testing::Test {
 protected:
  CApi() {
    for (vorhalt_obstacle& obstacle : obstacles_) obstacle.struct_size = sizeof(obstacle);
    obstacles_[0].shape = VORHALT_SHAPE_SPHERE;
    obstacles_[0].sphere = {{1, 2, 3}, 2};
    obstacles_[1].shape = VORHALT_SHAPE_CAPSULE;
    obstacles_[1].capsule = {{60, 0, 5}, {60, 3, 5}, 1};
    obstacles_[2].shape = VORHALT_SHAPE_BOX;
    obstacles_[2].box = {{30, 0, 5}, {1, 15, 20}, {0, 0.28, 0, 0.96}};
    obstacles_[2].velocity = {1, 0, 0};
    obstacles_[3].shape = VORHALT_SHAPE_HEIGHT_FIELD;
    obstacles_[3].height_field = {{-40, -3, -50},  {30, 0, 0}, {0, 0, 100}, 2, 1,
                                  heights_.data(), 4};
  }
  ~CApi() override { vorhalt_world_destroy(world_); }

  vorhalt_status Create() {
    vorhalt_world_destroy(world_);
    return vorhalt_world_create(&def_, &world_, &error_);
  }
  vorhalt_status Solve(vorhalt_intercept_options options = {}) {
    options.struct_size = sizeof(options);
    return vorhalt_solve_intercept(world_, &shooter_, &weapon_, &target_, &options, &answer_,
                                   &error_);
  }
  vorhalt_status Lob(vorhalt_lob_shape shape, double value) {
    const vorhalt_lob lob = {sizeof(lob), shape, value, VORHALT_SELECTION_LATEST, 0};
    return vorhalt_solve_lob(world_, &shooter_, &weapon_, &target_, &lob, &answer_, &error_);
  }
  vorhalt_status Simulate(vorhalt_simulation simulation) {
    simulation.struct_size = sizeof(simulation);
    simulation.sample_count = {4, 1};
    return vorhalt_simulate_trajectory(world_, &shooter_, &weapon_, &target_, &simulation, &path_,
                                       &error_);
  }
  // The scene's shot as a row, with its charge and delay in columns.
  vorhalt_status Batch() {
    vorhalt_weapon weapon = weapon_;
    weapon.charge = {};
    weapon.fire_delay = 0;
    const vorhalt_shot_group group = {sizeof(group),
                                      VORHALT_SELECTION_LATEST,
                                      target_.radius,
                                      1,
                                      &target_.position.x,
                                      &target_.velocity.x,
                                      &target_.acceleration.x,
                                      &shooter_.position.x,
                                      &shooter_.velocity.x,
                                      &weapon_.charge.value,
                                      &weapon_.fire_delay,
                                      &shooter_.own_obstacle.value,
                                      &target_.own_obstacle.value,
                                      &shooter_.hull_orientation.x,
                                      &shooter_.present_aim.elevation_degrees,
                                      nullptr,
                                      nullptr,
                                      0,
                                      nullptr,
                                      {},
                                      nullptr,
                                      0,
                                      0,
                                      nullptr,
                                      nullptr,
                                      nullptr};
    vorhalt_aim& aim = answer_.aim;
    const vorhalt_aim_columns aims = {sizeof(aims),
                                      0,
                                      &answer_.outcome,
                                      &aim.direction.x,
                                      &aim.flight_time,
                                      &aim.launch_position.x,
                                      &aim.launch_velocity.x,
                                      &aim.launch_time,
                                      &aim.hull_angles.elevation_degrees,
                                      &aim.hit_position.x,
                                      &ruled_out_.hindrance,
                                      nullptr};
    return vorhalt_solve_intercept_batch(world_, &weapon, &group, &aims, &error_);
  }

  const std::vector<double> heights_ = {0, 1, 3, -1};
  InterceptRequest scene_ = {
      {Vec3{0, -9.8, 0},
       {1, 0, -2},
       Vec3{0, 2, 0},
       Stepping{Integrator::kJolt, 0.02, 2},
       -5,
       {{Sphere{{1, 2, 3}, 2}},
        {Capsule{{60, 0, 5}, {60, 3, 5}, 1}},
        {Box{{30, 0, 5}, {1, 15, 20}, {0, 0.28, 0, 0.96}}, {1, 0, 0}},
        {HeightField{{-40, -3, -50}, {30, 0, 0}, {0, 0, 100}, 2, heights_, true}}}},
      {{1, 2, 3}, {0.5, 0, 0.25}, 0, {0, 0.28, 0, 0.96}, {10, 20}},
      {40,
       {2, 0.001, 0.02, 90, 0.1, 20, 1.01},
       0.9,
       0.5,
       1.5,
       0.1,
       0,
       -60,
       85,
       -170,
       175,
       90,
       120,
       0.05},
      {{60, 1, 5}, {0, 0, 0.1}, {0.01, 0, 0}, 0.3, 1},
      Selection::kAll};

  std::array<vorhalt_obstacle, 4> obstacles_ = {};
  vorhalt_world_def def_ = {sizeof(def_),      0,
                            {0, -9.8, 0},      {1, 0, -2},
                            {0, 2, 0},         {VORHALT_INTEGRATOR_JOLT, 2, {0.02, 1}},
                            {-5, 1},           obstacles_.data(),
                            obstacles_.size(), nullptr,
                            nullptr,           0};
  vorhalt_shooter shooter_ = {sizeof(shooter_),
                              0,
                              {1, 2, 3},
                              {0.5, 0, 0.25},
                              {0, 1},
                              {0, 0.28, 0, 0.96},
                              {10, 20},
                              {},
                              {},
                              {}};
  vorhalt_weapon weapon_ = {sizeof(weapon_),
                            0,
                            40,
                            {2, 0.001, {0.02, 1}, {90, 1}, 0.1, {20, 1}},
                            {0.9, 1},
                            {0.5, 1},
                            1.5,
                            0.1,
                            {-60, 1},
                            {85, 1},
                            {-170, 1},
                            {175, 1},
                            {90, 1},
                            {120, 1},
                            0.05,
                            {1.01, 1},
                            0,
                            0,
                            0,
                            0,
                            {},
                            {},
                            {},
                            {},
                            {},
                            0};
  vorhalt_target target_ = {
      sizeof(target_), 0, {60, 1, 5}, {0, 0, 0.1}, {0.01, 0, 0}, 0.3, {1, 1}, {}, {}, {},
      nullptr,         0, 0};

  vorhalt_world* world_ = nullptr;
  vorhalt_error error_ = {};
  vorhalt_ruled_out_aim ruled_out_ = {};
  vorhalt_answer answer_ = {
      sizeof(answer_), 0,  {}, 0,       0,       {}, nullptr, 0,      0, &ruled_out_, 1, 0, 0,
      nullptr,         {}, {}, nullptr, nullptr, {}, nullptr, nullptr};
  std::array<vorhalt_flight_state, 4> samples_ = {};
  vorhalt_trajectory path_ = {sizeof(path_), 0, {}, {}, {}, {}, samples_.data(), 4, 0, {}, {}};
};

TEST_F(CApi, AnInterceptAndItsRowHaveTheCoresBits) {
  ASSERT_EQ(Create(), VORHALT_OK) << error_.message;
  const InterceptAnswer expected = *SolveIntercept(scene_);
  ASSERT_EQ(expected.aims.size(), 1);
  ASSERT_EQ(expected.ruled_out.size(), 1);
  ASSERT_EQ(Solve({0, VORHALT_SELECTION_ALL, 0, 0}), VORHALT_OK) << error_.message;
  EXPECT_EQ(OfAim(answer_.aim), OfAim(expected.aims[0]));
  EXPECT_EQ(OfAim(ruled_out_.aim), OfAim(expected.ruled_out[0].aim));
  EXPECT_EQ(OfImpact(ruled_out_.impact), OfImpact(expected.ruled_out[0].impact.value()));

  vorhalt_aim& aim = answer_.aim;
  aim.direction = aim.launch_position = aim.launch_velocity = aim.hit_position = {};
  aim.hull_angles = {};
  aim.flight_time = aim.launch_time = 0;
  ASSERT_EQ(Batch(), VORHALT_OK) << error_.message;
  EXPECT_EQ(OfAim(aim), OfAim(expected.aims[0]));
}

TEST_F(CApi, ANearMissHasTheCoresBitsOrIsSkipped) {
  ASSERT_EQ(Create(), VORHALT_OK);
  scene_.weapon.muzzle_speed = weapon_.muzzle_speed = 10;
  const NearMiss expected = (*SolveIntercept(scene_)).near_miss.value();
  ASSERT_EQ(Solve(), VORHALT_OK);
  EXPECT_EQ(OfAim(answer_.near_miss.aim), OfAim(expected.aim));
  EXPECT_EQ(answer_.near_miss.distance, expected.distance);
  ASSERT_EQ(Solve({0, 0, 1, 0}), VORHALT_OK);
  EXPECT_FALSE(answer_.has_near_miss);
}

TEST_F(CApi, EachLobHasTheCoresBits) {
  ASSERT_EQ(Create(), VORHALT_OK);
  const auto expect = [&](vorhalt_lob_shape shape, double value, const LobShape& same) {
    const LobAnswer expected = *SolveLob(
        {scene_.world, scene_.shooter, scene_.weapon, scene_.target, same, Selection::kLatest});
    ASSERT_EQ(Lob(shape, value), VORHALT_OK) << error_.message;
    EXPECT_EQ(OfAim(answer_.aim), OfAim(expected.aim.value())) << shape;
  };
  expect(VORHALT_LOB_SHAPE_FLIGHT_TIME, 5, LobFlightTime{5});
  expect(VORHALT_LOB_SHAPE_APEX_HEIGHT, 25, LobApexHeight{25});
  expect(VORHALT_LOB_SHAPE_ELEVATION_DEGREES, 60, LobElevation{60});
  expect(VORHALT_LOB_SHAPE_HORIZONTAL_SPEED, 14, LobHorizontalSpeed{14});
  expect(VORHALT_LOB_SHAPE_LEAST_SPEED, 0, LobLeastSpeed{});
}

TEST_F(CApi, EachLaunchHasTheCoresBits) {
  ASSERT_EQ(Create(), VORHALT_OK);
  const auto expect = [&](const vorhalt_simulation& simulation, const auto& launch, int obstacle) {
    const Trajectory expected = *SimulateTrajectory(
        {scene_.world, scene_.shooter, scene_.weapon, scene_.target, launch, SampleCount{4}});
    ASSERT_EQ(Simulate(simulation), VORHALT_OK) << error_.message;
    EXPECT_EQ(path_.impact.obstacle.is_set ? path_.impact.obstacle.value : -1, obstacle);
    EXPECT_EQ(OfImpact(path_.impact), OfImpact(expected.impact.value()));
    EXPECT_EQ(OfState(path_.end), OfState(expected.end));
    EXPECT_EQ(OfState(path_.apex), OfState(expected.apex));
    EXPECT_EQ(OfState(samples_[2]), OfState(expected.samples[2]));
    const ClosestApproach& closest = expected.closest_approach.value();
    EXPECT_EQ(OfState(path_.closest_approach.projectile), OfState(closest.projectile));
    EXPECT_EQ(Xyz(path_.closest_approach.target_position), Xyz(closest.target_position));
    EXPECT_EQ(path_.closest_approach.distance, closest.distance);
  };
  expect({0, VORHALT_LAUNCH_DIRECTION, {5, 1, 0}, {}, {}, {}, {}}, LaunchDirection{{5, 1, 0}}, 2);
  expect({0, VORHALT_LAUNCH_ANGLES, {}, {30, 5}, {}, {}, {}}, Angles{30, 5}, -1);
  expect({0, VORHALT_LAUNCH_VELOCITY, {}, {}, {-15, 5, 0}, {}, {}}, LaunchVelocity{{-15, 5, 0}}, 3);
}

// These do not all change the answers above, so each shows that it arrives by being refused.
TEST_F(CApi, TheLimitsAndShapesArriveUnderTheirOwnNames) {
  const std::pair<double*, std::string> fields[] = {
      {&def_.up.x, "world.up"},
      {&obstacles_[0].sphere.center.y, "world.obstacles[0].sphere.center"},
      {&obstacles_[0].sphere.radius, "world.obstacles[0].sphere.radius"},
      {&obstacles_[1].capsule.start.y, "world.obstacles[1].capsule.start"},
      {&obstacles_[1].capsule.end.y, "world.obstacles[1].capsule.end"},
      {&obstacles_[1].capsule.radius, "world.obstacles[1].capsule.radius"},
      {&weapon_.projectile.max_speed.value, "weapon.projectile.max_speed"},
      {&weapon_.projectile.max_flight_time.value, "weapon.projectile.max_flight_time"},
      {&weapon_.min_elevation_degrees.value, "weapon.min_elevation_degrees"},
      {&weapon_.max_elevation_degrees.value, "weapon.max_elevation_degrees"},
      {&weapon_.min_yaw_degrees.value, "weapon.min_yaw_degrees"},
      {&weapon_.max_yaw_degrees.value, "weapon.max_yaw_degrees"},
      {&weapon_.elevation_degrees_per_second.value, "weapon.elevation_degrees_per_second"},
      {&weapon_.yaw_degrees_per_second.value, "weapon.yaw_degrees_per_second"},
      {&weapon_.clearance, "weapon.clearance"},
      {&weapon_.gravity_scale.value, "weapon.projectile.gravity_scale"},
      {&target_.radius, "target.radius"},
  };
  for (const auto& [value, name] : fields) {
    const double good = std::exchange(*value, NAN);
    EXPECT_FALSE(Create() == VORHALT_OK && Solve() == VORHALT_OK) << name;
    EXPECT_TRUE(std::string(error_.field).starts_with(name)) << name << ": " << error_.message;
    *value = good;
  }
  def_.planar = 1;
  EXPECT_EQ(Create(), VORHALT_INVALID_ARGUMENT);
  EXPECT_STREQ(error_.field, "world.wind.z");
}

// To copy or index these terrains again would take an allocation for each.
TEST_F(CApi, ASingleCallUsesTheIndexOfItsWorld) {
  constexpr int kTerrains = 500;
  const std::array<double, 4> heights = {};
  vorhalt_obstacle terrain = {};
  terrain.struct_size = sizeof(terrain);
  terrain.shape = VORHALT_SHAPE_HEIGHT_FIELD;
  terrain.height_field = {{-900, -90, 0}, {1, 0, 0}, {0, 0, 1}, 2, 0, heights.data(), 4};
  std::vector<vorhalt_obstacle> obstacles(def_.obstacles, def_.obstacles + def_.obstacle_count);
  obstacles.insert(obstacles.end(), kTerrains, terrain);
  def_.obstacles = obstacles.data();
  def_.obstacle_count = obstacles.size();
  ASSERT_EQ(Create(), VORHALT_OK) << error_.message;

  FailAllocationsAfter(kTerrains - 1, [] { throw std::bad_alloc(); });
  const std::array statuses = {Solve(), Lob(VORHALT_LOB_SHAPE_FLIGHT_TIME, 5),
                               Simulate({0, VORHALT_LAUNCH_ANGLES, {}, {30, 5}, {}, {}, {}})};
  FailAllocationsAfter(0, nullptr);
  for (const vorhalt_status status : statuses) EXPECT_EQ(status, VORHALT_OK);
}

TEST_F(CApi, NoExceptionCrosses) {
  const std::function<vorhalt_status()> calls[] = {
      [&] { return Create(); },
      [&] {
        const vorhalt_level_def def = {sizeof(def), 0, nullptr, 0, obstacles_.data(), 2, {}};
        vorhalt_level* level = nullptr;
        const vorhalt_status status = vorhalt_level_create(&def, &level, &error_);
        vorhalt_level_destroy(level);
        return status;
      },
      [&] { return Solve(); },
      [&] { return Batch(); },
      [&] { return Lob(VORHALT_LOB_SHAPE_FLIGHT_TIME, 5); },
      [&] {
        return Simulate({0, VORHALT_LAUNCH_ANGLES, {}, {30, 5}, {}, {}, {}});
      },
  };
  for (const auto& call : calls) {
    FailAllocationsAfter(0, [] { throw std::exception(); });
    vorhalt_status status = call();
    FailAllocationsAfter(0, nullptr);
    EXPECT_EQ(status, VORHALT_INTERNAL_ERROR);
    // Memory runs out at each allocation in turn, until the call has all that it needs.
    for (int count = 0; status != VORHALT_OK; ++count) {
      FailAllocationsAfter(count, [] { throw std::bad_alloc(); });
      status = call();
      FailAllocationsAfter(0, nullptr);
      ASSERT_TRUE(status == VORHALT_OUT_OF_MEMORY || (status == VORHALT_OK && count > 0));
      EXPECT_STREQ(error_.message, status == VORHALT_OK ? "" : "out of memory");
    }
  }
}

}  // namespace
}  // namespace vorhalt::test
