#include "aim/mount.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// Degrees by which an aim may pass a limit, so that rounding never rules out one that is on it.
constexpr double kLimitSlack = 1e-9;

// The same heading as `yaw`, within half a turn of `middle`.
double Near(double yaw, double middle) {
  return yaw - 360 * std::floor((yaw - middle) / 360 + 0.5);
}

double Slowness(const std::optional<double>& rate) { return rate ? 1 / *rate : 0; }

}  // namespace

Mount::Mount(const Shot& shot, double time)
    : shot_(&shot),
      hull_(shot.HullAt(time)),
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

Mount Mount::At(double time) const {
  Mount mount = *this;
  if (shot_->shooter.hull_degrees_per_second != Vec3{}) mount.hull_ = shot_->HullAt(time);
  return mount;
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

double Mount::DegreesBeyondLimits(const Angles& pose) const {
  double beyond = -kInfinity;
  if (min_.elevation_degrees > -90) beyond = min_.elevation_degrees - pose.elevation_degrees;
  if (max_.elevation_degrees < 90) {
    beyond = std::max(beyond, pose.elevation_degrees - max_.elevation_degrees);
  }
  if (!yaw_limited_) return beyond;
  return std::max(
      {beyond, min_.yaw_degrees - pose.yaw_degrees, pose.yaw_degrees - max_.yaw_degrees});
}

bool Mount::IsOnLimit(const Vec3& direction) const {
  if (!limited_) return false;
  const Angles pose = PoseOf(direction);
  return std::abs(pose.elevation_degrees) == 90 ||
         std::abs(DegreesBeyondLimits(pose)) <= kLimitSlack;
}

std::vector<AimLimit> Mount::Limits() const {
  std::vector<AimLimit> limits;
  if (min_.elevation_degrees > -90) limits.push_back({false, min_.elevation_degrees});
  if (max_.elevation_degrees < 90 && max_.elevation_degrees != min_.elevation_degrees) {
    limits.push_back({false, max_.elevation_degrees});
  }
  const double sector = max_.yaw_degrees - min_.yaw_degrees;
  if (sector < 360) limits.push_back({true, min_.yaw_degrees});
  if (sector < 360 && sector > 0) limits.push_back({true, max_.yaw_degrees});
  return limits;
}

double Mount::OffsetFrom(const AimLimit& limit, const Vec3& direction) const {
  if (limit.is_yaw) return Dot(direction, hull_.DirectionOf({0, limit.degrees + 90}));
  return (hull_.AnglesOf(direction).elevation_degrees - limit.degrees) * kRadiansPerDegree;
}

Vec3 Mount::Clamp(const Vec3& direction) const {
  if (LimitBrokenBy(direction) == Hindrance::kUnspecified) return direction;
  const Angles pose = PoseOf(direction);
  return hull_.DirectionOf(
      {std::clamp(pose.elevation_degrees, min_.elevation_degrees, max_.elevation_degrees),
       std::clamp(pose.yaw_degrees, min_.yaw_degrees, max_.yaw_degrees)});
}

Vec3 Mount::ClampOnto(Hindrance limit, const Vec3& direction) const {
  Angles pose = PoseOf(Clamp(direction));
  if (limit == Hindrance::kMinElevation) pose.elevation_degrees = min_.elevation_degrees;
  if (limit == Hindrance::kMaxElevation) pose.elevation_degrees = max_.elevation_degrees;
  if (limit == Hindrance::kMinYaw) pose.yaw_degrees = min_.yaw_degrees;
  if (limit == Hindrance::kMaxYaw) pose.yaw_degrees = max_.yaw_degrees;
  return hull_.DirectionOf(pose);
}

double Mount::YawTurn(double from, double to) const {
  return std::abs(yaw_limited_ ? to - from : Near(to - from, 0));
}

double Mount::TurnTime(const Angles& from, const Angles& to) const {
  return std::max(
      std::abs(to.elevation_degrees - from.elevation_degrees) * slowness_.elevation_degrees,
      YawTurn(from.yaw_degrees, to.yaw_degrees) * slowness_.yaw_degrees);
}

// On a hull that turns, the barrel chases the direction. It has caught up by its longest turn at
// the latest, and steps of a few degrees find the first time.
std::optional<Launch> Mount::LaunchToward(const Launch& wanted) const {
  constexpr double kStepDegrees = 10;
  constexpr int kMostSteps = 100;
  const auto lateness = [&](double time) {
    const Mount then = At(time);
    return TurnTime(present_, then.PoseOf(then.Clamp(wanted.direction))) - time;
  };
  double time = wanted.time;
  const double rate = Length(shot_->shooter.hull_degrees_per_second);
  if (shot_->features.Has(Feature::kTurnRate) && rate == 0) {
    time = std::max(time, lateness(0));
  } else if (shot_->features.Has(Feature::kTurnRate)) {
    const double step = std::clamp(kStepDegrees / rate, LongestTurn() / kMostSteps, LongestTurn());
    double early = time;
    while (time < LongestTurn() && lateness(time) > 0) early = std::exchange(time, time + step);
    // A share of a denormal time rounds to 0.
    while (time - early > 1e-9 * time + kTiny) {
      const double middle = (early + time) / 2;
      (lateness(middle) > 0 ? early : time) = middle;
    }
  }
  Vec3 direction = At(time).Clamp(wanted.direction);
  if (shot_->scene.planar()) {
    if (std::abs(direction.z) > 1e-12) return std::nullopt;
    direction.z = 0;
  }
  return Launch{direction, wanted.speed, time};
}

double Mount::LongestTurn() const {
  return std::max({TurnTime(present_, min_), TurnTime(present_, max_),
                   yaw_limited_ ? 0 : 180 * slowness_.yaw_degrees});
}

Shortfall Mount::ShortfallOf(const TimedAim& aim) const {
  const auto left_of = [&](double turn, double slowness) {
    return slowness > 0 ? turn - aim.time / slowness : -kInfinity;
  };
  return {
      std::max(left_of(std::abs(aim.pose.elevation_degrees - present_.elevation_degrees),
                       slowness_.elevation_degrees),
               left_of(YawTurn(present_.yaw_degrees, aim.pose.yaw_degrees), slowness_.yaw_degrees)),
      DegreesBeyondLimits(aim.pose) - kLimitSlack};
}

// With u for the share of the way, an angle is within 4 margin u (1 - u) of its straight line. Each
// limit, and each way of turning, then allows the u at which one parabola is not above zero.
std::optional<Span> Mount::ChanceBetween(const TimedAim& from, const TimedAim& to,
                                         const Angles& margin, double spare) const {
  const auto keep_axis = [&](double Angles::*axis, double start, double change, bool limited,
                             Span& span) {
    const auto keep = [&](double sign, double bound, double bound_change) {
      const double bulge = 4 * (margin.*axis);
      return span.KeepWhereNotAbove(
          {sign * start - bound, sign * change - bound_change - bulge, bulge});
    };
    if (limited &&
        !(keep(1, max_.*axis + kLimitSlack, 0) && keep(-1, kLimitSlack - min_.*axis, 0))) {
      return false;
    }
    if (slowness_.*axis == 0) return true;
    const double reach = from.time / slowness_.*axis + spare;
    const double growth = (to.time - from.time) / slowness_.*axis;
    return keep(1, reach + present_.*axis, growth) && keep(-1, reach - present_.*axis, growth);
  };
  Span by_elevation = {0, 1};
  const double elevation = from.pose.elevation_degrees;
  if (!keep_axis(&Angles::elevation_degrees, elevation, to.pose.elevation_degrees - elevation, true,
                 by_elevation)) {
    return std::nullopt;
  }
  // The aim takes the short way, which may lead past the heading at which the yaw wraps around.
  const double yaw = Near(from.pose.yaw_degrees, present_.yaw_degrees);
  const double swing = Near(to.pose.yaw_degrees - yaw, 0);
  std::optional<Span> chance;
  for (const double turns : {-360.0, 0.0, 360.0}) {
    Span span = by_elevation;
    if (!keep_axis(&Angles::yaw_degrees, yaw + turns, swing, yaw_limited_, span)) continue;
    if (!chance || span.from < chance->from) chance = span;
  }
  return chance;
}

std::optional<Weapon> Mount::NarrowedTo(double time, Weapon weapon) const {
  const auto narrow = [&](double Angles::*axis, bool limited, std::optional<double>& low,
                          std::optional<double>& high) {
    if (slowness_.*axis == 0) return true;
    // Less the slack that every limit has, so that the barrel is never late.
    const double reach = std::max(0.0, time / slowness_.*axis - 2 * kLimitSlack);
    if (!limited && reach >= 180) return true;
    const double least = std::max(present_.*axis - reach, limited ? min_.*axis : -kInfinity);
    const double most = std::min(present_.*axis + reach, limited ? max_.*axis : kInfinity);
    low = least;
    high = most;
    return least <= most;
  };
  weapon.elevation_degrees_per_second = weapon.yaw_degrees_per_second = std::nullopt;
  if (narrow(&Angles::elevation_degrees, true, weapon.min_elevation_degrees,
             weapon.max_elevation_degrees) &&
      narrow(&Angles::yaw_degrees, yaw_limited_, weapon.min_yaw_degrees, weapon.max_yaw_degrees)) {
    return weapon;
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
