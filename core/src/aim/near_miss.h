#ifndef VORHALT_AIM_NEAR_MISS_H_
#define VORHALT_AIM_NEAR_MISS_H_

#include <optional>

#include "base/budget.h"
#include "collide/shot.h"
#include "vorhalt/intercept.h"

namespace vorhalt::internal {

// For a shot whose target is out of reach. `top_speed` bounds the speed that would hit.
std::optional<NearMiss> FindNearMiss(const Shot& shot, double top_speed, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_NEAR_MISS_H_
