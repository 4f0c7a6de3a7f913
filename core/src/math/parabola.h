// Motion under constant acceleration, in space and along one axis.
#ifndef VORHALT_MATH_PARABOLA_H_
#define VORHALT_MATH_PARABOLA_H_

#include <array>
#include <cmath>

#include "math/matrix.h"
#include "math/vector.h"

namespace vorhalt::internal {

// value + slope t + bend t^2.
struct Parabola {
  double value = 0;
  double slope = 0;
  double bend = 0;

  double At(double t) const { return value + (slope + bend * t) * t; }
  double SlopeAt(double t) const { return slope + 2 * bend * t; }
  // The same curve with its clock started at t.
  Parabola From(double t) const { return {At(t), SlopeAt(t), bend}; }
  Parabola Minus(double level, double rate = 0) const {
    return {value - level, slope - rate, bend};
  }
  Parabola Negated() const { return {-value, -slope, -bend}; }

  // For value >= 0: the first t >= 0 at which the curve comes down to zero, or infinity.
  double FirstFall() const {
    const double discriminant = slope * slope - 4 * value * bend;
    if (discriminant < 0) return kInfinity;
    if (slope < 0) return 2 * value / (std::sqrt(discriminant) - slope);
    return bend < 0 ? (slope + std::sqrt(discriminant)) / (-2 * bend) : kInfinity;
  }

  // Both zeros, in no order. One that does not exist is infinite.
  std::array<double, 2> Zeros() const {
    const double discriminant = slope * slope - 4 * value * bend;
    if (discriminant < 0) return {kInfinity, kInfinity};
    const double q = -(slope + std::copysign(std::sqrt(discriminant), slope)) / 2;
    return {q == 0 ? kInfinity : value / q, bend == 0 ? kInfinity : q / bend};
  }
};

// A stretch of time.
struct Span {
  double from = 0;
  double to = 0;

  // Trims both ends to where `curve` is at most zero, and says whether anything is left.
  bool KeepWhereNotAbove(const Parabola& curve) {
    const double first = curve.At(from);
    const double last = curve.At(to);
    if (first > 0) {
      if (last > 0 && curve.bend <= 0) return false;
      from += Parabola{first, curve.SlopeAt(from), curve.bend}.FirstFall();
      if (from > to) {
        from = to;
        return last <= 0;
      }
    }
    if (last > 0) {
      to = std::max(from, to - Parabola{last, -curve.SlopeAt(to), curve.bend}.FirstFall());
    }
    return true;
  }
};

struct Motion {
  Vec3 position = {};
  Vec3 velocity = {};
  Vec3 acceleration = {};

  Vec3 PositionAt(double t) const { return position + (velocity + acceleration * (t / 2)) * t; }
  Vec3 VelocityAt(double t) const { return velocity + acceleration * t; }
  // The same motion with its clock started at t.
  Motion From(double t) const { return {PositionAt(t), VelocityAt(t), acceleration}; }

  // As seen from `other`.
  Motion RelativeTo(const Motion& other) const {
    return {position - other.position, velocity - other.velocity,
            acceleration - other.acceleration};
  }

  // With each vector's components taken along the columns of `axes`.
  Motion Along(const Matrix& axes) const {
    return {axes.TransposedTimes(position), axes.TransposedTimes(velocity),
            axes.TransposedTimes(acceleration)};
  }

  Parabola Along(const Vec3& axis) const {
    return {Dot(position, axis), Dot(velocity, axis), Dot(acceleration, axis) / 2};
  }

  Parabola AlongAxis(int axis) const {
    return {Component(position, axis), Component(velocity, axis),
            Component(acceleration, axis) / 2};
  }

  // No less than the distance that is covered in `duration`.
  double MostTravel(double duration) const {
    return (SumOfSizes(velocity) + SumOfSizes(acceleration) * (duration / 2)) * duration;
  }
};

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_PARABOLA_H_
