// Follows curves of throws that may turn back in flight time, as they do under varying forces.

#ifndef VORHALT_AIM_THROW_CURVES_H_
#define VORHALT_AIM_THROW_CURVES_H_

#include <vector>

#include "aim/throws.h"

namespace vorhalt::internal {

// Where a curve reaches the top speed, or the engine's cap begins to hold it.
struct CurveEnd {
  Arc arc = {};
  bool at_cap = false;
  // At the cap: whether the curve goes on to earlier flight times.
  bool is_last = false;
};

// Samples each curve that has one of these ends, up to its other end. `ends` are by flight time.
std::vector<ThrowRange> FollowCurves(ThrowSolver& solver, const std::vector<CurveEnd>& ends);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_THROW_CURVES_H_
