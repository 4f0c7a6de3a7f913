// The checks on what only a hit chance's request has.
#ifndef VORHALT_CHECK_HIT_CHANCE_H_
#define VORHALT_CHECK_HIT_CHANCE_H_

#include "check/checker.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

void CheckHitChance(const HitChanceRequest& request, Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_HIT_CHANCE_H_
