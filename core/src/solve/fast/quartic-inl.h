// The kernel for vacuum. At the flight time t the reachable set is a sphere of radius R = barrel +
// speed t, whose centre falls and drifts with the inherited velocity. With r = p + v t + a t^2 / 2
// the target as seen from that centre, an arc is a root of the quartic f = r.r - R^2, and its
// direction is that of r.
//
// The kernel advances from t = 0. About the present t,
//   f(t + h) = f0 + 2 f1 h + (f2 + f3 h + f4 h^2) h^2.
// It puts a constant `bend` in place of f3 h + f4 h^2, chosen so that the resulting parabola lies
// between f and zero for all h up to a limit, and steps to the first zero of that parabola. So it
// cannot step over a root, a parabola without a zero proves a miss, and near a root it converges
// faster than Newton's method. After a root it goes on with -f.
//
// The coefficients are computed afresh from r at each step, which keeps their rounding errors
// relative to R. None is divided by f4 alone or compared with a fixed number, so a world without
// gravity and a target in free fall are no special cases.
#if defined(VORHALT_SOLVE_FAST_QUARTIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_SOLVE_FAST_QUARTIC_INL_H_
#undef VORHALT_SOLVE_FAST_QUARTIC_INL_H_
#else
#define VORHALT_SOLVE_FAST_QUARTIC_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

#include "solve/fast/problems-inl.h"
#include "vorhalt/limits.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// A root is reached when |f| is at most this share of R^2: a miss of a tenth of the promise.
inline constexpr double kResidual = kVacuumTolerance / 5;
// Each parabola is moved this share closer to zero, so that the rounding of its discriminant cannot
// hide a root.
inline constexpr double kRoundingMargin = 2e-15;

// One vector of searches.
template <class D, Wanted kWanted>
struct QuarticKernel {
  using V = hn::Vec<D>;

  static constexpr int kMaxRoots = kWanted == Wanted::kFirst ? 1 : 4;
  // Grazing shots take up to about 40 steps a root.
  static constexpr int kMaxRounds = 400;

  static HWY_INLINE V Splat(double value) { return hn::Set(D(), value); }

  HWY_INLINE void Start(const FlightModel& model, const ProblemLanes<D>& lanes) {
    p = lanes.target.position;
    v = lanes.target.velocity - lanes.launcher.inherited;
    half_a = (lanes.target.acceleration - Broadcast(D(), model.gravity)) * Splat(0.5);
    speed = lanes.speed;
    barrel = lanes.launcher.barrel;
    horizon = Splat(model.max_time);
    side = hn::IfThenElseZero(lanes.wanted, Splat(1));
    f4 = Inner(half_a, half_a);
    quarter_over_f4 = Splat(0.25) / (f4 + Splat(kTiny * kTiny));
    time = found = last_root = Splat(0);
    trust = Splat(kMaxTime);
    for (V& root : roots) root = Splat(0);
    radius = barrel;
    Plan(p, v);
  }

  // Lays the parabola for the next step, from r and its derivative.
  HWY_INLINE void Plan(const Triple<V>& r, const Triple<V>& dr) {
    const V zero = Splat(0);
    const V f0 = Inner(r, r) - radius * radius;
    f1 = Inner(r, dr) - speed * radius;
    f2 = (Inner(dr, dr) - speed * speed) + Splat(2) * Inner(r, half_a);
    f3 = Splat(2) * Inner(dr, half_a);

    // Outside the sphere, f3 h + f4 h^2 is never below its vertex, nor below f3 h. Inside, it is
    // nowhere above both its ends.
    const V left = horizon - time;
    const V near = hn::Min(trust, left);
    const V falling = hn::Min(f3, zero);
    const V vertex = hn::Neg(falling * falling) * quarter_over_f4;
    bend = hn::Max(vertex, falling * near);
    limit = hn::IfThenElse(bend > vertex, near, left);
    if constexpr (kWanted == Wanted::kAll) {
      const auto inside = side < zero;
      bend = hn::IfThenElse(inside, hn::Max(zero, (f3 + f4 * near) * near), bend);
      limit = hn::IfThenElse(inside, near, limit);
    }

    const V height = hn::Max(Sided(f0), zero);
    margin = height * Splat(kRoundingMargin);
    a = height * Splat(1 - kRoundingMargin);
    b = Sided(f1);
    c = Sided(f2 + bend);
  }

  // Finds that parabola's first zero, before each Step. It is apart so that all vectors can take it
  // in a row, and their square roots and divisions overlap.
  HWY_INLINE void BeforeStep() {
    const V zero = Splat(0);
    const V discriminant = b * b - a * c;
    const V sum = hn::Sqrt(hn::Max(discriminant, zero)) + hn::Abs(b);
    const auto descends = b < zero;
    const auto falls = hn::And(discriminant >= zero, hn::Or(descends, c < zero));
    fall = hn::IfThenElse(falls, hn::IfThenElse(descends, a, sum), Splat(kInfinity)) /
           hn::IfThenElse(falls, hn::IfThenElse(descends, sum, hn::Neg(c)), Splat(1));
  }

  // One step in each lane that is still searching. Says whether any is left.
  HWY_INLINE bool Step() {
    const V zero = Splat(0);
    const V left = horizon - time;
    const auto lands = fall <= limit;
    const V h = hn::IfThenElse(lands, fall, limit);

    // Where the parabola is zero, f is just what the parabola left out.
    const V residual = h * h * hn::Abs((f3 + f4 * h) * h - bend) + margin;
    const V next_radius = radius + speed * h;
    const auto searching = side != zero;
    const auto at_root = hn::And(hn::And(hn::And(searching, lands),
                                         residual <= Splat(kResidual) * next_radius * next_radius),
                                 Sided(f1 + f2 * h) <= zero);
    time = hn::IfThenElse(searching, hn::Min(time + h, horizon), time);
    trust = Splat(4) * h;
    side = hn::IfThenZeroElse(hn::AndNot(lands, h >= left), side);
    if constexpr (kWanted == Wanted::kFirst) {
      roots[0] = hn::IfThenElse(at_root, time, roots[0]);
      found = hn::IfThenElse(at_root, Splat(1), found);
      side = hn::IfThenZeroElse(at_root, side);
    } else if (!hn::AllFalse(D(), at_root)) {
      PassRoot(at_root);
    }
    if (hn::AllTrue(D(), side == zero)) return false;

    const Triple<V> gained = half_a * time;
    const Triple<V> mean = v + gained;
    radius = barrel + speed * time;
    Plan(p + mean * time, mean + gained);
    return true;
  }

  // `value` with the sign that makes f positive. The search for the first root is always outside.
  HWY_INLINE V Sided(V value) const { return kWanted == Wanted::kFirst ? value : side * value; }

  HWY_INLINE void PassRoot(hn::Mask<D> at_root) {
    // A double root is met twice at one time, and counts once. If rounding makes more than four
    // roots, the last one replaces the fourth.
    const auto fresh = hn::And(at_root, time > last_root);
    found = hn::IfThenElse(fresh, hn::Min(found + Splat(1), Splat(kMaxRoots)), found);
    for (int i = 0; i < kMaxRoots; ++i) {
      roots[i] = hn::IfThenElse(hn::And(fresh, found == Splat(i + 1)), time, roots[i]);
    }
    last_root = hn::IfThenElse(fresh, time, last_root);
    side = hn::IfThenElse(at_root, hn::Neg(side), side);
    // After a root, look ahead for as long as the acceleration takes to add up to the muzzle speed.
    trust = hn::IfThenElse(at_root, speed * hn::Sqrt(quarter_over_f4), trust);
  }

  HWY_INLINE hn::Mask<D> Unfinished() const { return side != Splat(0); }

  HWY_INLINE Triple<V> Direction(int root) const {
    // Where r has rounded to zero, any direction hits. Take that of the target at the launch.
    const Triple<V> exact = p + (v + half_a * roots[root]) * roots[root];
    const auto lost = Inner(exact, exact) < Splat(kTiny * kTiny);
    const Triple<V> r = Blend(lost, p, exact);
    return r * (Splat(1) / hn::Sqrt(Inner(r, r)));
  }

  Triple<V> p;
  Triple<V> v;
  Triple<V> half_a;
  V speed;
  V barrel;
  V horizon;
  V f4;
  V quarter_over_f4;

  V time;
  // 1 outside the sphere, -1 inside, 0 once the search is over.
  V side;
  // How far ahead the next `bend` is asked to hold.
  V trust;
  V found;
  V last_root;
  std::array<V, kMaxRoots> roots;

  // From Plan to Step.
  V radius;
  V f1;
  V f2;
  V f3;
  V bend;
  V limit;
  V margin;
  // The parabola is a + 2 b h + c h^2.
  V a;
  V b;
  V c;
  // To its first zero, or infinity.
  V fall;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_SOLVE_FAST_QUARTIC_INL_H_
