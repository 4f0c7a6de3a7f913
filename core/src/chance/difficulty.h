// Finds the random aim error that lowers a shot's hit chance to a wanted value.
#ifndef VORHALT_CHANCE_DIFFICULTY_H_
#define VORHALT_CHANCE_DIFFICULTY_H_

#include "chance/hit_counter.h"

namespace vorhalt::internal {

// The standard deviation of the aim error on each axis, in degrees, estimated on `samples`
// trajectories. It is 0 if the chance without error is no higher than `wanted`, or if no error
// lowers it, and kMaxSpreadDegrees if even that leaves the chance too high.
double CalibrateAimError(HitCounter& counter, const CandidateAim& candidate, double wanted,
                         int samples);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_DIFFICULTY_H_
