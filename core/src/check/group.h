// The checks on a batch's columns, and the reading of a row from them.
#ifndef VORHALT_CHECK_GROUP_H_
#define VORHALT_CHECK_GROUP_H_

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>

#include "check/shot.h"
#include "vorhalt/batch.h"

namespace vorhalt::internal {

// What refuses a group as a whole, short of its flight model.
void CheckGroup(const ShotGroup& group, const AimColumns& aims, const Scene& scene, Checker& check);

// A row's figures. Its columns must have passed CheckGroup.
class Row {
 public:
  Row(const ShotGroup& group, std::size_t row) : group_(group), row_(row) {}

  Vec3 shooter_position() const { return Vector(group_.shooter_positions); }
  Vec3 shooter_velocity() const { return Vector(group_.shooter_velocities); }
  Motion target_motion() const {
    return {Vector(group_.target_positions), Vector(group_.target_velocities),
            Vector(group_.target_accelerations)};
  }
  double charge() const {
    return group_.charges.empty() ? group_.weapon.charge : group_.charges[row_];
  }
  double speed() const { return group_.weapon.muzzle_speed * charge(); }
  double fire_delay() const {
    return group_.fire_delays.empty() ? group_.weapon.fire_delay : group_.fire_delays[row_];
  }

  Shooter shooter() const;
  Target target() const;

  // Names a fault by its place in its column.
  std::optional<Error> Check(const Scene& scene, const FlightModel& model) const;

 private:
  Vec3 Vector(std::span<const double> column) const {
    if (column.empty()) return {};
    return {column[3 * row_], column[3 * row_ + 1], column[3 * row_ + 2]};
  }

  const ShotGroup& group_;
  std::size_t row_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_GROUP_H_
