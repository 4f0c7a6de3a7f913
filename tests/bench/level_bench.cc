// level_bench [FILE] [--scale=METRES_A_UNIT] [FLAG...]: a batch in a level of triangles, against
// the vacuum aim with sphere sweeps in Bullet, in process and through a server. Without FILE the
// level is generated. It also measures what more triangles cost. A wrong answer fails the program.
#include <absl/strings/numbers.h>
#include <absl/synchronization/mutex.h>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/examples/arena/town.h"
#include "proto/wire/request_writer.h"
#include "tests/bench/embree_rays.h"
#include "tests/bench/medians.h"
#include "tests/bench/served.h"
#include "tests/bench/tail.h"
#include "tests/mesh/bullet_mesh.h"
#include "tests/mesh/floor_shots.h"
#include "tests/mesh/read_level.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/level_file.h"

namespace vorhalt::test {
namespace {

constexpr int kShots = 4096;
constexpr double kRadius = 0.05;
constexpr double kDragPerMass = 0.001;
constexpr int kSweepsAnArc = 16;
// Every so many rows are checked against Bullet's sweeps along short chords.
constexpr int kCheckEvery = 16;
// Bullet's casts in floats are good to about this.
constexpr double kBulletSlack = 0.01;

// The same shots, over and over, are also solved in groups of these sizes.
constexpr std::array kGroupSizes = {1024, 16384};
// Of the same town.
constexpr std::array kShotSizes = {10'000, 100'000, 1'000'000};
constexpr std::array kBuildSizes = {1'000'000, 4'000'000};

// Made on first use, so that listing or filtering the cases costs nothing.
template <typename T>
class Lazy {
 public:
  template <typename Make>
  explicit Lazy(const Make& make) : make_([make] { return std::unique_ptr<T>(new T(make())); }) {}

  T& operator*() const {
    if (!*value_) *value_ = make_();
    return **value_;
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  // Copies share it.
  std::shared_ptr<std::unique_ptr<T>> value_ = std::make_shared<std::unique_ptr<T>>();
};

// A level and its shots, as the references have them.
struct Stage {
  explicit Stage(Level its_level) : level(std::move(its_level)) {}

  Level level;
  Soup soup{level};
  Random random{"FloorShots"};
  // This refuses a level without triangles, which Bullet would not survive.
  std::vector<InterceptRequest> shots = FloorShots(soup, kShots, random);
  BulletMesh mesh{soup};
};

// What a team would write: the closed form for both arcs, and sweeps along their chords up to the
// first contact. It tries the high arc only if the low one is blocked. Returns the flight time, or
// 0 without a clear arc.
template <typename Blocks>
double AimAlongChords(const InterceptRequest& shot, const Blocks& blocks) {
  const Vec3 gravity = *shot.world.gravity;
  const Vec3& start = shot.shooter.position;
  const Vec3 way = shot.target.position - start;
  // |way - gravity t^2 / 2| = speed t is a quadratic in t^2.
  const double pull = Dot(gravity, gravity);
  const double middle = shot.weapon.muzzle_speed * shot.weapon.muzzle_speed + Dot(way, gravity);
  const double discriminant = middle * middle - pull * Dot(way, way);
  if (discriminant < 0) return 0;
  for (const double sign : {-1, 1}) {
    const double time = std::sqrt(2 * (middle + sign * std::sqrt(discriminant)) / pull);
    const Vec3 velocity = way / time - gravity * (time / 2);
    const auto after = [&](int sweeps) {
      const double t = time * sweeps / kSweepsAnArc;
      return start + (velocity + gravity * (t / 2)) * t;
    };
    int sweep = 0;
    while (sweep < kSweepsAnArc && !blocks(after(sweep), after(sweep + 1))) ++sweep;
    if (sweep == kSweepsAnArc) return time;
  }
  return 0;
}

// The stage's shots as one batch, in a level with the stage's surface.
class Batch {
 public:
  Batch(const Stage& stage, const Level& level, double drag_per_mass)
      : shots_(ShotsIn(stage, level, drag_per_mass)), batch_(shots_) {
    if (const auto error = batch_.Solve(Selection::kEarliest)) fault_ = error->Message();
    for (int row = 0; row < kShots && fault_.empty(); row += kCheckEvery) {
      fault_ = FaultOf(row, level, stage.mesh);
    }
  }

  void Run(benchmark::State& state) {
    if (!fault_.empty()) return state.SkipWithError(fault_.c_str());
    for ([[maybe_unused]] const auto& iteration : state) {
      benchmark::DoNotOptimize(batch_.Solve(Selection::kEarliest));
    }
    const auto hits = std::ranges::count(batch_.aims().outcomes, Outcome::kHit);
    state.counters["hits"] = static_cast<double>(hits) / kShots;
  }

  // Each row as a batch of its own.
  void RunAlone(benchmark::State& state) const {
    if (!fault_.empty()) return state.SkipWithError(fault_.c_str());
    for ([[maybe_unused]] const auto& iteration : state) {
      const Tail tail = TailOf<ShotBatch>(shots_, [](ShotBatch& alone) {
        benchmark::DoNotOptimize(alone.Solve(Selection::kEarliest));
      });
      state.counters = {{"p50", tail.median}, {"p99", tail.p99}, {"worst", tail.worst}};
    }
  }

  // As many rows as the largest group has, in groups of `size`.
  void RunInGroups(benchmark::State& state, int size) const {
    std::vector<InterceptRequest> shots;
    while (std::ssize(shots) < kGroupSizes.back()) shots.push_back(shots_[shots.size() % kShots]);
    std::deque<ShotBatch> groups;
    for (int first = 0; first < kGroupSizes.back(); first += size) {
      groups.emplace_back(std::span(shots).subspan(first, size));
    }
    for ([[maybe_unused]] const auto& iteration : state) {
      for (ShotBatch& group : groups) benchmark::DoNotOptimize(group.Solve(Selection::kEarliest));
    }
    for (int row = 0; row < kGroupSizes.back(); ++row) {
      if (groups[row / size].Row(row % size).Bits() != batch_.Row(row % kShots).Bits()) {
        return state.SkipWithError("a row differs from that of the checked batch");
      }
    }
  }

  // The level is uploaded first, and then named by its id.
  void RunServed(benchmark::State& state, const Level& level, Server& server) {
    if (!exchange_) {
      World world = shots_[0].world;
      world.level = *PrepareLevel(level);
      v1::SolveInterceptBatchRequest request;
      wire::Write(world, request.mutable_world());
      ShotGroup group = batch_.group();
      group.charges = group.fire_delays = group.shooter_velocities = group.target_velocities =
          group.target_accelerations = {};
      wire::Write(group, request.add_groups());
      v1::SolveInterceptBatchRequest upload = request;
      upload.mutable_world()->mutable_level()->set_data(world.level->serialized().data);
      exchange_ = Answered<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>(upload);
      exchange_->request = request;
      if (!server.Accepts(upload)) fault_ = "the upload failed";
    }
    if (!fault_.empty()) return state.SkipWithError(fault_.c_str());
    server.Call(state, *exchange_, &Generated::Stub::SolveInterceptBatch);
  }

  double FlightTime(int row) const { return batch_.Row(row).flight_time; }

  // What is wrong with the row's answer, or "".
  std::string FaultOf(int row, const Level& level, const BulletMesh& mesh) const {
    const InterceptAnswer single = *SolveIntercept(shots_[row]);
    std::string fault = FaultByBullet(level, mesh, shots_[row], single, kBulletSlack);
    if (batch_.Row(row).Bits() != AsRow(single).Bits()) fault += "differs from the single call";
    if (single.aims.empty() && single.ruled_out.size() != 2) fault += "lacks one of its two arcs";
    return fault.empty() ? "" : "row " + std::to_string(row) + ": " + fault;
  }

 private:
  static std::vector<InterceptRequest> ShotsIn(const Stage& stage, const Level& level,
                                               double drag_per_mass) {
    const PreparedLevel prepared = *PreparedLevel::Create(level);
    std::vector<InterceptRequest> shots = stage.shots;
    for (InterceptRequest& shot : shots) {
      shot.world.level = prepared;
      shot.weapon.projectile = {.mass = 1, .drag_factor = drag_per_mass, .radius = kRadius};
    }
    return shots;
  }

  std::vector<InterceptRequest> shots_;
  ShotBatch batch_;
  std::string fault_;
  std::optional<BatchExchange> exchange_;
};

// `ours` is the batch in vacuum.
void RunBaseline(benchmark::State& state, const Stage& stage, const Batch& ours) {
  std::vector<double> times(kShots);
  const auto blocks = [&](const Vec3& from, const Vec3& to) {
    return stage.mesh.Sweep(from, to, kRadius).has_value();
  };
  for ([[maybe_unused]] const auto& iteration : state) {
    for (int row = 0; row < kShots; ++row) times[row] = AimAlongChords(stage.shots[row], blocks);
  }
  state.counters["differing"] = 0;
  for (int row = 0; row < kShots; ++row) {
    state.counters["hits"] += times[row] > 0 ? 1.0 / kShots : 0;
    if (std::abs(times[row] - ours.FlightTime(row)) < 1e-6) continue;
    // The baseline's long chords are to blame only if short ones agree with us.
    state.counters["differing"] += 1;
    const std::string fault = ours.FaultOf(row, stage.level, stage.mesh);
    if (!fault.empty()) return state.SkipWithError(fault.c_str());
  }
  state.counters["triangles"] = static_cast<double>(stage.soup.facets().size());
}

void RunRays(benchmark::State& state, const Stage& stage, const EmbreeMesh& mesh) {
  const auto blocks = std::bind_front(&EmbreeMesh::Blocks, &mesh);
  const auto is_hit = [&](const InterceptRequest& shot) {
    return AimAlongChords(shot, blocks) > 0;
  };
  std::ptrdiff_t hits = 0;
  for ([[maybe_unused]] const auto& iteration : state)
    hits = std::ranges::count_if(stage.shots, is_hit);
  state.counters["hits"] = static_cast<double>(hits) / kShots;
}

void RunBuild(benchmark::State& state, const Level& level, int triangles) {
  for ([[maybe_unused]] const auto& iteration : state) {
    const Result<PreparedLevel> prepared = PreparedLevel::Create(level);
    if (!prepared.ok()) return state.SkipWithError(prepared.error().Message().c_str());
    state.counters["bytes"] = static_cast<double>(prepared->memory_bytes()) / triangles;
  }
}

Level TownOf(int triangles) { return Triangulate(arena::LayOut({}), {triangles, true}); }

std::string NameOf(const char* kind, int count) {
  return std::string(kind) + "/" + std::to_string(count);
}

void RegisterAll(const std::string& path, double scale) {
  const auto add = [](const std::string& name, const auto& run) {
    return benchmark::RegisterBenchmark(name.c_str(), run);
  };
  const Lazy<Stage> stage(
      [=] { return Stage(path.empty() ? TownOf(kShotSizes[1]) : ReadLevel(path, scale)); });
  const Lazy<Batch> vacuum([=] { return Batch(*stage, (*stage).level, 0); });
  const Lazy<Batch> drag([=] { return Batch(*stage, (*stage).level, kDragPerMass); });
  add("Level/Vacuum", [=](benchmark::State& state) { (*vacuum).Run(state); });
  add("Level/Drag", [=](benchmark::State& state) { (*drag).Run(state); });
  add("Level/Baseline", [=](benchmark::State& state) { RunBaseline(state, *stage, *vacuum); });
  const Lazy<EmbreeMesh> rays([=] { return EmbreeMesh((*stage).soup); });
  add("Level/Rays", [=](benchmark::State& state) { RunRays(state, *stage, *rays); });
  const Lazy<Server> server([] { return Server(kRealServer); });
  for (const auto& [name, batch] : {std::pair("Served/Vacuum", vacuum), {"Served/Drag", drag}}) {
    add(name, [stage, server, batch = batch](benchmark::State& state) {
      (*batch).RunServed(state, (*stage).level, *server);
    })->Iterations(4);
  }

  for (const auto& [name, batch] : {std::pair("Alone/Vacuum", vacuum), {"Alone/Drag", drag}}) {
    add(name, [batch = batch](benchmark::State& state) {
      (*batch).RunAlone(state);
    })->Repetitions(3);
  }
  for (const int size : kGroupSizes) {
    add(NameOf("Rows", size), [=](benchmark::State& state) { (*vacuum).RunInGroups(state, size); });
  }

  const Lazy<Stage> town([] { return Stage(TownOf(kShotSizes[0])); });
  for (const int size : kShotSizes) {
    const Lazy<Batch> batch([=] { return Batch(*town, TownOf(size), 0); });
    add(NameOf("Triangles", size), [=](benchmark::State& state) { (*batch).Run(state); });
  }
  for (const int size : kBuildSizes) {
    const Lazy<Level> level([=] { return TownOf(size); });
    add(NameOf("Prepare", size), [=](benchmark::State& state) {
      RunBuild(state, *level, size);
    })->Repetitions(3);
  }
}

// A case that did not run has no row, and no ratio is given against it.
void Print(const Medians& medians, const std::string& path) {
  const auto micros = [&](const std::string& name) { return medians.Of(name) / kShots / 1e3; };
  const auto end_row = [](double ratio, const char* of_what) {
    if (!std::isnan(ratio)) std::printf("   %.2f times %s", ratio, of_what);
    std::printf("\n");
  };
  std::printf("Medians of CPU time. A batch has %d shots, in %s\n\n", kShots,
              path.empty() ? "a generated town" : path.c_str());
  const double baseline = micros("Level/Baseline");
  for (const char* name : {"Level/Baseline", "Level/Rays", "Level/Vacuum", "Level/Drag"}) {
    if (std::isnan(micros(name))) continue;
    std::printf("%-18s %6.2f us a shot, %2.0f%% hits", name, micros(name),
                100 * medians.Of(name, "hits"));
    if (const double differing = medians.Of(name, "differing"); !std::isnan(differing)) {
      std::printf("   %.0f verdicts differ from ours; %.0f triangles with an area\n", differing,
                  medians.Of(name, "triangles"));
    } else {
      end_row(baseline / micros(name), "as fast as the baseline");
    }
  }
  for (const char* name : {"Served/Vacuum", "Served/Drag"}) {
    const double cpu = medians.Of(name, "cpu") / kShots / 1e3;
    if (std::isnan(cpu)) continue;
    std::printf("%-18s %6.2f us a shot of its CPU", name, cpu);
    end_row(baseline / cpu, "as fast as the baseline");
  }
  for (const char* name : {"Alone/Vacuum", "Alone/Drag"}) {
    if (std::isnan(medians.Of(name))) continue;
    std::printf("%-18s %6.2f us at the median, %.2f at p99, %.2f at worst\n", name,
                medians.Of(name, "p50") / 1e3, medians.Of(name, "p99") / 1e3,
                medians.Of(name, "worst") / 1e3);
  }
  for (const int size : kGroupSizes) {
    const std::string name = NameOf("Rows", size);
    if (std::isnan(medians.Of(name))) continue;
    std::printf("%-18s %6.2f us a shot in vacuum\n", name.c_str(),
                medians.Of(name) / kGroupSizes.back() / 1e3);
  }
  for (const int size : kShotSizes) {
    const std::string name = NameOf("Triangles", size);
    if (std::isnan(micros(name))) continue;
    std::printf("%-18s %6.2f us a shot, %2.0f%% hits", name.c_str(), micros(name),
                100 * medians.Of(name, "hits"));
    end_row(micros(name) / micros(NameOf("Triangles", size / 10)), "the cost with a tenth");
  }
  for (const int size : kBuildSizes) {
    const std::string name = NameOf("Prepare", size);
    if (std::isnan(medians.Of(name))) continue;
    std::printf("%-18s %6.2f s, %.0f bytes a triangle", name.c_str(), medians.Of(name) / 1e9,
                medians.Of(name, "bytes"));
    end_row(medians.Of(name) / medians.Of(NameOf("Prepare", size / 4)), "the time for a quarter");
  }
}

bool Run(int argc, char** argv) {
  constexpr std::string_view kScaleFlag = "--scale=";
  std::string path;
  std::optional<double> scale;
  std::vector<char*> flags = {argv[0]};
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument.starts_with(kScaleFlag)) {
      const std::string value = argument.substr(kScaleFlag.size());
      if (!absl::SimpleAtod(value, &scale.emplace()) || !(*scale > 0)) {
        throw std::invalid_argument("--scale is '" + value + "'; it must be a number above 0");
      }
    } else if (i == 1 && !argument.starts_with("-")) {
      path = argument;
    } else {
      flags.push_back(argv[i]);
    }
  }
  if (scale && path.empty()) throw std::invalid_argument("--scale needs a FILE before it");
  RegisterAll(path, scale.value_or(1));
  Medians medians;
  const bool well = medians.RunAll(static_cast<int>(flags.size()), flags.data(),
                                   {"--benchmark_repetitions=21", "--benchmark_min_time=0.02"});
  if (!medians.empty()) Print(medians, path);
  return well;
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  try {
    return vorhalt::test::Run(argc, argv) ? 0 : 1;
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
