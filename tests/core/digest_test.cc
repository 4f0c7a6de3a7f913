// Pins a hash of the core's answers to fixed requests. Every processor, instruction set and
// compiler must give the same one. The other tests say whether those answers are right, so a change
// to a solver that passes them may pin new hashes.
#include "tests/core/digest.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
#include <string_view>

#include "tests/core/digest_calls.h"
#include "tests/core/simd_targets.h"
#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/random.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

const std::map<std::string_view, std::uint64_t> kPinned = {
    {"Vacuum", 0x1120bf9e74cf6765}, {"Damped", 0xf6a8499f9e505b2},
    {"Drag", 0xf270c649d252e09b},   {"DampedDrag", 0x7add7bef21d7607a},
    {"Stepped", 0x53cc23be006fc30}, {"SteppedDrag", 0x7c997d3b1b75741},
    {"Capped", 0x88ced654a4c1afb9},
};

void AddAim(const std::optional<Aim>& aim, Digest& digest) {
  if (!aim) return;
  digest.Add(aim->direction, aim->launch_velocity, aim->hit_position, aim->flight_time,
             aim->launch_time, aim->angles, aim->hull_angles);
}

void AddIntercept(const InterceptRequest& shot, Digest& digest) {
  const InterceptAnswer answer = *SolveIntercept(shot);
  digest.Add(answer.outcome);
  for (const Aim& aim : answer.aims) AddAim(aim, digest);
  for (const RuledOutAim& ruled_out : answer.ruled_out) AddAim(ruled_out.aim, digest);
  if (answer.near_miss) AddAim(answer.near_miss->aim, digest);
}

void AddBatch(const FlightModel& model, Random& random, Digest& digest) {
  constexpr int kRows = 200;
  ShotBatch batch(MixedShots(model, kRows, random));
  ASSERT_FALSE(batch.Solve(Selection::kEarliest));
  for (int row = 0; row < kRows; ++row) {
    for (const std::uint64_t word : batch.Row(row).Bits()) digest.Add(word);
  }
}

// glibc's routines for different processors differ in the last bit of about one result in a
// thousand. So each flight gets its own damping and angles, and these cheap calls come in
// thousands.
void AddFlights(const FlightModel& model, Random& random, Digest& digest) {
  int index = 0;
  for (InterceptRequest& shot : MixedShots(model, 2000, random)) {
    Projectile& projectile = shot.weapon.projectile;
    if (projectile.linear_damping) projectile.linear_damping = random.Uniform(0.01, 0.2);
    if (model.name == kVacuum.name || index % 40 == 0) {
      shot.selection = Selection::kAll;
      shot.skip_near_miss = index % 800 != 0;
      AddIntercept(shot, digest);
    }
    ++index;

    TrajectoryRequest flight = Replay(shot, {});
    flight.launch = Angles{random.Uniform(-90, 90), random.Uniform(-180, 180)};
    flight.weapon.projectile.max_flight_time = random.Uniform(0.1, 0.5);
    flight.sampling = SampleCount{2};
    const FlightState end = SimulateTrajectory(flight)->end;
    digest.Add(end.position);
    digest.Add(end.velocity);
  }
}

// A turret, a lob and a dodging target, with a rock in the way.
void AddLevels(const FlightModel& model, Random& random, Digest& digest) {
  for (InterceptRequest& shot : MixedShots(model, 2, random, 60, 120)) {
    const Vec3 halfway = (shot.shooter.position + shot.target.position) * 0.5;
    shot.world.obstacles = {{Box{halfway, {3, 8, 3}, {0, 0.6, 0, 0.8}}}};
    shot.target.radius = 1;
    for (const LobShape& shape : {LobShape(LobApexHeight{30}), LobShape(LobLeastSpeed{})}) {
      const LobAnswer lob = *SolveLob({shot.world, shot.shooter, shot.weapon, shot.target, shape});
      digest.Add(lob.outcome);
      AddAim(lob.aim, digest);
    }

    HitChanceRequest dodger = {shot.world, shot.shooter, shot.weapon, shot.target};
    dodger.world.obstacles.clear();
    dodger.weapon.spread_degrees = 0.2;
    dodger.motion = RandomAcceleration{.max_acceleration = 3, .max_speed = 12};
    dodger.sample_count = 200;
    for (int i = random.OneOf({0, 60}); i > 0; --i) {
      dodger.history.push_back({-0.1 * i, shot.target.position + random.InBall(1)});
    }
    const HitChanceAnswer chance = *MaximizeHitChance(dodger);
    digest.Add(chance.hit_chance, chance.standard_error, chance.intercept_hit_chance);
    AddAim(chance.aim, digest);

    shot.weapon.yaw_degrees_per_second = 90;
    AddIntercept(shot, digest);
  }
}

class DigestTest : public testing::TestWithParam<FlightModel> {};

TEST_P(DigestTest, IsThePinnedOneOnEverySimdTarget) {
  if (std::getenv("VORHALT_SEED") != nullptr) GTEST_SKIP() << "pinned for the usual seed";
  ForEachSimdTarget([] {
    const FlightModel& model = GetParam();
    Random random(model.name);
    Digest digest;
    AddBatch(model, random, digest);
    AddFlights(model, random, digest);
    AddLevels(model, random, digest);
    EXPECT_EQ(digest.hash(), kPinned.at(model.name))
        << SimdTarget() << " gives {\"" << model << "\", 0x" << std::hex << digest.hash() << "}";
  });
}

INSTANTIATE_TEST_SUITE_P(Models, DigestTest, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

// One call, with requests that mix all of its features.
struct PinnedCall {
  std::string_view name;
  void (*add)(Random&, Digest&);
  int requests;
  std::uint64_t hash;

  friend std::ostream& operator<<(std::ostream& out, const PinnedCall& call) {
    return out << call.name;
  }
};

constexpr std::array kPinnedCalls = {
    PinnedCall{"Intercept", DigestIntercept, 1500, 0xd679fa2fc6395cb0},
    PinnedCall{"NearMiss", DigestNearMiss, 40, 0x391c961bc91ad4a},
    PinnedCall{"Batch", DigestBatch, 150, 0x583ded042b15a0f4},
    PinnedCall{"PreparedWeapon", DigestPreparedWeapon, 500, 0xbf8c38e28f7c606d},
    PinnedCall{"Lob", DigestLob, 400, 0xcb5944a3edba975b},
    PinnedCall{"Trajectory", DigestTrajectory, 600, 0x5a95a93fc2b4dc6a},
    PinnedCall{"HitChance", DigestHitChance, 60, 0x3369af8442d54540},
    PinnedCall{"Projectile", DigestProjectile, 40, 0x859357cf3a986c5a},
    PinnedCall{"Bounce", DigestBounce, 60, 0x4f41b823cb417265},
    PinnedCall{"Refusals", DigestRefusals, 100, 0x50da187ab15f1fcd},
    PinnedCall{"Level", DigestLevel, 12, 0xc9a0b55add41bb4d},
    PinnedCall{"LevelTree", DigestLevelTree, 6, 0xcb6307155b4da514},
};

class CallDigestTest : public testing::TestWithParam<PinnedCall> {};

TEST_P(CallDigestTest, IsThePinnedOneOnEverySimdTarget) {
  if (std::getenv("VORHALT_SEED") != nullptr) GTEST_SKIP() << "pinned for the usual seed";
  ForEachSimdTarget([] {
    const PinnedCall& call = GetParam();
    Random random(call.name);
    Digest digest;
    for (int i = 0; i < call.requests; ++i) call.add(random, digest);
    EXPECT_EQ(digest.hash(), call.hash)
        << SimdTarget() << " gives {\"" << call << "\", 0x" << std::hex << digest.hash() << "}";
  });
}

INSTANTIATE_TEST_SUITE_P(Calls, CallDigestTest, testing::ValuesIn(kPinnedCalls),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
