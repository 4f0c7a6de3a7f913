// The checks on how a projectile bounces, and on the fields that only SolveBounce has.
#ifndef VORHALT_CHECK_BOUNCE_H_
#define VORHALT_CHECK_BOUNCE_H_

#include "check/checker.h"
#include "collide/scene.h"
#include "vorhalt/bounce.h"

namespace vorhalt::internal {

void CheckBounce(const Bounce& bounce, const Scene& scene, Checker& check);

void CheckBounceRequest(const BounceRequest& request, Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_BOUNCE_H_
