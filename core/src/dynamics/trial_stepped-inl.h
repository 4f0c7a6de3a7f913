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

// Flights with kInputs derivatives in each lane, after some number of steps.
template <class D, int kInputs>
class SteppedFlights {
 public:
  using Real = Dual<D, kInputs>;

  HWY_INLINE SteppedFlights(const FlightModel& model, const Triple<Real>& launch_velocity)
      : law_(model), rule_(model.rule.value_or(StepRule{})), velocity_(launch_velocity) {
    change_ = Shifted(change_, law_.gravity * rule_.push);
  }

  // Steps on to the trial's time, and sets its answer from `lane`. read(vector, value, jacobian)
  // takes a vector out of the lanes. Returns false if the call is cancelled.
  template <class Read>
  HWY_INLINE bool FlyTo(TrialFlight& trial, std::size_t lane, const Read& read,
                        const Budget& budget) {
    const StepClock clock = ClockAt(rule_, trial.time);
    for (; steps_ <= clock.steps; ++steps_) {
      sum_ = sum_ + travel_;
      const Triple<hn::Vec<D>> at = ValueOf(sum_);
      farthest_ = hn::Max(farthest_, Inner(at, at));
      // Without drag the change is always that of gravity.
      if (in_cycle_ == 0 && law_.drag > 0) {
        change_ = VelocityChange(law_, velocity_, rule_.push);
        SpendImpulse(rule_, law_.gravity, change_, velocity_);
      }
      if (++in_cycle_ == rule_.cycle_steps) in_cycle_ = 0;
      travel_ = Step(rule_, change_, in_cycle_ == 0, velocity_, capped_);
      if (steps_ % 64 == 63) {
        velocity_ = Flushed(velocity_);
        if (budget.cancelled()) return false;
      }
    }
    const D d;
    read(Scaled(sum_, rule_.step) + Scaled(travel_, clock.rest), trial.position, trial.jacobian);
    read(travel_, trial.velocity, trial.jacobian_rate);
    trial.reach =
        std::max(std::sqrt(Spilled(d, farthest_)[lane]) * rule_.step, Length(trial.position));
    trial.capped = Spilled(d, hn::IfThenElseZero(capped_, hn::Set(d, 1.0)))[lane] != 0;
    trial.work = steps_;
    return true;
  }

 private:
  static HWY_INLINE Triple<Real> Zeros() {
    const Real zero = DualOf<D, kInputs>(hn::Zero(D()));
    return {zero, zero, zero};
  }

  // The compiler can keep copies in registers, since no store to a trial can alias them.
  ForceLaw law_;
  StepRule rule_;
  Triple<Real> velocity_;
  // The position, divided by the step.
  Triple<Real> sum_ = Zeros();
  Triple<Real> travel_ = Zeros();
  Triple<Real> change_ = Zeros();
  hn::Vec<D> farthest_ = hn::Zero(D());
  hn::Mask<D> capped_ = hn::FirstN(D(), 0);
  int steps_ = 0;
  int in_cycle_ = 0;
};

// `trials` are sorted by time and fit into one vector. All lanes step together, and each is read
// off when its time comes, so no step needs a mask.
template <class D>
void FlyStepped(D d, const FlightModel& model, std::span<TrialFlight*> trials,
                const Budget& budget) {
  SteppedFlights<D, 3> flights(model, LoadLaunchVelocities(d, trials));
  for (std::size_t lane = 0; lane < trials.size(); ++lane) {
    const auto read = [lane](const DualVector<D>& v, Vec3& value, Matrix& jacobian)
                          HWY_ATTR { ReadLane(v, lane, value, jacobian); };
    if (!flights.FlyTo(*trials[lane], lane, read, budget)) return;
  }
}

// The same for one trial, in vectors of at least three lanes. Every lane flies it, and lane i takes
// the derivative by part i of the launch velocity. That halves the arithmetic, with the same bits.
template <class D>
void FlySteppedAlone(D d, const FlightModel& model, TrialFlight& trial, const Budget& budget) {
  const auto part = [&](int axis) HWY_ATTR {
    LaneArray is_input = {};
    is_input[axis] = 1;
    return Dual<D, 1>{hn::Set(d, Component(trial.launch_velocity, axis)),
                      {hn::LoadU(d, is_input.data())}};
  };
  const auto read = [d](const Triple<Dual<D, 1>>& v, Vec3& value, Matrix& jacobian) HWY_ATTR {
    const Triple<hn::Vec<D>> by = DerivativeOf(v, 0);
    value = LaneOf(d, ValueOf(v), 0);
    jacobian = {LaneOf(d, by, 0), LaneOf(d, by, 1), LaneOf(d, by, 2)};
  };
  SteppedFlights<D, 1>(model, {part(0), part(1), part(2)}).FlyTo(trial, 0, read, budget);
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_TRIAL_STEPPED_INL_H_
