// Zeros and minima of a function of one variable, within a bracket and a fixed number of calls.
#ifndef VORHALT_MATH_ROOTS_H_
#define VORHALT_MATH_ROOTS_H_

#include <cmath>

namespace vorhalt::internal {

struct Point {
  double x = 0;
  double y = 0;
};

// A zero of f between two points whose values differ in sign, to within `width`, or else a jump
// across zero. False position, which halves the weight of an end each time that it stays.
template <typename Function>
Point FindZero(const Function& f, Point a, Point b, double width) {
  constexpr int kMaxCalls = 100;
  double weight = a.y;
  for (int call = 0; call < kMaxCalls && b.y != 0 && std::abs(b.x - a.x) > width; ++call) {
    double x = b.x - b.y * (b.x - a.x) / (b.y - weight);
    // A step of at least half the width closes the bracket once `b` has converged.
    if (std::abs(x - b.x) < width / 2) x = b.x + std::copysign(width / 2, a.x - b.x);
    if (call % 4 == 3 || !((x - a.x) * (x - b.x) < 0)) x = (a.x + b.x) / 2;
    const Point next = {x, f(x)};
    if ((next.y < 0) != (b.y < 0)) {
      a = b;
      weight = b.y;
    } else {
      weight /= 2;
    }
    b = next;
  }
  return std::abs(a.y) < std::abs(b.y) ? a : b;
}

// A local minimum of f in (low, high), to within `width`, by golden sections. `best` lies between
// them and is no higher than either end.
template <typename Function>
Point FindMinimum(const Function& f, double low, Point best, double high, double width) {
  constexpr int kMaxCalls = 100;
  constexpr double kSection = 0.3819660112501051;
  for (int call = 0; call < kMaxCalls && high - low > width; ++call) {
    const bool upward = high - best.x > best.x - low;
    const double x = best.x + kSection * ((upward ? high : low) - best.x);
    const double y = f(x);
    if (y < best.y) {
      (upward ? low : high) = best.x;
      best = {x, y};
    } else {
      (upward ? high : low) = x;
    }
  }
  return best;
}

// The same for a smooth function, in far fewer calls: Brent's method. It moves to the vertex of the
// parabola through the best three points, and by golden sections where that makes poor progress.
template <typename Function>
Point FindSmoothMinimum(const Function& f, Point low, Point best, Point high, double width) {
  constexpr int kMaxCalls = 100;
  constexpr double kSection = 0.3819660112501051;
  Point second = low.y < high.y ? low : high;
  Point third = low.y < high.y ? high : low;
  double last_step = high.x - low.x;
  double step_before = last_step;
  for (int call = 0; call < kMaxCalls && high.x - low.x > width; ++call) {
    const double far_side = (high.x - best.x > best.x - low.x ? high.x : low.x) - best.x;
    const double p = (best.x - second.x) * (best.y - third.y);
    const double q = (best.x - third.x) * (best.y - second.y);
    double step = ((best.x - third.x) * q - (best.x - second.x) * p) / (2 * (p - q));
    // Written so that a step that is not a number fails too.
    if (!(std::abs(step) < step_before / 2 && best.x + step > low.x && best.x + step < high.x)) {
      step = kSection * far_side;
    } else if (std::abs(step) < width / 3) {
      step = std::copysign(width / 3, far_side);
    }
    step_before = last_step;
    last_step = std::abs(step);
    const Point next = {best.x + step, f(best.x + step)};
    if (next.y < best.y) {
      (step > 0 ? low : high) = best;
      third = second;
      second = best;
      best = next;
      continue;
    }
    (step > 0 ? high : low) = next;
    if (next.y < second.y) {
      third = second;
      second = next;
    } else if (next.y < third.y) {
      third = next;
    }
  }
  return best;
}

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_ROOTS_H_
