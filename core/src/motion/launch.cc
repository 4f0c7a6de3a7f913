#include "motion/launch.h"

#include <algorithm>
#include <cmath>

#include "math/elementary.h"
#include "math/matrix.h"

namespace vorhalt::internal {
namespace {

// A vertical aim has no side of its own, and gets a fixed one.
Vec3 SideOf(const Vec3& direction, const Vec3& hull_up) {
  const Vec3 side = Cross(direction, hull_up);
  return Dot(side, side) > 1e-28 ? Unit(side) : AxesAbout(hull_up).y;
}

}  // namespace

Vec3 Launcher::Offset(const Vec3& direction) const {
  const Vec3 sideways = SideOf(direction, hull_up);
  return sideways * side + Cross(sideways, direction) * up;
}

Vec3 Launcher::OffsetChange(const Vec3& direction, const Vec3& turn, double reach) const {
  if (!has_offset()) return {};
  const double level = Length(Cross(direction, hull_up));
  if (!(std::sqrt(offset_squared()) * std::abs(Dot(direction, hull_up)) < level * reach / 2))
    return {};
  const Vec3 sideways = SideOf(direction, hull_up);
  const Vec3 change = Across(Cross(turn, hull_up), sideways) / level;
  return change * side + (Cross(change, direction) + Cross(sideways, turn)) * up;
}

// With F the level direction of the aim and S its side, the point is f F + side S + z hull_up. In
// the vertical plane along F, (f, z) is (length, up) turned by the elevation.
Launcher::Line Launcher::OffsetLineThrough(const Vec3& point) const {
  const double z = Dot(point, hull_up);
  const Vec3 level = Across(point, hull_up);
  const double f_squared = Dot(level, level) - side * side;
  const double length_squared = Dot(point, point) - offset_squared();
  const double f = std::sqrt(std::max(f_squared, 0.0));
  const double length = std::sqrt(std::max(length_squared, 0.0));
  const Vec3 ahead = Unit(level * f - Cross(level, hull_up) * side, AxesAbout(hull_up).x);
  const double cos = length * f + up * z;
  const double sin = length * z - up * f;
  return {Unit(ahead * cos + hull_up * sin, ahead), length,
          f_squared >= 0 && length_squared >= 0 && cos > 0};
}

Motion PivotOf(const Shooter& shooter, double time) {
  const Vec3& turn = shooter.hull_degrees_per_second;
  const Vec3 arm = RotationOf(TurnBy(turn * time))
                       .Times(RotationOf(shooter.hull_orientation).Times(shooter.mount_offset));
  const Vec3 swing = Cross(turn * kRadiansPerDegree, arm);
  const Motion center = Motion{{}, shooter.velocity, shooter.acceleration}.From(time);
  return {center.position + arm, center.velocity + swing,
          center.acceleration + Cross(turn * kRadiansPerDegree, swing)};
}

Compass HullOf(const Compass& world, const Shooter& shooter, double time) {
  const Compass now = world.TurnedBy(shooter.hull_orientation);
  const Vec3& turn = shooter.hull_degrees_per_second;
  return turn == Vec3{} ? now : now.TurnedBy(TurnBy(turn * time));
}

}  // namespace vorhalt::internal
