#include "check/group.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "check/target.h"

namespace vorhalt::internal {
namespace {

enum class Column { kRequired, kOptional };

[[gnu::cold]] void FailSize(std::string_view field, std::size_t size, std::size_t per_row,
                            std::size_t rows, Column column, Checker& check) {
  check.Fail(field, "holds " + std::to_string(size) + " values; " + std::to_string(rows) +
                        " rows of target_positions need " + std::to_string(per_row * rows) +
                        (column == Column::kOptional ? ", or none" : ""));
}

void CheckSize(std::string_view field, std::size_t size, std::size_t per_row, std::size_t rows,
               Column column, Checker& check) {
  if (size != per_row * rows && (size != 0 || column == Column::kRequired))
    FailSize(field, size, per_row, rows, column, check);
}

// Where a field of a single call stands in a batch.
struct Place {
  std::string_view field;
  std::string_view column;
  // The values that a row has in the column.
  std::size_t width;
};

constexpr std::array kPlaces = {
    Place{"shooter.position", "shooter_positions", 3},
    Place{"shooter.velocity", "shooter_velocities", 3},
    Place{"shooter.own_obstacle", "shooter_own_obstacles", 1},
    Place{"shooter.hull_orientation", "hull_orientations", 4},
    Place{"shooter.present_aim", "present_aims", 2},
    Place{"target.position", "target_positions", 3},
    Place{"target.velocity", "target_velocities", 3},
    Place{"target.acceleration", "target_accelerations", 3},
    Place{"target.own_obstacle", "target_own_obstacles", 1},
    Place{"charge", "charges", 1},
    Place{"fire_delay", "fire_delays", 1},
    Place{"shooter.acceleration", "shooter_accelerations", 3},
    Place{"shooter.hull_degrees_per_second", "hull_turns", 3},
    Place{"shooter.mount_offset", "mount_offsets", 3},
    Place{"target.turn_degrees_per_second", "target_turns", 3},
    Place{"target.path", "target_paths", 1},
};

std::string ColumnPath(const std::string& field, std::size_t row) {
  for (const Place& place : kPlaces) {
    if (!field.starts_with(place.field)) continue;
    std::size_t index = place.width * row;
    if (field.ends_with(".y") || field.ends_with(".yaw_degrees")) index += 1;
    if (field.ends_with(".z")) index += 2;
    return std::string(place.column) + "[" + std::to_string(index) + "]";
  }
  // What holds for every target of a group has the same name, with an underscore.
  return field.starts_with("target.") ? "target_" + field.substr(field.find('.') + 1) : field;
}

}  // namespace

void CheckGroup(const ShotGroup& group, const AimColumns& aims, Checker& check) {
  check.Range("target_radius", group.target_radius, 0, kMaxLength);
  check.Range("target_standing_height", group.target_standing_height, 0, kMaxLength);
  // Each row finds out whether they lie in a planar world's plane, once it has rounded them.
  Checker in_space;
  CheckAimPoints(group.target_aim_points, "target_aim_points", in_space);
  if (const auto error = in_space.Take()) check.Fail(error->field, error->problem);

  const std::size_t rows = group.rows();
  if (group.target_positions.size() % 3 != 0) {
    check.Fail("target_positions", "holds " + std::to_string(group.target_positions.size()) +
                                       " values; it must hold x, y and z for each row");
  } else if (rows > kMaxRows) {
    check.Fail("target_positions",
               "holds " + std::to_string(rows) + " rows; the limit is " + Text(kMaxRows));
  }
  const auto optional = [&](std::string_view field, std::size_t size, std::size_t per_row) {
    CheckSize(field, size, per_row, rows, Column::kOptional, check);
  };
  optional("shooter_positions", group.shooter_positions.size(), 3);
  optional("shooter_velocities", group.shooter_velocities.size(), 3);
  optional("target_velocities", group.target_velocities.size(), 3);
  optional("target_accelerations", group.target_accelerations.size(), 3);
  optional("charges", group.charges.size(), 1);
  optional("fire_delays", group.fire_delays.size(), 1);
  optional("shooter_own_obstacles", group.shooter_own_obstacles.size(), 1);
  optional("target_own_obstacles", group.target_own_obstacles.size(), 1);
  optional("hull_orientations", group.hull_orientations.size(), 4);
  optional("present_aims", group.present_aims.size(), 2);
  optional("target_paths", group.target_paths.size(), 1);
  optional("target_turns", group.target_turns.size(), 3);
  optional("shooter_accelerations", group.shooter_accelerations.size(), 3);
  optional("hull_turns", group.hull_turns.size(), 3);
  optional("mount_offsets", group.mount_offsets.size(), 3);

  CheckSize("outcomes", aims.outcomes.size(), 1, rows, Column::kRequired, check);
  CheckSize("directions", aims.directions.size(), 3, rows, Column::kRequired, check);
  CheckSize("flight_times", aims.flight_times.size(), 1, rows, Column::kRequired, check);
  optional("launch_positions", aims.launch_positions.size(), 3);
  optional("launch_velocities", aims.launch_velocities.size(), 3);
  optional("launch_times", aims.launch_times.size(), 1);
  optional("hull_angles", aims.hull_angles.size(), 2);
  optional("hit_positions", aims.hit_positions.size(), 3);
  optional("hindrances", aims.hindrances.size(), 1);
  optional("aim_points", aims.aim_points.size(), 1);
}

Error InRow(Error error, std::size_t row) {
  error.field = ColumnPath(error.field, row);
  error.problem += " (row " + std::to_string(row) + ")";
  error.row = static_cast<int>(row);
  return error;
}

}  // namespace vorhalt::internal
