// What a batch promises beyond the bits of its rows, which repeatability_test.cc checks.
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "tests/c/failing_new.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

class BatchTest : public testing::TestWithParam<FlightModel> {
 protected:
  static std::vector<InterceptRequest> Shots(int count) {
    Random random(GetParam().name);
    return MixedShots(GetParam(), count, random, 10, 300);
  }

  static int AllocationsFor(int rows, Selection selection, bool with_cover) {
    std::vector<InterceptRequest> shots = Shots(rows);
    if (with_cover) shots.front().world.obstacles = {{Sphere{{0, 0, 0}, 300}}};
    ShotBatch batch(shots);
    static int allocations;
    allocations = 0;
    FailAllocationsAfter(0, [] { ++allocations; });
    const bool refused = batch.Solve(selection).has_value();
    FailAllocationsAfter(0, nullptr);
    EXPECT_FALSE(refused);
    return allocations;
  }
};

TEST_P(BatchTest, AllocatesForTheGroupAndNotForEachShot) {
  for (const Selection selection : {Selection::kEarliest, Selection::kLatest}) {
    for (const bool with_cover : {false, true}) {
      const int allocations = AllocationsFor(200, selection, with_cover);
      EXPECT_LE(allocations, 8) << static_cast<int>(selection) << " " << with_cover;
      // Rows with a choice to make need room, which shows that the count works.
      EXPECT_TRUE(allocations > 0 || !with_cover);
    }
  }
}

TEST_P(BatchTest, PartsOfAGroupWriteTheirOwnRowsAndMakeTheWhole) {
  constexpr std::size_t kRows = 150;
  const std::vector<InterceptRequest> shots = Shots(kRows);
  ShotBatch whole(shots);
  ASSERT_FALSE(whole.Solve(Selection::kEarliest));

  const PreparedWorld world = *PreparedWorld::Create(shots.front().world);
  ShotBatch parts(shots);
  std::size_t first = 0;
  // The last two go past the end.
  for (const std::size_t count : {0, 1, 70, 3, 100, 5}) {
    ASSERT_FALSE(SolveShotRows(world, parts.group(), parts.aims(), first, count));
    first += count;
    for (std::size_t row = 0; row < kRows; ++row) {
      if (row < first) {
        ASSERT_EQ(parts.Row(row).Bits(), whole.Row(row).Bits()) << row;
      } else {
        ASSERT_EQ(parts.Row(row).outcome, Outcome::kUnspecified) << row;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Models, BatchTest, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
