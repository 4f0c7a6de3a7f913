// One row of a batch's columns, as the structs of a single call.
#ifndef VORHALT_API_BATCH_ROW_H_
#define VORHALT_API_BATCH_ROW_H_

#include <cstddef>
#include <optional>
#include <span>

#include "vorhalt/batch.h"

namespace vorhalt::internal {

// The columns must have passed CheckGroup.
class RowReader {
 public:
  RowReader(const ShotGroup& group, std::size_t row) : group_(group), row_(row) {}

  double charge() const { return Number(group_.charges, group_.weapon.charge); }
  double speed() const { return group_.weapon.muzzle_speed * charge(); }
  double fire_delay() const { return Number(group_.fire_delays, group_.weapon.fire_delay); }

  Vec3 shooter_position() const { return Vector(group_.shooter_positions); }
  Vec3 shooter_velocity() const { return Vector(group_.shooter_velocities); }

  Shooter shooter() const {
    Shooter shooter = {shooter_position(), shooter_velocity(),
                       Obstacle(group_.shooter_own_obstacles)};
    if (!group_.hull_orientations.empty()) {
      const std::span<const double> q = group_.hull_orientations.subspan(4 * row_, 4);
      shooter.hull_orientation = {q[0], q[1], q[2], q[3]};
    }
    if (!group_.present_aims.empty()) {
      shooter.present_aim = {group_.present_aims[2 * row_], group_.present_aims[2 * row_ + 1]};
    }
    shooter.acceleration = Vector(group_.shooter_accelerations);
    shooter.hull_degrees_per_second = Vector(group_.hull_turns);
    shooter.mount_offset = Vector(group_.mount_offsets);
    return shooter;
  }

  // It may be out of range.
  std::int32_t path_index() const {
    return group_.target_paths.empty() ? kNoPath : group_.target_paths[row_];
  }

  // Without its path, which many rows may share.
  Target target() const {
    return {Vector(group_.target_positions),
            Vector(group_.target_velocities),
            Vector(group_.target_accelerations),
            group_.target_radius,
            Obstacle(group_.target_own_obstacles),
            std::nullopt,
            Vector(group_.target_turns),
            group_.target_standing_height,
            group_.target_aim_points,
            group_.target_any_part};
  }

 private:
  double Number(std::span<const double> column, double fallback) const {
    return column.empty() ? fallback : column[row_];
  }
  Vec3 Vector(std::span<const double> column) const {
    if (column.empty()) return {};
    return {column[3 * row_], column[3 * row_ + 1], column[3 * row_ + 2]};
  }
  std::optional<int> Obstacle(std::span<const std::int32_t> column) const {
    if (column.empty() || column[row_] == kNoObstacle) return std::nullopt;
    return column[row_];
  }

  const ShotGroup& group_;
  std::size_t row_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_API_BATCH_ROW_H_
