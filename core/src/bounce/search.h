// The search for a throw that bounces to its target. docs/bounces.md tells how it goes.
#ifndef VORHALT_BOUNCE_SEARCH_H_
#define VORHALT_BOUNCE_SEARCH_H_

#include "base/budget.h"
#include "collide/shot.h"
#include "vorhalt/bounce.h"

namespace vorhalt::internal {

// The shot's projectile must have `bounce`.
BounceAnswer FindBounce(const Shot& shot, double min_charge, int min_bounces, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_SEARCH_H_
