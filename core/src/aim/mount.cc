#include "aim/mount.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// Degrees by which an aim may pass a limit, so that rounding never rules out one that is on it.
constexpr double kLimitSlack = 1e-9;
// Seconds a degree, to weigh a broken limit on an axis that turns at once.
constexpr double kNominalSlowness = 1.0 / 180;

// The same heading as `yaw`, within half a turn of `middle`.
double Near(double yaw, double middle) {
  return yaw - 360 * std::floor((yaw - middle) / 360 + 0.5);
}

double Slowness(const std::optional<double>& rate) { return rate ? 1 / *rate : 0; }
double Weight(double slowness) { return slowness > 0 ? slowness : kNominalSlowness; }

}  // namespace

Mount::Mount(const Shot& shot)
    : hull_(shot.scene.compass().TurnedBy(shot.shooter.hull_orientation)),
      limited_(shot.features.Has(Feature::kAimLimits)),
      yaw_limited_(shot.weapon.min_yaw_degrees || shot.weapon.max_yaw_degrees),
      min_{shot.weapon.min_elevation_degrees.value_or(-90),
           shot.weapon.min_yaw_degrees.value_or(-180)},
      max_{shot.weapon.max_elevation_degrees.value_or(90),
           shot.weapon.max_yaw_degrees.value_or(180)},
      slowness_{Slowness(shot.weapon.elevation_degrees_per_second),
                Slowness(shot.weapon.yaw_degrees_per_second)},
      present_(shot.shooter.present_aim) {
  // A sector of a whole turn has its two stops at one heading, and the yaw given says which.
  if (present_.yaw_degrees < min_.yaw_degrees || present_.yaw_degrees > max_.yaw_degrees) {
    present_.yaw_degrees = Near(present_.yaw_degrees, (min_.yaw_degrees + max_.yaw_degrees) / 2);
  }
}

Angles Mount::PoseOf(const Vec3& direction) const {
  Angles pose = hull_.AnglesOf(direction);
  pose.yaw_degrees = std::abs(pose.elevation_degrees) == 90
                         ? std::clamp(present_.yaw_degrees, min_.yaw_degrees, max_.yaw_degrees)
                         : Near(pose.yaw_degrees, (min_.yaw_degrees + max_.yaw_degrees) / 2);
  return pose;
}

Hindrance Mount::LimitBrokenBy(const Vec3& direction) const {
  if (!limited_) return Hindrance::kUnspecified;
  const Angles pose = PoseOf(direction);
  if (pose.elevation_degrees < min_.elevation_degrees - kLimitSlack)
    return Hindrance::kMinElevation;
  if (pose.elevation_degrees > max_.elevation_degrees + kLimitSlack)
    return Hindrance::kMaxElevation;
  if (pose.yaw_degrees < min_.yaw_degrees - kLimitSlack) return Hindrance::kMinYaw;
  if (pose.yaw_degrees > max_.yaw_degrees + kLimitSlack) return Hindrance::kMaxYaw;
  return Hindrance::kUnspecified;
}

Vec3 Mount::Clamp(const Vec3& direction) const {
  if (LimitBrokenBy(direction) == Hindrance::kUnspecified) return direction;
  const Angles pose = PoseOf(direction);
  return hull_.DirectionOf(
      {std::clamp(pose.elevation_degrees, min_.elevation_degrees, max_.elevation_degrees),
       std::clamp(pose.yaw_degrees, min_.yaw_degrees, max_.yaw_degrees)});
}

double Mount::YawTurn(double from, double to) const {
  return std::abs(yaw_limited_ ? to - from : Near(to - from, 0));
}

double Mount::TurnTime(const Angles& from, const Angles& to) const {
  return std::max(
      std::abs(to.elevation_degrees - from.elevation_degrees) * slowness_.elevation_degrees,
      YawTurn(from.yaw_degrees, to.yaw_degrees) * slowness_.yaw_degrees);
}

double Mount::LongestTurn() const {
  return std::max({TurnTime(present_, min_), TurnTime(present_, max_),
                   yaw_limited_ ? 0 : 180 * slowness_.yaw_degrees});
}

Lateness Mount::LatenessOf(const Vec3& direction, double time) const {
  const Angles pose = PoseOf(direction);
  const auto beyond = [](double angle, double low, double high, double slowness) {
    return (std::max(low - angle, angle - high) - kLimitSlack) * Weight(slowness);
  };
  const double by_elevation = limited_ ? beyond(pose.elevation_degrees, min_.elevation_degrees,
                                                max_.elevation_degrees, slowness_.elevation_degrees)
                                       : -kInfinity;
  const double by_yaw = yaw_limited_ ? beyond(pose.yaw_degrees, min_.yaw_degrees, max_.yaw_degrees,
                                              slowness_.yaw_degrees)
                                     : -kInfinity;
  return {TurnTime(present_, pose) - time, std::max(by_elevation, by_yaw)};
}

double Mount::LatenessBetween(const Vec3& a, const Vec3& b) const {
  const Angles from = PoseOf(a);
  const Angles to = PoseOf(b);
  return std::max(
      std::abs(to.elevation_degrees - from.elevation_degrees) * Weight(slowness_.elevation_degrees),
      YawTurn(from.yaw_degrees, to.yaw_degrees) * Weight(slowness_.yaw_degrees));
}

}  // namespace vorhalt::internal
