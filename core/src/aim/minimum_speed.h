// The slowest of the throws that are clear and permitted.

#ifndef VORHALT_AIM_MINIMUM_SPEED_H_
#define VORHALT_AIM_MINIMUM_SPEED_H_

#include <functional>
#include <optional>
#include <vector>

#include "aim/throws.h"

namespace vorhalt::internal {

struct MinimumSpeed {
  // The one to throw, or else the best reason why there is none.
  const std::optional<Arc>& best() const {
    if (usable) return usable;
    return blocked ? blocked : of_all;
  }

  // Whatever hinders it.
  std::optional<Arc> of_all = {};
  // The slowest that was seen to be within the limits, but blocked.
  std::optional<Arc> blocked = {};
  std::optional<Arc> usable = {};
  // Some throws could not be found, so there may be a usable one among them.
  bool unfinished = false;
};

// Among the throws of `ranges` and between them, as far as they have the shape.
MinimumSpeed FindMinimumSpeed(ThrowSolver& solver, double launch_time,
                              std::vector<ThrowRange> ranges,
                              const std::function<bool(const Arc&)>& has_shape);

// Among all throws up to `top_speed`.
MinimumSpeed FindMinimumSpeed(const Shot& shot, double launch_time, double top_speed,
                              Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_MINIMUM_SPEED_H_
