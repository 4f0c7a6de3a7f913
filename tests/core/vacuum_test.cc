// The vacuum solver against the extended-precision reference.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <span>
#include <vector>

#include "tests/core/simd_targets.h"
#include "tests/core/vacuum_shots.h"
#include "tests/support/describe.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vacuum_reference.h"
#include "tests/support/vectors.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

// No multiple of any vector's width, so that every batch has a tail.
constexpr int kRows = 37;

std::span<const VacuumReference::Root> SelectedRoots(const VacuumReference& reference,
                                                     Selection selection) {
  const std::span roots(reference.roots());
  if (roots.empty() || selection == Selection::kAll) return roots;
  return selection == Selection::kLatest ? roots.last(1) : roots.first(1);
}

class VacuumTest : public testing::TestWithParam<VacuumFamily> {
 protected:
  AssertionResult IsRight(const VacuumReference& reference, Selection selection, Outcome outcome,
                          const std::vector<Aim>& aims) {
    if (outcome == Outcome::kHit) {
      for (const Aim& aim : aims) {
        const double miss = reference.RelativeMiss(aim.direction, aim.flight_time);
        const double length = Length(aim.direction);
        worst_miss_ = std::max(worst_miss_, miss);
        if (!(miss <= kVacuumTolerance && std::abs(length - 1) <= kVacuumTolerance)) {
          return AssertionFailure() << "the aim at " << aim.flight_time << " misses by " << miss
                                    << " and has length " << length;
        }
      }
    }
    if (reference.margin() < kVacuumTolerance) return AssertionSuccess();
    if (outcome != reference.outcome()) {
      return AssertionFailure() << "outcome " << static_cast<int>(outcome) << ", not "
                                << static_cast<int>(reference.outcome());
    }
    if (outcome == Outcome::kPointBlank) return AssertionSuccess();
    const auto roots = SelectedRoots(reference, selection);
    if (aims.size() != roots.size()) {
      return AssertionFailure() << aims.size() << " aims, not " << roots.size();
    }
    for (std::size_t i = 0; i < aims.size(); ++i) {
      if (aims[i].flight_time <= roots[i].after || aims[i].flight_time > roots[i].before) {
        return AssertionFailure() << "time " << aims[i].flight_time << ", not " << roots[i].time;
      }
    }
    return AssertionSuccess();
  }

  void CheckGroup(std::vector<InterceptRequest> shots,
                  const std::vector<VacuumReference>& references, Selection selection) {
    ShotBatch batch(shots);
    const bool batched = selection != Selection::kAll;
    ASSERT_FALSE(batched && batch.Solve(selection));
    for (std::size_t i = 0; i < shots.size(); ++i) {
      shots[i].selection = selection;
      const Result<InterceptAnswer> answer = SolveIntercept(shots[i]);
      const auto context = [&] {
        return testing::Message() << SimdTarget() << ", selection " << static_cast<int>(selection)
                                  << ", margin " << references[i].margin() << ", "
                                  << Describe(shots[i]);
      };
      ASSERT_TRUE(answer.ok()) << answer.error().Message() << context();
      ASSERT_TRUE(IsRight(references[i], selection, answer->outcome, answer->aims)) << context();
      ASSERT_FALSE(answer->incomplete || answer->outcome == Outcome::kUndecided) << context();
      if (batched) {
        ASSERT_EQ(batch.Row(i).Bits(), AsRow(*answer).Bits()) << context();
      }
    }
  }

  double worst_miss() const { return worst_miss_; }

 private:
  double worst_miss_ = 0;
};

TEST_P(VacuumTest, FindsEveryRootOnEverySimdTarget) {
  Random random(GetParam().name);
  int count = 0;
  int hits = 0;
  int too_close_to_call = 0;
  std::size_t most_roots = 0;
  for (; count < ShotCount(1500, 100'000) && !HasFailure(); count += kRows) {
    const std::vector<InterceptRequest> shots = GetParam().DrawGroup(random, kRows);
    const std::vector<VacuumReference> references(shots.begin(), shots.end());
    for (const VacuumReference& reference : references) {
      hits += reference.outcome() == Outcome::kHit ? 1 : 0;
      too_close_to_call += reference.margin() < kVacuumTolerance ? 1 : 0;
      most_roots = std::max(most_roots, reference.roots().size());
    }
    ForEachSimdTarget([&] {
      for (const Selection selection :
           {Selection::kEarliest, Selection::kLatest, Selection::kAll}) {
        if (!HasFailure()) CheckGroup(shots, references, selection);
      }
    });
  }
  std::cout << GetParam() << ": " << count << " shots, " << hits << " in reach, "
            << too_close_to_call << " too close to call, worst miss " << worst_miss() << '\n';
  if (HasFailure()) return;
  // The family is what its name says.
  EXPECT_GT(hits, count / 4);
  EXPECT_LT(too_close_to_call, count / 10);
  EXPECT_GE(most_roots, GetParam().roots);
}

INSTANTIATE_TEST_SUITE_P(Families, VacuumTest, testing::ValuesIn(VacuumFamilies()),
                         testing::PrintToStringParamName());

// On the level, t^2 = 2 (s^2 -+ sqrt(s^4 - g^2 x^2)) / g^2.
TEST(VacuumReferenceTest, AgreesWithTheClosedFormAndSeesAGraze) {
  InterceptRequest shot = {.world = {.gravity = Vec3{0, -10, 0}},
                           .weapon = {.muzzle_speed = 50},
                           .target = {.position = {240, 0, 0}}};
  const VacuumReference two_arcs(shot);
  ASSERT_EQ(two_arcs.roots().size(), 2U);
  EXPECT_DOUBLE_EQ(two_arcs.roots()[0].time, 6);
  EXPECT_DOUBLE_EQ(two_arcs.roots()[1].time, 8);
  EXPECT_LT(two_arcs.RelativeMiss({0.8, 0.6, 0}, 6), 1e-15);
  EXPECT_NEAR(two_arcs.RelativeMiss({0.8, 0.6, 1e-11}, 6), 1e-11, 1e-15);

  shot.target.position.x = 250 * (1 + 1e-11);
  EXPECT_EQ(VacuumReference(shot).outcome(), Outcome::kOutOfReach);
  EXPECT_NEAR(VacuumReference(shot).margin(), 5e-12, 1e-15);
}

}  // namespace
}  // namespace vorhalt::test
