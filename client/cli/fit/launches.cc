#include "client/cli/fit/launches.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "client/cli/fit/roundness.h"
#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

// A clock that starts at 0 says where the launch is, and only round positions overrule it.
constexpr double kAgainstClockBits = -12;
// The most frames by which a log may start late without its clock saying so.
constexpr int kMostUncountedTicks = 6;

constexpr double kDegrees = 180 / std::numbers::pi;

// One figure of every shot. A value that an earlier shot had is evidence of its own, but its being
// round is none a second time.
class Series {
 public:
  // `size` is as in RoundnessBits.
  double Add(const Estimate& figure, double size) {
    const Estimate wider = {figure.value, figure.error + most_error_};
    const bool repeats = std::ranges::any_of(
        earlier_, [&](double value) { return std::abs(value - figure.value) <= wider.error; });
    const double bits =
        repeats ? RoundnessBits(wider, size, earlier_) : RoundnessBits(figure, size);
    earlier_.push_back(figure.value);
    most_error_ = std::max(most_error_, figure.error);
    return bits;
  }

 private:
  std::vector<double> earlier_;
  double most_error_ = 0;
};

}  // namespace

std::vector<LaunchTimes> PossibleLaunchTimes(const Log& log) {
  const std::vector<int> none(log.shots.size(), 0), one(log.shots.size(), 1);
  std::vector<int> since_zero;
  for (const LoggedShot& shot : log.shots) {
    const double ticks = shot.rows[0].time / log.frame_time;
    if (ticks < -0.1 || ticks > kMaxTicks || std::abs(ticks - std::round(ticks)) > 0.1) break;
    since_zero.push_back(static_cast<int>(std::round(ticks)));
  }
  std::vector<LaunchTimes> times;
  if (since_zero.size() == none.size() && since_zero != none && since_zero != one) {
    times.push_back({since_zero});
  }
  times.push_back({none});
  times.push_back({one, since_zero == none ? kAgainstClockBits : 0});
  for (int ticks = 2; ticks <= kMostUncountedTicks; ++ticks) {
    times.push_back({std::vector(none.size(), ticks), 2 * kAgainstClockBits});
  }
  return times;
}

Model LaunchedAt(const LaunchTimes& times, Model model, const Log& log) {
  for (std::size_t shot = 0; shot < model.launches.size(); ++shot) {
    Launch& launch = model.launches[shot];
    const double earlier = (times.ticks_before[shot] - launch.ticks_before) * log.frame_time;
    launch.ticks_before = times.ticks_before[shot];
    const Vec3 velocity = launch.direction * launch.speed - model.gravity() * earlier;
    if (earlier == 0 || velocity == Vec3{}) continue;
    launch.direction = Normalized(velocity);
    launch.speed = std::max(0.0, Length(velocity) - model.figures[kThrust] * earlier);
  }
  return model;
}

double PositionBits(const Model& model, const Errors& errors, const Log& log) {
  double bits = 0;
  for (const auto axis : kAxes) {
    Series series;
    for (std::size_t shot = 0; shot < model.launches.size(); ++shot) {
      bits += series.Add({model.launches[shot].position.*axis, errors.positions[shot]},
                         log.top_speed * log.frame_time);
    }
  }
  return bits;
}

// People type either the components, or a speed and two angles.
double VelocityBits(const Model& model, const Errors& errors, const Log& log) {
  const Vec3 up = NearestAxis(-model.gravity());
  const Vec3 north = {up.y, up.z, up.x}, east = Cross(up, north);
  std::array<Series, 3> components;
  Series speeds, elevations, yaws;
  double by_components = 0, by_angles = 0;
  for (std::size_t shot = 0; shot < model.launches.size(); ++shot) {
    const Launch& launch = model.launches[shot];
    const Vec3 velocity = launch.direction * launch.speed;
    const double error = errors.velocities[shot];
    for (std::size_t i = 0; i < kAxes.size(); ++i) {
      by_components += components[i].Add({velocity.*kAxes[i], error}, log.top_speed);
    }
    by_angles += speeds.Add({launch.speed, error}, log.top_speed);
    const double level = Length(Perpendicular(velocity, up));
    by_angles += elevations.Add({kDegrees * std::atan2(Dot(velocity, up), level),
                                 kDegrees * error / (launch.speed + error)},
                                90);
    by_angles += yaws.Add({kDegrees * std::atan2(Dot(velocity, east), Dot(velocity, north)),
                           kDegrees * error / (level + error)},
                          90);
  }
  return std::max(by_components, by_angles);
}

}  // namespace vorhalt::fit
