// Time per shot for each flight model, against baselines in the same run. Each solver's answers
// are checked against the references, and a wrong one fails the program. With --avx2 as its
// first flag it leaves AVX-512 unused.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/bench/medians.h"
#include "tests/bench/path_batch.h"
#include "tests/bench/tail.h"
#include "tests/bench/varying_shots.h"
#include "tests/bench/workloads.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

constexpr int kShots = 1024;
constexpr int kManyShots = 16'384;
constexpr int kSmallGroups = 64;
constexpr int kSmallGroupRows = 4;

enum class Way { kBatch, kSingle, kFull, kBaseline };

struct Case {
  Workload workload;
  Way way = Way::kBatch;
  int groups = 1;
  int rows = kShots;
};

// A case with its shots, solved once and checked.
class Contest {
 public:
  explicit Contest(const Case& what)
      : way_(what.way), shots_(what.workload.Shots(what.groups * what.rows)) {
    if (way_ == Way::kBaseline) tolerance_ = LoosestTolerance(shots_);
    for (std::size_t first = 0; first < shots_.size(); first += what.rows) {
      Answers& group = groups_.emplace_back(std::span(shots_).subspan(first, what.rows));
      Solve(group);
      right_ = right_ && group.AreRight();
      if (way_ != Way::kBaseline && what.workload.has_baseline()) {
        right_ = right_ && group.CoverTheBaselines();
      }
      hits_ += group.hit_share() / what.groups;
    }
    if (way_ != Way::kBaseline && shots_.size() >= kShots) {
      right_ = right_ && hits_ >= what.workload.least_hits && hits_ <= what.workload.most_hits;
    }
    if (way_ == Way::kSingle || way_ == Way::kBaseline) {
      tail_ = TailOf<Answers>(shots_, [this](Answers& alone) { Solve(alone); });
    }
  }

  void Measure(benchmark::State& state) {
    if (!right_) return state.SkipWithError("wrong answers");
    for ([[maybe_unused]] const auto& iteration : state) {
      for (Answers& group : groups_) Solve(group);
      benchmark::ClobberMemory();
    }
    state.counters = {
        {"hits", hits_}, {"p99", tail_.p99}, {"slowest", tail_.worst}, {"tolerance", tolerance_}};
  }

 private:
  void Solve(Answers& answers) const {
    if (way_ == Way::kBatch) answers.SolveAsBatch();
    if (way_ == Way::kSingle) answers.SolveSingly();
    if (way_ == Way::kFull) answers.SolveInFull();
    if (way_ == Way::kBaseline) answers.SolveByBaseline(tolerance_);
  }

  Way way_;
  std::vector<InterceptRequest> shots_;
  std::deque<Answers> groups_;
  double tolerance_ = 0;
  bool right_ = true;
  double hits_ = 0;
  Tail tail_;
};

bool IsMeasuredBySize(const Workload& workload) {
  return workload.vacuum() || workload.name == "DragLowArc";
}

void RegisterAll(std::map<std::string, Contest>& contests) {
  const auto add = [&contests](const std::string& suffix, const Case& what) {
    const std::string name = what.workload.name + suffix;
    benchmark::RegisterBenchmark(name.c_str(), [&contests, name, what](benchmark::State& state) {
      contests.try_emplace(name, what).first->second.Measure(state);
    });
  };
  for (const Workload& workload : Workloads()) {
    add("/Batch", {workload});
    add("/Single", {workload, Way::kSingle});
    add("/Full", {workload, Way::kFull});
    if (workload.has_baseline()) add("/Baseline", {workload, Way::kBaseline});
    if (!IsMeasuredBySize(workload)) continue;
    add("/LargeBatch", {.workload = workload, .rows = kManyShots});
    add("/SmallGroups", {.workload = workload, .groups = kSmallGroups, .rows = kSmallGroupRows});
  }
}

// `batch` is made and checked when it is first measured.
void RegisterPaths(std::optional<PathBatch>& batch) {
  benchmark::RegisterBenchmark("VacuumPath/Batch", [&batch](benchmark::State& state) {
    PathBatch& shots = batch ? *batch : batch.emplace(kShots);
    if (!shots.is_right()) return state.SkipWithError("wrong answers");
    for ([[maybe_unused]] const auto& iteration : state) {
      benchmark::DoNotOptimize(shots.Solve());
      benchmark::ClobberMemory();
    }
    state.counters = {{"hits", shots.hit_share()}};
  });
}

void RegisterVarying(std::map<std::string, VaryingShots>& all) {
  for (const std::string& name : VaryingShots::Names()) {
    benchmark::RegisterBenchmark((name + "/Full").c_str(), [&all, name](benchmark::State& state) {
      const VaryingShots& shots = all.try_emplace(name, name, kShots / 4).first->second;
      if (!shots.is_right()) return state.SkipWithError("wrong answers");
      for ([[maybe_unused]] const auto& iteration : state)
        state.counters["median"] = shots.MedianTime();
      state.counters["hits"] = shots.hit_share();
    });
  }
}

void PrintVarying(const Medians& medians) {
  const double baseline = medians.Of("Vacuum/Baseline") / kShots;
  for (const std::string& name : VaryingShots::Names()) {
    const double median = medians.Of(name + "/Full", "median");
    if (std::isnan(median)) continue;
    std::printf("%-16s %4.0f%%   in solves of the vacuum baseline: median %.1f, mean %.1f\n",
                name.c_str(), 100 * medians.Of(name + "/Full", "hits"), median / baseline,
                medians.Of(name + "/Full") / (kShots / 4.0) / baseline);
  }
}

void PrintPaths(const Medians& medians) {
  const double batch = medians.Of("VacuumPath/Batch");
  if (std::isnan(batch)) return;
  std::printf("%-16s %4.0f%% %7.1f   on paths of %d points: %.2f solves of the vacuum baseline\n",
              "VacuumPath", 100 * medians.Of("VacuumPath/Batch", "hits"), batch / kShots,
              PathBatch::kPoints, batch / medians.Of("Vacuum/Baseline"));
}

void PrintRow(const Medians& medians, const Workload& workload) {
  const std::string& name = workload.name;
  const double batch = medians.Of(name + "/Batch") / kShots;
  const double single = medians.Of(name + "/Single") / kShots;
  const double full = medians.Of(name + "/Full") / kShots;
  if (std::isnan(batch) && std::isnan(single)) return;
  std::printf("%-16s %4.0f%% %7.1f %7.0f %7.0f %8.0f %8.0f", name.c_str(),
              100 * medians.Of(name + "/Batch", "hits"), batch, single, full,
              medians.Of(name + "/Single", "p99"), medians.Of(name + "/Single", "slowest"));
  if (!workload.has_baseline()) {
    std::printf("   the batch runs at %.2f of the vacuum rate\n",
                medians.Of("Vacuum/Batch") / kShots / batch);
    return;
  }
  const std::string rival = name + "/Baseline";
  const double baseline = medians.Of(rival) / kShots;
  std::printf("   %4.0f%% %7.0f %8.0f", 100 * medians.Of(rival, "hits"), baseline,
              medians.Of(rival, "slowest"));
  if (workload.vacuum() || workload.model.stepping) {
    std::printf(" %9s", "");
  } else {
    std::printf(" %9.0e", medians.Of(rival, "tolerance"));
  }
  std::printf("   %6.1f %6.1f %5.1f\n", baseline / batch, baseline / single, baseline / full);
}

void Print(const Medians& medians) {
  std::printf("Nanoseconds of CPU a shot: medians on %d shots, with %s\n", kShots, SimdTarget());
  std::printf("Single is PreparedWeapon::Solve, and Full is SolveIntercept\n\n");
  std::printf("%-17s%-49s%-35s%s\n", "", "vorhalt", "Baseline", "Times as fast");
  std::printf("%-16s %5s %7s %7s %7s %8s %8s   %5s %7s %8s %9s   %6s %6s %5s\n", "", "Hits",
              "Batch", "Single", "Full", "p99", "Slowest", "Hits", "Mean", "Slowest", "Tolerance",
              "Batch", "Single", "Full");
  for (const Workload& workload : Workloads()) PrintRow(medians, workload);
  PrintPaths(medians);
  PrintVarying(medians);
  std::printf("\n%-16s %9d rows %9d rows %4d groups of %d\n", "Batch of", kShots, kManyShots,
              kSmallGroups, kSmallGroupRows);
  for (const Workload& workload : Workloads()) {
    if (!IsMeasuredBySize(workload)) continue;
    const std::string& name = workload.name;
    std::printf("%-16s %14.1f %14.1f %16.1f\n", name.c_str(), medians.Of(name + "/Batch") / kShots,
                medians.Of(name + "/LargeBatch") / kManyShots,
                medians.Of(name + "/SmallGroups") / (kSmallGroups * kSmallGroupRows));
  }
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "--avx2") {
    // Highway gives the better of two targets the lower bit.
    hwy::DisableTargets(HWY_AVX2 - 1);
    --argc;
    ++argv;
  }
  std::map<std::string, vorhalt::test::Contest> contests;
  vorhalt::test::RegisterAll(contests);
  std::optional<vorhalt::test::PathBatch> path_batch;
  vorhalt::test::RegisterPaths(path_batch);
  std::map<std::string, vorhalt::test::VaryingShots> varying;
  vorhalt::test::RegisterVarying(varying);
  vorhalt::test::Medians medians;
  const bool well =
      medians.RunAll(argc, argv, {"--benchmark_repetitions=45", "--benchmark_min_time=0.01"});
  if (!medians.empty()) vorhalt::test::Print(medians);
  return well ? 0 : 1;
}
