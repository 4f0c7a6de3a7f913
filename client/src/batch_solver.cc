#include "client/src/batch_solver.h"

#include <algorithm>
#include <array>
#include <variant>

#include "client/src/batch_rows.h"
#include "vorhalt/cost.h"
#include "vorhalt/intercept.h"

namespace vorhalt::internal {
namespace {

// One in so many rows, and in so many calls of a kind, is timed.
constexpr std::size_t kSampleStride = 16;
constexpr std::size_t kRowsPerStep = 128;

Vec3 VectorAt(std::span<const double> column, std::size_t row) {
  return {column[3 * row], column[3 * row + 1], column[3 * row + 2]};
}

Error Explain(const InterceptBatch& batch, const BatchGroup& group, std::size_t row) {
  if (std::optional<Error> error = CheckLevelId(batch.world())) return *std::move(error);
  if (group.selection == Selection::kAll) {
    return {"selection", "is ALL, but a shot of a batch has one aim"};
  }
  const Result<InterceptAnswer> answer = SolveIntercept(RequestOf(batch, group, row));
  if (!answer.ok()) return answer.error();
  return {"shot", "is valid here but not to the service; run both from one release"};
}

Result<PreparedWorld> PrepareWorld(const World& world) {
  if (std::optional<Error> error = CheckLevelId(world)) return *std::move(error);
  return PreparedWorld::Create(world);
}

// The core's call for each request.
constexpr auto SolverOf(const InterceptRequest& /*request*/) { return SolveInterceptIn; }
constexpr auto SolverOf(const LobRequest& /*request*/) { return SolveLobIn; }
constexpr auto SolverOf(const HitChanceRequest& /*request*/) { return MaximizeHitChanceIn; }
constexpr auto SolverOf(const TrajectoryRequest& /*request*/) { return SimulateTrajectoryIn; }
constexpr auto SolverOf(const BounceRequest& /*request*/) { return SolveBounceIn; }

// How many of the first `rows` rows are timed.
std::size_t SamplesIn(std::size_t rows) { return (rows + kSampleStride - 1) / kSampleStride; }

template <typename Work>
double SecondsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The core's model of the last `rows` rows of a group.
double ModelledSeconds(const InterceptBatch& batch, const BatchGroup& group, std::size_t rows) {
  if (rows == 0) return 0;
  return EstimateCost(batch.world(),
                      ColumnsOf(group, group.rows.size() - rows, rows, batch.paths()))
      .seconds;
}

// The time of many like items, of which some were timed. The core's cost model stands in where it
// gives more, since a sample may be empty or miss the few heavy items.
class Extrapolation {
 public:
  void AddTimed(std::size_t count, double seconds) {
    timed_ += count;
    timed_seconds_ += seconds;
  }
  void AddUntimed(std::size_t count, double modelled_seconds) {
    untimed_ += count;
    modelled_seconds_ += modelled_seconds;
  }

  std::size_t size() const { return timed_ + untimed_; }
  bool NeedsSample() const { return timed_ * kSampleStride <= size(); }
  double UntimedSeconds() const {
    return std::max(modelled_seconds_, timed_ == 0 ? 0 : timed_seconds_ * untimed_ / timed_);
  }

 private:
  std::size_t timed_ = 0;
  std::size_t untimed_ = 0;
  double timed_seconds_ = 0;
  double modelled_seconds_ = 0;
};

}  // namespace

std::optional<Error> CheckLevelId(const World& world) {
  if (!world.level || !world.level->serialized().id.empty()) return std::nullopt;
  return Error{"world.level",
               "has no id; for the client, make it with PrepareLevel, PrepareLevelFromBytes or "
               "PrepareLevelFromFile of vorhalt/level_file.h"};
}

bool HasTurnRate(const Weapon& weapon) {
  return weapon.elevation_degrees_per_second || weapon.yaw_degrees_per_second;
}

void Scatter(const AnswerColumns& columns, const BatchRows& rows, std::size_t first,
             Solutions& solutions) {
  // A reply also has details that were asked for only to get the aim points.
  for (std::size_t i = 0; !solutions.details.empty() && i < columns.hindrances.size(); ++i) {
    solutions.details[rows.shots[first + i]] = {
        .hull_angles = {columns.hull_angles[2 * i], columns.hull_angles[2 * i + 1]},
        .hit_position = VectorAt(columns.hit_positions, i),
        .hindrance = columns.hindrances[i]};
  }
  for (std::size_t i = 0; i < columns.outcomes.size(); ++i) {
    ShotAnswer& shot = solutions.shots[rows.shots[first + i]];
    shot = {.outcome = columns.outcomes[i],
            .direction = VectorAt(columns.directions, i),
            .launch_position = VectorAt(columns.launch_positions, i),
            .launch_velocity = VectorAt(columns.launch_velocities, i),
            .flight_time = columns.flight_times[i]};
    if (!shot.has_aim()) continue;
    if (!columns.launch_times.empty()) {
      shot.launch_time = columns.launch_times[i];
    } else if (!rows.fire_delays.empty()) {
      shot.launch_time = rows.fire_delays[first + i];
    }
    if (!columns.aim_points.empty() && columns.aim_points[i] != kNoAimPoint) {
      shot.aim_point = columns.aim_points[i];
    }
  }
}

std::optional<Error> FirstError(const InterceptBatch& batch, std::span<const ShotAnswer> shots) {
  const std::size_t shot =
      std::ranges::find(shots, Outcome::kInvalid, &ShotAnswer::outcome) - shots.begin();
  if (shot == shots.size()) return std::nullopt;
  for (const BatchGroup& group : batch.groups()) {
    const auto row = std::ranges::find(group.rows.shots, shot);
    if (row == group.rows.shots.end()) continue;
    Error error = Explain(batch, group, row - group.rows.shots.begin());
    error.row = static_cast<int>(shot);
    return error;
  }
  return std::nullopt;
}

BatchSolver::BatchSolver(const InterceptBatch& batch)
    : batch_(batch),
      world_(PrepareWorld(batch.world())),
      solutions_(Solutions::For(batch)),
      solved_(batch.groups().size()) {}

std::chrono::steady_clock::duration BatchSolver::Estimate() {
  if (!world_.ok()) return {};
  // The model takes requests unchecked, so a bad one can make its figure anything.
  constexpr double kLongestSeconds = 86'400;
  const double seconds = std::min(kLongestSeconds, EstimateRows() + EstimateCalls());
  return std::chrono::ceil<std::chrono::steady_clock::duration>(
      std::chrono::duration<double>(seconds));
}

double BatchSolver::EstimateRows() {
  double rest = 0;
  Extrapolation small_groups;
  for (std::size_t i = 0; i < solved_.size(); ++i) {
    const BatchGroup& group = batch_.groups()[i];
    const std::size_t rows = group.rows.size();
    std::size_t& sample = solved_[i];
    const auto solve_sample = [&] { Solve(group, 0, sample); };
    if (rows >= kSampleStride) {
      sample = SamplesIn(rows);
      rest += SecondsOf(solve_sample) * (rows - sample) / sample;
      continue;
    }
    // The small groups share one sample. It takes whole groups where the batch is large enough,
    // since a row on its own takes nearly as long as a SIMD vector of them.
    if (small_groups.NeedsSample()) {
      sample = std::min(rows, SamplesIn(batch_.size()));
      small_groups.AddTimed(sample, SecondsOf(solve_sample));
    }
    small_groups.AddUntimed(rows - sample, ModelledSeconds(batch_, group, rows - sample));
  }
  return rest + small_groups.UntimedSeconds();
}

double BatchSolver::EstimateCalls() {
  std::array<Extrapolation, std::variant_size_v<BatchCall>> kinds;
  for (std::size_t i = 0; i < batch_.calls().size(); ++i) {
    const BatchCall& call = batch_.calls()[i];
    Extrapolation& kind = kinds[call.index()];
    // The last of each stride, since to solve a tick's only hit chance would leave nothing to save.
    if ((kind.size() + 1) % kSampleStride == 0) {
      kind.AddTimed(1, SecondsOf([&] { solutions_.calls[i] = Solve(call); }));
    } else {
      const auto cost = [&](const auto& request) { return EstimateCost(batch_.world(), request); };
      kind.AddUntimed(1, std::visit(cost, call).seconds);
    }
  }
  double rest = 0;
  for (const Extrapolation& kind : kinds) rest += kind.UntimedSeconds();
  return rest;
}

bool BatchSolver::Step() {
  if (group_ == solved_.size()) {
    if (call_ == batch_.calls().size()) return false;
    if (!solutions_.calls[call_]) solutions_.calls[call_] = Solve(batch_.calls()[call_]);
    ++call_;
    return true;
  }
  const BatchGroup& group = batch_.groups()[group_];
  std::size_t& solved = solved_[group_];
  const std::size_t count = std::min(kRowsPerStep, group.rows.size() - solved);
  Solve(group, solved, count);
  solved += count;
  if (solved == group.rows.size()) ++group_;
  return true;
}

CallAnswer BatchSolver::Solve(const BatchCall& call) const {
  return std::visit(
      [&](const auto& request) -> CallAnswer {
        return world_.ok() ? SolverOf(request)(*world_, request, {}) : world_.error();
      },
      call);
}

void BatchSolver::Solve(const BatchGroup& group, std::size_t first, std::size_t count) {
  if (!world_.ok() || count == 0) return;
  std::vector<Outcome> outcomes(count);
  const std::size_t detailed = batch_.includes_details() ? count : 0;
  std::vector<Hindrance> hindrances(detailed);
  std::vector<std::int32_t> aim_points(group.target_aim_points.empty() ? 0 : count);
  std::vector<double> memory(11 * count + 5 * detailed);
  const std::span figures(memory);
  const AimColumns aims = {
      .outcomes = outcomes,
      .directions = figures.subspan(0, 3 * count),
      .flight_times = figures.subspan(3 * count, count),
      .launch_positions = figures.subspan(4 * count, 3 * count),
      .launch_velocities = figures.subspan(7 * count, 3 * count),
      .launch_times = figures.subspan(10 * count, HasTurnRate(group.weapon) ? count : 0),
      .hull_angles = figures.subspan(11 * count, 2 * detailed),
      .hit_positions = figures.subspan(11 * count + 2 * detailed, 3 * detailed),
      .hindrances = hindrances,
      .aim_points = aim_points};
  const std::optional<Error> error =
      SolveShotGroup(*world_, ColumnsOf(group, first, count, batch_.paths()), aims);
  if (error && !error->row) return;
  Scatter({aims.outcomes, aims.directions, aims.launch_positions, aims.launch_velocities,
           aims.flight_times, aims.launch_times, aims.hull_angles, aims.hit_positions,
           aims.hindrances, aims.aim_points},
          group.rows, first, solutions_);
}

}  // namespace vorhalt::internal
