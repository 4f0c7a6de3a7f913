// The calls that take a PreparedWorld, their options, and the estimates of their cost.
#include "vorhalt/prepared_world.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "tests/level/costly_scenes.h"
#include "tests/level/level_test.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/cost.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

template <typename Request>
Request WithoutWorld(Request request) {
  request.world = {};
  return request;
}

HitChanceRequest ChanceOf(const Scene& scene) {
  HitChanceRequest request = {scene.world, scene.shooter, scene.weapon, scene.target};
  request.weapon.spread_degrees = 1;
  request.target.radius = 0.5;
  request.sample_count = 200;
  return request;
}

template <typename Answer>
std::optional<Error> ErrorOf(const Result<Answer>& result) {
  return result.ok() ? std::nullopt : std::optional(result.error());
}

// The errors of the four single calls, each made with the scene's own world left in or taken out.
std::vector<std::optional<Error>> CallEach(const PreparedWorld& world, const Scene& scene,
                                           const CallOptions& options) {
  const Aim aim = {.direction = {0.6, 0.8, 0}, .muzzle_speed = scene.weapon.muzzle_speed};
  return {ErrorOf(SolveInterceptIn(world, scene, options)),
          ErrorOf(SolveLobIn(world, LobOf(scene, LobLeastSpeed{}), options)),
          ErrorOf(SimulateTrajectoryIn(world, ReplayOf(scene, aim), options)),
          ErrorOf(MaximizeHitChanceIn(world, ChanceOf(scene), options))};
}

using PreparedWorldTest = ModelTest;

TEST_P(PreparedWorldTest, EveryCallGivesTheBitsOfItsPlainForm) {
  for (int i = 0; i < 3; ++i) {
    auto [scene, aim] = PlantShot(random_, GetParam());
    AddCover(random_, {&aim, 1}, scene);
    ClearTheWay(aim, 0.1, scene);
    const PreparedWorld world = *PreparedWorld::Create(scene.world);

    EXPECT_EQ(SolveInterceptIn(world, WithoutWorld(scene))->aims.at(0), Solved(scene).aims.at(0));
    const LobRequest lob = LobOf(scene, LobFlightTime{aim.flight_time * 1.1});
    EXPECT_EQ(SolveLobIn(world, WithoutWorld(lob))->aim, SolveLob(lob)->aim);
    const TrajectoryRequest replay = ReplayOf(scene, aim);
    EXPECT_EQ(SimulateTrajectoryIn(world, WithoutWorld(replay))->end.position,
              Simulated(replay).end.position);
    const HitChanceRequest chance = ChanceOf(scene);
    EXPECT_EQ(MaximizeHitChanceIn(world, WithoutWorld(chance))->aim,
              MaximizeHitChance(chance)->aim);
  }
}

INSTANTIATE_TEST_SUITE_P(Level, PreparedWorldTest, testing::Values(kVacuum, kDrag, kStepped),
                         testing::PrintToStringParamName());

TEST(CallOptionsTest, ASecondWorldInTheRequestIsRefusedByName) {
  const Scene scene = SceneOnEarth(30, {60, 0, 0});
  for (const auto& error : CallEach(*PreparedWorld::Create(scene.world), scene, {})) {
    EXPECT_EQ(error.value_or(Error{}).field, "world");
  }
}

TEST(CallOptionsTest, CallsCountTheirWorkOrSayThatTheyWereCancelled) {
  Scene scene = Under(InSteps(20'000), SceneOnEarth(30, {60, 0, 0}));
  scene.world.obstacles = {Wall(30, 25)};
  const PreparedWorld world = *PreparedWorld::Create(scene.world);
  std::atomic<bool> cancel = false;
  std::atomic<std::int64_t> work = 0;
  const CallOptions options = {&cancel, &work};
  for (const auto& error : CallEach(world, WithoutWorld(scene), options)) EXPECT_FALSE(error);
  EXPECT_GT(work.exchange(0), 1'000'000);

  cancel = true;
  for (const auto& error : CallEach(world, WithoutWorld(scene), options)) {
    EXPECT_TRUE(error.value_or(Error{}).cancelled);
  }
  const std::vector<Scene> shots(100, scene);
  ShotBatch batch(shots);
  const auto error = SolveShotRowsIn(world, batch.group(), batch.aims(), 0, shots.size(), options);
  EXPECT_TRUE(error.value_or(Error{}).cancelled);
  EXPECT_EQ(work, 0);
}

TEST(EstimateCostTest, EachCostlyFeatureRaisesTheEstimate) {
  Scene scene = SceneOnEarth(30, {60, 0, 0});
  scene.skip_near_miss = true;
  const Cost vacuum = EstimateCost(scene);
  scene = Under(kDrag, scene);
  const Cost drag = EstimateCost(scene);
  scene.selection = Selection::kLatest;
  const Cost high_arc = EstimateCost(scene);
  scene.world.obstacles = {Wall(30, 25)};
  const Cost cover = EstimateCost(scene);
  scene.weapon.yaw_degrees_per_second = 10;
  const Cost turret = EstimateCost(scene);

  EXPECT_LT(vacuum.seconds, drag.seconds);
  EXPECT_LT(drag.seconds, high_arc.seconds);
  EXPECT_LT(high_arc.seconds, cover.seconds);
  EXPECT_LT(cover.seconds, turret.seconds);
  EXPECT_EQ(vacuum.spread, Cost::Spread::kBounded);
  EXPECT_EQ(drag.spread, Cost::Spread::kWide);
  EXPECT_EQ(cover.spread, Cost::Spread::kExtreme);
}

TEST(EstimateCostTest, ARequestThatWillBeRefusedStillGetsAFiniteEstimate) {
  TrajectoryRequest request = {.sampling = SampleInterval{0}};
  EXPECT_EQ(EstimateCost(request).answer_bytes, 0);
  request.sampling = SampleCount{-5};
  EXPECT_EQ(EstimateCost(request).answer_bytes, 0);
  request.sampling = SampleCount{1000};
  EXPECT_EQ(EstimateCost(request).answer_bytes, 1000 * sizeof(FlightState));
}

}  // namespace
}  // namespace vorhalt::test
