// Input from the corners of the limits gets a finite answer, or the refusal that the limits call
// for.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/random.h"
#include "tests/support/reference_limits.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"
#include "vorhalt/limits.h"

namespace vorhalt::test {
namespace {

double ExtremeSize(Random& random, double most) {
  return random.OneOf({0.0, 0.0, 5e-324, 1e-160, 1.0, random.LogUniform(1e-12, most),
                       random.LogUniform(0.1, std::min(most, 100.0)), most});
}

Vec3 ExtremeVector(Random& random, double most) {
  const double size = ExtremeSize(random, most);
  return size * random.OneOf({random.Direction(), Vec3{0, -1, 0}, Vec3{1, 0, 0}, Vec3{-1, 1, 1}});
}

InterceptRequest ExtremeShot(Random& random) {
  InterceptRequest shot = {
      .world = {.gravity = ExtremeVector(random, kMaxAcceleration),
                .wind = ExtremeVector(random, kMaxSpeed)},
      .shooter = {ExtremeVector(random, kMaxLength), ExtremeVector(random, kMaxSpeed)},
      .weapon = {.muzzle_speed = std::max(kMinMuzzleSpeed, ExtremeSize(random, kMaxSpeed)),
                 .projectile = {.max_flight_time = random.OneOf({kMinTime, 1.0, 300.0, kMaxTime})}},
      .target = {ExtremeVector(random, kMaxLength), ExtremeVector(random, kMaxSpeed),
                 ExtremeVector(random, kMaxAcceleration)},
      .selection = random.OneOf({Selection::kEarliest, Selection::kLatest, Selection::kAll}),
      .skip_near_miss = random.Chance(0.9)};
  Projectile& projectile = shot.weapon.projectile;
  if (random.Chance(0.2)) shot.world.up = ExtremeVector(random, 1e9);
  if (random.Chance(0.3)) shot.weapon.barrel_length = ExtremeSize(random, kMaxLength);
  if (random.Chance(0.3)) shot.weapon.fire_delay = random.OneOf({kMinTime, 1.0, kMaxTime});
  if (random.Chance(0.3)) projectile.linear_damping = ExtremeSize(random, kMaxDamping);
  if (random.Chance(0.4)) {
    projectile.mass = random.OneOf({1e-9, 1.0, kMaxMass});
    projectile.drag_factor = projectile.mass * ExtremeSize(random, kMaxDragPerMass);
  }
  if (random.Chance(0.3)) {
    // A thousand frames at the most, to keep the test short.
    const double frame_time = random.OneOf({kMinTime, 1.0 / 60, kMaxFrameTime});
    projectile.max_flight_time = std::min(projectile.max_flight_time, 1000 * frame_time);
    shot.world.stepping = {kIntegrators.at(random.Integer(0, kIntegrators.size() - 1)), frame_time};
  }
  return shot;
}

bool IsSound(const Aim& aim) {
  return std::abs(Length(aim.direction) - 1) < 1e-9 && IsFinite(aim.launch_position) &&
         IsFinite(aim.launch_velocity) && IsFinite(aim.hit_position) &&
         std::abs(aim.angles.elevation_degrees) <= 90 && aim.angles.yaw_degrees > -180 &&
         aim.angles.yaw_degrees <= 180 && aim.flight_time >= 0 && aim.flight_time <= kMaxTime &&
         std::isfinite(aim.muzzle_speed + aim.launch_time + aim.hull_angles.elevation_degrees +
                       aim.hull_angles.yaw_degrees);
}

bool IsSoundState(const FlightState& state) {
  return std::isfinite(state.time) && IsFinite(state.position) && IsFinite(state.velocity);
}

// With no fields there must be an answer, and otherwise a refusal that names one of them.
template <typename T>
void ExpectRefusedOnlyFor(const std::vector<std::string>& fields, const Result<T>& result) {
  if (result.ok()) {
    EXPECT_EQ(fields, std::vector<std::string>());
  } else {
    EXPECT_EQ(std::ranges::count(fields, result.error().field), 1) << result.error().Message();
  }
}

TEST(ExtremesTest, InterceptsAreFinite) {
  Random random("extreme intercepts");
  const int count = ShotCount(400, 20'000);
  for (int i = 0; i < count && !HasFailure(); ++i) {
    const InterceptRequest shot = ExtremeShot(random);
    SCOPED_TRACE(Describe(shot));
    const Result<InterceptAnswer> answer = SolveIntercept(shot);
    ExpectRefusedOnlyFor(FieldsBeyondLimits(shot, Use::kAiming), answer);
    if (!answer.ok()) continue;
    const Outcome outcome = answer->outcome;
    EXPECT_EQ(!answer->aims.empty(), outcome == Outcome::kHit || outcome == Outcome::kPointBlank);
    EXPECT_TRUE(std::ranges::all_of(answer->aims, IsSound));
    if (const std::optional<NearMiss>& near_miss = answer->near_miss) {
      EXPECT_TRUE(IsSound(near_miss->aim));
      EXPECT_TRUE(
          std::isfinite(near_miss->distance + near_miss->required_muzzle_speed.value_or(0)));
    }
    if (shot.selection == Selection::kAll) continue;
    ShotBatch batch({&shot, 1});
    EXPECT_FALSE(batch.Solve(shot.selection));
    EXPECT_EQ(batch.Row(0).Bits(), AsRow(*answer).Bits());
  }
}

TEST(ExtremesTest, TrajectoriesAreFinite) {
  Random random("extreme trajectories");
  const int count = ShotCount(400, 20'000);
  for (int i = 0; i < count && !HasFailure(); ++i) {
    const InterceptRequest shot = ExtremeShot(random);
    const Vec3 direction = random.OneOf({random.Direction(), Vec3{0, 1e-200, 0}});
    SCOPED_TRACE(Describe(direction) + " in " + Describe(shot));
    const Result<Trajectory> flown = SimulateTrajectory(Replay(shot, direction));
    ExpectRefusedOnlyFor(FieldsBeyondLimits(shot, Use::kSimulating), flown);
    if (!flown.ok()) continue;
    const ClosestApproach closest = flown->closest_approach.value_or(ClosestApproach{});
    EXPECT_TRUE(std::ranges::all_of(flown->samples, IsSoundState));
    EXPECT_TRUE(IsSoundState(flown->end) && IsSoundState(flown->apex));
    EXPECT_TRUE(IsSoundState(closest.projectile) && IsFinite(closest.target_position) &&
                std::isfinite(closest.distance));
  }
}

}  // namespace
}  // namespace vorhalt::test
