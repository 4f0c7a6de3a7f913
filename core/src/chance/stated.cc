#include "chance/stated.h"

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

namespace vorhalt::internal {
namespace {

// The work of one piece of a wandering, and of a turn.
constexpr int kHoldWork = 5;
constexpr int kArcWork = 12;

// Where a future's own track has got to.
Motion EndOf(const Track& track, const Vec3& first_velocity) {
  if (track.pieces.empty()) return {{}, first_velocity};
  return track.pieces.back().motion.From(track.pieces.back().duration);
}

class Course final : public Forecast {
 public:
  explicit Course(const Target& target) : course_{{}, target.velocity, target.acceleration} {}

 private:
  void Start(const Lot& /*lot*/, Future& future) const override { future.drift = course_; }

  Motion course_;
};

class Wandering final : public Forecast {
 public:
  Wandering(const RandomAcceleration& motion, const Target& target, const Field& field)
      : motion_(motion), own_{{}, target.velocity, target.acceleration} {
    const Vec3& up = field.up;
    const Matrix axes = AxesAbout(up);
    for (const Vec3& axis : {axes.x, axes.y, axes.z}) {
      const bool leaves_plane = field.planar && axis.z != 0;
      if (!leaves_plane && (motion.airborne || axis != up)) free_axes_.push_back(axis);
    }
    if (!motion.airborne) {
      drift_ = {{}, up * Dot(target.velocity, up), up * Dot(target.acceleration, up)};
      own_ = own_.RelativeTo(drift_);
    }
  }

  // A velocity that moves straight between two within the limit stays within it.
  void Grow(Future& future, Budget& budget) const override {
    budget.Spend(kHoldWork);
    Vec3 push;
    do {
      push = {};
      for (const Vec3& axis : free_axes_) push = push + axis * future.random.Signed();
    } while (Dot(push, push) > 1);
    const Motion now = EndOf(future.own, own_.velocity);
    Vec3 next =
        now.velocity + (own_.acceleration + push * motion_.max_acceleration) * motion_.hold_time;
    if (Dot(next, next) > Square(motion_.max_speed)) next = Unit(next) * motion_.max_speed;
    future.own.Append(motion_.hold_time,
                      {now.position, now.velocity, (next - now.velocity) / motion_.hold_time});
  }

 private:
  void Start(const Lot& /*lot*/, Future& future) const override {
    future.drift = drift_;
    future.grower = this;
    future.own.top_speed = std::max(motion_.max_speed, Length(own_.velocity));
  }

  RandomAcceleration motion_;
  Motion own_;
  Motion drift_;
  std::vector<Vec3> free_axes_;
};

Vec3 TurnAxis(const SteadyTurn& turn, const Field& field) {
  if (turn.axis) return Unit(*turn.axis);
  const Vec3& up = field.up;
  return field.planar && up.z == 0 ? Vec3{0, 0, 1} : up;
}

class Turning final : public Forecast {
 public:
  Turning(const SteadyTurn& turn, const Target& target, const Field& field)
      : turn_(turn), axis_(TurnAxis(turn, field)), circling_(Across(target.velocity, axis_)) {
    drift_.velocity = target.velocity - circling_;
  }

  // A parabola through both ends of an arc of 10 degrees strays by 4e-5 of the circle's radius.
  void Grow(Future& future, Budget& budget) const override {
    budget.Spend(kArcWork);
    constexpr double kArcDegrees = 10;
    constexpr double kHalfSin = 0.08715574274765817;
    constexpr double kHalfRadians = kArcDegrees / 2 * kRadiansPerDegree;
    const double rate = std::abs(future.degrees_per_second);
    if (rate < 1e-12) return future.own.Append(kInfinity, {{}, circling_});

    const double duration = kArcDegrees / rate;
    const Vec3 axis = future.degrees_per_second < 0 ? -axis_ : axis_;
    const SinCos middle =
        SinCosDegrees(kArcDegrees * (static_cast<double>(future.own.pieces.size()) + 0.5));
    const Vec3 heading = circling_ * middle.cos + Cross(axis, circling_) * middle.sin;
    const Vec3 change = Cross(axis, heading) * (2 * kHalfSin);
    future.own.Append(
        duration, {EndOf(future.own, {}).position, heading * (kHalfSin / kHalfRadians) - change / 2,
                   change / duration});
  }

 private:
  void Start(const Lot& /*lot*/, Future& future) const override {
    future.drift = drift_;
    future.grower = this;
    // The parabolas are a little faster at their ends than the circle.
    future.own.top_speed = 1.01 * Length(circling_);
    future.degrees_per_second = turn_.degrees_per_second;
    if (turn_.deviation_degrees_per_second > 0) {
      future.degrees_per_second += turn_.deviation_degrees_per_second * future.random.Normals()[0];
    }
  }

  SteadyTurn turn_;
  Vec3 axis_;
  Vec3 circling_;
  Motion drift_;
};

class Routes final : public Forecast {
 public:
  Routes(const WeightedPaths& motion, const Target& target) {
    double total = 0;
    for (const Path& path : motion.paths) {
      if (path.weight == 0) continue;
      totals_.push_back(total += path.weight);
      Track& track = tracks_.emplace_back();
      const double speed = path.speed.value_or(Length(target.velocity));
      Vec3 at;
      for (const Vec3& waypoint : path.waypoints) {
        const Vec3 next = waypoint - target.position;
        const double length = Length(next - at);
        if (length > 0) track.Append(length / speed, {at, Unit(next - at) * speed});
        at = next;
      }
      track.Append(kInfinity, {at});
    }
    for (double& so_far : totals_) so_far /= total;
  }

 private:
  void Start(const Lot& lot, Future& future) const override {
    const auto drawn = std::upper_bound(totals_.begin(), totals_.end(), lot.pick);
    future.track = &tracks_[drawn - totals_.begin()];
  }

  std::vector<Track> tracks_;
  // The probability of each track and all before it. The last is 1.
  std::vector<double> totals_;
};

}  // namespace

ForecastPtr StatedForecast(const StatedMotion& motion, const Target& target, const Field& field) {
  if (const auto* random = std::get_if<RandomAcceleration>(&motion)) {
    return std::make_unique<Wandering>(*random, target, field);
  }
  if (const auto* turn = std::get_if<SteadyTurn>(&motion)) {
    return std::make_unique<Turning>(*turn, target, field);
  }
  if (const auto* paths = std::get_if<WeightedPaths>(&motion)) {
    return std::make_unique<Routes>(*paths, target);
  }
  return std::make_unique<Course>(target);
}

}  // namespace vorhalt::internal
