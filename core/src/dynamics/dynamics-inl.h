// The forces and the one step that every engine's rule shares, for any number of lanes-inl.h.
#if defined(VORHALT_DYNAMICS_DYNAMICS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_DYNAMICS_INL_H_
#undef VORHALT_DYNAMICS_DYNAMICS_INL_H_
#else
#define VORHALT_DYNAMICS_DYNAMICS_INL_H_
#endif

#include <hwy/highway.h>

#include "dynamics/flight_model.h"
#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// `scale` times the acceleration by gravity and Newton drag.
template <class Real>
HWY_INLINE Triple<Real> VelocityChange(const FlightModel& model, const Triple<Real>& velocity,
                                       double scale) {
  const Triple<Real> air = Shifted(velocity, -model.wind);
  const Real rate = Scaled(SquareRoot(Inner(air, air)), -model.drag * scale);
  return Shifted(air * rate, model.gravity * scale);
}

// Takes `velocity` through one step and returns the velocity at which that step is travelled.
// `kick` is Kick(model, v, rule.push) at the start of the cycle. `capped` is set where the cap
// acts.
template <class Real, class Mask>
HWY_INLINE Triple<Real> Step(const StepRule& rule, const Triple<Real>& change, bool ends_cycle,
                             Triple<Real>& velocity, Mask& capped) {
  Triple<Real> next = (rule.keep == 1 ? velocity : Scaled(velocity, rule.keep)) + change;
  if (rule.cap > 0) {
    const Real square = Inner(next, next);
    const auto too_fast = Exceeds(square, rule.cap * rule.cap);
    if (Any(square, too_fast)) {
      next = Select(too_fast, next * Scaled(Reciprocal(SquareRoot(square)), rule.cap), next);
      capped = Or(capped, too_fast);
    }
  }
  const Triple<Real> travel =
      rule.old_share == 0 ? next
                          : Scaled(velocity, rule.old_share) + Scaled(next, 1 - rule.old_share);
  velocity = ends_cycle && rule.cycle_keep != 1 ? Scaled(next, rule.cycle_keep) : next;
  return travel;
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_DYNAMICS_INL_H_
