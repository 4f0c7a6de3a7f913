// Hit chances in the C interface, against the C++ one.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/c/figures.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::test {
namespace {

Figures OfChances(const auto& a) {
  return {a.hit_chance, a.standard_error, a.intercept_hit_chance, a.aim_error_degrees,
          a.best_hit_chance};
}

// Each test changes the request in both forms.
class CChance : public testing::Test {
 protected:
  CChance() {
    auto def = Sized<vorhalt_world_def>();
    def.gravity.y = -10;
    EXPECT_EQ(vorhalt_world_create(&def, &world_, nullptr), VORHALT_OK);
    weapon_.muzzle_speed = 30;
    weapon_.spread_degrees = 0.8;
    target_.position.x = 30;
    target_.velocity.z = 4;
    target_.radius = 0.6;
  }
  ~CChance() override { vorhalt_world_destroy(world_); }

  vorhalt_status Solve(const vorhalt_chance_options* options) {
    return vorhalt_maximize_hit_chance(world_, nullptr, &weapon_, &target_, options, &answer_,
                                       &error_);
  }

  // Expects that the last change counts, and that the call has the core's bits.
  void ExpectANewAnswer(const vorhalt_chance_options* options) {
    const HitChanceAnswer expected = *MaximizeHitChance(request_);
    const Figures figures =
        Join({OfChances(expected), OfFullAim(expected.aim), OfFullAim(expected.best_aim)});
    EXPECT_NE(figures, last_);
    last_ = figures;
    ASSERT_EQ(Solve(options), VORHALT_OK) << error_.message;
    EXPECT_EQ(answer_.outcome, VORHALT_OUTCOME_HIT);
    EXPECT_EQ(static_cast<MotionBasis>(answer_.motion_basis), expected.motion_basis);
    EXPECT_EQ(Join({OfChances(answer_), OfFullAim(answer_.shot), OfFullAim(answer_.best_shot)}),
              figures);
  }
  void ExpectANewAnswer() { ExpectANewAnswer(&options_); }

  std::string Refusal() {
    EXPECT_EQ(Solve(&options_), VORHALT_INVALID_ARGUMENT);
    return error_.message;
  }

  HitChanceRequest request_ = {
      .world = {.gravity = Vec3{0, -10, 0}},
      .weapon = {.muzzle_speed = 30, .spread_degrees = 0.8},
      .target = {.position = {30, 0, 0}, .velocity = {0, 0, 4}, .radius = 0.6}};
  Figures last_;
  vorhalt_world* world_ = nullptr;
  vorhalt_weapon weapon_ = Sized<vorhalt_weapon>();
  vorhalt_target target_ = Sized<vorhalt_target>();
  vorhalt_chance_options options_ = Sized<vorhalt_chance_options>();
  vorhalt_chance_answer answer_ = Sized<vorhalt_chance_answer>();
  vorhalt_error error_ = {};
};

TEST_F(CChance, SamplingAndDifficultyArrive) {
  ExpectANewAnswer(nullptr);
  request_.sample_count = 300;
  options_.sample_count = {300, 1};
  ExpectANewAnswer();
  request_.wanted_hit_chance = 0.2;
  options_.wanted_hit_chance = {0.2, 1};
  ExpectANewAnswer();
  request_.seed = options_.seed = std::int64_t{7} << 40;
  ExpectANewAnswer();
}

TEST_F(CChance, ARandomAccelerationArrives) {
  options_.motion = VORHALT_MOTION_RANDOM_ACCELERATION;
  options_.random_acceleration = {9, 5, {}, 0};
  auto& motion = request_.motion.emplace<RandomAcceleration>(RandomAcceleration{9, 5});
  ExpectANewAnswer();
  options_.random_acceleration.hold_time = {motion.hold_time = 0.4, 1};
  ExpectANewAnswer();
  options_.random_acceleration.airborne = 1;
  motion.airborne = true;
  ExpectANewAnswer();
}

TEST_F(CChance, ASteadyTurnArrives) {
  options_.motion = VORHALT_MOTION_STEADY_TURN;
  options_.steady_turn = {40, 10, {}};
  request_.motion = SteadyTurn{40, 10};
  ExpectANewAnswer();
  options_.steady_turn.axis = {1, 2, 0};
  request_.motion = SteadyTurn{40, 10, Vec3{1, 2, 0}};
  ExpectANewAnswer();
}

TEST_F(CChance, WeightedPathsArrive) {
  const std::array<vorhalt_vec3, 3> points = {{{30, 0, 2}, {25, 0, 2}, {30, 0, -9}}};
  std::array<vorhalt_weighted_path, 2> paths = {
      {{points.data(), 2, {}, {}}, {&points[2], 1, {6, 1}, {0.5, 1}}}};
  options_.motion = VORHALT_MOTION_WEIGHTED_PATHS;
  options_.weighted_paths = {paths.data(), 2};
  request_.motion = WeightedPaths{{{{{30, 0, 2}, {25, 0, 2}}}, {{{30, 0, -9}}, 6, 0.5}}};
  ExpectANewAnswer();

  paths[1].waypoints = nullptr;
  EXPECT_EQ(Refusal(), "weighted_paths.paths[1].waypoints is NULL; it must point to an array of 1");
  paths[0].waypoint_count = SIZE_MAX;
  EXPECT_TRUE(Refusal().starts_with("weighted_paths.paths[0].waypoint_count is "));
  options_.weighted_paths.path_count = kMaxPaths + 1;
  EXPECT_EQ(Refusal(), "weighted_paths.path_count is 257; it must be from 0 to 256");
}

TEST_F(CChance, AHistoryArrives) {
  std::vector<vorhalt_observation> history;
  for (int i = -120; i < 0; ++i) {
    const double time = 0.05 * i;
    history.push_back({time, {30, 0, 2 * std::sin(2 * time)}});
    request_.history.push_back({time, {30, 0, history.back().position.z}});
  }
  options_.history = history.data();
  options_.history_count = history.size();
  request_.target.velocity.z = target_.velocity.z = 0;
  ExpectANewAnswer();
  options_.velocity_known = 1;
  request_.velocity_known = true;
  ExpectANewAnswer();

  options_.history = nullptr;
  EXPECT_EQ(Refusal(), "history is NULL; it must point to an array of 120");
  options_.history_count = SIZE_MAX;
  EXPECT_TRUE(Refusal().starts_with("history_count is "));
}

TEST_F(CChance, AMotionThatIsNotNamedIsRefusedAndNoAimLeavesZeros) {
  ASSERT_EQ(Solve(nullptr), VORHALT_OK);
  target_.position.x = 3000;
  ASSERT_EQ(Solve(nullptr), VORHALT_OK);
  EXPECT_EQ(answer_.outcome, VORHALT_OUTCOME_OUT_OF_REACH);
  EXPECT_EQ(OfFullAim(answer_.shot), OfFullAim(std::nullopt));
  EXPECT_EQ(answer_.hit_chance, 0);

  options_.steady_turn.degrees_per_second = 5;
  EXPECT_EQ(Refusal(), "steady_turn is set, but `motion` does not name it");
  options_.motion = 4;
  EXPECT_EQ(Refusal(), "motion is 4; it must be one of VORHALT_MOTION_*");
}

}  // namespace
}  // namespace vorhalt::test
