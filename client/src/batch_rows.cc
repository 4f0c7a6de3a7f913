#include "client/src/batch_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <vector>

namespace vorhalt::internal {
namespace {

// A value as the figures of its column. An index is one such figure.
template <typename Figure, typename Value>
// NOLINTNEXTLINE(bugprone-sizeof-expression): the two types may be the same.
using FiguresOf = std::array<Figure, sizeof(Value) / sizeof(Figure)>;

// Appends a row's value to a column, which stays empty for as long as all rows have `unset`.
template <typename Figure, typename Value>
void Append(const Value& value, const Value& unset, std::size_t row, std::vector<Figure>& column) {
  // Unlike ==, the bits tell 0 from -0, which can show in an answer.
  using Bits = FiguresOf<std::uint32_t, Value>;
  const auto append = [&column](const Value& one) {
    for (const Figure figure : std::bit_cast<FiguresOf<Figure, Value>>(one))
      column.push_back(figure);
  };
  if (column.empty()) {
    if (std::bit_cast<Bits>(value) == std::bit_cast<Bits>(unset)) return;
    for (std::size_t i = 0; i < row; ++i) append(unset);
  }
  append(value);
}

template <typename Figure, typename Value>
Value ValueAt(const std::vector<Figure>& column, std::size_t row, const Value& unset) {
  if (column.empty()) return unset;
  FiguresOf<Figure, Value> figures;
  std::copy_n(&column[row * figures.size()], figures.size(), figures.begin());
  return std::bit_cast<Value>(figures);
}

// A single call refuses every negative index, so -1 must not become kNoObstacle. Each but the
// lowest moves down by one.
std::int32_t IndexOf(const std::optional<int>& obstacle) {
  if (!obstacle) return kNoObstacle;
  return *obstacle < 0 ? std::max(*obstacle, INT32_MIN + 1) - 1 : *obstacle;
}

std::optional<int> ObstacleOf(std::int32_t index) {
  if (index == kNoObstacle) return std::nullopt;
  return index < 0 ? index + 1 : index;
}

}  // namespace

void AddRow(std::size_t shot, const Shooter& shooter, const Weapon& weapon, const Target& target,
            std::int32_t path, BatchRows& rows) {
  const std::size_t row = rows.size();
  rows.shots.push_back(shot);
  // This column sets the number of rows, so it is never left empty.
  for (const double figure : {target.position.x, target.position.y, target.position.z})
    rows.target_positions.push_back(figure);
  Append(shooter.position, {}, row, rows.shooter_positions);
  Append(shooter.velocity, {}, row, rows.shooter_velocities);
  Append(IndexOf(shooter.own_obstacle), kNoObstacle, row, rows.shooter_own_obstacles);
  Append(shooter.hull_orientation, {}, row, rows.hull_orientations);
  Append(shooter.present_aim, {}, row, rows.present_aims);
  Append(shooter.acceleration, {}, row, rows.shooter_accelerations);
  Append(shooter.hull_degrees_per_second, {}, row, rows.hull_turns);
  Append(shooter.mount_offset, {}, row, rows.mount_offsets);
  Append(weapon.charge, 1.0, row, rows.charges);
  Append(weapon.fire_delay, 0.0, row, rows.fire_delays);
  Append(target.velocity, {}, row, rows.target_velocities);
  Append(target.acceleration, {}, row, rows.target_accelerations);
  Append(IndexOf(target.own_obstacle), kNoObstacle, row, rows.target_own_obstacles);
  Append(path, kNoPath, row, rows.target_paths);
  Append(target.turn_degrees_per_second, {}, row, rows.target_turns);
}

ShotGroup ColumnsOf(const BatchGroup& group, std::size_t first, std::size_t count,
                    std::span<const TimedPath> paths) {
  const BatchRows& rows = group.rows;
  const auto part = [&](const auto& column) {
    const std::size_t width = column.size() / rows.size();
    return std::span(column).subspan(width * first, width * count);
  };
  return {.weapon = group.weapon,
          .selection = group.selection,
          .shooter_positions = part(rows.shooter_positions),
          .shooter_velocities = part(rows.shooter_velocities),
          .target_positions = part(rows.target_positions),
          .target_velocities = part(rows.target_velocities),
          .target_accelerations = part(rows.target_accelerations),
          .charges = part(rows.charges),
          .fire_delays = part(rows.fire_delays),
          .target_radius = group.target_radius,
          .shooter_own_obstacles = part(rows.shooter_own_obstacles),
          .target_own_obstacles = part(rows.target_own_obstacles),
          .hull_orientations = part(rows.hull_orientations),
          .present_aims = part(rows.present_aims),
          .target_paths = part(rows.target_paths),
          .paths = paths,
          .target_turns = part(rows.target_turns),
          .target_standing_height = group.target_standing_height,
          .target_aim_points = group.target_aim_points,
          .target_any_part = group.target_any_part,
          .shooter_accelerations = part(rows.shooter_accelerations),
          .hull_turns = part(rows.hull_turns),
          .mount_offsets = part(rows.mount_offsets)};
}

InterceptRequest RequestOf(const InterceptBatch& batch, const BatchGroup& group, std::size_t row) {
  const BatchRows& rows = group.rows;
  const auto vector = [row](const std::vector<double>& column) {
    return ValueAt(column, row, Vec3{});
  };
  InterceptRequest request = {
      .world = batch.world(),
      .shooter = {.position = vector(rows.shooter_positions),
                  .velocity = vector(rows.shooter_velocities),
                  .own_obstacle = ObstacleOf(ValueAt(rows.shooter_own_obstacles, row, kNoObstacle)),
                  .hull_orientation = ValueAt(rows.hull_orientations, row, Quaternion{}),
                  .present_aim = ValueAt(rows.present_aims, row, Angles{}),
                  .acceleration = vector(rows.shooter_accelerations),
                  .hull_degrees_per_second = vector(rows.hull_turns),
                  .mount_offset = vector(rows.mount_offsets)},
      .weapon = group.weapon,
      .target = {.position = vector(rows.target_positions),
                 .velocity = vector(rows.target_velocities),
                 .acceleration = vector(rows.target_accelerations),
                 .radius = group.target_radius,
                 .own_obstacle = ObstacleOf(ValueAt(rows.target_own_obstacles, row, kNoObstacle)),
                 .turn_degrees_per_second = vector(rows.target_turns),
                 .standing_height = group.target_standing_height,
                 .aim_points = group.target_aim_points,
                 .any_part = group.target_any_part},
      .selection = group.selection,
      .skip_near_miss = true};
  request.weapon.charge = ValueAt(rows.charges, row, 1.0);
  request.weapon.fire_delay = ValueAt(rows.fire_delays, row, 0.0);
  const std::int32_t path = ValueAt(rows.target_paths, row, kNoPath);
  if (path != kNoPath) request.target.path = batch.paths()[path];
  return request;
}

}  // namespace vorhalt::internal
