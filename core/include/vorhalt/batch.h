// Many intercepts at once, in columns. A row gets the same bits as SolveIntercept gives.
#ifndef VORHALT_BATCH_H_
#define VORHALT_BATCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/prepared_world.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

// In a column of own obstacles: this row has none.
inline constexpr std::int32_t kNoObstacle = -1;
// The same in a column of paths, and in one of aim points.
inline constexpr std::int32_t kNoPath = -1;
inline constexpr std::int32_t kNoAimPoint = -1;

// Shots that share a world and a weapon. A vector column holds x, y, z for each shot in turn.
// target_positions sets the number of rows, and every other column may be empty.
struct ShotGroup {
  Weapon weapon = {};
  Selection selection = Selection::kEarliest;
  // Empty: zeros.
  std::span<const double> shooter_positions = {};
  std::span<const double> shooter_velocities = {};
  std::span<const double> target_positions = {};
  std::span<const double> target_velocities = {};
  std::span<const double> target_accelerations = {};
  // One a shot. Empty: the weapon's.
  std::span<const double> charges = {};
  std::span<const double> fire_delays = {};
  double target_radius = 0;
  // One a shot: an index into World::obstacles, or kNoObstacle. Empty: none.
  std::span<const std::int32_t> shooter_own_obstacles = {};
  std::span<const std::int32_t> target_own_obstacles = {};
  // x, y, z, w for each shot. Empty: level.
  std::span<const double> hull_orientations = {};
  // Elevation and yaw in degrees for each shot. Empty: forward.
  std::span<const double> present_aims = {};
  // One a shot: an index into `paths`, or kNoPath. Empty: none.
  std::span<const std::int32_t> target_paths = {};
  std::span<const TimedPath> paths = {};
  // Target::turn_degrees_per_second. Empty: zeros.
  std::span<const double> target_turns = {};
  // These three hold for every target of the group.
  std::optional<double> target_standing_height = {};
  std::vector<Vec3> target_aim_points = {};
  bool target_any_part = false;
  // Shooter::acceleration, hull_degrees_per_second and mount_offset. Empty: zeros.
  std::span<const double> shooter_accelerations = {};
  std::span<const double> hull_turns = {};
  std::span<const double> mount_offsets = {};

  std::size_t rows() const { return target_positions.size() / 3; }
};

// The caller's memory for the answers, sized to the group. A row without an aim gets zeros.
struct AimColumns {
  std::span<Outcome> outcomes = {};
  std::span<double> directions = {};
  std::span<double> flight_times = {};
  // Each of these may be empty, and is then left out.
  std::span<double> launch_positions = {};
  std::span<double> launch_velocities = {};
  std::span<double> launch_times = {};
  // Elevation and yaw in degrees for each shot.
  std::span<double> hull_angles = {};
  std::span<double> hit_positions = {};
  // For a row without an aim: what ruled out the one that the selection preferred, if there is one.
  std::span<Hindrance> hindrances = {};
  // Aim::aim_point, or kNoAimPoint.
  std::span<std::int32_t> aim_points = {};
};

// Solves every row. An error with a `row` is that of the first kInvalid row, and all other rows
// have their answers. An error without one refuses the whole group, and nothing was written.
// Error::field is relative to the group, as in "weapon.charge", and in a column it counts figures:
// "target_positions[7]" is the y of row 2.
[[nodiscard]] std::optional<Error> SolveShotGroup(const PreparedWorld& world,
                                                  const ShotGroup& group, const AimColumns& aims);

// The same for up to `count` rows from `first` on. Threads may solve different rows of one group.
[[nodiscard]] std::optional<Error> SolveShotRows(const PreparedWorld& world, const ShotGroup& group,
                                                 const AimColumns& aims, std::size_t first,
                                                 std::size_t count);

// The same with options. After a cancelled call, the answers of these rows mean nothing.
[[nodiscard]] std::optional<Error> SolveShotRowsIn(const PreparedWorld& world,
                                                   const ShotGroup& group, const AimColumns& aims,
                                                   std::size_t first, std::size_t count,
                                                   const CallOptions& options);

}  // namespace vorhalt

#endif  // VORHALT_BATCH_H_
