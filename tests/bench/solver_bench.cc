// Time per shot for each flight model, and against baselines in the same run. Each solver's
// answers are checked against the references, and a wrong one fails the program.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/bench/gsl_intercept.h"
#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vacuum_reference.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

constexpr int kShots = 1024;

// A solver fills the batch's answer columns, from the batch or from the single requests.
struct Solver {
  std::string name;
  void (*solve)(const std::vector<InterceptRequest>&, ShotBatch&);
};

void SolveBatch(const std::vector<InterceptRequest>& shots, ShotBatch& batch) {
  benchmark::DoNotOptimize(batch.Solve(shots.front().selection));
}

void SolveSingly(const std::vector<InterceptRequest>& shots, ShotBatch& batch) {
  const AimColumns& aims = batch.aims();
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const RowAnswer row = AsRow(*SolveIntercept(shots[i]));
    aims.outcomes[i] = row.outcome;
    aims.flight_times[i] = row.flight_time;
    std::ranges::copy(std::array{row.direction.x, row.direction.y, row.direction.z},
                      &aims.directions[3 * i]);
  }
}

void SolveByGsl(const std::vector<InterceptRequest>& shots, ShotBatch& batch) {
  SolveWithGsl(shots.front().world.gravity.value(), batch.group(), batch.aims());
}

struct Workload {
  std::string name;
  FlightModel model;
  // The targets' distances.
  double nearest = 10;
  double farthest = 600;
  Selection selection = Selection::kEarliest;
  // The share of hits that these distances must give.
  double least_hits = 0.3;
  double most_hits = 0.9;
  // Its speed is compared with the batch's and the single shot's.
  std::optional<Solver> baseline = {};
};

std::vector<Workload> Workloads() {
  return {{.name = "Vacuum", .model = kVacuum, .farthest = 800, .baseline = {{"GSL", SolveByGsl}}},
          {"Damped", kDamped},
          {"Stepped", kStepped},
          {"DragLowArc", kDrag, 10, 300, Selection::kEarliest, 0.95, 1},
          {"DragHighArc", kDrag, 10, 300, Selection::kLatest, 0.95, 1},
          {"DragOutOfReach", kDrag, 650, 1000, Selection::kEarliest, 0, 0.05},
          {"SteppedDrag", kSteppedDrag}};
}

bool IsRight(const Workload& workload, const InterceptRequest& shot, const RowAnswer& row) {
  if (workload.model.name == kVacuum.name) {
    const VacuumReference reference(shot);
    // The tests hold the core to the full promise, which the baseline does not keep.
    return row.outcome == reference.outcome() &&
           (row.outcome != Outcome::kHit ||
            (row.flight_time <= reference.roots().front().before &&
             reference.RelativeMiss(row.direction, row.flight_time) <= 1e-9));
  }
  return row.outcome == Outcome::kOutOfReach ||
         (row.outcome == Outcome::kHit &&
          RelativeMiss(shot, row.direction, row.flight_time) <= kAimTolerance);
}

void Measure(benchmark::State& state, const Workload& workload, const Solver& solver) {
  Random random(workload.name);
  std::vector<InterceptRequest> shots =
      MixedShots(workload.model, kShots, random, workload.nearest, workload.farthest);
  for (InterceptRequest& shot : shots) shot.selection = workload.selection;
  ShotBatch batch(shots);
  // What a reply holds by default, and all that a baseline works out.
  AimColumns& aims = batch.aims();
  aims.launch_positions = aims.launch_velocities = aims.launch_times = {};

  for ([[maybe_unused]] const auto& iteration : state) {
    solver.solve(shots, batch);
    benchmark::ClobberMemory();
  }

  const double hits =
      static_cast<double>(std::ranges::count(aims.outcomes, Outcome::kHit)) / kShots;
  state.counters["hits"] = hits;
  bool right = hits >= workload.least_hits && hits <= workload.most_hits;
  for (std::size_t i = 0; right && i < shots.size(); ++i) {
    right = IsRight(workload, shots[i], batch.Row(i));
  }
  if (!right) state.SkipWithError("Wrong answers");
}

// Keeps each benchmark's least CPU time over its repetitions, since noise only adds.
class Summary : public benchmark::ConsoleReporter {
 public:
  Summary() : ConsoleReporter(OO_Tabular) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      failed_ = failed_ || run.error_occurred;
      if (run.error_occurred || run.run_type != Run::RT_Iteration) continue;
      const double time = run.GetAdjustedCPUTime() / kShots;
      double& least = nanoseconds_.try_emplace(run.run_name.function_name, time).first->second;
      least = std::min(least, time);
    }
  }

  void Print() const {
    std::printf("\nNanoseconds per shot, %d shots, %s\n%-16s %10s %10s\n", kShots, SimdTarget(), "",
                "Batch", "Single");
    for (const Workload& workload : Workloads()) {
      const double batch = Time(workload, "Batch");
      const double single = Time(workload, "Single");
      if (std::isnan(batch) && std::isnan(single)) continue;
      std::printf("%-16s %10.1f %10.1f", workload.name.c_str(), batch, single);
      if (workload.baseline) {
        const double baseline = Time(workload, workload.baseline->name);
        std::printf("   %s %.1f: the batch is %.1f times as fast, a single shot %.1f times",
                    workload.baseline->name.c_str(), baseline, baseline / batch, baseline / single);
      }
      std::printf("\n");
    }
  }

  bool failed() const { return failed_; }

 private:
  // NaN: not run.
  double Time(const Workload& workload, const std::string& solver) const {
    const auto found = nanoseconds_.find(workload.name + "/" + solver);
    return found == nanoseconds_.end() ? std::nan("") : found->second;
  }

  std::map<std::string, double> nanoseconds_;
  bool failed_ = false;
};

void RegisterAll() {
  for (const Workload& workload : Workloads()) {
    std::vector<Solver> solvers = {{"Batch", SolveBatch}, {"Single", SolveSingly}};
    if (workload.baseline) solvers.push_back(*workload.baseline);
    for (const Solver& solver : solvers) {
      benchmark::RegisterBenchmark((workload.name + "/" + solver.name).c_str(), Measure, workload,
                                   solver);
    }
  }
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  vorhalt::test::RegisterAll();
  vorhalt::test::Summary summary;
  benchmark::RunSpecifiedBenchmarks(&summary);
  benchmark::Shutdown();
  summary.Print();
  return summary.failed() ? 1 : 0;
}
