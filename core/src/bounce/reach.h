// The one proof that no bouncing throw can hit.
#ifndef VORHALT_BOUNCE_REACH_H_
#define VORHALT_BOUNCE_REACH_H_

#include "collide/shot.h"

namespace vorhalt::internal {

// Whether the target stays farther away than the throw could get in its time, whatever it strikes.
// False where cover moves, or an engine's steps let spin speed it up.
bool IsBeyondAnyBounce(const Shot& shot);

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_REACH_H_
