// One input gives the same bits: alone or in any row, on any instruction set, on any thread.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "tests/core/simd_targets.h"
#include "tests/support/describe.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/prepared_weapon.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

class RepeatabilityTest : public testing::TestWithParam<FlightModel> {
 protected:
  // Hits, misses and a point-blank shot, whose searches take very different amounts of work.
  static std::vector<InterceptRequest> Shots(int count) {
    Random random(GetParam().name);
    std::vector<InterceptRequest> shots = MixedShots(GetParam(), count, random, 10, 900);
    for (InterceptRequest& shot : shots) {
      shot.weapon.barrel_length = 1.5;
      shot.weapon.charge = random.Uniform(0.8, 1);
      shot.weapon.fire_delay = random.OneOf({0.0, 0.25});
    }
    shots[3].weapon.fire_delay = 0;
    shots[3].target.position = shots[3].shooter.position;
    return shots;
  }

  static std::vector<RowAnswer> SolveAlone(std::vector<InterceptRequest> shots,
                                           Selection selection) {
    std::vector<RowAnswer> rows;
    for (InterceptRequest& shot : shots) {
      shot.selection = selection;
      rows.push_back(AsRow(*SolveIntercept(shot)));
    }
    return rows;
  }

  static void ExpectBatchGives(std::span<const InterceptRequest> shots, Selection selection,
                               std::span<const RowAnswer> expected) {
    ShotBatch batch(shots);
    ASSERT_FALSE(batch.Solve(selection));
    for (std::size_t i = 0; i < shots.size(); ++i) {
      ASSERT_EQ(batch.Row(i).Bits(), expected[i].Bits())
          << SimdTarget() << ", row " << i << " of " << shots.size() << ", selection "
          << static_cast<int>(selection) << ", " << Describe(shots[i]);
    }
  }
};

TEST(SimdTargetTest, FollowsTheDispatch) {
  std::multiset<std::string> names;
  ForEachSimdTarget([&] { names.insert(SimdTarget()); });
  for (const std::string& name : names) EXPECT_EQ(names.count(name), 1U) << name;
}

TEST_P(RepeatabilityTest, ARowIsASingleShotOnEverySimdTarget) {
  const std::vector<InterceptRequest> shots = Shots(ShotCount(43, 2003));
  for (const Selection selection : {Selection::kEarliest, Selection::kLatest}) {
    const std::vector<RowAnswer> expected = SolveAlone(shots, selection);
    for (const Outcome outcome : {Outcome::kHit, Outcome::kOutOfReach, Outcome::kPointBlank}) {
      EXPECT_GT(std::ranges::count(expected, outcome, &RowAnswer::outcome), 0);
    }
    ForEachSimdTarget([&] {
      ExpectBatchGives(shots, selection, expected);
      EXPECT_TRUE(std::ranges::equal(SolveAlone(shots, selection), expected, {}, &RowAnswer::Bits,
                                     &RowAnswer::Bits))
          << SimdTarget();
    });
  }
}

TEST_P(RepeatabilityTest, APreparedWeaponGivesTheSameBits) {
  std::vector<InterceptRequest> shots = Shots(43);
  shots[5].world.obstacles = {{Sphere{shots[5].target.position, 2}}};
  shots[6].weapon.yaw_degrees_per_second = 30;
  for (const Selection selection : {Selection::kEarliest, Selection::kLatest}) {
    const std::vector<RowAnswer> expected = SolveAlone(shots, selection);
    for (std::size_t i = 0; i < shots.size(); ++i) {
      const InterceptRequest& shot = shots[i];
      const PreparedWeapon weapon =
          *PreparedWeapon::Create(*PreparedWorld::Create(shot.world), shot.weapon, selection);
      ASSERT_EQ(AsRow(*weapon.Solve(shot.shooter, shot.target)).Bits(), expected[i].Bits())
          << Describe(shot);
    }
  }
}

TEST_P(RepeatabilityTest, AllAimsAreTheSameOnEverySimdTarget) {
  for (InterceptRequest& shot : Shots(ShotCount(12, 500))) {
    shot.selection = Selection::kAll;
    const std::vector<Aim> expected = SolveIntercept(shot)->aims;
    ForEachSimdTarget([&] {
      EXPECT_TRUE(SolveIntercept(shot)->aims == expected) << SimdTarget() << Describe(shot);
    });
  }
}

TEST_P(RepeatabilityTest, NeighboursAndPlaceDoNotMatter) {
  std::vector<InterceptRequest> shots = Shots(24);
  std::vector<RowAnswer> expected = SolveAlone(shots, Selection::kEarliest);
  for (const std::size_t rows : {1, 2, 3, 7, 8, 9, 16, 17}) {
    std::ranges::rotate(shots, shots.begin() + 5);
    std::ranges::rotate(expected, expected.begin() + 5);
    ExpectBatchGives(std::span(shots).first(rows), Selection::kEarliest, expected);
  }
  // Longer than any block that a kernel is likely to work in.
  const std::size_t distinct = shots.size();
  for (std::size_t i = distinct; i < 600; ++i) {
    shots.push_back(shots[i * i % (distinct - 1)]);
    expected.push_back(expected[i * i % (distinct - 1)]);
  }
  ExpectBatchGives(shots, Selection::kEarliest, expected);
}

TEST_P(RepeatabilityTest, ThreadsDoNotDisturbEachOther) {
  const std::vector<InterceptRequest> shots = Shots(24);
  const std::vector<RowAnswer> expected = SolveAlone(shots, Selection::kLatest);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { ExpectBatchGives(shots, Selection::kLatest, expected); });
  }
}

INSTANTIATE_TEST_SUITE_P(Models, RepeatabilityTest, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
