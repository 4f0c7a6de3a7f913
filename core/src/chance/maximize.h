// The steps of MaximizeHitChance: choose a motion model, search for the best aim, and estimate its
// hit chance.
#ifndef VORHALT_CHANCE_MAXIMIZE_H_
#define VORHALT_CHANCE_MAXIMIZE_H_

#include "base/budget.h"
#include "collide/shot.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// `shot` must describe `request`, which must have passed its checks.
HitChanceAnswer Maximize(const HitChanceRequest& request, const Shot& shot, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MAXIMIZE_H_
