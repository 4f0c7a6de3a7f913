// The cost of a hit chance in solves of the vacuum baseline, and how it grows. A case whose answers
// are not what its targets call for fails the program.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "tests/bench/gsl_intercept.h"
#include "tests/bench/medians.h"
#include "tests/chance/costly_requests.h"
#include "tests/chance/dodgers.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

constexpr int kBaselineShots = 1024;
constexpr int kTargets = 8;
constexpr char kBaseline[] = "GSL";

using Change = std::function<void(HitChanceRequest&)>;

void MeasureBaseline(benchmark::State& state) {
  Random random("Vacuum");
  ShotBatch batch(MixedShots(kVacuum, kBaselineShots, random));
  AimColumns& aims = batch.aims();
  aims.launch_positions = aims.launch_velocities = aims.launch_times = {};
  while (state.KeepRunningBatch(kBaselineShots)) {
    SolveWithGsl(kEarthGravity, batch.group(), aims);
    benchmark::ClobberMemory();
  }
}

void MeasureDodgers(benchmark::State& state, Habit habit, const Sight& sight,
                    const Change& change) {
  Random random(NameOf(habit));
  std::vector<HitChanceRequest> requests;
  for (int i = 0; i < kTargets; ++i) {
    change(requests.emplace_back(Watch(MakeDodger(habit, random), sight, random)));
  }
  double chance = 0;
  while (state.KeepRunningBatch(kTargets)) {
    chance = 0;
    for (const HitChanceRequest& request : requests) {
      chance += MaximizeHitChance(request)->hit_chance / kTargets;
    }
  }
  state.counters["chance"] = chance;
  if (chance < (habit <= Habit::kSteadyStrafer ? 0.9 : 0.1)) state.SkipWithError("Wrong answers");
}

void MeasureCostly(benchmark::State& state, const CostlyRequest& costly) {
  const HitChanceRequest request = costly.make();
  for ([[maybe_unused]] const auto& iteration : state) {
    const Result<HitChanceAnswer> answer = MaximizeHitChance(request);
    if (!answer.ok()) return state.SkipWithError(answer.error().Message().c_str());
    state.counters["undecided"] = answer->outcome == Outcome::kUndecided ? 1 : 0;
  }
}

// Returns the names of all but the baseline.
std::vector<std::string> RegisterAll() {
  std::vector<std::string> names;
  const auto add_case = [&](const std::string& name, const auto&... arguments) {
    return benchmark::RegisterBenchmark(names.emplace_back(name).c_str(), arguments...);
  };
  benchmark::RegisterBenchmark(kBaseline, MeasureBaseline);
  constexpr Sight kSight = {.noise = 0.05};
  const Change none = [](HitChanceRequest&) {};
  for (int i = 0; i <= static_cast<int>(Habit::kSwitcher); ++i) {
    const auto habit = static_cast<Habit>(i);
    add_case("Default/" + std::string(NameOf(habit)), &MeasureDodgers, habit, kSight, none);
  }

  const auto add = [&](const std::string& name, const Sight& sight, const Change& change) {
    add_case(name, &MeasureDodgers, Habit::kRandomStrafer, sight, change);
  };
  add("With/Spread", kSight, [](HitChanceRequest& r) { r.weapon.spread_degrees = 0.5; });
  add("With/WantedChance", kSight, [](HitChanceRequest& r) { r.wanted_hit_chance = 0.2; });
  add("With/NoVelocity", {.noise = kSight.noise, .gives_velocity = false}, none);
  add("With/Ground", kSight, [](HitChanceRequest& r) { r.world.ground_height = -1; });
  const Change among_crates = [](HitChanceRequest& r) {
    r.world.ground_height = -0.9;
    for (int i = 0; i < 8; ++i) {
      for (const double z : {4.0, -4.0}) {
        r.world.obstacles.push_back({Box{{26.0 + 2 * i, 0, z}, {0.5, 1, 0.5}}});
      }
    }
  };
  add("With/Crates", kSight, among_crates);
  add("With/Body", kSight, [](HitChanceRequest& r) {
    r.world.ground_height = -0.9;
    r.target.standing_height = 0.9;
  });
  add("With/BodyAndCrates", kSight, [=](HitChanceRequest& r) {
    among_crates(r);
    r.target.standing_height = 0.9;
  });
  const Change on_hills = [](HitChanceRequest& r) {
    HeightField hills = {
        .origin = {-2, 0, -32}, .column_step = {1, 0, 0}, .row_step = {0, 0, 1}, .columns = 64};
    for (int row = 0; row < 64; ++row) {
      for (int column = 0; column < 64; ++column) {
        hills.heights.push_back(0.1 * std::sin(row - 32) * std::sin(column - 32) - 0.9);
      }
    }
    r.world.obstacles = {{hills}};
  };
  add("With/Hills", kSight, on_hills);
  add("With/BodyAndHills", kSight, [=](HitChanceRequest& r) {
    on_hills(r);
    r.target.standing_height = 0.9;
  });
  for (const FlightModel& model : {kDrag, kStepped}) {
    for (const double spread : {0.0, 0.5}) {
      add("With/" + std::string(model.name) + (spread > 0 ? "AndSpread" : ""), kSight,
          [=](HitChanceRequest& r) {
            r.world.stepping = model.stepping;
            r.weapon.projectile = model.projectile;
            r.weapon.spread_degrees = spread;
          });
    }
  }
  for (const int samples : {100, 1'000, 10'000, kMaxChanceSamples}) {
    add("Samples/" + std::to_string(samples), kSight,
        [=](HitChanceRequest& r) { r.sample_count = samples; });
  }
  for (const int observations : {64, 256, 1'024, 8'192, kMaxObservations}) {
    add("History/" + std::to_string(observations),
        {.noise = kSight.noise, .observations = observations}, none);
  }
  for (const CostlyRequest& costly : CostlyRequests()) {
    add_case("Costly/" + costly.name, &MeasureCostly, costly)->Iterations(1)->Repetitions(1);
  }
  return names;
}

void Print(const Medians& medians, const std::vector<std::string>& names) {
  const double baseline = medians.Of(kBaseline);
  // A filter may have left out the baseline.
  const bool compared = !std::isnan(baseline);
  if (compared) std::printf("One GSL solve takes %.0f ns\n", baseline);
  std::printf("%-28s %12s%s\n", "One hit chance", "Milliseconds", compared ? "   GSL solves" : "");
  for (const std::string& name : names) {
    const double time = medians.Of(name);
    if (std::isnan(time)) continue;
    std::printf("%-28s %12.2f", name.c_str(), time / 1e6);
    if (compared) std::printf(" %12.0f", time / baseline);
    std::puts(medians.Of(name, "undecided") > 0 ? "  undecided" : "");
  }
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  const std::vector<std::string> names = vorhalt::test::RegisterAll();
  vorhalt::test::Medians medians;
  const bool right =
      medians.RunAll(argc, argv, {"--benchmark_repetitions=5", "--benchmark_min_time=0.03"});
  if (!medians.empty()) vorhalt::test::Print(medians, names);
  return right ? 0 : 1;
}
