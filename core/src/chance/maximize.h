// The whole of a hit chance: learn or take the motion model, search for the best aim, and estimate
// its chance.
#ifndef VORHALT_CHANCE_MAXIMIZE_H_
#define VORHALT_CHANCE_MAXIMIZE_H_

#include "base/budget.h"
#include "collide/shot.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// `shot` is that of the request, which has passed its checks.
HitChanceAnswer Maximize(const HitChanceRequest& request, const Shot& shot, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MAXIMIZE_H_
