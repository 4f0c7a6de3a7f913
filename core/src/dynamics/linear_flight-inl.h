// The LinearFlight of linear_flight.h in each lane.
#if defined(VORHALT_DYNAMICS_LINEAR_FLIGHT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_LINEAR_FLIGHT_INL_H_
#undef VORHALT_DYNAMICS_LINEAR_FLIGHT_INL_H_
#else
#define VORHALT_DYNAMICS_LINEAR_FLIGHT_INL_H_
#endif

#include <hwy/highway.h>

#include "dynamics/dynamics-inl.h"
#include "math/decay-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
struct LinearFlightLanes {
  hn::Vec<D> glide;
  hn::Vec<D> fall;
  hn::Vec<D> glide_rate;
  hn::Vec<D> fall_rate;
  // Seconds until the rule's next step, or 0 without a rule.
  hn::Vec<D> step_left;
};

template <class D>
HWY_INLINE LinearFlightLanes<D> LinearFlightAtLaunch(D d, const FlightModel& model) {
  const Vec3& rate = model.cycle.first_travel;
  return {hn::Zero(d), hn::Zero(d), hn::Set(d, rate.x), hn::Set(d, rate.y),
          hn::Set(d, model.rule ? model.rule->step : 0)};
}

// A stepped flight jumps over its n whole cycles. With q = cycle.keep = exp(-r),
//   once  = 1 + q + ... + q^(n-1)         = n first(n r) / first(r)
//   twice = the sum of `once` over 0..n-1 = n (n second(n r) - second(r)) / first(r)^2
// in the terms of Decay. It then takes the steps that are left.
template <class D>
HWY_INLINE LinearFlightLanes<D> LinearFlightAt(D d, const FlightModel& model, hn::Vec<D> time) {
  using V = hn::Vec<D>;
  const auto splat = [d](double value) HWY_ATTR { return hn::Set(d, value); };
  if (!model.rule) {
    const DecayLanes<D> decay = DecayOver(d, splat(model.damping) * time);
    const V glide = time * decay.first;
    return {glide, time * time * decay.second, decay.left, glide, splat(0)};
  }
  const StepRule& rule = *model.rule;
  const Cycle& cycle = model.cycle;
  const V steps = hn::Floor(time / splat(rule.step));
  const V rest = time - steps * splat(rule.step);
  const V n = rule.cycle_steps == 1 ? steps : hn::Floor(steps / splat(rule.cycle_steps));
  const DecayLanes<D> all = DecayOver(d, n * splat(cycle.decay_exponent));
  const V stretch = splat(cycle.stretch);
  const V once = n * all.first * stretch;
  const V twice = n * (n * all.second - splat(cycle.decay.second)) * (stretch * stretch);
  const V fallen = splat(cycle.push) * once;

  // Position and velocity within the last cycle. In each, x is the factor on the velocity at the
  // start of that cycle, and y the factor on gravity.
  Triple<V> at = Broadcast(d, Vec3{});
  Triple<V> rate = Broadcast(d, cycle.first_travel);
  Vec3 velocity = cycle.first_velocity;
  Vec3 position = cycle.first_travel * rule.step;
  for (int step = 1; step < rule.cycle_steps; ++step) {
    StepRule uncapped = rule;
    uncapped.cap = 0;
    const Vec3 travel = StepOnce(uncapped, {0, rule.push, 0}, false, velocity);
    const auto here = steps - n * splat(rule.cycle_steps) == splat(step);
    at = Blend(here, Broadcast(d, position), at);
    rate = Blend(here, Broadcast(d, travel), rate);
    position = position + travel * rule.step;
  }
  at = at + rate * rest;
  return {splat(cycle.glide) * once + all.left * at.x,
          splat(cycle.glide * cycle.push) * twice + n * splat(cycle.fall) + (fallen * at.x + at.y),
          all.left * rate.x, fallen * rate.x + rate.y, splat(rule.step) - rest};
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_LINEAR_FLIGHT_INL_H_
