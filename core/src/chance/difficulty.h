// The aim error that brings a shot's chance down to a wanted one.
#ifndef VORHALT_CHANCE_DIFFICULTY_H_
#define VORHALT_CHANCE_DIFFICULTY_H_

#include "chance/hit_counter.h"

namespace vorhalt::internal {

// In degrees, from `samples` futures. 0 where the plan does no better than `wanted` as it is or
// where no error makes it miss, and kMaxSpreadDegrees where even that leaves it too good.
double AimErrorFor(HitCounter& counter, const Plan& plan, double wanted, int samples);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_DIFFICULTY_H_
