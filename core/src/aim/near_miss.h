#ifndef VORHALT_AIM_NEAR_MISS_H_
#define VORHALT_AIM_NEAR_MISS_H_

#include <optional>

#include "aim/closest_shot.h"
#include "base/budget.h"
#include "collide/shot.h"
#include "vorhalt/intercept.h"

namespace vorhalt::internal {

// For a shot whose target is out of reach. `top_speed` bounds the speed that would hit.
std::optional<NearMiss> FindNearMiss(const Shot& shot, double top_speed, Budget& budget);

// The permitted shot that comes nearest to the target before it strikes anything.
TriedShot FindClosestShot(const Shot& shot, Budget& call_budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_NEAR_MISS_H_
