// The weapon's clearance, for a throw that has to touch some of the cover.
#ifndef VORHALT_BOUNCE_CLEARANCE_H_
#define VORHALT_BOUNCE_CLEARANCE_H_

#include "bounce/bouncing_flight.h"

namespace vorhalt::internal {

// Whether a leg through the air is nearer to cover than the clearance only from its start until it
// has left that cover, and on its last approach. The answer is worthless if `budget` is spent
// afterwards.
bool KeepsClearance(const Shot& shot, const Launch& launch, const Leg& leg, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_CLEARANCE_H_
