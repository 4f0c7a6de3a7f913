// Paths, turns, bodies, aim points and mounts in the C interface, against the C++ one.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>

#include "tests/c/figures.h"
#include "vorhalt/intercept.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::test {
namespace {

Vec3 FromC(const vorhalt_vec3& v) { return {v.x, v.y, v.z}; }

// A low wall hides the target's centre from the direct arc. Each test changes the shot in both
// forms.
class CTargets : public testing::Test {
 protected:
  CTargets() {
    auto wall = Sized<vorhalt_obstacle>();
    wall.shape = VORHALT_SHAPE_BOX;
    wall.box = {{38, 0, 0}, {0.1, 1.4, 30}, {}};
    auto def = Sized<vorhalt_world_def>();
    def.gravity.y = -10;
    def.ground_height = {0, 1};
    def.obstacles = &wall;
    def.obstacle_count = 1;
    EXPECT_EQ(vorhalt_world_create(&def, &world_, nullptr), VORHALT_OK);
    shooter_.position.y = 1;
    weapon_.muzzle_speed = 80;
    weapon_.fire_delay = 0.25;
    target_.position = {40, 1, 0};
    target_.velocity.z = 2;
    target_.radius = 0.9;
    last_ = *SolveIntercept(shot_);
  }
  ~CTargets() override { vorhalt_world_destroy(world_); }

  vorhalt_status Solve() {
    return vorhalt_solve_intercept(world_, &shooter_, &weapon_, &target_, nullptr, &answer_,
                                   &error_);
  }

  // The same shot as the one row of a group.
  vorhalt_shot_group Group() const {
    static constexpr std::int32_t kFirstPath = 0;
    auto group = Sized<vorhalt_shot_group>();
    group.rows = 1;
    group.shooter_positions = &shooter_.position.x;
    group.shooter_accelerations = &shooter_.acceleration.x;
    group.hull_turns = &shooter_.hull_degrees_per_second.x;
    group.mount_offsets = &shooter_.mount_offset.x;
    group.target_positions = &target_.position.x;
    group.target_velocities = &target_.velocity.x;
    group.target_radius = target_.radius;
    group.target_paths = target_.path.point_count > 0 ? &kFirstPath : nullptr;
    group.paths = &target_.path;
    group.path_count = 1;
    group.target_turns = &target_.turn_degrees_per_second.x;
    group.target_standing_height = target_.standing_height;
    group.target_aim_points = target_.aim_points;
    group.target_aim_point_count = target_.aim_point_count;
    group.target_any_part = target_.any_part;
    return group;
  }

  vorhalt_status Solve(const vorhalt_shot_group& group) {
    auto aims = Sized<vorhalt_aim_columns>();
    aims.outcomes = &answer_.outcome;
    aims.directions = &answer_.aim.direction.x;
    aims.flight_times = &answer_.aim.flight_time;
    aims.aim_points = &row_aim_point_;
    return vorhalt_solve_intercept_batch(world_, &weapon_, &group, &aims, &error_);
  }

  // Expects that the last change counts, and that a call and a row have the core's bits.
  void ExpectANewAnswer() {
    const InterceptAnswer expected = *SolveIntercept(shot_);
    EXPECT_NE(expected.aims, last_.aims);
    last_ = expected;
    const Aim aim = expected.aims.empty() ? Aim{} : expected.aims.front();
    for (const bool as_row : {true, false}) {
      answer_ = Sized<vorhalt_answer>();
      ASSERT_EQ(as_row ? Solve(Group()) : Solve(), VORHALT_OK) << error_.message;
      EXPECT_EQ(static_cast<Outcome>(answer_.outcome), expected.outcome);
      EXPECT_EQ(FromC(answer_.aim.direction), aim.direction);
      EXPECT_EQ(answer_.aim.flight_time, aim.flight_time);
    }
    EXPECT_EQ(row_aim_point_, aim.aim_point.value_or(-1));
    EXPECT_EQ(answer_.aim_point.is_set != 0 ? answer_.aim_point.value : -1, row_aim_point_);
  }

  std::string Refusal(vorhalt_status status) const {
    EXPECT_EQ(status, VORHALT_INVALID_ARGUMENT);
    return error_.message;
  }

  InterceptRequest shot_ = {
      .world = {.gravity = Vec3{0, -10, 0},
                .ground_height = 0,
                .obstacles = {{Box{{38, 0, 0}, {0.1, 1.4, 30}}}}},
      .shooter = {.position = {0, 1, 0}},
      .weapon = {.muzzle_speed = 80, .fire_delay = 0.25},
      .target = {.position = {40, 1, 0}, .velocity = {0, 0, 2}, .radius = 0.9}};
  InterceptAnswer last_;
  vorhalt_world* world_ = nullptr;
  vorhalt_shooter shooter_ = Sized<vorhalt_shooter>();
  vorhalt_weapon weapon_ = Sized<vorhalt_weapon>();
  vorhalt_target target_ = Sized<vorhalt_target>();
  vorhalt_answer answer_ = Sized<vorhalt_answer>();
  std::int32_t row_aim_point_ = 99;
  vorhalt_error error_ = {};
};

TEST_F(CTargets, APathAndItsJumpsCount) {
  TimedPath& path = shot_.target.path.emplace(TimedPath{{1, 30}, {41, 1, 2, 45, 1, -9}});
  target_.path = {path.times.data(), path.positions.data(), nullptr, 2};
  ExpectANewAnswer();
  path.accelerations = {0, 0, 0, 0, -0.1, 0};
  target_.path.accelerations = path.accelerations.data();
  ExpectANewAnswer();
}

TEST_F(CTargets, ATurnABodyAndAnyPartCount) {
  shot_.target.turn_degrees_per_second.y = target_.turn_degrees_per_second.y = 20;
  ExpectANewAnswer();
  shot_.target.standing_height = 1.1;
  target_.standing_height = {1.1, 1};
  ExpectANewAnswer();
  shot_.target.any_part = true;
  target_.any_part = 1;
  ExpectANewAnswer();
}

TEST_F(CTargets, EveryAimNamesItsAimPoint) {
  const std::array<vorhalt_vec3, 2> points = {{{0, -0.5, 0}, {0, 0.8, 0}}};
  shot_.target.aim_points = {FromC(points[0]), FromC(points[1])};
  target_.aim_points = points.data();
  target_.aim_point_count = points.size();
  ExpectANewAnswer();
  EXPECT_EQ(row_aim_point_, 1);

  vorhalt_aim aim = {};
  vorhalt_ruled_out_aim ruled_out = {};
  vorhalt_optional_int of_aim = {};
  vorhalt_optional_int of_ruled_out = {9, 0};
  answer_.aims = &aim;
  answer_.ruled_out = &ruled_out;
  answer_.aim_capacity = answer_.ruled_out_capacity = 1;
  answer_.aim_points = &of_aim;
  answer_.ruled_out_aim_points = &of_ruled_out;
  ASSERT_EQ(Solve(), VORHALT_OK);
  EXPECT_EQ(of_aim.value, 1);
  EXPECT_EQ(of_ruled_out.value, 0);
  EXPECT_EQ(of_ruled_out.is_set, 1U);

  weapon_.muzzle_speed = 5;
  ASSERT_EQ(Solve(), VORHALT_OK);
  EXPECT_EQ(answer_.aim_point.is_set, 0U);
  EXPECT_EQ(answer_.near_miss_aim_point.is_set, 1U);
}

TEST_F(CTargets, EveryFieldOfAMountCounts) {
  shot_.shooter.acceleration.z = shooter_.acceleration.z = 2;
  ExpectANewAnswer();
  shot_.shooter.mount_offset.x = shooter_.mount_offset.x = 1;
  ExpectANewAnswer();
  shot_.shooter.hull_degrees_per_second.y = shooter_.hull_degrees_per_second.y = 30;
  ExpectANewAnswer();
  shot_.weapon.barrel_side_offset = weapon_.barrel_side_offset = 0.2;
  ExpectANewAnswer();
  shot_.weapon.barrel_up_offset = weapon_.barrel_up_offset = 0.1;
  ExpectANewAnswer();
}

TEST_F(CTargets, ASolidBarrelDoesNotFireThroughTheWall) {
  shot_.shooter.position.x = shooter_.position.x = 37.5;
  shot_.target.position.x = target_.position.x = 60;
  shot_.weapon.barrel_length = weapon_.barrel_length = 1;
  ExpectANewAnswer();
  shot_.weapon.solid_barrel = true;
  weapon_.solid_barrel = 1;
  ExpectANewAnswer();
}

TEST_F(CTargets, RefusesMissingArraysAndWildCounts) {
  const double time = 1;
  target_.path.point_count = 1;
  EXPECT_EQ(Refusal(Solve()), "target.path.times is NULL; it must point to an array of 1");
  target_.path.times = &time;
  EXPECT_EQ(Refusal(Solve(Group())), "paths[0].positions is NULL; it must point to an array of 3");
  target_.path.point_count = 5000;
  EXPECT_EQ(Refusal(Solve()), "target.path.point_count is 5000; it must be from 0 to 4096");
  target_.path = {};

  vorhalt_shot_group group = Group();
  group.paths = nullptr;
  EXPECT_EQ(Refusal(Solve(group)), "paths is NULL; it must point to an array of 1");
  group.path_count = 40'001;
  EXPECT_EQ(Refusal(Solve(group)), "path_count is 40001; it must be from 0 to 32768");

  target_.aim_point_count = 2;
  EXPECT_EQ(Refusal(Solve()), "target.aim_points is NULL; it must point to an array of 2");
  target_.aim_point_count = 33;
  EXPECT_EQ(Refusal(Solve(Group())), "target_aim_point_count is 33; it must be from 0 to 32");
}

}  // namespace
}  // namespace vorhalt::test
