// The target's curve and the launch in SIMD lanes.
#if defined(VORHALT_MOTION_MOTION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_MOTION_MOTION_INL_H_
#undef VORHALT_MOTION_MOTION_INL_H_
#else
#define VORHALT_MOTION_MOTION_INL_H_
#endif

#include <hwy/highway.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

#include "motion/target_curve.inc"
// After the curve, which it uses.
#include "motion/launch.inc"

template <class D>
struct MotionLanes {
  Triple<hn::Vec<D>> position;
  Triple<hn::Vec<D>> velocity;
  Triple<hn::Vec<D>> acceleration;
};

template <class D>
struct LauncherLanes {
  Triple<hn::Vec<D>> inherited;
  hn::Vec<D> barrel;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_MOTION_MOTION_INL_H_
