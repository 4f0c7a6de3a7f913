#include "tests/bench/varying_shots.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>

#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/percentile.h"

namespace vorhalt::test {

std::vector<std::string> VaryingShots::Names() {
  return {"Rocket", "RocketStepped", "Ball", "BallStepped"};
}

VaryingShots::VaryingShots(const std::string& name, int count) {
  const bool rocket = name.starts_with("Rocket");
  FlightModel model = name.ends_with("Stepped") ? kSteppedDrag : kDrag;
  if (rocket) {
    model.projectile.motor = Motor{.acceleration = 120, .burn_time = 1.2, .along_velocity = true};
  } else {
    model.projectile = {.mass = 0.057, .drag_factor = 0.0011, .spin = {-0.35, 0.1, 0.05}};
  }
  Random random(name);
  shots_ =
      rocket ? MixedShots(model, count, random, 30, 700) : MixedShots(model, count, random, 8, 30);
  for (InterceptRequest& shot : shots_) {
    shot.weapon.muzzle_speed = 32;
    shot.skip_near_miss = true;
    const Result<InterceptAnswer> answer = SolveIntercept(shot);
    right_ = right_ && answer.ok() && answer->outcome != Outcome::kUndecided;
    if (!right_ || answer->aims.empty()) continue;
    hit_share_ += 1.0 / count;
    right_ =
        RelativeMiss(shot, answer->aims[0].direction, answer->aims[0].flight_time) <= kAimTolerance;
  }
  right_ = right_ && hit_share_ > 0.5;
}

double VaryingShots::MedianTime() const {
  using Clock = std::chrono::steady_clock;
  std::vector<Clock::duration> times;
  times.reserve(shots_.size());
  for (const InterceptRequest& shot : shots_) {
    const Clock::time_point start = Clock::now();
    benchmark::DoNotOptimize(SolveIntercept(shot));
    times.push_back(Clock::now() - start);
  }
  return std::chrono::duration<double, std::nano>(Percentile(times, 50)).count();
}

}  // namespace vorhalt::test
