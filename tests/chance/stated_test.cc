// Stated motions, against targets that are moved here as the contract describes them.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/chance/referee.h"
#include "tests/core/expect.h"
#include "tests/level/reference_turret.h"
#include "tests/support/reference_flight.h"

namespace vorhalt::test {
namespace {

Trail Wanderer(const HitChanceRequest& request, Random& random) {
  const auto& motion = std::get<RandomAcceleration>(request.motion);
  const auto free_part = [&](const Vec3& v) {
    return Vec3{v.x, motion.airborne ? v.y : 0, request.world.planar ? 0 : v.z};
  };
  std::vector<Target> holds;
  Target now = request.target;
  for (int i = 0; i * motion.hold_time < 3; ++i) {
    Vec3 push;
    do {
      push = free_part({random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)});
    } while (Length(push) > 1);
    Vec3 next = now.velocity +
                (request.target.acceleration + push * motion.max_acceleration) * motion.hold_time;
    const Vec3 limited = free_part(next);
    next = next - limited * std::max(0.0, 1 - motion.max_speed / Length(limited));
    now.acceleration = (next - now.velocity) / motion.hold_time;
    holds.push_back(now);
    now = {.position = TargetAt(now, motion.hold_time), .velocity = next};
  }
  return [holds, hold = motion.hold_time](double time) {
    const double index = std::floor(time / hold);
    return TargetAt(holds.at(static_cast<std::size_t>(index)), time - index * hold);
  };
}

Trail Turner(const Target& target, const Vec3& axis, double degrees_per_second) {
  const Vec3 along = axis * Dot(target.velocity, axis);
  const Vec3 to_center = Cross(axis, target.velocity) / (degrees_per_second * kDegree);
  return [=](double time) {
    return target.position + along * time + to_center -
           Rotate(Turn(axis, degrees_per_second * time), to_center);
  };
}

// Both stated chances must be what shots at `draw`'s targets achieve.
template <typename Draw>
HitChanceAnswer ExpectTrueChances(const HitChanceRequest& request, const Draw& draw) {
  const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
  EXPECT_EQ(answer.motion_basis, MotionBasis::kStated);
  const Aim plain = PlainLead(request).value();
  const int shots = ShotCount(1'000, 20'000);
  double hits = 0;
  double plain_hits = 0;
  for (int i = 0; i < shots; ++i) {
    const Trail trail = draw();
    hits += Hits(request, answer.aim.value(), trail) ? 1 : 0;
    plain_hits += Hits(request, plain, trail) ? 1 : 0;
  }
  // Three standard errors of the difference, at their largest.
  const double tolerance = 1.5 * std::sqrt(1.0 / shots + 1.0 / request.sample_count);
  EXPECT_NEAR(answer.hit_chance, hits / shots, tolerance);
  EXPECT_NEAR(answer.intercept_hit_chance, plain_hits / shots, tolerance);
  return answer;
}

HitChanceAnswer ExpectTrueChancesOfWandering(const HitChanceRequest& request) {
  Random random("Wandering");
  return ExpectTrueChances(request, [&] { return Wanderer(request, random); });
}

HitChanceRequest AtARunner(const StatedMotion& motion) {
  HitChanceRequest request = Duel();
  request.target.velocity = {0, 0, 6};
  request.motion = motion;
  return request;
}

TEST(RandomAcceleration, OnTheGroundIsLedByLessAtTheSpeedLimit) {
  const HitChanceAnswer answer = ExpectTrueChancesOfWandering(AtARunner(RandomAcceleration{20, 6}));
  EXPECT_GT(answer.hit_chance, answer.intercept_hit_chance + 0.1);
}

// The plain lead is the best here, and the peak so broad that a few samples misplace it.
TEST(RandomAcceleration, FromRestIsSeldomShotAtWorseThanByThePlainLead) {
  constexpr int kSeeds = 30;
  HitChanceRequest request = Duel();
  request.world = {.gravity = Vec3{}, .planar = true};
  request.motion = RandomAcceleration{15, 6};
  double loss = 0;
  for (request.seed = 0; request.seed < kSeeds; ++request.seed) {
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    loss += (answer.intercept_hit_chance - answer.hit_chance) / kSeeds;
  }
  EXPECT_LT(loss, 0.005);
}

TEST(RandomAcceleration, InTheAir) {
  ExpectTrueChancesOfWandering(AtARunner(RandomAcceleration{6, 8, 0.4, true}));
}

TEST(RandomAcceleration, LeavesAJumpAsItIs) {
  HitChanceRequest request = AtARunner(RandomAcceleration{8, 6, 0.1});
  request.target.velocity.y = 7;
  request.target.acceleration.y = -9.81;
  EXPECT_GT(ExpectTrueChancesOfWandering(request).hit_chance, 0.5);
}

TEST(RandomAcceleration, StaysInAPlanarWorld) {
  HitChanceRequest request = AtARunner(RandomAcceleration{8, 6, 0.25, true});
  request.world.planar = true;
  request.target.velocity = {0, 5, 0};
  const HitChanceAnswer answer = ExpectTrueChancesOfWandering(request);
  EXPECT_EQ(answer.aim->direction.z, 0);
  EXPECT_EQ(answer.aim->hit_position.z, 0);
}

// Gravity tells a side view, in which a target on the ground can only come nearer or go away.
TEST(RandomAcceleration, RoamsAPlanarWorldThatIsSeenFromAbove) {
  HitChanceRequest request = Duel();
  request.world = {.gravity = Vec3{}, .planar = true};
  request.motion = RandomAcceleration{15, 6};
  HitChanceRequest airborne = request;
  airborne.motion = RandomAcceleration{15, 6, kDefaultHoldTime, true};
  Random random("Above");
  EXPECT_LT(ExpectTrueChances(request, [&] { return Wanderer(airborne, random); }).hit_chance, 0.4);
  request.world.up = Vec3{0, 1, 0};
  EXPECT_EQ(Answer(MaximizeHitChance(request)).hit_chance, 1);
}

TEST(SteadyTurn, IsHitAboutAnyAxis) {
  Random random("Axes");
  for (int i = 0; i < 20; ++i) {
    const Vec3 axis = i == 0 ? Vec3{0, 1, 0} : random.Direction();
    SteadyTurn turn = {random.Sign()};
    turn.degrees_per_second *= random.Uniform(30, 700);
    if (i > 0) turn.axis = axis * 3;
    HitChanceRequest request = AtARunner(turn);
    request.target.radius = 0.01;
    request.sample_count = kMinChanceSamples;
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    EXPECT_EQ(answer.hit_chance, 1);
    EXPECT_TRUE(Hits(request, *answer.aim, Turner(request.target, axis, turn.degrees_per_second)));
  }
}

TEST(SteadyTurn, OfAnUncertainRate) {
  const HitChanceRequest request = AtARunner(SteadyTurn{70, 30});
  Random random("Rates");
  ExpectTrueChances(request, [&] {
    return Turner(request.target, {0, 1, 0}, 70 + 30 * Normal(random));
  });
}

TEST(SteadyTurn, LoopsInAPlanarWorld) {
  HitChanceRequest request = AtARunner(SteadyTurn{120});
  request.world.planar = true;
  request.target.velocity = {6, 0, 0};
  const Aim aim = *Answer(MaximizeHitChance(request)).aim;
  EXPECT_EQ(aim.direction.z, 0);
  EXPECT_TRUE(Hits(request, aim, Turner(request.target, {0, 0, 1}, 120)));
}

TEST(WeightedPaths, ThatSplitGetAShotAtTheLikelierAndNoneBetween) {
  for (const double weight : {0.3, 0.5, 0.6}) {
    const HitChanceRequest request = AtARunner(WeightedPaths{
        {{{kMark + Vec3{0, 0, 20}}, {}, weight}, {{kMark - Vec3{0, 0, 20}}, {}, 1 - weight}}});
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    const bool right = Hits(request, *answer.aim, Running({0, 0, 6}));
    EXPECT_NE(right, Hits(request, *answer.aim, Running({0, 0, -6})));
    EXPECT_EQ(right ? weight : 1 - weight, std::max(weight, 1 - weight));
    EXPECT_NEAR(answer.hit_chance, std::max(weight, 1 - weight), 0.03);
    EXPECT_NEAR(answer.intercept_hit_chance, weight, 0.03);
  }
}

TEST(WeightedPaths, ThatAreAlmostAsLikelyGetAShotAtTheLikelierWithAnySeed) {
  HitChanceRequest request = AtARunner(
      WeightedPaths{{{{kMark - Vec3{0, 0, 20}}, {}, 48}, {{kMark + Vec3{0, 0, 20}}, {}, 52}}});
  request.target.velocity = {6, 0, 0};
  for (request.seed = 0; request.seed < 30; ++request.seed) {
    EXPECT_GT(Answer(MaximizeHitChance(request)).aim->direction.z, 0.1) << request.seed;
  }
}

TEST(WeightedPaths, ThatLieCloseGetOneShotForBoth) {
  HitChanceRequest request = Duel();
  request.motion = WeightedPaths{{{{kMark + Vec3{0, 0, 0.55}}, 6},
                                  {{kMark - Vec3{0, 0, 0.55}}, 6},
                                  {{kMark + Vec3{0, 0, 4}}, 6, 1.3}}};
  EXPECT_NEAR(Answer(MaximizeHitChance(request)).hit_chance, 2 / 3.3, 0.03);
}

TEST(WeightedPaths, AreFollowedRoundCornersToTheirEnd) {
  HitChanceRequest request = Duel();
  request.target.radius = 0;
  const std::vector<Vec3> corners = {{30, 0, 2}, {30, 0, 2}, {33, 0, 2}, {33, 1, 2}};
  request.motion = WeightedPaths{{{{}, {}, 0}, {corners, 8}}};
  const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
  EXPECT_EQ(answer.hit_chance, 1);
  EXPECT_TRUE(IsNear(answer.aim->hit_position, corners.back(), 1e-6));
}

// One target is met at 20 m and the other at 40 m.
TEST(WeightedPaths, AreHitAtAnyMomentOfTheFlight) {
  HitChanceRequest request = Duel();
  request.world.gravity = Vec3{};
  request.motion = WeightedPaths{{{{{20, 0, 2}}, 50}, {{{40, 0, 4}}, 50}}};
  EXPECT_EQ(Answer(MaximizeHitChance(request)).hit_chance, 1);
}

}  // namespace
}  // namespace vorhalt::test
