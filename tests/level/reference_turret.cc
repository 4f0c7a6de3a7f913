#include "tests/level/reference_turret.h"

#include <algorithm>
#include <cmath>

#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr double kFarWithin = -360;

bool IsVertical(const Angles& aim) { return std::abs(aim.elevation_degrees) > 90 - 1e-9; }

bool HasSector(const Weapon& weapon) { return weapon.min_yaw_degrees || weapon.max_yaw_degrees; }

double HalfSector(const Weapon& weapon) {
  return (weapon.max_yaw_degrees.value_or(180) - weapon.min_yaw_degrees.value_or(-180)) / 2;
}

// From -180 to 180, so that the cut lies in the middle of the forbidden sector.
double YawFromMidSector(const Weapon& weapon, const Angles& aim) {
  const double middle = weapon.min_yaw_degrees.value_or(-180) + HalfSector(weapon);
  return std::remainder(aim.yaw_degrees - middle, 360);
}

}  // namespace

Quaternion Turn(const Vec3& axis, double degrees) {
  const Vec3 part = Unit(axis) * std::sin(degrees * kDegree / 2);
  return {part.x, part.y, part.z, std::cos(degrees * kDegree / 2)};
}

Vec3 Rotate(const Quaternion& rotation, const Vec3& vector) {
  const Vec3 axis = {rotation.x, rotation.y, rotation.z};
  const double norm = Dot(axis, axis) + rotation.w * rotation.w;
  return vector + Cross(axis, Cross(axis, vector) + rotation.w * vector) * (2 / norm);
}

Vec3 RotateBack(const Quaternion& rotation, const Vec3& vector) {
  return Rotate({-rotation.x, -rotation.y, -rotation.z, rotation.w}, vector);
}

Compass::Compass(const World& world) {
  const Vec3 gravity = world.gravity.value_or(Vec3{});
  up = Unit(world.up.value_or(gravity == Vec3{} ? Vec3{0, 1, 0} : -gravity));
  const double largest = std::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)});
  Vec3 axis = {1, 0, 0};
  if (std::abs(up.x) == largest) {
    axis = {0, 1, 0};
  } else if (std::abs(up.y) == largest) {
    axis = {0, 0, 1};
  }
  forward = Unit(axis - up * Dot(axis, up));
  side = Cross(up, forward);
}

Angles Compass::AnglesOf(const Vec3& direction) const {
  const double ahead = Dot(direction, forward);
  const double aside = Dot(direction, side);
  return {std::atan2(Dot(direction, up), std::hypot(ahead, aside)) / kDegree,
          std::atan2(aside, ahead) / kDegree};
}

Vec3 Compass::DirectionOf(const Angles& angles) const {
  const Vec3 parts = CannonDirection(angles.elevation_degrees, angles.yaw_degrees);
  return parts.x * side + parts.y * up + parts.z * forward;
}

Quaternion Product(const Quaternion& a, const Quaternion& b) {
  const Vec3 u = {a.x, a.y, a.z};
  const Vec3 v = {b.x, b.y, b.z};
  const Vec3 axis = v * a.w + u * b.w + Cross(u, v);
  return {axis.x, axis.y, axis.z, a.w * b.w - Dot(u, v)};
}

Quaternion HullAt(const Shooter& shooter, double time) {
  const Vec3& turn = shooter.hull_degrees_per_second;
  if (turn == Vec3{}) return shooter.hull_orientation;
  return Product(Turn(turn, Length(turn) * time), shooter.hull_orientation);
}

Vec3 PivotAt(const Shooter& shooter, double time) {
  return shooter.position + shooter.velocity * time + shooter.acceleration * (time * time / 2) +
         Rotate(HullAt(shooter, time), shooter.mount_offset);
}

Launch LaunchIn(const World& world, const Shooter& shooter, const Weapon& weapon,
                const Vec3& direction) {
  const double time = weapon.fire_delay;
  const Quaternion hull = HullAt(shooter, time);
  const Vec3 swing =
      Cross(shooter.hull_degrees_per_second * kDegree, Rotate(hull, shooter.mount_offset));
  Launch launch = {
      PivotAt(shooter, time) + weapon.barrel_length * direction,
      weapon.muzzle_speed * weapon.charge * direction +
          weapon.velocity_inheritance * (shooter.velocity + shooter.acceleration * time + swing),
      direction};
  if (weapon.barrel_side_offset == 0 && weapon.barrel_up_offset == 0) return launch;
  const Vec3 side = Unit(Cross(direction, Rotate(hull, Compass(world).up)));
  launch.position = launch.position + weapon.barrel_side_offset * side +
                    weapon.barrel_up_offset * Cross(side, direction);
  return launch;
}

double DegreesBeyond(const Weapon& weapon, const Angles& aim, Hindrance limit) {
  if (limit == Hindrance::kMinElevation && weapon.min_elevation_degrees) {
    return *weapon.min_elevation_degrees - aim.elevation_degrees;
  }
  if (limit == Hindrance::kMaxElevation && weapon.max_elevation_degrees) {
    return aim.elevation_degrees - *weapon.max_elevation_degrees;
  }
  if (!HasSector(weapon) || IsVertical(aim)) return kFarWithin;
  if (limit != Hindrance::kMinYaw && limit != Hindrance::kMaxYaw) return kFarWithin;
  const double offset = YawFromMidSector(weapon, aim) * (limit == Hindrance::kMaxYaw ? 1 : -1);
  // The middle of the forbidden sector is as near to one limit as to the other.
  return (offset < -180 + 1e-9 ? 180 : offset) - HalfSector(weapon);
}

double DegreesBeyondLimits(const Weapon& weapon, const Angles& aim) {
  return std::max({DegreesBeyond(weapon, aim, Hindrance::kMinElevation),
                   DegreesBeyond(weapon, aim, Hindrance::kMaxElevation),
                   DegreesBeyond(weapon, aim, Hindrance::kMinYaw),
                   DegreesBeyond(weapon, aim, Hindrance::kMaxYaw)});
}

double TurnTime(const Weapon& weapon, const Angles& from, const Angles& to) {
  double seconds = 0;
  if (weapon.elevation_degrees_per_second) {
    seconds = std::abs(to.elevation_degrees - from.elevation_degrees) /
              *weapon.elevation_degrees_per_second;
  }
  if (weapon.yaw_degrees_per_second && !IsVertical(to)) {
    const double turn = HasSector(weapon)
                            ? YawFromMidSector(weapon, to) - YawFromMidSector(weapon, from)
                            : std::remainder(to.yaw_degrees - from.yaw_degrees, 360);
    seconds = std::max(seconds, std::abs(turn) / *weapon.yaw_degrees_per_second);
  }
  return seconds;
}

}  // namespace vorhalt::test
