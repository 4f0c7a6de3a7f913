// Pins a hash of the core's answers to fixed requests. Every processor, instruction set and
// compiler must give the same one. The other tests say whether those answers are right, so a change
// to a solver that passes them may pin new hashes.
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>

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
    {"Vacuum", 0xd48245c9d4b1728f},  {"Damped", 0xe87d16949760dbe9},
    {"Drag", 0xc6e93f7b765a6f91},    {"DampedDrag", 0x233b058e47b5d614},
    {"Stepped", 0x9736c06848ec57a6}, {"SteppedDrag", 0x1fa68ef19b57e82b},
    {"Capped", 0x15eed9b738bf7f4},
};

// FNV-1a on whole words, with a rotation so that high bits reach low ones.
class Digest {
 public:
  void Add(std::uint64_t word) { hash_ = std::rotl((hash_ ^ word) * 0x100000001b3U, 29); }
  void Add(Outcome outcome) { Add(static_cast<std::uint64_t>(outcome)); }
  void Add(std::initializer_list<double> values) {
    for (const double value : values) Add(std::bit_cast<std::uint64_t>(value));
  }
  void AddVector(const Vec3& vector) { Add({vector.x, vector.y, vector.z}); }
  void AddAim(const std::optional<Aim>& aim) {
    if (!aim) return;
    for (const Vec3& v : {aim->direction, aim->launch_velocity, aim->hit_position}) AddVector(v);
    Add({aim->flight_time, aim->launch_time, aim->angles.elevation_degrees, aim->angles.yaw_degrees,
         aim->hull_angles.elevation_degrees, aim->hull_angles.yaw_degrees});
  }

  std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325U;
};

void AddIntercept(const InterceptRequest& shot, Digest& digest) {
  const InterceptAnswer answer = *SolveIntercept(shot);
  digest.Add(answer.outcome);
  for (const Aim& aim : answer.aims) digest.AddAim(aim);
  for (const RuledOutAim& ruled_out : answer.ruled_out) digest.AddAim(ruled_out.aim);
  if (answer.near_miss) digest.AddAim(answer.near_miss->aim);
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
    digest.AddVector(end.position);
    digest.AddVector(end.velocity);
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
      digest.AddAim(lob.aim);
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
    digest.Add({chance.hit_chance, chance.standard_error, chance.intercept_hit_chance});
    digest.AddAim(chance.aim);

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

}  // namespace
}  // namespace vorhalt::test
