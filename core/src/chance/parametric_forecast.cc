#include "chance/parametric_forecast.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>
#include <vector>

namespace vorhalt::internal {
namespace {

// The budget charged for generating one piece of a random acceleration, and one of a turn.
// Costly/Jitter and Costly/Spin in `./dev bench chance` take longer if these are too low.
constexpr int kHoldWork = 5;
constexpr int kArcWork = 12;

// The position and velocity at the end of a generated track, or the initial ones if it is empty.
Motion EndOf(const Track& track, const Vec3& first_velocity) {
  if (track.pieces.empty()) return {{}, first_velocity};
  return track.pieces.back().motion.From(track.pieces.back().duration);
}

class ConstantAccelerationForecast final : public Forecast {
 public:
  explicit ConstantAccelerationForecast(const Target& target)
      : motion_{{}, target.velocity, target.acceleration} {}

 private:
  void Start(const MixtureDraw& /*draw*/, SampledTrajectory& trajectory) const override {
    trajectory.drift = motion_;
  }

  Motion motion_;
};

class CourseForecast final : public Forecast {
 public:
  explicit CourseForecast(const TargetCurve* course) : course_(course) {}

 private:
  void Start(const MixtureDraw& /*draw*/, SampledTrajectory& trajectory) const override {
    trajectory.course = course_;
  }

  const TargetCurve* course_;
};

// A random walk of the velocity, with a speed limit. For a target on foot, the motion along `up` is
// deterministic and is kept in the drift. With a course, the walk is the deviation from that.
class RandomAccelerationForecast final : public Forecast {
 public:
  RandomAccelerationForecast(const RandomAcceleration& motion, const Target& target,
                             const TargetCurve* course, const MovementSpace& space)
      : motion_(motion), course_(course), initial_{{}, target.velocity, target.acceleration} {
    const Vec3& up = space.up;
    const Matrix axes = AxesAbout(up);
    const std::array columns = {&basis_.x, &basis_.y, &basis_.z};
    for (const Vec3& axis : {axes.x, axes.y, axes.z}) {
      const bool leaves_plane = space.planar && axis.z != 0;
      if (!leaves_plane && (motion.airborne || axis != up)) *columns[free_axes_++] = axis;
    }
    if (course != nullptr) {
      initial_ = {};
    } else if (!motion.airborne) {
      drift_ = {{}, up * Dot(target.velocity, up), up * Dot(target.acceleration, up)};
      initial_ = initial_.RelativeTo(drift_);
    }
  }

  // Draws the acceleration uniformly from a ball by rejection sampling, and clamps the final
  // velocity to the speed limit. The velocity is linear in between, so a piece that starts within
  // the limit stays within it.
  void Extend(SampledTrajectory& trajectory, double time, Budget& budget) const override {
    Track& track = trajectory.generated;
    const double hold = motion_.hold_time;
    const double per_hold = 1 / hold;
    // In locals, these stay in registers.
    Random random = trajectory.random;
    Motion now = EndOf(track, initial_.velocity);
    double start = track.end();
    double top_square_speed = 0;
    do {
      budget.Spend(kHoldWork);
      const Vec3 push = initial_.acceleration + DrawInUnitBall(random) * motion_.max_acceleration;
      const Vec3 next = Limited(now.velocity + push * hold, track.pieces.size());
      track.pieces.push_back(
          {start, hold, {now.position, now.velocity, (next - now.velocity) * per_hold}});
      now = track.pieces.back().motion.From(hold);
      start += hold;
      top_square_speed = std::max(top_square_speed, Dot(next, next));
    } while (start <= time && track.pieces.size() < kMaxKeptPieces);
    trajectory.random = random;
    track.max_speed = std::max(track.max_speed, std::sqrt(top_square_speed));
  }

 private:
  void Start(const MixtureDraw& /*draw*/, SampledTrajectory& trajectory) const override {
    trajectory.drift = drift_;
    trajectory.generator = this;
    trajectory.course = course_;
    trajectory.generated.max_speed =
        course_ != nullptr ? 0 : std::max(motion_.max_speed, Length(initial_.velocity));
  }

  Vec3 DrawInUnitBall(Random& random) const {
    const int axes = free_axes_;
    Vec3 point;
    do {
      point = {axes > 0 ? random.UniformSigned() : 0, axes > 1 ? random.UniformSigned() : 0,
               axes > 2 ? random.UniformSigned() : 0};
    } while (Dot(point, point) > 1);
    return basis_.Times(point);
  }

  // For the end of the hold with this number. It keeps the course's velocity plus `deviation`
  // within the speed limit, or within the course's own speed where that is more.
  Vec3 Limited(const Vec3& deviation, std::size_t hold) const {
    const Vec3 own = course_ != nullptr ? CourseVelocityAfter(hold) : Vec3{};
    const Vec3 sum = own + deviation;
    const double square_limit = std::max(Square(motion_.max_speed), Dot(own, own));
    const double square = Dot(sum, sum);
    return square > square_limit ? sum * std::sqrt(square_limit / square) - own : deviation;
  }

  // Along the free axes.
  const Vec3& CourseVelocityAfter(std::size_t hold) const {
    while (course_velocities_.size() <= hold) {
      const double time = static_cast<double>(course_velocities_.size() + 1) * motion_.hold_time;
      course_velocities_.push_back(
          basis_.Times(basis_.TransposedTimes(course_->At(time).velocity)));
    }
    return course_velocities_[hold];
  }

  RandomAcceleration motion_;
  const TargetCurve* course_;
  Motion initial_;
  Motion drift_;
  // The first `free_axes_` columns are the axes along which it may accelerate, and the rest are
  // zero.
  Matrix basis_ = {{}, {}, {}};
  int free_axes_ = 0;
  // A cache, since all samples change their acceleration at the same times.
  mutable std::vector<Vec3> course_velocities_;
};

Vec3 TurnAxis(const SteadyTurn& turn, const MovementSpace& space) {
  if (turn.axis) return Unit(*turn.axis);
  const Vec3& up = space.up;
  return space.planar && up.z == 0 ? Vec3{0, 0, 1} : up;
}

// The coordinated turn model: the velocity rotates about an axis at a constant rate, which is drawn
// from a normal distribution. The part of the velocity along the axis is the drift.
class ConstantTurnForecast final : public Forecast {
 public:
  ConstantTurnForecast(const SteadyTurn& turn, const Target& target, const MovementSpace& space)
      : turn_(turn),
        axis_(TurnAxis(turn, space)),
        tangential_velocity_(Across(target.velocity, axis_)) {
    drift_.velocity = target.velocity - tangential_velocity_;
  }

  // Approximates the next 10 degrees of the circle by a parabola through both ends of the arc,
  // which is within 4e-5 radii of it. With h half the arc's angle and v the velocity at its middle,
  // the mean velocity is v sin(h) / h and the velocity changes by 2 sin(h) (axis x v).
  void Extend(SampledTrajectory& trajectory, double /*time*/, Budget& budget) const override {
    budget.Spend(kArcWork);
    constexpr double kArcDegrees = 10;
    constexpr double kSinHalfArc = 0.08715574274765817;
    constexpr double kHalfArcRadians = kArcDegrees / 2 * kRadiansPerDegree;
    const double rate = std::abs(trajectory.degrees_per_second);
    if (rate < 1e-12) return trajectory.generated.Append(kInfinity, {{}, tangential_velocity_});

    const double duration = kArcDegrees / rate;
    const Vec3 axis = trajectory.degrees_per_second < 0 ? -axis_ : axis_;
    const SinCos middle = SinCosDegrees(
        kArcDegrees * (static_cast<double>(trajectory.generated.pieces.size()) + 0.5));
    const Vec3 middle_velocity =
        tangential_velocity_ * middle.cos + Cross(axis, tangential_velocity_) * middle.sin;
    const Vec3 velocity_change = Cross(axis, middle_velocity) * (2 * kSinHalfArc);
    trajectory.generated.Append(
        duration, {EndOf(trajectory.generated, {}).position,
                   middle_velocity * (kSinHalfArc / kHalfArcRadians) - velocity_change / 2,
                   velocity_change / duration});
  }

 private:
  void Start(const MixtureDraw& /*draw*/, SampledTrajectory& trajectory) const override {
    trajectory.drift = drift_;
    trajectory.generator = this;
    // The parabolas are slightly faster at their ends than the circle, by less than 1%.
    trajectory.generated.max_speed = 1.01 * Length(tangential_velocity_);
    trajectory.degrees_per_second = turn_.degrees_per_second;
    if (turn_.deviation_degrees_per_second > 0) {
      trajectory.degrees_per_second +=
          turn_.deviation_degrees_per_second * trajectory.random.Normals()[0];
    }
  }

  SteadyTurn turn_;
  Vec3 axis_;
  Vec3 tangential_velocity_;
  Motion drift_;
};

// One track for each path of positive weight, drawn with a probability proportional to that weight.
class PathMixtureForecast final : public Forecast {
 public:
  PathMixtureForecast(const WeightedPaths& motion, const Target& target) {
    double total = 0;
    for (const Path& path : motion.paths) {
      if (path.weight == 0) continue;
      cumulative_probabilities_.push_back(total += path.weight);
      Track& track = tracks_.emplace_back();
      const double speed = path.speed.value_or(Length(target.velocity));
      Vec3 position;
      for (const Vec3& waypoint : path.waypoints) {
        const Vec3 next = waypoint - target.position;
        const double length = Length(next - position);
        if (length > 0) track.Append(length / speed, {position, Unit(next - position) * speed});
        position = next;
      }
      track.Append(kInfinity, {position});
    }
    for (double& cumulative : cumulative_probabilities_) cumulative /= total;
  }

 private:
  void Start(const MixtureDraw& draw, SampledTrajectory& trajectory) const override {
    const auto drawn = std::upper_bound(cumulative_probabilities_.begin(),
                                        cumulative_probabilities_.end(), draw.quantile);
    trajectory.track = &tracks_[drawn - cumulative_probabilities_.begin()];
  }

  std::vector<Track> tracks_;
  // Element i is the probability of tracks 0 to i together. The last is 1.
  std::vector<double> cumulative_probabilities_;
};

}  // namespace

ForecastPtr ParametricForecast(const StatedMotion& motion, const Target& target,
                               const TargetCurve* course, const MovementSpace& space) {
  if (const auto* random = std::get_if<RandomAcceleration>(&motion)) {
    return std::make_unique<RandomAccelerationForecast>(*random, target, course, space);
  }
  if (const auto* turn = std::get_if<SteadyTurn>(&motion)) {
    return std::make_unique<ConstantTurnForecast>(*turn, target, space);
  }
  if (const auto* paths = std::get_if<WeightedPaths>(&motion)) {
    return std::make_unique<PathMixtureForecast>(*paths, target);
  }
  if (course != nullptr) return std::make_unique<CourseForecast>(course);
  return std::make_unique<ConstantAccelerationForecast>(target);
}

}  // namespace vorhalt::internal
