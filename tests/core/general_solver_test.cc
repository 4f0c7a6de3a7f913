// Holds every fast kernel against the general solver, on the same seeded shots.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <vector>

#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"
#include "vorhalt/batch.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {
namespace {

// Between them, kFlightModels reach every kernel.
class KernelTest : public testing::TestWithParam<FlightModel> {
 protected:
  // With a barrel, a delay, a charge and a share of the shooter's velocity, which all kernels take.
  std::vector<InterceptRequest> Shots() {
    std::vector<InterceptRequest> shots = MixedShots(GetParam(), ShotCount(600, 100'000), random_);
    for (InterceptRequest& shot : shots) {
      shot.weapon.barrel_length = 1.5;
      shot.weapon.velocity_inheritance = 0.7;
      shot.weapon.charge = random_.Uniform(0.7, 1);
      shot.weapon.fire_delay = random_.Uniform(0, 0.5);
    }
    return shots;
  }

  Random random_{GetParam().name};
};

// Two aims within the tolerance can differ much more than that near the edge of reach. So each is
// flown, and they only have to be near enough to be the same arc.
void ExpectSameArc(const InterceptRequest& shot, const RowAnswer& fast, const RowAnswer& general) {
  ASSERT_EQ(fast.outcome, general.outcome) << Describe(shot);
  if (fast.outcome != Outcome::kHit) return;
  EXPECT_NEAR(fast.flight_time, general.flight_time, 2e-3 * fast.flight_time) << Describe(shot);
  EXPECT_LT(Distance(fast.direction, general.direction), 2e-3) << Describe(shot);
  for (const RowAnswer& answer : {fast, general}) {
    EXPECT_LE(RelativeMiss(shot, answer.direction, answer.flight_time), kAimTolerance)
        << Describe(shot);
  }
}

TEST_P(KernelTest, SingleCallsAgreeWithTheGeneralSolver) {
  std::atomic<std::int64_t> fast_work = 0;
  std::atomic<std::int64_t> general_work = 0;
  const PreparedWorld world = *PreparedWorld::Create(Gun(GetParam()).world);
  for (InterceptRequest shot : Shots()) {
    shot.selection = random_.OneOf({Selection::kEarliest, Selection::kLatest});
    InterceptRequest bare = shot;
    bare.world = {};
    const InterceptAnswer fast = *SolveInterceptIn(world, bare, {.work_done = &fast_work});
    const InterceptAnswer general =
        *SolveInterceptIn(world, bare, {.work_done = &general_work, .general_solver_only = true});
    ExpectSameArc(shot, AsRow(fast), AsRow(general));
  }
  // Otherwise both answers came from the same code.
  EXPECT_NE(fast_work, general_work);
}

TEST_P(KernelTest, BatchesAgreeWithTheGeneralSolver) {
  const std::vector<InterceptRequest> all = Shots();
  const PreparedWorld world = *PreparedWorld::Create(all.front().world);
  constexpr std::size_t kRows = 200;
  for (std::size_t first = 0; first + kRows <= all.size(); first += kRows) {
    const auto shots = std::span(all).subspan(first, kRows);
    ShotBatch fast(shots);
    ShotBatch general(shots);
    ASSERT_FALSE(fast.Solve(Selection::kEarliest));
    ASSERT_FALSE(SolveShotRowsIn(world, general.group(), general.aims(), 0, kRows,
                                 {.general_solver_only = true}));
    for (std::size_t row = 0; row < kRows; ++row) {
      ExpectSameArc(shots[row], fast.Row(row), general.Row(row));
    }
  }
}

// The target passes 0.3 mm outside the reach, at 450 m, which is within the tolerance.
TEST(KernelForDrag, LeavesAGrazeWithinTheToleranceToTheGeneralSolver) {
  const InterceptRequest shot = {
      .world = {.gravity = Vec3{0, -9.81, 0}, .wind = {3, 0, -4}},
      .shooter = {{-222.26534869010206, 908.9435166638624, 58.787777497034675},
                  {2.941943493053926, -0.02725497507145791, 2.376092364716329}},
      .weapon = {.muzzle_speed = 80,
                 .projectile = {.mass = 1, .drag_factor = 0.001},
                 .charge = 0.9720510266377718,
                 .velocity_inheritance = 0.7,
                 .barrel_length = 1.5,
                 .fire_delay = 0.2984661262138914},
      .target = {{-281.73024792758144, 940.1734884056334, 526.2247455854069},
                 {4.741440301269273, -0.13538324682787373, -4.664754876473829},
                 {-1.0459152500720266, -0.2527733387145319, -0.40370144868745417}}};
  const RowAnswer answer = AsRow(*SolveIntercept(shot));
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_LE(RelativeMiss(shot, answer.direction, answer.flight_time), kAimTolerance);
}

// The kernel for drag takes a slow target to have just two arcs. These are up to a little faster
// than it allows, under any drag and wind, and anywhere about the shooter.
TEST(KernelForDrag, FindsAllArcsAtTheEdgeOfItsConditions) {
  Random random("Edge of two arcs");
  int pairs = 0;
  for (int draw = 0; draw < ShotCount(1'500, 300'000) && !HasFailure(); ++draw) {
    InterceptRequest shot = Gun(random.OneOf({kDrag, kDrag, kDampedDrag, kSteppedDrag}));
    const double speed = shot.weapon.muzzle_speed = random.LogUniform(10, 150);
    const double drag = shot.weapon.projectile.drag_factor = random.LogUniform(1e-4, 0.05);
    const double slow = 0.45 * std::min(speed, std::sqrt(9.81 / drag));
    const double share = random.Uniform(0, 1);
    shot.world.wind = random.InBall(slow);
    shot.shooter.velocity = shot.world.wind + random.InBall(slow * (1 - share));
    shot.target.velocity = shot.world.wind + random.Direction() * (slow * share);
    shot.target.position = random.Direction() * (random.LogUniform(0.02, 1.5) * slow * slow / 2);
    if (random.Chance(0.3)) shot.target.acceleration = random.InBall(2.6);
    shot.selection = Selection::kAll;
    const PreparedWorld world = *PreparedWorld::Create(shot.world);
    InterceptRequest bare = shot;
    bare.world = {};
    const InterceptAnswer fast = *SolveInterceptIn(world, bare, {});
    const InterceptAnswer general = *SolveInterceptIn(world, bare, {.general_solver_only = true});
    if (general.incomplete) continue;
    ASSERT_EQ(fast.aims.size(), general.aims.size()) << Describe(shot);
    if (fast.aims.size() < 2) continue;
    ++pairs;
    const Aim& second = fast.aims[1];
    EXPECT_NEAR(second.flight_time, general.aims[1].flight_time, 2e-3 * second.flight_time);
    EXPECT_LE(RelativeMiss(shot, second.direction, second.flight_time), kAimTolerance)
        << Describe(shot);
  }
  EXPECT_GT(pairs, 500);
}

INSTANTIATE_TEST_SUITE_P(Core, KernelTest, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
