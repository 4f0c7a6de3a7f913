#include "dynamics/trial_flight.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/trial_flight.cc"
#include <hwy/foreach_target.h>
// The headers below are read once for each instruction set.
#include <hwy/highway.h>

#include "dynamics/trial_continuous-inl.h"
#include "dynamics/trial_planar-inl.h"
#include "dynamics/trial_stepped-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
void FlyVector(D d, const FlightModel& model, std::span<TrialFlight*> trials,
               const Budget& budget) {
  if (model.rule) {
    FlyStepped(d, model, trials, budget);
  } else if (model.features.Within(PlanarSystem<D>::kSupports)) {
    FlyContinuous<PlanarSystem>(d, model, trials, budget);
  } else {
    FlyContinuous<SpatialSystem>(d, model, trials, budget);
  }
}

void FlyInVectors(const FlightModel& model, std::span<TrialFlight*> trials, const Budget& budget) {
  const std::size_t lanes = hn::Lanes(AllLanes());
  for (std::size_t first = 0; first < trials.size(); first += lanes) {
    const std::span<TrialFlight*> some =
        trials.subspan(first, std::min(lanes, trials.size() - first));
    if (some.size() == 1 && model.rule && lanes >= 4) {
      FlySteppedAlone(hn::CappedTag<double, 4>(), model, *some[0], budget);
    } else if (some.size() == 1) {
      FlyVector(OneLane(), model, some, budget);
    } else {
      FlyVector(AllLanes(), model, some, budget);
    }
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(FlyInVectors);

void FlyTrials(const FlightModel& model, std::span<TrialFlight*> trials, const Budget& budget) {
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): not by address.
  std::sort(trials.begin(), trials.end(), [](const TrialFlight* a, const TrialFlight* b) {
    return std::pair(a->coarse, a->time) < std::pair(b->coarse, b->time);
  });
  HWY_DYNAMIC_DISPATCH(FlyInVectors)(model, trials, budget);
  if (!budget.cancelled()) return;
  for (TrialFlight* trial : trials) trial->work = kMaxTrialWork + 1;
}

namespace {

// Without gravity, a launch at the airspeed u covers x = log(1 + drag u t) / drag. The ratio of its
// second derivative by u to its first is drag t / (1 + drag u t).
double DragNonlinearity(const FlightModel& model, double airspeed, double time) {
  const double exposure = model.drag * time / (1 + model.damping * time / 2);
  airspeed = std::max(airspeed, model.terminal_airspeed / 2);
  const double by_drag = exposure / (1 + exposure * airspeed);
  // A long step of an engine bends that relation further, the nearer the airspeed is to the one at
  // which a step stops the shot.
  const double by_step = 2 / std::max(model.StoppingAirspeed() - 2 * airspeed, airspeed / 2);
  return by_drag + by_step;
}

}  // namespace

double Nonlinearity(const FlightModel& model, const TrialFlight& trial) {
  return DragNonlinearity(model, model.Airspeed(trial.launch_velocity), trial.time) +
         (trial.capped ? 2 / model.cap() : 0);
}

double DentRatio(const FlightModel& model, double muzzle_speed, const Vec3& inherited,
                 double time) {
  const double offset = model.Airspeed(inherited);
  return DragNonlinearity(model, std::abs(offset - muzzle_speed), time) *
         std::min(muzzle_speed, 2 * offset);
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
