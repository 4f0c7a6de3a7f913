#include "flight/probe.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flight/probe.cc"
#include <hwy/foreach_target.h>
// The headers below are read once for each instruction set.
#include <hwy/highway.h>

#include "flight/probe_curve-inl.h"
#include "flight/probe_stepped-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
void FlyVector(D d, const FlightModel& model, std::span<Probe*> probes) {
  if (model.rule) {
    FlyStepped(d, model, probes);
  } else {
    FlyCurve(d, model, probes);
  }
}

void FlyInVectors(const FlightModel& model, std::span<Probe*> probes) {
  const std::size_t lanes = hn::Lanes(AllLanes());
  for (std::size_t first = 0; first < probes.size(); first += lanes) {
    const std::span<Probe*> some = probes.subspan(first, std::min(lanes, probes.size() - first));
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

void FlyProbes(const FlightModel& model, std::span<Probe*> probes) {
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): not by address.
  std::sort(probes.begin(), probes.end(), [](const Probe* a, const Probe* b) {
    return std::pair(a->rough, a->time) < std::pair(b->rough, b->time);
  });
  HWY_DYNAMIC_DISPATCH(FlyInVectors)(model, probes);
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

double Nonlinearity(const FlightModel& model, const Probe& probe) {
  return DragNonlinearity(model, Length(probe.launch_velocity - model.wind), probe.time) +
         (probe.capped ? 2 / model.cap() : 0);
}

double Roundness(const Matrix& spread) {
  const double mean = spread.Trace() / 3;
  return spread.Determinant() / (mean * mean * mean);
}

Matrix Invertible(const Matrix& spread) {
  return Roundness(spread) > 0.05 ? spread : spread.Plus({}, std::abs(spread.Trace()) / 30);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
