#include "dynamics/trial_flight.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/trial_flight.cc"
#include <hwy/foreach_target.h>
// The headers below are read once for each instruction set.
#include <hwy/highway.h>

#include "dynamics/trial_planar-inl.h"
#include "dynamics/trial_stepped-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
void FlyVector(D d, const FlightModel& model, std::span<TrialFlight*> trials) {
  if (model.rule) {
    FlyStepped(d, model, trials);
  } else {
    FlyCurve(d, model, trials);
  }
}

void FlyInVectors(const FlightModel& model, std::span<TrialFlight*> trials) {
  const std::size_t lanes = hn::Lanes(AllLanes());
  for (std::size_t first = 0; first < trials.size(); first += lanes) {
    const std::span<TrialFlight*> some =
        trials.subspan(first, std::min(lanes, trials.size() - first));
    if (some.size() == 1) {
      FlyVector(OneLane(), model, some);
    } else {
      FlyVector(AllLanes(), model, some);
    }
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(FlyInVectors);

void FlyTrials(const FlightModel& model, std::span<TrialFlight*> trials) {
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): not by address.
  std::sort(trials.begin(), trials.end(), [](const TrialFlight* a, const TrialFlight* b) {
    return std::pair(a->coarse, a->time) < std::pair(b->coarse, b->time);
  });
  HWY_DYNAMIC_DISPATCH(FlyInVectors)(model, trials);
}

// Without gravity, a launch at the airspeed u covers log(1 + drag u t) / drag.
double DragNonlinearity(const FlightModel& model, double airspeed, double time) {
  const double exposure = model.drag * time / (1 + model.damping * time / 2);
  airspeed = std::max(airspeed, model.terminal_airspeed / 2);
  const double by_drag = exposure / (1 + exposure * airspeed);
  // A stiff step takes away more of a launch's effect than the continuous flight does.
  const double by_step = 2 / std::max(model.StoppingAirspeed() - 2 * airspeed, airspeed / 2);
  return by_drag + by_step;
}

double Nonlinearity(const FlightModel& model, const TrialFlight& trial) {
  return DragNonlinearity(model, Length(trial.launch_velocity - model.wind), trial.time) +
         (trial.capped ? 2 / model.cap() : 0);
}

double Isotropy(const Matrix& jacobian) {
  const double mean = jacobian.Trace() / 3;
  return jacobian.Determinant() / (mean * mean * mean);
}

Matrix Regularized(const Matrix& jacobian) {
  return Isotropy(jacobian) > 0.05 ? jacobian : jacobian.Plus({}, std::abs(jacobian.Trace()) / 30);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
