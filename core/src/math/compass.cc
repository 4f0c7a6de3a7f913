#include "math/compass.h"

#include <cmath>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// A unit vector with less than this across `up` is vertical but for rounding.
constexpr double kVertical = 1e-14;

Vec3 AxisAfterLargest(const Vec3& v) {
  const double x = std::abs(v.x);
  const double y = std::abs(v.y);
  const double z = std::abs(v.z);
  if (x >= y && x >= z) return {0, 1, 0};
  return y >= z ? Vec3{0, 0, 1} : Vec3{1, 0, 0};
}

}  // namespace

Compass::Compass(const Vec3& up) {
  const Vec3 axis = AxisAfterLargest(up);
  const Vec3 forward = Dot(axis, up) == 0 ? axis : Unit(Across(axis, up));
  axes_ = {forward, Cross(up, forward), up};
}

Compass Compass::TurnedBy(const Quaternion& orientation) const {
  Compass turned = *this;
  if (orientation == Quaternion{}) return turned;
  const Matrix rotation = RotationOf(orientation);
  turned.axes_ = {rotation.Times(axes_.x), rotation.Times(axes_.y), rotation.Times(axes_.z)};
  return turned;
}

Angles Compass::AnglesOf(const Vec3& direction) const {
  const Vec3 local = axes_.TransposedTimes(direction);
  const double level = std::sqrt(local.x * local.x + local.y * local.y);
  if (level < kVertical) return {local.z < 0 ? -90.0 : 90.0, 0};
  return {Atan2Degrees(local.z, level), Atan2Degrees(local.y, local.x)};
}

Vec3 Compass::DirectionOf(const Angles& angles) const {
  const SinCos elevation = SinCosDegrees(angles.elevation_degrees);
  const SinCos yaw = SinCosDegrees(angles.yaw_degrees);
  return axes_.Times({elevation.cos * yaw.cos, elevation.cos * yaw.sin, elevation.sin});
}

}  // namespace vorhalt::internal
