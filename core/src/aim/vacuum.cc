// All shots fired at once lie on a sphere of radius R = barrel + speed t, whose centre falls and
// drifts with the inherited velocity. With r = p + v t + a t^2 / 2 the target as seen from that
// centre, an aim is a root of the quartic f = r.r - R^2, and its direction is that of r.
//
// The kernel marches from t = 0. About the present t,
//   f(t + h) = f0 + 2 f1 h + (f2 + f3 h + f4 h^2) h^2.
// It puts a constant `bend` in place of f3 h + f4 h^2, chosen so that the parabola lies between f
// and zero for all h up to a limit, and steps to that parabola's first zero. So it cannot step over
// a root, a parabola without a zero proves a miss, and near a root it converges faster than
// Newton's method. After a root it goes on with -f.
//
// The coefficients come afresh from r at each step, which keeps their rounding relative to R. None
// is divided by f4 alone or compared with a fixed number, so space and free fall are no special
// cases.
#include "aim/vacuum.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "aim/vacuum.cc"
#include <hwy/foreach_target.h>
// The headers below are read once for each instruction set.
#include <hwy/highway.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {
namespace {

// A root is reached when |f| is at most this share of R^2.
constexpr double kResidual = 2e-14;
// Each parabola starts this share closer to zero, which outweighs the rounding of its discriminant.
constexpr double kShade = 2e-15;
// Grazing shots take up to about 40 steps a root.
constexpr int kMaxMarchSteps = 400;
constexpr int kMaxRoots = 4;

// One vector of searches.
template <class D>
struct Quartics {
  using V = hn::Vec<D>;

  static HWY_INLINE V Splat(double value) { return hn::Set(D(), value); }

  HWY_INLINE Triple<V> TargetAt(V t) const { return p + (v + half_a * t) * t; }

  HWY_INLINE void Start(const Vec3& gravity, std::span<const Engagement> engagements) {
    std::array<LaneArray, 12> in;
    for (std::size_t lane = 0; lane < hn::Lanes(D()); ++lane) {
      const Engagement& e = engagements[std::min(lane, engagements.size() - 1)];
      const Motion m = e.target.RelativeTo({{}, e.inherited, gravity});
      const std::array<double, 12> row = {
          m.position.x,     m.position.y, m.position.z,     m.velocity.x,
          m.velocity.y,     m.velocity.z, m.acceleration.x, m.acceleration.y,
          m.acceleration.z, e.speed,      e.barrel,         e.point_blank() ? 0.0 : 1.0};
#pragma GCC unroll 12
      for (std::size_t i = 0; i < row.size(); ++i) in[i][lane] = row[i];
    }
    const D d;
    p = {hn::LoadU(d, in[0].data()), hn::LoadU(d, in[1].data()), hn::LoadU(d, in[2].data())};
    v = {hn::LoadU(d, in[3].data()), hn::LoadU(d, in[4].data()), hn::LoadU(d, in[5].data())};
    half_a = {hn::LoadU(d, in[6].data()), hn::LoadU(d, in[7].data()), hn::LoadU(d, in[8].data())};
    half_a = half_a * Splat(0.5);
    speed = hn::LoadU(d, in[9].data());
    barrel = hn::LoadU(d, in[10].data());
    side = hn::LoadU(d, in[11].data());
    f4 = Inner(half_a, half_a);
    quarter_over_f4 = Splat(0.25) / (f4 + Splat(kTiny * kTiny));
    time = found = last_root = Splat(0);
    trust = Splat(kMaxTime);
    for (V& root : roots) root = Splat(0);
  }

  // One step in each lane that is still searching. Says whether any is left.
  template <Wanted kWanted>
  HWY_INLINE bool Step(V horizon) {
    const V zero = Splat(0);
    const Triple<V> gained = half_a * time;
    const Triple<V> mean = v + gained;
    const Triple<V> r = p + mean * time;
    const Triple<V> dr = mean + gained;
    const V radius = barrel + speed * time;
    const V f0 = Inner(r, r) - radius * radius;
    const V f1 = Inner(r, dr) - speed * radius;
    const V f2 = (Inner(dr, dr) - speed * speed) + Splat(2) * Inner(r, half_a);
    const V f3 = Splat(2) * Inner(dr, half_a);

    // Outside the sphere, f3 h + f4 h^2 is never below its vertex, nor below f3 h. Inside, it is
    // nowhere above both its ends.
    const V left = horizon - time;
    const V near = hn::Min(trust, left);
    const V falling = hn::Min(f3, zero);
    const V vertex = hn::Neg(falling * falling) * quarter_over_f4;
    V bend = hn::Max(vertex, falling * near);
    V limit = hn::IfThenElse(bend > vertex, near, left);
    if constexpr (kWanted == Wanted::kAll) {
      const auto inside = side < zero;
      bend = hn::IfThenElse(inside, hn::Max(zero, (f3 + f4 * near) * near), bend);
      limit = hn::IfThenElse(inside, near, limit);
    }

    const V height = hn::Max(side * f0, zero);
    const V shade = height * Splat(kShade);
    const V a = height - shade;
    const V b = side * f1;
    const V c = side * (f2 + bend);
    const V discriminant = b * b - a * c;
    const V sum = hn::Sqrt(hn::Max(discriminant, zero)) + hn::Abs(b);
    const auto descends = b < zero;
    const auto falls = hn::And(discriminant >= zero, hn::Or(descends, c < zero));
    const V fall = hn::IfThenElse(descends, a, sum) /
                   hn::IfThenElse(falls, hn::IfThenElse(descends, sum, hn::Neg(c)), Splat(1));
    const auto lands = hn::And(falls, fall <= limit);
    const V h = hn::IfThenElse(lands, fall, limit);

    // What the parabola left out is the value of f where it lands.
    const V residual = h * h * hn::Abs((f3 + f4 * h) * h - bend) + shade;
    const V next_radius = radius + speed * h;
    const auto searching = side != zero;
    const auto at_root = hn::And(hn::And(hn::And(searching, lands),
                                         residual <= Splat(kResidual) * next_radius * next_radius),
                                 side * (f1 + f2 * h) <= zero);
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
    return !hn::AllTrue(D(), side == zero);
  }

  HWY_INLINE void PassRoot(hn::Mask<D> at_root) {
    // A double root is met twice at one time. Should rounding split one further, the last stands.
    const auto fresh = hn::And(at_root, time > last_root);
    found = hn::IfThenElse(fresh, hn::Min(found + Splat(1), Splat(kMaxRoots)), found);
    for (int i = 0; i < kMaxRoots; ++i) {
      roots[i] = hn::IfThenElse(hn::And(fresh, found == Splat(i + 1)), time, roots[i]);
    }
    last_root = hn::IfThenElse(fresh, time, last_root);
    side = hn::IfThenElse(at_root, hn::Neg(side), side);
    // The time in which the acceleration matches the speed.
    trust = hn::IfThenElse(at_root, speed * hn::Sqrt(quarter_over_f4), trust);
  }

  HWY_INLINE void Report(Wanted wanted, std::span<Arcs> out) const {
    const D d;
    const LaneArray counts = Spilled(d, found);
    const LaneArray sides = Spilled(d, side);
    const LaneArray speeds = Spilled(d, speed);
    for (std::size_t lane = 0; lane < out.size(); ++lane) {
      const bool stopped = wanted == Wanted::kFirst && counts[lane] > 0;
      out[lane].count = static_cast<int>(counts[lane]);
      out[lane].rest = stopped ? Arcs::Rest::kUnwanted : Arcs::Rest::kNone;
      if (sides[lane] != 0) out[lane].rest = Arcs::Rest::kUnknown;
    }
    for (int i = 0; i < kMaxRoots && !hn::AllFalse(d, found > Splat(i)); ++i) {
      // Where rounding has swallowed r, every direction is as good as the target's first one.
      const Triple<V> exact = TargetAt(roots[i]);
      const auto lost = Inner(exact, exact) < Splat(kTiny * kTiny);
      const Triple<V> r = {hn::IfThenElse(lost, p.x, exact.x), hn::IfThenElse(lost, p.y, exact.y),
                           hn::IfThenElse(lost, p.z, exact.z)};
      const Triple<V> direction = r * (Splat(1) / hn::Sqrt(Inner(r, r)));
      const LaneArray times = Spilled(d, roots[i]);
      const Triple<LaneArray> aim = {Spilled(d, direction.x), Spilled(d, direction.y),
                                     Spilled(d, direction.z)};
      for (std::size_t lane = 0; lane < out.size(); ++lane) {
        out[lane].arcs[i] = {times[lane], {aim.x[lane], aim.y[lane], aim.z[lane]}, speeds[lane]};
      }
    }
  }

  Triple<V> p;
  Triple<V> v;
  Triple<V> half_a;
  V speed;
  V barrel;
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
};

// The vectors take their steps in turn, so that one's square root and division overlap the next
// one's sums. A vector leaves the round when its last lane is done.
template <class D, int kShots, Wanted kWanted>
void SolveBlock(const FlightModel& model, std::span<const Engagement> engagements,
                std::span<Arcs> arcs) {
  constexpr std::size_t kLanes = hn::MaxLanes(D());
  std::array<Quartics<D>, kShots / kLanes> vectors;
  std::array<Quartics<D>*, kShots / kLanes> round;
  const std::size_t count = (engagements.size() + kLanes - 1) / kLanes;
  const auto lanes_of = [&](std::size_t i) {
    return std::min(kLanes, engagements.size() - i * kLanes);
  };
  for (std::size_t i = 0; i < count; ++i) {
    vectors[i].Start(model.gravity, engagements.subspan(i * kLanes, lanes_of(i)));
    round[i] = &vectors[i];
  }
  const auto horizon = hn::Set(D(), model.max_time);
  std::size_t busy = count;
  for (int step = 0; step < kMaxMarchSteps && busy > 0; ++step) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < busy; ++i) {
      round[kept] = round[i];
      kept += round[i]->template Step<kWanted>(horizon) ? 1 : 0;
    }
    busy = kept;
  }
  for (std::size_t i = 0; i < count; ++i) {
    vectors[i].Report(kWanted, arcs.subspan(i * kLanes, lanes_of(i)));
  }
}

template <Wanted kWanted>
void SolveWanted(const FlightModel& model, std::span<const Engagement> engagements,
                 std::span<Arcs> arcs) {
  if (engagements.size() == 1) {
    SolveBlock<OneLane, 1, kWanted>(model, engagements, arcs);
  } else {
    SolveBlock<AllLanes, kBlockSize, kWanted>(model, engagements, arcs);
  }
}

}  // namespace

void SolveQuartics(const FlightModel& model, std::span<const Engagement> engagements, Wanted wanted,
                   std::span<Arcs> arcs) {
  if (wanted == Wanted::kFirst) {
    SolveWanted<Wanted::kFirst>(model, engagements, arcs);
  } else {
    SolveWanted<Wanted::kAll>(model, engagements, arcs);
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(SolveQuartics);

void FindVacuumArcs(const FlightModel& model, std::span<const Engagement> engagements,
                    Wanted wanted, std::span<Arcs> arcs) {
  HWY_DYNAMIC_DISPATCH(SolveQuartics)(model, engagements, wanted, arcs);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
