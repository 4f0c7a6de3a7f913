// A quadratic in time, and the times at which it crosses zero.
#ifndef VORHALT_MATH_PARABOLA_H_
#define VORHALT_MATH_PARABOLA_H_

#include <algorithm>
#include <array>
#include <cmath>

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

  // A quick test, which may say no for a curve that bends upwards and only comes near zero.
  bool IsPositiveUntil(double t) const {
    return value > 0 && value + (slope + std::min(bend, 0.0) * t) * t > 0;
  }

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

// An interval of time.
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

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_PARABOLA_H_
