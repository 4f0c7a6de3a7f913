#include "client/src/batch_solver.h"

#include <algorithm>
#include <array>
#include <bit>
#include <variant>

#include "vorhalt/cost.h"
#include "vorhalt/intercept.h"

namespace vorhalt::internal {
namespace {

// One in so many rows, and in so many calls of a kind, is timed.
constexpr std::size_t kSampleStride = 16;
constexpr std::size_t kRowsPerStep = 128;

std::array<double, 1> Figures(double value) { return {value}; }
std::array<double, 2> Figures(const Angles& a) { return {a.elevation_degrees, a.yaw_degrees}; }
std::array<double, 3> Figures(const Vec3& v) { return {v.x, v.y, v.z}; }
std::array<double, 4> Figures(const Quaternion& q) { return {q.x, q.y, q.z, q.w}; }

// Unlike ==, this tells 0 from -0, which can show in an answer.
template <std::size_t N>
bool SameValues(const std::array<double, N>& a, const std::array<double, N>& b) {
  using Bits = std::array<std::uint64_t, N>;
  return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

// A single call refuses the index -1, so it must not become kNoObstacle.
std::int32_t ObstacleIndex(const std::optional<int>& obstacle) {
  if (!obstacle) return kNoObstacle;
  return *obstacle == kNoObstacle ? kNoObstacle - 1 : *obstacle;
}

Vec3 VectorAt(std::span<const double> column, std::size_t row) {
  return {column[3 * row], column[3 * row + 1], column[3 * row + 2]};
}

Error Explain(const InterceptBatch& batch, const BatchGroup& group, const BatchRow& row) {
  const World& world = batch.world();
  if (std::optional<Error> error = CheckLevelId(world)) return *std::move(error);
  InterceptRequest request = {world, row.shooter, group.weapon, row.target, group.selection, true};
  request.weapon.charge = row.charge;
  request.weapon.fire_delay = row.fire_delay;
  request.target.aim_points = group.target_aim_points;
  if (row.path != kNoPath) request.target.path = batch.paths()[row.path];
  if (group.selection == Selection::kAll) {
    return {"selection", "is ALL, but a shot of a batch has one aim"};
  }
  const Result<InterceptAnswer> answer = SolveIntercept(request);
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
  const GroupColumns columns(group, std::span(group.rows).last(rows), batch.paths());
  return EstimateCost(batch.world(), columns.view()).seconds;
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

GroupColumns::GroupColumns(const BatchGroup& group, std::span<const BatchRow> rows,
                           std::span<const TimedPath> paths) {
  const auto column = [&](auto field) -> std::span<const double> {
    std::vector<double>& values = figures_.emplace_back();
    values.reserve(rows.size() * Figures(field(BatchRow{})).size());
    for (const BatchRow& row : rows) {
      for (const double value : Figures(field(row))) values.push_back(value);
    }
    return values;
  };
  const auto optional = [&](auto field) {
    const auto unset = Figures(field(BatchRow{}));
    const auto is_unset = [&](const BatchRow& row) {
      return SameValues(Figures(field(row)), unset);
    };
    return std::ranges::all_of(rows, is_unset) ? std::span<const double>() : column(field);
  };
  const auto obstacles = [&](auto field) -> std::span<const std::int32_t> {
    if (std::ranges::none_of(rows, [&](const auto& row) { return field(row).has_value(); })) {
      return {};
    }
    std::vector<std::int32_t>& values = indices_.emplace_back();
    for (const BatchRow& row : rows) values.push_back(ObstacleIndex(field(row)));
    return values;
  };
  view_ = {
      .weapon = group.weapon,
      .selection = group.selection,
      .shooter_positions = optional([](const BatchRow& r) { return r.shooter.position; }),
      .shooter_velocities = optional([](const BatchRow& r) { return r.shooter.velocity; }),
      .target_positions = column([](const BatchRow& r) { return r.target.position; }),
      .target_velocities = optional([](const BatchRow& r) { return r.target.velocity; }),
      .target_accelerations = optional([](const BatchRow& r) { return r.target.acceleration; }),
      .charges = optional([](const BatchRow& r) { return r.charge; }),
      .fire_delays = optional([](const BatchRow& r) { return r.fire_delay; }),
      .target_radius = group.target_radius,
      .shooter_own_obstacles = obstacles([](const BatchRow& r) { return r.shooter.own_obstacle; }),
      .target_own_obstacles = obstacles([](const BatchRow& r) { return r.target.own_obstacle; }),
      .hull_orientations = optional([](const BatchRow& r) { return r.shooter.hull_orientation; }),
      .present_aims = optional([](const BatchRow& r) { return r.shooter.present_aim; }),
      .target_paths = PathColumn(rows),
      .paths = paths,
      .target_turns = optional([](const BatchRow& r) { return r.target.turn_degrees_per_second; }),
      .target_standing_height = group.target_standing_height,
      .target_aim_points = group.target_aim_points,
      .target_any_part = group.target_any_part,
      .shooter_accelerations = optional([](const BatchRow& r) { return r.shooter.acceleration; }),
      .hull_turns = optional([](const BatchRow& r) { return r.shooter.hull_degrees_per_second; }),
      .mount_offsets = optional([](const BatchRow& r) { return r.shooter.mount_offset; })};
}

std::span<const std::int32_t> GroupColumns::PathColumn(std::span<const BatchRow> rows) {
  if (std::ranges::all_of(rows, [](const BatchRow& row) { return row.path == kNoPath; })) return {};
  std::vector<std::int32_t>& values = indices_.emplace_back();
  values.reserve(rows.size());
  for (const BatchRow& row : rows) values.push_back(row.path);
  return values;
}

bool HasTurnRate(const Weapon& weapon) {
  return weapon.elevation_degrees_per_second || weapon.yaw_degrees_per_second;
}

void Scatter(const AnswerColumns& columns, std::span<const BatchRow> rows, Solutions& solutions) {
  // A reply also has details that were asked for only to get the aim points.
  for (std::size_t i = 0; !solutions.details.empty() && i < columns.hindrances.size(); ++i) {
    solutions.details[rows[i].shot] = {
        .hull_angles = {columns.hull_angles[2 * i], columns.hull_angles[2 * i + 1]},
        .hit_position = VectorAt(columns.hit_positions, i),
        .hindrance = columns.hindrances[i]};
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ShotAnswer& shot = solutions.shots[rows[i].shot];
    shot = {.outcome = columns.outcomes[i],
            .direction = VectorAt(columns.directions, i),
            .launch_position = VectorAt(columns.launch_positions, i),
            .launch_velocity = VectorAt(columns.launch_velocities, i),
            .flight_time = columns.flight_times[i]};
    if (!shot.has_aim()) continue;
    shot.launch_time = columns.launch_times.empty() ? rows[i].fire_delay : columns.launch_times[i];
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
    const auto row = std::ranges::find(group.rows, shot, &BatchRow::shot);
    if (row == group.rows.end()) continue;
    Error error = Explain(batch, group, *row);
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
    const auto solve_sample = [&] { Solve(group, std::span(group.rows).first(sample)); };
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
  Solve(group, std::span(group.rows).subspan(solved, count));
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

void BatchSolver::Solve(const BatchGroup& group, std::span<const BatchRow> rows) {
  if (!world_.ok() || rows.empty()) return;
  const std::size_t count = rows.size();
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
      SolveShotGroup(*world_, GroupColumns(group, rows, batch_.paths()).view(), aims);
  if (error && !error->row) return;
  Scatter({aims.outcomes, aims.directions, aims.launch_positions, aims.launch_velocities,
           aims.flight_times, aims.launch_times, aims.hull_angles, aims.hit_positions,
           aims.hindrances, aims.aim_points},
          rows, solutions_);
}

}  // namespace vorhalt::internal
