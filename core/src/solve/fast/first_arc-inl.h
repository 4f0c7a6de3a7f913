// What the kernels for a first arc share. Each follows the target from outside the reachable set
// (solve/general/reachable_set.h), by steps that cannot pass its boundary. A kernel settles the
// plain shots and gives up on the rest, which the general solver then takes.
#if defined(VORHALT_SOLVE_FAST_FIRST_ARC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_SOLVE_FAST_FIRST_ARC_INL_H_
#undef VORHALT_SOLVE_FAST_FIRST_ARC_INL_H_
#else
#define VORHALT_SOLVE_FAST_FIRST_ARC_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

#include "solve/fast/problems-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// One vector of searches.
template <class D>
struct FirstArcSearch {
  using V = hn::Vec<D>;
  using Mask = hn::Mask<D>;

  static constexpr int kMaxRoots = 1;

  static HWY_INLINE V Splat(double value) { return hn::Set(D(), value); }

  // The time for which the target surely stays ahead of a plane that has the whole reachable set
  // behind it. If the plane kept its speed, the target's lead after h would be lead + slope h +
  // bend h^2.
  //
  // But the plane decelerates at `slowing`, and that deceleration fades no faster than exp(-fading
  // h). So it falls back by at least slowing h^2 / (2 + fading h). With h in that divisor fixed at
  // `longest`, the lead is bounded below by a parabola, and the step goes to its first zero. `left`
  // is the time until max_flight_time.
  static HWY_INLINE V SafeStep(V lead, V slope, V bend, V slowing, V fading, V time, V left) {
    const V zero = Splat(0);
    const auto descends = slope < zero;
    // A shrinking lead that curves upward reaches zero within 2 lead / |slope| or never. For a
    // growing lead, look as far as the bound keeps curving upward, and at least triple the time.
    V longest = hn::IfThenElse(descends, lead + lead, slowing + bend + bend) /
                hn::Max(hn::Neg(hn::IfThenElse(descends, slope, bend * fading)), Splat(kTiny));
    longest = hn::IfThenElse(descends, longest, hn::Max(longest, Splat(3) * time + Splat(1)));
    longest = hn::IfThenElse(slowing > zero, hn::Min(longest, left + left), left + left);
    const V c = bend + slowing / (Splat(2) + hn::IfThenElseZero(slowing > zero, fading * longest));

    const V b = slope * Splat(0.5);
    const V discriminant = b * b - lead * c;
    const V sum = hn::Sqrt(hn::Max(discriminant, zero)) + hn::Abs(b);
    const auto falls = hn::And(discriminant >= zero, hn::Or(descends, c < zero));
    const V fall = hn::IfThenElse(descends, lead, sum) /
                   hn::Max(hn::IfThenElse(descends, sum, hn::Neg(c)), Splat(kTiny));
    return hn::IfThenElse(falls, hn::Min(fall, longest), longest);
  }

  HWY_INLINE void Begin(const FlightModel& model, const ProblemLanes<D>& lanes) {
    flight = &model;
    shots = lanes;
    speed = lanes.speed;
    searching = unsettled = lanes.wanted;
    found = roots[0] = Splat(0);
    aim = Broadcast(D(), Vec3{1, 0, 0});
  }

  HWY_INLINE Triple<V> TargetAt(V time) const { return CurvePosition(shots.target, time); }

  HWY_INLINE Triple<V> TargetVelocityAt(V time) const { return CurveVelocity(shots.target, time); }

  // Each of these ends the search in the lanes of `where` that are still searching: without a
  // verdict, with no arc, or with one.
  HWY_INLINE void GiveUp(Mask where) { searching = hn::AndNot(where, searching); }

  HWY_INLINE void Miss(Mask where) {
    unsettled = hn::AndNot(hn::And(where, searching), unsettled);
    GiveUp(where);
  }

  HWY_INLINE void Hit(Mask where, V time, const Triple<V>& toward) {
    GiveUp(hn::AndNot(hn::And(time > Splat(0), time <= Splat(flight->max_time)), where));
    where = hn::And(where, searching);
    found = hn::IfThenElse(where, Splat(1), found);
    roots[0] = hn::IfThenElse(where, time, roots[0]);
    aim = Blend(where, toward, aim);
    Miss(where);
  }

  HWY_INLINE bool AnySearching() const { return !hn::AllFalse(D(), searching); }
  HWY_INLINE Mask Unfinished() const { return unsettled; }
  HWY_INLINE Triple<V> Direction(int /*root*/) const { return Normalized(D(), aim); }

  ProblemLanes<D> shots;
  V speed;
  // The number of arcs, and their flight times.
  V found;
  std::array<V, kMaxRoots> roots;
  // The direction of the arc, of any length.
  Triple<V> aim;
  Mask searching;
  // The lanes that have no verdict.
  Mask unsettled;
  const FlightModel* flight;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_SOLVE_FAST_FIRST_ARC_INL_H_
