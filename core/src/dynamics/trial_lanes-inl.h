// Moves trial flights into and out of SIMD lanes.
#if defined(VORHALT_DYNAMICS_TRIAL_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_TRIAL_LANES_INL_H_
#undef VORHALT_DYNAMICS_TRIAL_LANES_INL_H_
#else
#define VORHALT_DYNAMICS_TRIAL_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <span>

#include "dynamics/trial_flight.h"
#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// of(trial) in each lane. Lanes beyond the last trial repeat it.
template <class D, class Of>
HWY_INLINE hn::Vec<D> LoadTrials(D d, std::span<TrialFlight*> trials, const Of& of) {
  LaneArray lanes;
  for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
    lanes[lane] = of(*trials[std::min(lane, trials.size() - 1)]);
  }
  return hn::LoadU(d, lanes.data());
}

// A position or a velocity with its derivatives by the three parts of the launch velocity.
template <class D>
using DualVector = Triple<Dual<D, 3>>;

template <class D>
HWY_INLINE DualVector<D> LoadLaunchVelocities(D d, std::span<TrialFlight*> trials) {
  const auto part = [&](int axis) HWY_ATTR {
    const auto of = [axis](const TrialFlight& t) { return Component(t.launch_velocity, axis); };
    return DualOf<D, 3>(LoadTrials(d, trials, of), axis);
  };
  return {part(0), part(1), part(2)};
}

template <class D>
HWY_INLINE void ReadLane(const DualVector<D>& v, std::size_t lane, Vec3& value, Matrix& jacobian) {
  const D d;
  value = LaneOf(d, ValueOf(v), lane);
  jacobian = {LaneOf(d, DerivativeOf(v, 0), lane), LaneOf(d, DerivativeOf(v, 1), lane),
              LaneOf(d, DerivativeOf(v, 2), lane)};
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_TRIAL_LANES_INL_H_
