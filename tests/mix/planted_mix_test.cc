// Planted shots in scenes that mix all features. `./dev accuracy` runs a million of them.
// VORHALT_DRAW=N repeats the draw of that number alone.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "tests/mix/checks.h"
#include "tests/support/describe.h"

namespace vorhalt::test {
namespace {

// Each kind runs in parts, so that CTest can spread it over the cores.
constexpr int kParts = 2;

struct Kind {
  const char* name;
  Finding (*check)(Random&, const MixedScene&);
  int quick;
  int full;
  // The outcome that this kind is there to test.
  Outcome main_outcome = Outcome::kHit;
  MixedScene (*draw)(Random&) = DrawScene;
  // At most one draw in so many may be undecided.
  int draws_per_undecided = 500;

  friend std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.name; }
};

constexpr std::array kKinds = {
    Kind{"Intercepts", CheckIntercept, 3'000, 860'000},
    Kind{"Lobs", CheckLob, 1'000, 120'000},
    Kind{"NearMisses", CheckNearMiss, 200, 12'000, Outcome::kOutOfReach},
    Kind{"Pursuits", CheckPursuit, 200, 8'000},
    Kind{"ClippedLobs", CheckLob, 200, 6'000, Outcome::kHit, DrawClippedScene},
    Kind{"Approaches", CheckPursuit, 100, 2'000, Outcome::kHit, DrawApproach},
    Kind{"MovingIntercepts", CheckIntercept, 1'000, 40'000, Outcome::kHit, DrawMovingScene},
    Kind{"MovingLobs", CheckLob, 300, 6'000, Outcome::kHit, DrawMovingScene, 100},
    Kind{"MovingNearMisses", CheckNearMiss, 40, 600, Outcome::kOutOfReach, DrawMovingScene}};

using PlantedMixTest = testing::TestWithParam<std::tuple<Kind, int>>;

TEST_P(PlantedMixTest, HasNoWrongVerdict) {
  const auto& [kind, part] = GetParam();
  const char* only = std::getenv("VORHALT_DRAW");  // NOLINT(concurrency-mt-unsafe): one thread.
#ifdef __SANITIZE_ADDRESS__
  // A draw takes about twenty times as long there.
  const int count = ShotCount(std::max(kind.quick / 10, 40), kind.full);
#else
  const int count = ShotCount(kind.quick, kind.full);
#endif
  std::array<int, 8> outcomes = {};
  int draws = 0;
  for (int draw = part; draw < count; draw += kParts) {
    if (only != nullptr && std::to_string(draw) != only) continue;
    Random random(kind.name + std::to_string(draw));
    MixedScene mixed;
    Finding finding;
    try {
      mixed = kind.draw(random);
      finding = kind.check(random, mixed);
    } catch (const std::exception& exception) {
      finding.fault = exception.what();
    }
    ++draws;
    ++outcomes.at(static_cast<std::size_t>(finding.outcome));
    EXPECT_EQ(finding.fault, "") << "draw " << draw << ": " << Describe(mixed.scene)
                                 << "\nplanted: " << Describe(mixed) << "\n"
                                 << finding.answers;
  }
  if (only != nullptr) return;
  const int undecided = outcomes.at(static_cast<std::size_t>(Outcome::kUndecided));
  std::cout << kind.name << ": " << undecided << " of " << draws << " are undecided\n";
  EXPECT_LE(undecided, 1 + draws / kind.draws_per_undecided);
  EXPECT_GT(outcomes.at(static_cast<std::size_t>(kind.main_outcome)), draws / 4);
}

// Draws of the full run that are too rare for the quick one. Each has shown a fault.
TEST(PlantedMix, HasNoWrongVerdictInRareDraws) {
  const std::array<std::pair<std::string, int>, 10> draws = {{{"Intercepts", 405'782},
                                                              {"Intercepts", 450'558},
                                                              {"Intercepts", 550'759},
                                                              {"Intercepts", 634'408},
                                                              {"Intercepts", 686'912},
                                                              {"Intercepts", 709'483},
                                                              {"Lobs", 77'512},
                                                              {"Lobs", 98'838},
                                                              {"ClippedLobs", 560},
                                                              {"ClippedLobs", 3'708}}};
  for (const auto& [name, draw] : draws) {
    const Kind& kind = *std::ranges::find(kKinds, std::string_view(name), &Kind::name);
    Random random(name + std::to_string(draw));
    const MixedScene mixed = kind.draw(random);
    EXPECT_EQ(kind.check(random, mixed).fault, "") << name << " " << draw;
  }
}

INSTANTIATE_TEST_SUITE_P(Mix, PlantedMixTest,
                         testing::Combine(testing::ValuesIn(kKinds), testing::Range(0, kParts)),
                         [](const auto& test) {
                           return std::get<0>(test.param).name +
                                  std::to_string(std::get<1>(test.param));
                         });

}  // namespace
}  // namespace vorhalt::test
