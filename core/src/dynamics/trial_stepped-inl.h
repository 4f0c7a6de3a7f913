// One vector of trial flights by a step rule.
#if defined(VORHALT_DYNAMICS_TRIAL_STEPPED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_TRIAL_STEPPED_INL_H_
#undef VORHALT_DYNAMICS_TRIAL_STEPPED_INL_H_
#else
#define VORHALT_DYNAMICS_TRIAL_STEPPED_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <span>

#include "dynamics/dynamics-inl.h"
#include "dynamics/linear_flight.h"
#include "dynamics/trial_flight.h"
#include "dynamics/trial_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// `trials` are sorted by time and fit into one vector. All lanes step together, and each is read
// off when its time comes, so no step needs a mask.
template <class D>
void FlyStepped(D d, const FlightModel& shared_model, std::span<TrialFlight*> trials,
                const Budget& budget) {
  // The compiler can keep a copy in registers, since no store to a trial can alias it.
  const FlightModel model = shared_model;
  const StepRule rule = model.rule.value_or(StepRule{});
  using Real = Dual<D, 3>;
  Triple<Real> velocity = LoadLaunchVelocities(d, trials);
  const Real zero = DualOf<D, 3>(hn::Zero(d));
  // The position, divided by the step.
  Triple<Real> sum = {zero, zero, zero};
  Triple<Real> travel = sum;
  Triple<Real> change = sum;
  auto farthest = hn::Zero(d);
  auto capped = hn::FirstN(d, 0);

  int steps = 0;
  int in_cycle = 0;
  for (std::size_t lane = 0; lane < trials.size(); ++lane) {
    TrialFlight& trial = *trials[lane];
    const StepClock clock = ClockAt(rule, trial.time);
    for (; steps <= clock.steps; ++steps) {
      sum = sum + travel;
      const Triple<hn::Vec<D>> at = ValueOf(sum);
      farthest = hn::Max(farthest, Inner(at, at));
      if (in_cycle == 0) {
        change = VelocityChange(model, velocity, rule.push);
        SpendImpulse(rule, model.gravity, change, velocity);
      }
      if (++in_cycle == rule.cycle_steps) in_cycle = 0;
      travel = Step(rule, change, in_cycle == 0, velocity, capped);
      if (steps % 64 == 63) {
        velocity = Flushed(velocity);
        if (budget.cancelled()) return;
      }
    }
    ReadLane(Scaled(sum, rule.step) + Scaled(travel, clock.rest), lane, trial.position,
             trial.jacobian);
    ReadLane(travel, lane, trial.velocity, trial.jacobian_rate);
    trial.reach =
        std::max(std::sqrt(Spilled(d, farthest)[lane]) * rule.step, Length(trial.position));
    trial.capped = Spilled(d, hn::IfThenElseZero(capped, hn::Set(d, 1.0)))[lane] != 0;
    trial.work = steps;
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_TRIAL_STEPPED_INL_H_
