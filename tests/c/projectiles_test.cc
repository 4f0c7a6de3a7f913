// Rockets, spin, air, bursts and bounces in the C interface, against the C++ one.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/c/figures.h"
#include "vorhalt/bounce.h"
#include "vorhalt/intercept.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::test {
namespace {

// A yard whose level is one wall, 12 ahead. Each test changes the shot in both forms.
class CProjectiles : public testing::Test {
 protected:
  CProjectiles() {
    auto wall = Sized<vorhalt_obstacle>();
    wall.shape = VORHALT_SHAPE_BOX;
    wall.box = {{13, 0, 0}, {1, 50, 50}, {}};
    auto level = Sized<vorhalt_level_def>();
    level.obstacles = &wall;
    level.obstacle_count = 1;
    EXPECT_EQ(vorhalt_level_create(&level, &level_, nullptr), VORHALT_OK);
    world_.level = *PreparedLevel::Create({.obstacles = {{Box{{13, 0, 0}, {1, 50, 50}}}}});
    def_.level = level_;
    def_.gravity.y = -10;
    def_.ground_height = {-1.5, 1};
    def_.stepping.integrator = VORHALT_INTEGRATOR_PHYSX;
    theirs_.muzzle_speed = 15;
    theirs_.projectile = {1, 0.01, {}, {}, 0.1, {20, 1}};
    path_.bounces = bounce_.bounces = {impacts_.data(), impacts_.size(), 0, parts_.data()};
  }
  ~CProjectiles() override {
    vorhalt_world_destroy(prepared_);
    vorhalt_level_destroy(level_);
  }

  vorhalt_status Create() {
    vorhalt_world_destroy(prepared_);
    return vorhalt_world_create(&def_, &prepared_, &error_);
  }

  vorhalt_status Simulate() {
    auto simulation = Sized<vorhalt_simulation>();
    simulation.launch = VORHALT_LAUNCH_DIRECTION;
    simulation.direction = {4, 1, 1};
    if (const vorhalt_status status = Create(); status != VORHALT_OK) return status;
    return vorhalt_simulate_trajectory(prepared_, nullptr, &theirs_, nullptr, &simulation, &path_,
                                       &error_);
  }

  vorhalt_status Throw(const vorhalt_bounce_options* options) {
    return vorhalt_solve_bounce(prepared_, nullptr, &theirs_, &target_, options, &bounce_, &error_);
  }

  void ExpectBounces(const vorhalt_bounce_list& list, const std::vector<Impact>& expected) {
    ASSERT_EQ(list.count, expected.size());
    for (std::size_t i = 0; i < expected.size() && i < list.capacity; ++i) {
      EXPECT_EQ(OfImpact(impacts_[i]), OfImpact(expected[i]));
      EXPECT_EQ(ValueOf(parts_[i].obstacle), expected[i].level_obstacle.value_or(-1));
    }
  }

  // Expects that the last change counts, and that the flight has the core's bits.
  void ExpectANewFlight() {
    const Trajectory expected = *SimulateTrajectory(
        {.world = world_, .weapon = ours_, .launch = LaunchDirection{{4, 1, 1}}});
    EXPECT_NE(OfState(expected.end), OfState(path_.end));
    ASSERT_EQ(Simulate(), VORHALT_OK) << error_.message;
    EXPECT_EQ(OfState(path_.end), OfState(expected.end));
    EXPECT_EQ(static_cast<FlightEnd>(path_.ended_by), expected.ended_by);
    ExpectBounces(path_.bounces, expected.bounces);
  }

  void MakeItAGrenade(double blast_radius) {
    theirs_.bounce.restitution = 0.5;
    theirs_.fuse_time = {2, 1};
    projectile_.bounce = Bounce{0.5};
    projectile_.fuse_time = 2;
    projectile_.blast_radius = theirs_.blast_radius = blast_radius;
    ASSERT_EQ(Create(), VORHALT_OK);
  }

  std::string Refusal() {
    EXPECT_EQ(Simulate(), VORHALT_INVALID_ARGUMENT);
    return error_.message;
  }

  World world_ = {
      .gravity = Vec3{0, -10, 0}, .stepping = Stepping{Integrator::kPhysx}, .ground_height = -1.5};
  Weapon ours_ = {
      .muzzle_speed = 15,
      .projectile = {.mass = 1, .drag_factor = 0.01, .radius = 0.1, .max_flight_time = 20}};
  Projectile& projectile_ = ours_.projectile;

  vorhalt_level* level_ = nullptr;
  vorhalt_world_def def_ = Sized<vorhalt_world_def>();
  vorhalt_world* prepared_ = nullptr;
  vorhalt_weapon theirs_ = Sized<vorhalt_weapon>();
  vorhalt_target target_ = Sized<vorhalt_target>();
  std::array<vorhalt_impact, 3> impacts_ = {};
  std::array<vorhalt_level_part, 3> parts_ = {};
  vorhalt_trajectory path_ = Sized<vorhalt_trajectory>();
  vorhalt_bounce_answer bounce_ = Sized<vorhalt_bounce_answer>();
  vorhalt_error error_ = {};
};

TEST_F(CProjectiles, EachForceArrives) {
  ExpectANewFlight();
  Motor& motor = projectile_.motor.emplace();
  theirs_.motor.acceleration = motor.acceleration = 7;
  ExpectANewFlight();
  motor.burn_time = 0.25;
  theirs_.motor.burn_time = {0.25, 1};
  ExpectANewFlight();
  motor.along_velocity = true;
  theirs_.motor.along_velocity = 1;
  ExpectANewFlight();
  motor.ignores_gravity = true;
  theirs_.motor.ignores_gravity = 1;
  ExpectANewFlight();

  const DragCurve& curve = projectile_.drag_curve = {{5, 20}, {1, 3}};
  theirs_.drag_curve = {curve.airspeeds.data(), curve.factors.data(), 2};
  ExpectANewFlight();
  projectile_.spin = {0.3, -0.2, 0.5};
  theirs_.spin = {0.3, -0.2, 0.5};
  ExpectANewFlight();

  const std::array<vorhalt_air_layer, 2> air = {{{-1, {}, {}}, {4, {0.5, 1}, {1, 2, 3}}}};
  def_.air = air.data();
  def_.air_count = air.size();
  world_.air = {{-1}, {4, 0.5, {1, 2, 3}}};
  ExpectANewFlight();
}

TEST_F(CProjectiles, EachPartOfABounceArrives) {
  ExpectANewFlight();
  Bounce& bounce = projectile_.bounce.emplace();
  theirs_.bounce.model = VORHALT_BOUNCE_MODEL_SCRIPTED;
  ExpectANewFlight();
  theirs_.bounce.restitution = bounce.restitution = 0.6;
  theirs_.bounce.friction = bounce.friction = 0.2;
  ExpectANewFlight();
  EXPECT_EQ(path_.ended_by, VORHALT_FLIGHT_END_REST);
  EXPECT_GT(path_.bounces.count, path_.bounces.capacity);
  EXPECT_EQ(ValueOf(parts_[0].obstacle), 0);
  bounce.drop_rest_of_step = true;
  theirs_.bounce.drop_rest_of_step = 1;
  ExpectANewFlight();
  bounce.stop_speed = 3;
  theirs_.bounce.stop_speed = {3, 1};
  ExpectANewFlight();
  bounce.model = BounceModel::kRigidBall;
  theirs_.bounce.model = VORHALT_BOUNCE_MODEL_RIGID_BALL;
  ExpectANewFlight();
  bounce.max_bounces = 1;
  theirs_.bounce.max_bounces = {1, 1};
  ExpectANewFlight();
  projectile_.fuse_time = 0.5;
  theirs_.fuse_time = {0.5, 1};
  ExpectANewFlight();
  EXPECT_EQ(path_.ended_by, VORHALT_FLIGHT_END_FUSE);
}

TEST_F(CProjectiles, AThrowAndTheClosestThrowHaveTheCoresBits) {
  MakeItAGrenade(1.5);
  auto options = Sized<vorhalt_bounce_options>();
  options.min_bounces = 2;
  options.min_charge = {0.4, 1};
  // Before the wall, and behind it.
  for (const double x : {8, 16}) {
    target_.position = {x, -1, 3};
    const BounceAnswer expected = *SolveBounce({world_, {}, ours_, {{x, -1, 3}}, 0.4, 2});
    ASSERT_EQ(Throw(&options), VORHALT_OK) << error_.message;
    EXPECT_EQ(bounce_.outcome == VORHALT_OUTCOME_HIT, x == 8);
    EXPECT_EQ(static_cast<Outcome>(bounce_.outcome), expected.outcome);
    EXPECT_EQ(OfFullAim(bounce_.shot), OfFullAim(expected.aim));
    EXPECT_EQ(bounce_.hit_chance, expected.hit_chance);
    ExpectBounces(bounce_.bounces, expected.bounces);
    EXPECT_EQ(bounce_.has_closest, x == 16);
    EXPECT_EQ(OfFullAim(bounce_.closest), OfFullAim(expected.closest));
    EXPECT_EQ(bounce_.closest_distance, expected.closest_distance);
  }
  EXPECT_EQ(Throw(nullptr), VORHALT_OK);
  theirs_.bounce = {};
  EXPECT_EQ(Throw(nullptr), VORHALT_INVALID_ARGUMENT);
  EXPECT_STREQ(error_.field, "weapon.projectile.bounce");
}

// The fuse ends the flight just short of the target.
TEST_F(CProjectiles, ABurstHasItsDistance) {
  MakeItAGrenade(3);
  projectile_.fuse_time = theirs_.fuse_time.value = 0.6;
  target_.position = {10, 0, 0};
  const InterceptAnswer expected = *SolveIntercept({world_, {}, ours_, {{10, 0, 0}}});
  ASSERT_EQ(expected.outcome, Outcome::kHit);
  vorhalt_aim aim = {};
  vorhalt_optional_double distance = {};
  auto answer = Sized<vorhalt_answer>();
  answer.aims = &aim;
  answer.aim_capacity = 1;
  answer.blast_distances = &distance;
  ASSERT_EQ(
      vorhalt_solve_intercept(prepared_, nullptr, &theirs_, &target_, nullptr, &answer, &error_),
      VORHALT_OK);
  EXPECT_EQ(OfAim(aim), OfAim(expected.aims[0]));
  EXPECT_EQ(ValueOf(answer.blast_distance), expected.aims[0].blast_distance.value());
  EXPECT_EQ(ValueOf(distance), ValueOf(answer.blast_distance));
}

TEST_F(CProjectiles, MistakesAreNamed) {
  theirs_.motor.along_velocity = 1;
  EXPECT_TRUE(Refusal().starts_with("weapon.projectile.motor.acceleration is 0"));
  path_.bounces.impacts = nullptr;
  EXPECT_EQ(Refusal(), "trajectory.bounces.impacts is NULL; it must point to an array of 3");
  theirs_.fuse_time.value = 2;
  EXPECT_EQ(Refusal(), "weapon.projectile.fuse_time has the value 2, but its is_set is 0");
  theirs_.drag_curve.point_count = 2;
  EXPECT_TRUE(Refusal().starts_with("weapon.projectile.drag_curve.airspeeds is NULL"));
  theirs_.drag_curve.point_count = SIZE_MAX;
  EXPECT_TRUE(Refusal().starts_with("weapon.projectile.drag_curve.point_count is "));

  def_.air_count = 1;
  EXPECT_EQ(Refusal(), "world.air is NULL; it must point to an array of 1");
  const vorhalt_air_layer layer = {0, {0.5, 0}, {}};
  def_.air = &layer;
  EXPECT_EQ(Refusal(), "world.air[0].density has the value 0.5, but its is_set is 0");
  def_.air_count = SIZE_MAX;
  EXPECT_TRUE(Refusal().starts_with("world.air_count is "));
}

}  // namespace
}  // namespace vorhalt::test
