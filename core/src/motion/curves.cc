#include "motion/curves.h"

#include <algorithm>
#include <cstddef>

#include "math/elementary.h"

namespace vorhalt::internal {

Motion PiecewiseCurve::At(double clock) const {
  const Piece piece = PieceOf(IndexAt(clock));
  return piece.motion.From(clock - piece.start);
}

double PiecewiseCurve::TimeWithin(double clock, double distance, double limit) const {
  int index = IndexAt(clock);
  const Piece first = PieceOf(index);
  for (Piece piece = first; piece.end() - clock < limit;) {
    piece = PieceOf(++index);
    const Motion apart = piece.motion.RelativeTo(first.motion.From(piece.start - first.start));
    const double room = distance - Length(apart.position);
    const Parabola left = {room, -Length(apart.velocity), -Length(apart.acceleration) / 2};
    const double time = room > 0 ? left.FirstFall() : 0;
    if (time < piece.duration) return std::min(limit, piece.start - clock + time);
  }
  return limit;
}

// The speed on a parabola is greatest at one of its ends.
double PiecewiseCurve::TopSpeedUntil(double clock) const {
  const int last = IndexAt(clock);
  for (auto index = static_cast<int>(top_speeds_.size()); index <= last; ++index) {
    const Piece piece = PieceOf(index);
    const double at_end =
        piece.duration < kInfinity ? Length(piece.motion.VelocityAt(piece.duration)) : 0;
    top_speeds_.push_back(
        std::max({index > 0 ? top_speeds_.back() : 0, Length(piece.motion.velocity), at_end}));
  }
  return std::max(top_speeds_[last], Length(At(clock).velocity));
}

int PathCurve::IndexAt(double clock) const {
  return static_cast<int>(std::ranges::upper_bound(path_.times, clock) - path_.times.begin());
}

Piece PathCurve::PieceOf(int index) const {
  const auto vector = [](const std::vector<double>& list, std::size_t i) {
    return Vec3{list[3 * i], list[3 * i + 1], list[3 * i + 2]};
  };
  const double start = index > 0 ? path_.times[index - 1] : 0;
  const Vec3 from = index > 0 ? vector(path_.positions, index - 1) : start_;
  if (index == std::ssize(path_.times)) return {start, kInfinity, {from - start_}};
  const double duration = path_.times[index] - start;
  const Vec3 push = path_.accelerations.empty() ? Vec3{} : vector(path_.accelerations, index);
  const Vec3 mean_velocity = (vector(path_.positions, index) - from) / duration;
  return {start, duration, {from - start_, mean_velocity - push * (duration / 2), push}};
}

TurnCurve::TurnCurve(const Vec3& velocity, const Vec3& degrees_per_second)
    : degrees_per_second_(Length(degrees_per_second)) {
  const Vec3 axis = Unit(degrees_per_second);
  ahead_ = Across(velocity, axis);
  along_ = velocity - ahead_;
  inward_ = Cross(axis, ahead_);
}

// With h half the angle so far, the chord of the circle is clock sin(h) / h times the velocity
// halfway. That form keeps its precision however slow the turn is.
Motion TurnCurve::At(double clock) const {
  const double rate = degrees_per_second_ * kRadiansPerDegree;
  const SinCos half = SinCosDegrees(degrees_per_second_ * clock / 2);
  const double chord = rate * clock > 1e-9 ? 2 * half.sin / rate : clock;
  const double sin = 2 * half.sin * half.cos;
  const double cos = 1 - 2 * half.sin * half.sin;
  return {along_ * clock + (ahead_ * half.cos + inward_ * half.sin) * chord,
          along_ + ahead_ * cos + inward_ * sin, (inward_ * cos - ahead_ * sin) * rate};
}

// By Taylor's theorem it strays by at most jerk t^3 / 6. After many turns, it is better to add up
// how far each of the two can go.
double TurnCurve::TimeWithin(double /*clock*/, double distance, double limit) const {
  const double speed = Length(ahead_);
  const double rate = degrees_per_second_ * kRadiansPerDegree;
  const double jerk = speed * rate * rate;
  if (jerk * limit * limit * limit <= 6 * distance) return limit;
  const double by_jerk = Exp(Log(6 * distance / jerk + kTiny) / 3);
  return std::min(limit,
                  std::max(by_jerk, Parabola{distance, -2 * speed, -speed * rate / 2}.FirstFall()));
}

}  // namespace vorhalt::internal
