// Finds the throws in a range that meet one condition, such as a given elevation. They are the
// zeros of the amount by which a throw is off that condition.

#ifndef VORHALT_AIM_THROW_ZEROS_H_
#define VORHALT_AIM_THROW_ZEROS_H_

#include <functional>
#include <vector>

#include "aim/mount.h"
#include "aim/throws.h"

namespace vorhalt::internal {

struct ThrowZeros {
  // By their place.
  std::vector<Throw> single = {};
  // Parts of the range in which every throw meets the condition.
  std::vector<ThrowRange> whole = {};
};

// `offset` must be continuous along the range. One within `tolerance` counts as zero.
ThrowZeros FindThrowZeros(ThrowSolver& solver, ThrowRange range,
                          const std::function<double(const Arc&)>& offset, double tolerance);

// The single throws in the range whose directions lie on one of the mount's limits.
ThrowRange FindThrowsOnLimits(ThrowSolver& solver, const ThrowRange& range, const Mount& mount);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_THROW_ZEROS_H_
