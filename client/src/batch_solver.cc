#include "client/src/batch_solver.h"

#include <algorithm>
#include <array>
#include <bit>

#include "vorhalt/intercept.h"

namespace vorhalt::internal {
namespace {

constexpr std::size_t kRowsPerSample = 16;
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

Error Explain(const World& world, const BatchGroup& group, const BatchRow& row) {
  InterceptRequest request = {world, row.shooter, group.weapon, row.target, group.selection, true};
  request.weapon.charge = row.charge;
  request.weapon.fire_delay = row.fire_delay;
  if (group.selection == Selection::kAll) {
    return {"selection", "is ALL, but a shot of a batch has one aim"};
  }
  const Result<InterceptAnswer> answer = SolveIntercept(request);
  if (!answer.ok()) return answer.error();
  return {"shot", "is valid here but not to the service; run both from one release"};
}

}  // namespace

GroupColumns::GroupColumns(const BatchGroup& group, std::span<const BatchRow> rows) {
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
      .present_aims = optional([](const BatchRow& r) { return r.shooter.present_aim; })};
}

bool HasTurnRate(const Weapon& weapon) {
  return weapon.elevation_degrees_per_second || weapon.yaw_degrees_per_second;
}

void Scatter(const AnswerColumns& columns, std::span<const BatchRow> rows,
             std::span<ShotAnswer> shots) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ShotAnswer& shot = shots[rows[i].shot];
    shot = {.outcome = columns.outcomes[i],
            .direction = VectorAt(columns.directions, i),
            .launch_position = VectorAt(columns.launch_positions, i),
            .launch_velocity = VectorAt(columns.launch_velocities, i),
            .flight_time = columns.flight_times[i]};
    if (!shot.has_aim()) continue;
    shot.launch_time = columns.launch_times.empty() ? rows[i].fire_delay : columns.launch_times[i];
  }
}

std::optional<Error> FirstError(const InterceptBatch& batch, std::span<const ShotAnswer> shots) {
  const std::size_t shot =
      std::ranges::find(shots, Outcome::kInvalid, &ShotAnswer::outcome) - shots.begin();
  if (shot == shots.size()) return std::nullopt;
  for (const BatchGroup& group : batch.groups()) {
    const auto row = std::ranges::find(group.rows, shot, &BatchRow::shot);
    if (row == group.rows.end()) continue;
    Error error = Explain(batch.world(), group, *row);
    error.row = static_cast<int>(shot);
    return error;
  }
  return std::nullopt;
}

BatchSolver::BatchSolver(const InterceptBatch& batch)
    : batch_(batch),
      world_(PreparedWorld::Create(batch.world())),
      shots_(batch.size(), {.outcome = Outcome::kInvalid}),
      solved_(batch.groups().size()) {}

std::chrono::steady_clock::duration BatchSolver::Estimate() {
  std::chrono::steady_clock::duration rest = {};
  for (std::size_t i = 0; i < solved_.size(); ++i) {
    const BatchGroup& group = batch_.groups()[i];
    const auto rows = static_cast<std::int64_t>(group.rows.size());
    const std::int64_t sample = (rows + kRowsPerSample - 1) / kRowsPerSample;
    const auto start = std::chrono::steady_clock::now();
    Solve(group, std::span(group.rows).first(sample));
    rest += (std::chrono::steady_clock::now() - start) * (rows - sample) / sample;
    solved_[i] = sample;
  }
  return rest;
}

bool BatchSolver::Step() {
  if (group_ == solved_.size()) return false;
  const BatchGroup& group = batch_.groups()[group_];
  std::size_t& solved = solved_[group_];
  const std::size_t count = std::min(kRowsPerStep, group.rows.size() - solved);
  Solve(group, std::span(group.rows).subspan(solved, count));
  solved += count;
  if (solved == group.rows.size()) ++group_;
  return true;
}

void BatchSolver::Solve(const BatchGroup& group, std::span<const BatchRow> rows) {
  if (!world_.ok() || rows.empty()) return;
  const std::size_t count = rows.size();
  std::vector<Outcome> outcomes(count);
  std::vector<double> memory(11 * count);
  const std::span figures(memory);
  const AimColumns aims = {
      .outcomes = outcomes,
      .directions = figures.subspan(0, 3 * count),
      .flight_times = figures.subspan(3 * count, count),
      .launch_positions = figures.subspan(4 * count, 3 * count),
      .launch_velocities = figures.subspan(7 * count, 3 * count),
      .launch_times = figures.subspan(10 * count, HasTurnRate(group.weapon) ? count : 0)};
  const std::optional<Error> error =
      SolveShotGroup(*world_, GroupColumns(group, rows).view(), aims);
  if (error && !error->row) return;
  Scatter({aims.outcomes, aims.directions, aims.launch_positions, aims.launch_velocities,
           aims.flight_times, aims.launch_times},
          rows, shots_);
}

}  // namespace vorhalt::internal
