// What ten times as much cover costs a batch, with the checking and indexing of its world.
// The two levels of a pair cover the same area and take turns, so noise meets both alike. Answers
// are checked against the references, and a wrong one fails the program.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ctime>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "tests/bench/gsl_intercept.h"
#include "tests/bench/tail.h"
#include "tests/level/judge.h"
#include "tests/level/reference_turret.h"
#include "tests/level/scenes.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr std::size_t kShots = 4096;
// Every so many rows are flown by the references, which know no index.
constexpr std::size_t kCheckEvery = 32;
// The level is a square of this side, in metres, with Y up.
constexpr double kSide = 500;

// Rocks, houses and walking people on level ground.
World Town(int obstacles) {
  Random random("Town");
  World world = {.ground_height = 0};
  for (int index = 0; index < obstacles; ++index) {
    const Vec3 foot = {random.Uniform(0, kSide), 0, random.Uniform(0, kSide)};
    const Vec3 half = {random.Uniform(1, 5), random.Uniform(1, 8), random.Uniform(1, 5)};
    const double yaw = random.Uniform(-180, 180);
    Obstacle& obstacle = world.obstacles.emplace_back();
    if (index % 3 == 0) {
      obstacle.shape = Sphere{foot, half.x};
    } else if (index % 3 == 1) {
      obstacle.shape = Box{foot + Vec3{0, half.y, 0}, half, Turn({0, 1, 0}, yaw)};
    } else {
      obstacle = {Capsule{foot, foot + Vec3{0, 1.6, 0}, 0.4}, CannonDirection(0, yaw) * 3};
    }
  }
  return world;
}

double HillHeight(double x, double z) {
  return 8 * std::sin(x / 37) * std::cos(z / 29) + 2 * std::sin((x + 2 * z) / 17);
}

World Hills(int cells_per_side) {
  const double step = kSide / cells_per_side;
  HeightField field = {{}, {step, 0, 0}, {0, 0, step}, cells_per_side + 1};
  for (int row = 0; row <= cells_per_side; ++row) {
    for (int column = 0; column <= cells_per_side; ++column) {
      field.heights.push_back(HillHeight(column * step, row * step));
    }
  }
  return {.obstacles = {{field}}};
}

// From head height at walkers 20 to 150 m away. The shots' own worlds hold no cover.
std::vector<Scene> Shots(const FlightModel& model, bool on_hills) {
  Random random("Shots");
  const auto standing_at = [&](const Vec3& spot) {
    return Vec3{spot.x, 1.7 + (on_hills ? HillHeight(spot.x, spot.z) : 0), spot.z};
  };
  const auto any_way = [&] { return CannonDirection(0, random.Uniform(-180, 180)); };
  std::vector<Scene> shots;
  while (shots.size() < kShots) {
    const Vec3 from = {random.Uniform(0, kSide), 0, random.Uniform(0, kSide)};
    const double distance = random.Uniform(20, 150);
    const Vec3 to = from + any_way() * distance;
    if (std::min(to.x, to.z) < 0 || std::max(to.x, to.z) > kSide) continue;
    Scene& shot = shots.emplace_back(Under(model, SceneOnEarth(60, standing_at(to))));
    shot.shooter.position = standing_at(from);
    shot.target.velocity = any_way() * 2;
    shot.target.radius = 0.4;
    shot.weapon.projectile.radius = 0.05;
  }
  return shots;
}

// One level, and the least time that a batch in it has taken, since noise only adds.
class Trial {
 public:
  Trial(const std::vector<Scene>& shots, World cover)
      : shots_(shots), scene_(shots.front()), batch_(shots) {
    scene_.world.ground_height = cover.ground_height;
    scene_.world.obstacles = std::move(cover.obstacles);
  }

  void Run() {
    const std::clock_t start = std::clock();
    benchmark::DoNotOptimize(
        SolveShotGroup(*PreparedWorld::Create(scene_.world), batch_.group(), batch_.aims()));
    milliseconds_ = std::min(milliseconds_, 1e3 * (std::clock() - start) / CLOCKS_PER_SEC);
  }

  // What is wrong with the answers, or "".
  std::string Fault() {
    for (std::size_t row = 0; row < kShots; row += kCheckEvery) {
      scene_.shooter = shots_[row].shooter;
      scene_.target = shots_[row].target;
      const InterceptAnswer single = Solved(scene_);
      std::string fault = FaultOfAnswer(scene_, single);
      if (batch_.Row(row).Bits() != AsRow(single).Bits()) fault += "differs from the single call";
      if (single.outcome == Outcome::kOutOfReach) fault += "every target is in reach";
      if (!fault.empty()) return "row " + std::to_string(row) + ": " + fault;
    }
    return "";
  }

  // The share of rows whose direct shot was clear. The high arc takes longer than 5 s.
  double DirectShare() const {
    double direct = 0;
    for (std::size_t row = 0; row < kShots; ++row) {
      const RowAnswer answer = batch_.Row(row);
      direct += answer.outcome == Outcome::kHit && answer.flight_time < 5 ? 1 : 0;
    }
    return direct / kShots;
  }

  Tail TailOfRows() const {
    const PreparedWorld world = *PreparedWorld::Create(scene_.world);
    return TailOf<ShotBatch>(shots_, [&](ShotBatch& alone) {
      benchmark::DoNotOptimize(SolveShotGroup(world, alone.group(), alone.aims()));
    });
  }

  double milliseconds() const { return milliseconds_; }

 private:
  const std::vector<Scene>& shots_;
  Scene scene_;
  ShotBatch batch_;
  double milliseconds_ = std::numeric_limits<double>::infinity();
};

// The time of the vacuum baseline for the same shots, without cover.
double BaselineMilliseconds(ShotBatch& batch) {
  const std::clock_t start = std::clock();
  SolveWithGsl(kEarthGravity, batch.group(), batch.aims());
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

struct LevelPair {
  const char* name;
  World (*make)(int);
  int small;
  int large;
};

void Compare(benchmark::State& state, const LevelPair& pair, const FlightModel& model,
             bool* failed) {
  const std::vector<Scene> shots = Shots(model, pair.make == Hills);
  Trial small(shots, pair.make(pair.small));
  Trial large(shots, pair.make(pair.large));
  ShotBatch in_the_open(shots);
  double baseline = std::numeric_limits<double>::infinity();
  for ([[maybe_unused]] const auto& iteration : state) {
    baseline = std::min(baseline, BaselineMilliseconds(in_the_open));
    small.Run();
    large.Run();
  }
  state.counters["ms_1x"] = small.milliseconds();
  state.counters["gsl_1x"] = small.milliseconds() / baseline;
  state.counters["ms_10x"] = large.milliseconds();
  state.counters["ratio"] = large.milliseconds() / small.milliseconds();
  state.counters["direct_1x"] = small.DirectShare();
  state.counters["direct_10x"] = large.DirectShare();
  const Tail tail = small.TailOfRows();
  state.counters["row_ns_1x_p50"] = tail.median;
  state.counters["row_ns_1x_p99"] = tail.p99;
  state.counters["row_ns_1x_worst"] = tail.worst;
  const std::string fault = small.Fault() + large.Fault();
  if (!fault.empty()) {
    *failed = true;
    state.SkipWithError(fault.c_str());
  }
}

void RegisterAll(bool* failed) {
  for (const LevelPair& pair : {LevelPair{"Obstacles_100_to_1000", Town, 100, 1000},
                                LevelPair{"Cells_10k_to_100k", Hills, 100, 317},
                                LevelPair{"Cells_100k_to_1M", Hills, 323, 1024}}) {
    for (const FlightModel& model : {kVacuum, kDrag, kStepped}) {
      const std::string name = std::string(pair.name).append("/").append(model.name);
      benchmark::RegisterBenchmark(name.c_str(), Compare, pair, model, failed)
          ->Iterations(5)
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  bool failed = false;
  vorhalt::test::RegisterAll(&failed);
  benchmark::RunSpecifiedBenchmarks();
  return failed ? 1 : 0;
}
