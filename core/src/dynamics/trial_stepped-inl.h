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

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
HWY_INLINE Vec3 LaneOf(D d, hn::Vec<D> x, hn::Vec<D> y, hn::Vec<D> z, std::size_t lane) {
  return {Spilled(d, x)[lane], Spilled(d, y)[lane], Spilled(d, z)[lane]};
}

template <class D>
HWY_INLINE void ReadLane(const Triple<Dual<D, 3>>& v, std::size_t lane, Vec3& value, Matrix& by) {
  const D d;
  value = LaneOf(d, v.x.value, v.y.value, v.z.value, lane);
  by = {LaneOf(d, v.x.by[0], v.y.by[0], v.z.by[0], lane),
        LaneOf(d, v.x.by[1], v.y.by[1], v.z.by[1], lane),
        LaneOf(d, v.x.by[2], v.y.by[2], v.z.by[2], lane)};
}

// `probes` are in order of time and fit into one vector. All lanes step together, and each is read
// off as its time comes, so none waits behind a mask.
template <class D>
void FlyStepped(D d, const FlightModel& shared_model, std::span<TrialFlight*> trials) {
  // A copy that the probes cannot alias stays in registers.
  const FlightModel model = shared_model;
  const StepRule rule = model.rule.value_or(StepRule{});
  Triple<LaneArray> launch;
  for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
    const Vec3& v = trials[std::min(lane, trials.size() - 1)]->launch_velocity;
    launch.x[lane] = v.x;
    launch.y[lane] = v.y;
    launch.z[lane] = v.z;
  }
  using Real = Dual<D, 3>;
  Triple<Real> velocity = {DualOf<D, 3>(hn::LoadU(d, launch.x.data()), 0),
                           DualOf<D, 3>(hn::LoadU(d, launch.y.data()), 1),
                           DualOf<D, 3>(hn::LoadU(d, launch.z.data()), 2)};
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
      const Triple<hn::Vec<D>> at = {sum.x.value, sum.y.value, sum.z.value};
      farthest = hn::Max(farthest, Inner(at, at));
      if (in_cycle == 0) change = VelocityChange(model, velocity, rule.push);
      if (++in_cycle == rule.cycle_steps) in_cycle = 0;
      travel = Step(rule, change, in_cycle == 0, velocity, capped);
      if (steps % 64 == 63)
        velocity = {Flushed(velocity.x), Flushed(velocity.y), Flushed(velocity.z)};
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
