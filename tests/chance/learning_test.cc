// What is learnt from a history, judged by shots at what the target goes on to do. No constant of
// the solver was chosen on these seeds. Each test prints its figures.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>

#include "tests/chance/referee.h"
#include "tests/core/expect.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

struct Condition {
  std::string name;
  Sight sight;
  double muzzle_speed = 30;

  friend std::ostream& operator<<(std::ostream& out, const Condition& c) { return out << c.name; }
};

class Dodgers : public testing::TestWithParam<Condition> {
 protected:
  // A quick run takes fewer samples, which makes the aim a little worse.
  static Record Against(Habit habit, int quick_shots, int futures = 1) {
    const Condition& condition = GetParam();
    const std::string name(NameOf(habit));
    Random random("Judged " + name + condition.name);
    const int shots = ShotCount(quick_shots, 1'000);
    const Record record =
        Play(habit, condition.sight, shots, futures, random, [&](HitChanceRequest& r) {
          r.weapon.muzzle_speed = condition.muzzle_speed;
          if (shots == quick_shots) r.sample_count = 600;
        });
    std::printf(
        "%-14s %-8s hits %5.1f%%, stated %5.1f%%, plain lead %5.1f%%, sighted %5.1f%% of %d\n",
        name.c_str(), condition.name.c_str(), 100 * record.hits, 100 * record.stated,
        100 * record.plain_hits, 100 * record.sighted_plain_hits, shots);
    EXPECT_NEAR(record.stated, record.hits, 0.1) << name;
    return record;
  }
};

TEST_P(Dodgers, ThatKeepABeatAreHit) {
  for (const Habit habit : {Habit::kWeaver, Habit::kCircler, Habit::kSteadyStrafer}) {
    const Record record = Against(habit, 40);
    EXPECT_GE(record.hits, 0.9);
    EXPECT_GE(record.hits, 2 * record.plain_hits);
  }
}

TEST_P(Dodgers, ThatStrafeAtRandomAreHitOneTimeInFour) {
  const Record record = Against(Habit::kRandomStrafer, 200, 5);
  EXPECT_GE(record.hits, 0.25);
  EXPECT_GE(record.hits, 2 * record.plain_hits);
}

TEST_P(Dodgers, ThatRunStraightAreHitAsByThePlainLead) {
  const Record record = Against(Habit::kRunner, 100);
  EXPECT_NEAR(record.hits, record.plain_hits, 0.02);
}

// A wanderer's velocity is nearly all that can be known of it, so a lead that is told the true one
// is no fair rival where the request is not.
TEST_P(Dodgers, ThatWanderAreHitNoLessThanByThePlainLead) {
  for (const Habit habit : {Habit::kRandomWalker, Habit::kDrifter}) {
    const Record record = Against(habit, 200, 10);
    EXPECT_GE(record.hits, record.sighted_plain_hits);
  }
}

TEST_P(Dodgers, ThatChangeTheirWaysGetATrueChance) {
  Against(Habit::kKeyMasher, 150, 5);
  const Record record = Against(Habit::kSwitcher, 150, 2);
  EXPECT_GE(record.hits, 2 * record.plain_hits);
}

INSTANTIATE_TEST_SUITE_P(
    Seen, Dodgers,
    testing::Values(Condition{"Exact", {}},
                    Condition{"Bare", {.noise = 0.05, .gives_velocity = false}},
                    Condition{"Other", {.noise = 0.02, .seconds = 9, .observations = 130}, 28}),
    testing::PrintToStringParamName());

HitChanceRequest Watching(Habit habit, const Sight& sight, Trail* trail = nullptr) {
  Random random("Watching");
  const Trail made = MakeDodger(habit, random);
  if (trail != nullptr) *trail = made;
  return Watch(made, sight, random);
}

MotionBasis BasisOf(const HitChanceRequest& request) {
  return Answer(MaximizeHitChance(request)).motion_basis;
}

TEST(Learning, NamesWhatItFound) {
  EXPECT_EQ(BasisOf(Watching(Habit::kRunner, {})), MotionBasis::kStraight);
  EXPECT_EQ(BasisOf(Watching(Habit::kCircler, {})), MotionBasis::kPeriodic);
  EXPECT_EQ(BasisOf(Watching(Habit::kRandomStrafer, {})), MotionBasis::kIrregular);
}

TEST(Learning, FallsBackWhereTheHistoryIsShort) {
  for (const Sight& sight : {Sight{.observations = 8}, Sight{.seconds = 1, .observations = 60}}) {
    HitChanceRequest request = Watching(Habit::kWeaver, sight);
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    EXPECT_EQ(answer.motion_basis, MotionBasis::kPresentCourse);
    EXPECT_EQ(answer.aim->direction, PlainLead(request)->direction);
    request.motion = SteadyTurn{90};
    EXPECT_EQ(BasisOf(request), MotionBasis::kStated);
  }
}

TEST(Learning, TakesNothingFromAHistoryOfAnInstant) {
  for (const double scale : {1e-8, 1e-30, 1e-100, 1e-160, 1e-300}) {
    HitChanceRequest request = Watching(Habit::kWeaver, {});
    for (Observation& observation : request.history) observation.time *= scale;
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    EXPECT_EQ(answer.motion_basis, MotionBasis::kPresentCourse) << scale;
    EXPECT_EQ(answer.aim.value().direction, PlainLead(request)->direction) << scale;
  }
}

// The share of the shots that hit, each with noise of its own.
double ShareOfHits(const Trail& trail, const Sight& sight,
                   const std::function<void(HitChanceRequest&)>& change = nullptr) {
  constexpr int kShots = 20;
  Random random("Noise");
  double hits = 0;
  for (int i = 0; i < kShots; ++i) {
    HitChanceRequest request = Watch(trail, sight, random);
    request.sample_count = kMinChanceSamples;
    if (change) change(request);
    hits += Hits(request, Answer(MaximizeHitChance(request)).aim.value(), trail) ? 1 : 0;
  }
  return hits / kShots;
}

TEST(Learning, TakesAMissingVelocityFromAShortHistory) {
  for (const int observations : {1, 6}) {
    const Sight sight = {.gives_velocity = false, .seconds = 0.3, .observations = observations};
    EXPECT_EQ(ShareOfHits(Running({2, 0, 6}), sight), 1);
  }
}

TEST(Learning, FollowsAnEvenAcceleration) {
  for (const Vec3& acceleration : {Vec3{0, 0, 0.1}, Vec3{0, 0, 1}, Vec3{1, -9.81, 0}}) {
    const Trail trail = [=](double t) {
      return kMark + Vec3{0, 0, 3 * t} + acceleration * (t * t / 2);
    };
    for (const Sight& sight : {Sight{}, Sight{.noise = 0.05, .gives_velocity = false}}) {
      EXPECT_EQ(ShareOfHits(trail, sight), 1) << acceleration.z << " " << sight.noise;
    }
  }
}

TEST(Learning, BelievesTheVelocityOfATargetThatHasJustSetOff) {
  for (const double start : {-0.01, -0.1, -0.2, -0.7}) {
    const Trail trail = [=](double t) { return kMark + Vec3{0, 0, 6 * std::max(t, start)}; };
    EXPECT_EQ(ShareOfHits(trail, {.noise = 0.04}), 1) << start;
  }
}

TEST(Learning, TakesAVelocityThatIsOnlyTheLastNoisyStepAsUnknown) {
  for (const Habit habit : {Habit::kRunner, Habit::kDrifter}) {
    HitChanceRequest request = Watching(habit, {.noise = 0.05, .gives_velocity = false});
    const HitChanceAnswer without = Answer(MaximizeHitChance(request));
    const auto& [time, position] = request.history.back();
    request.target.velocity = (position - request.target.position) / time;
    EXPECT_NEAR(Answer(MaximizeHitChance(request)).hit_chance, without.hit_chance, 0.03);
  }
}

TEST(Learning, CarriesABeatThroughAFlightOfMoreThanHalfTheHistory) {
  const Trail weaver = [](double t) { return kMark + Vec3{0, 0, 1.5 * std::sin(4 * t)}; };
  const auto mortar = [](HitChanceRequest& r) { r.weapon.min_elevation_degrees = 45; };
  EXPECT_EQ(ShareOfHits(weaver, {.noise = 0.05}, mortar), 1);
}

TEST(Learning, GoesBeforeAStatedMotion) {
  HitChanceRequest request = Watching(Habit::kRunner, {});
  request.motion = SteadyTurn{90};
  EXPECT_EQ(BasisOf(request), MotionBasis::kStraight);
}

TEST(Learning, TakesTheLongestHistory) {
  Trail trail;
  const HitChanceRequest request =
      Watching(Habit::kWeaver, {.noise = 0.3, .observations = kMaxObservations}, &trail);
  EXPECT_TRUE(Hits(request, *Answer(MaximizeHitChance(request)).aim, trail));
}

TEST(Learning, BridgesAGap) {
  Trail trail;
  HitChanceRequest request = Watching(Habit::kCircler, {.noise = 0.03}, &trail);
  std::erase_if(request.history, [](const Observation& o) { return o.time > -6 && o.time < -2; });
  EXPECT_TRUE(Hits(request, *Answer(MaximizeHitChance(request)).aim, trail));
}

TEST(Learning, NoticesACirclerWhoHasGoneStraightOn) {
  for (const double since : {0.2, 0.35, 0.5, 0.7}) {
    const Trail trail = [=](double t) {
      const double turn = 1.5 * std::min(t + since, 0.0);
      const double straight = 6 * (std::max(t + since, 0.0) - since);
      return kMark + Vec3{4 - 4 * std::cos(turn), 0, 4 * std::sin(turn) + straight};
    };
    Random random("Straight on");
    HitChanceRequest request = Watch(trail, {.noise = 0.01}, random);
    request.velocity_known = true;
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    EXPECT_EQ(answer.motion_basis, MotionBasis::kPresentCourse) << since;
    EXPECT_TRUE(Hits(request, *answer.aim, trail)) << since;
  }
}

TEST(Learning, TakesAUsualJumpFromItsFirstObservationInTheAir) {
  for (const double since : {0.02, 0.04, 0.05}) {
    HitChanceRequest request = Watching(Habit::kRunner, {});
    request.history.clear();
    for (int i = 160; i >= 0; --i) {
      const double t = -0.05 * i, flown = std::max(0.0, t + since);
      const Vec3 position = kMark + Vec3{0, (4.9 - 4.905 * flown) * flown, 6 * t};
      request.history.push_back({t, position});
      request.target = {.position = position, .radius = 0.6};
    }
    // The jump peaks at 1.22 m.
    EXPECT_LT(Answer(MaximizeHitChance(request)).aim->hit_position.y, kMark.y + 1.3) << since;
  }
}

TEST(Learning, FollowsAFlyer) {
  const Trail corkscrew = [](double t) {
    return kMark + Vec3{2 * t, 1.5 * std::sin(3 * t), 1.5 * std::cos(3 * t)};
  };
  Random random("Flyer");
  const HitChanceRequest request = Watch(corkscrew, {.noise = 0.05}, random);
  EXPECT_TRUE(Hits(request, *Answer(MaximizeHitChance(request)).aim, corkscrew));
  EXPECT_FALSE(Hits(request, *PlainLead(request), corkscrew));
}

TEST(Learning, NeedsNeitherMetresNorYUp) {
  const auto moved = [](const Vec3& v) { return Vec3{v.z, v.x, v.y} * 100; };
  constexpr Vec3 kOrigin = {2e6, -3e6, 5e4};
  for (const Habit habit : {Habit::kWeaver, Habit::kRandomStrafer, Habit::kDrifter}) {
    HitChanceRequest request = Watching(habit, {});
    const HitChanceAnswer before = Answer(MaximizeHitChance(request));
    request.world.gravity = moved(*request.world.gravity);
    request.shooter.position = kOrigin;
    request.weapon.muzzle_speed *= 100;
    request.target = {.position = kOrigin + moved(request.target.position),
                      .velocity = moved(request.target.velocity),
                      .radius = 60};
    for (Observation& seen : request.history) seen.position = kOrigin + moved(seen.position);
    const HitChanceAnswer after = Answer(MaximizeHitChance(request));
    EXPECT_EQ(after.motion_basis, before.motion_basis);
    EXPECT_NEAR(after.hit_chance, before.hit_chance, 0.04);
  }
}

}  // namespace
}  // namespace vorhalt::test
