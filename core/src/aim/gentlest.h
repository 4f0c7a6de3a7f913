// The slowest of the throws that are clear and permitted.
#ifndef VORHALT_AIM_GENTLEST_H_
#define VORHALT_AIM_GENTLEST_H_

#include <functional>
#include <optional>
#include <vector>

#include "aim/choice.h"
#include "aim/throws.h"

namespace vorhalt::internal {

struct Gentlest {
  // Whatever hinders it.
  std::optional<Arc> of_all = {};
  // The slowest that was seen to be within the limits, but blocked.
  std::optional<Arc> blocked = {};
  std::optional<Arc> usable = {};
  // Some throws could not be found, so there may be a usable one among them.
  bool unfinished = false;
};

// Among the throws of `stretches` and between them, as far as they have the shape.
Gentlest FindGentlest(const Shot& shot, double launch_time, Thrower& thrower,
                      std::vector<Stretch> stretches,
                      const std::function<bool(const Throw&)>& has_shape);

// Among all throws up to `top_speed`.
Gentlest FindGentlest(const Shot& shot, double launch_time, double top_speed, Work& work);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_GENTLEST_H_
