// The force law and the engines' step in SIMD lanes.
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

using scalar::Scaled;

#include "dynamics/force_law.inc"
#include "dynamics/step.inc"

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_DYNAMICS_INL_H_
