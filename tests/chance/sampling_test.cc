// Seeds, standard errors, the work limit and refusals.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <set>
#include <string>

#include "tests/chance/costly_requests.h"
#include "tests/chance/dodgers.h"
#include "tests/core/expect.h"

namespace vorhalt::test {
namespace {

HitChanceRequest AtAWanderer() {
  HitChanceRequest request = Duel();
  request.target.velocity = {0, 0, 6};
  request.motion = RandomAcceleration{15, 6};
  return request;
}

// Without the maths library, so that its bits are fixed.
HitChanceRequest AtAStrafer(int unevenness) {
  HitChanceRequest request = Duel();
  Observation seen = {0, kMark};
  Vec3 stride = {0.05, 0, 0.3};
  for (int i = 0, turn = 5; i < 200; ++i) {
    if (i == turn) {
      stride.z = -stride.z;
      turn += 10 + i * i % 23 % unevenness - unevenness / 2;
    }
    seen = {seen.time - 0.05, seen.position - stride};
    request.history.insert(request.history.begin(),
                           {seen.time, seen.position + Vec3{i * i * i % 101 * 1e-3 - 0.05, 0, 0}});
  }
  return request;
}

// A change that means to alter answers gets its new value here.
TEST(Seeds, GiveTheSameBitsEverywhere) {
  HitChanceRequest turning = AtAWanderer();
  turning.motion = SteadyTurn{60, 20};
  HitChanceRequest forking = AtAWanderer();
  forking.motion = WeightedPaths{{{{{30, 0, 9}}}, {{{31, 0, -9}}}}};
  std::uint64_t hash = 0;
  for (HitChanceRequest request : {AtAWanderer(), turning, forking, AtAStrafer(1), AtAStrafer(7)}) {
    request.seed = -7;
    request.weapon.spread_degrees = 0.2;
    request.wanted_hit_chance = 0.2;
    const HitChanceAnswer a = Answer(MaximizeHitChance(request));
    const Vec3& direction = a.aim->direction;
    for (const double figure : {direction.x, direction.y, direction.z, a.hit_chance,
                                a.best_hit_chance, a.intercept_hit_chance, a.aim_error_degrees}) {
      hash = std::rotl(hash * 0x100000001b3U, 17) ^ std::bit_cast<std::uint64_t>(figure);
    }
  }
  EXPECT_EQ(hash, 17278076362856808691U);
}

// With few samples, a chance taken from those that chose the aim would be several points too high.
TEST(Seeds, ScatterTheChanceByItsStandardErrorAndDoNotFlatterIt) {
  constexpr int kSeeds = 300;
  HitChanceRequest request = AtAWanderer();
  request.sample_count = 50'000;
  const double best = Answer(MaximizeHitChance(request)).hit_chance;
  request.sample_count = kMinChanceSamples;
  double mean = 0;
  double square = 0;
  double error = 0;
  for (request.seed = 1; request.seed <= kSeeds; ++request.seed) {
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    mean += answer.hit_chance / kSeeds;
    square += answer.hit_chance * answer.hit_chance / kSeeds;
    error += answer.standard_error / kSeeds;
  }
  EXPECT_LT(mean, best + 0.005);
  EXPECT_GT(mean, best - 0.03);
  EXPECT_NEAR(std::sqrt(square - mean * mean), error, 0.15 * error);
}

TEST(Samples, KeepTheStandardErrorWithinAPointByDefault) {
  HitChanceRequest request = Duel();
  request.wanted_hit_chance = 0.5;
  const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
  EXPECT_LE(answer.standard_error, 0.01);
  EXPECT_GT(answer.standard_error, 0.0099);
}

// Each takes up to about a second, so a quick run tries only the first three.
TEST(Work, IsBoundedAndNeverEndsInHalfAnAnswer) {
  const std::vector<CostlyRequest> requests = CostlyRequests();
  const std::set<std::string> within_the_limit = {"Vacuum", "Drag", "EdgeOfReach"};
  for (int i = 0; i < ShotCount(3, 100) && i < std::ssize(requests); ++i) {
    const HitChanceAnswer answer = Answer(MaximizeHitChance(requests[i].make()));
    if (i == 0) {
      EXPECT_NEAR(answer.hit_chance, 0.1, 0.01);
    }
    const bool answered = within_the_limit.contains(requests[i].name);
    EXPECT_EQ(answer.outcome, answered ? Outcome::kHit : Outcome::kUndecided) << requests[i].name;
    if (answered) continue;
    EXPECT_FALSE(answer.aim || answer.best_aim) << requests[i].name;
    EXPECT_EQ(answer.hit_chance, 0) << requests[i].name;
  }
}

void ExpectRefused(const std::string& start, const std::function<void(HitChanceRequest&)>& spoil) {
  HitChanceRequest request = Duel();
  request.history = {{-3, kMark}, {-2, kMark}, {-1, kMark}, {0, kMark}};
  ASSERT_TRUE(MaximizeHitChance(request).ok());
  spoil(request);
  const Result<HitChanceAnswer> answer = MaximizeHitChance(request);
  ASSERT_FALSE(answer.ok()) << start;
  EXPECT_THAT(answer.error().Message(), testing::StartsWith(start));
}

TEST(Refusals, NameTheObservation) {
  ExpectRefused("history[2].time is -2.5; it must be later than history[1].time, -2",
                [](auto& r) { r.history[2].time = -2.5; });
  ExpectRefused("history[2].time is -2;", [](auto& r) { r.history[2].time = -2; });
  ExpectRefused("history[3].time is 0.1, in the future", [](auto& r) { r.history[3].time = 0.1; });
  ExpectRefused("history[0].time", [](auto& r) { r.history[0].time = -1e6; });
  ExpectRefused("history[1].position", [](auto& r) { r.history[1].position.y = NAN; });
  ExpectRefused("history[1].position.z", [](auto& r) {
    r.world.planar = true;
    r.history[1].position.z = 1;
  });
  ExpectRefused("history has 65537", [](auto& r) { r.history.resize(kMaxObservations + 1); });
}

TEST(Refusals, NameThePartOfTheMotion) {
  const auto expect = [](const std::string& start, const StatedMotion& motion,
                         bool planar = false) {
    ExpectRefused(start, [&](auto& r) {
      r.motion = motion;
      r.world.planar = planar;
    });
  };
  expect("random_acceleration.max_speed is 0 or missing", RandomAcceleration{5});
  expect("random_acceleration.hold_time", RandomAcceleration{5, 5, 0});
  expect("steady_turn.axis", SteadyTurn{9, 0, Vec3{}});
  expect("steady_turn.axis.y", SteadyTurn{9, 0, Vec3{0, 1, 0}}, true);
  expect("weighted_paths.paths has no path", WeightedPaths{});
  expect("weighted_paths.paths has no path", WeightedPaths{{{{}, 1, 0}}});
  expect("weighted_paths.paths has 257", WeightedPaths{std::vector<Path>(kMaxPaths + 1)});
  expect("weighted_paths.paths has 16385",
         WeightedPaths{{{std::vector<Vec3>(kMaxWaypoints + 1), 1}}});
  expect("weighted_paths.paths[1].speed is missing", WeightedPaths{{{}, {{kMark}}}});
  expect("weighted_paths.paths[0].waypoints[1].z", WeightedPaths{{{{kMark, {0, 0, 1}}, 1}}}, true);
}

TEST(Refusals, NameAFigureOutOfRange) {
  ExpectRefused("sample_count is 99", [](auto& r) { r.sample_count = 99; });
  ExpectRefused("sample_count", [](auto& r) { r.sample_count = kMaxChanceSamples + 1; });
  ExpectRefused("wanted_hit_chance is 30", [](auto& r) { r.wanted_hit_chance = 30; });
  ExpectRefused("weapon.spread_degrees is -1", [](auto& r) { r.weapon.spread_degrees = -1; });
}

}  // namespace
}  // namespace vorhalt::test
