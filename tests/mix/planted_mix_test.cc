// Planted shots in scenes that mix all features. `./dev accuracy` runs a million of them.
// VORHALT_DRAW=N runs the draw of that number alone, and VORHALT_DRAW=A-B those from A to B.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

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
    Kind{"Intercepts", CheckIntercept, 3'000, 860'000}, Kind{"Lobs", CheckLob, 1'000, 120'000},
    Kind{"NearMisses", CheckNearMiss, 200, 12'000, Outcome::kOutOfReach},
    Kind{"Pursuits", CheckPursuit, 200, 8'000},
    Kind{"ClippedLobs", CheckLob, 200, 6'000, Outcome::kHit, DrawClippedScene},
    Kind{"Approaches", CheckPursuit, 100, 2'000, Outcome::kHit, DrawApproach},
    Kind{"MovingIntercepts", CheckIntercept, 1'000, 40'000, Outcome::kHit, DrawMovingScene},
    Kind{"MovingLobs", CheckLob, 300, 6'000, Outcome::kHit, DrawMovingScene, 150},
    Kind{"MovingNearMisses", CheckNearMiss, 40, 600, Outcome::kOutOfReach, DrawMovingScene},
    Kind{"BodyIntercepts", CheckIntercept, 200, 12'000, Outcome::kHit, DrawBodyScene},
    Kind{"BodyLobs", CheckLob, 60, 3'000, Outcome::kHit, DrawBodyScene},
    Kind{"BodyNearMisses", CheckNearMiss, 20, 400, Outcome::kOutOfReach, DrawBodyScene},
    // A turret that searches its launches for each of 88 parts can run out of work.
    Kind{"PartIntercepts", CheckIntercept, 150, 8'000, Outcome::kHit, DrawPartScene, 100},
    Kind{"PartLobs", CheckLob, 60, 3'000, Outcome::kHit, DrawPartScene, 50},
    Kind{"PartNearMisses", CheckNearMiss, 20, 400, Outcome::kOutOfReach, DrawPartScene, 50},
    Kind{"RocketIntercepts", CheckIntercept, 60, 3'000, Outcome::kHit, DrawRocketScene, 20},
    Kind{"RocketNearMisses", CheckNearMiss, 10, 200, Outcome::kOutOfReach, DrawRocketScene, 20},
    Kind{"SpinLobs", CheckLob, 30, 1'000, Outcome::kHit, DrawSpinScene, 20},
    Kind{"Blasts", CheckBlast, 60, 3'000, Outcome::kHit, DrawAnyScene, 20},
    // A throw that glances off a small ball 100 m away is easily overlooked.
    Kind{"Bounces", CheckBounce, 30, 1'000, Outcome::kHit, DrawAnyScene, 5}};

// The first and the last draw to run.
std::pair<int, int> WantedDraws(int count) {
  const char* wanted = std::getenv("VORHALT_DRAW");  // NOLINT(concurrency-mt-unsafe): one thread.
  if (wanted == nullptr) return {0, count - 1};
  const std::string text = wanted;
  return {std::stoi(text), std::min(count - 1, std::stoi(text.substr(text.find('-') + 1)))};
}

using PlantedMixTest = testing::TestWithParam<std::tuple<Kind, int>>;

TEST_P(PlantedMixTest, HasNoWrongVerdict) {
  const auto& [kind, part] = GetParam();
#ifdef __SANITIZE_ADDRESS__
  // A draw takes about twenty times as long there.
  const int count = ShotCount(std::max(kind.quick / 10, 40), kind.full);
#else
  const int count = ShotCount(kind.quick, kind.full);
#endif
  std::array<int, 8> outcomes = {};
  int draws = 0;
  std::string undecided_draws;
  const auto [first, last] = WantedDraws(count);
  for (int draw = first; draw <= last; ++draw) {
    if (draw % kParts != part) continue;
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
    if (finding.outcome == Outcome::kUndecided) undecided_draws += " " + std::to_string(draw);
    EXPECT_EQ(finding.fault, "") << "draw " << draw << ": " << Describe(mixed.scene)
                                 << "\nplanted: " << Describe(mixed) << "\n"
                                 << finding.answers;
  }
  const int undecided = outcomes.at(static_cast<std::size_t>(Outcome::kUndecided));
  std::cout << kind.name << ": " << undecided << " of " << draws << " are undecided"
            << (undecided > 0 ? ":" : "") << undecided_draws << "\n";
  // A few draws say nothing about shares.
  if (last - first + 1 < std::min(count, 1000)) return;
  EXPECT_LE(undecided, 1 + draws / kind.draws_per_undecided);
  EXPECT_GT(outcomes.at(static_cast<std::size_t>(kind.main_outcome)), draws / 4);
}

// Draws of the full run that are too rare for the quick one. Each has shown a fault.
TEST(PlantedMix, HasNoWrongVerdictInRareDraws) {
  const std::map<std::string, std::vector<int>> draws = {
      {"Intercepts", {405'782, 450'558, 550'759, 634'408, 686'912, 709'483, 824'767}},
      {"Lobs", {15'447, 26'981, 77'512, 98'838}},
      {"ClippedLobs", {560, 3'708}},
      {"MovingIntercepts", {8'043, 12'872, 29'378, 29'624}},
      {"MovingLobs", {5'347}},
      {"BodyIntercepts", {325, 787, 989}},
      {"BodyLobs", {779}},
      {"PartIntercepts", {1'915, 2'239, 5'256}},
      {"RocketIntercepts", {195, 563, 2'983}},
      {"RocketNearMisses", {139}},
      {"SpinLobs", {527, 940}}};
  for (const auto& [name, numbers] : draws) {
    const Kind& kind = *std::ranges::find(kKinds, std::string_view(name), &Kind::name);
    for (const int draw : numbers) {
      Random random(name + std::to_string(draw));
      const MixedScene mixed = kind.draw(random);
      const Finding finding = kind.check(random, mixed);
      EXPECT_EQ(finding.fault, "") << name << " " << draw;
      EXPECT_NE(finding.outcome, Outcome::kUndecided) << name << " " << draw;
    }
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
