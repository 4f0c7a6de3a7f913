// The target's velocity at the time of the request, where no model of its motion gives one.
#ifndef VORHALT_CHANCE_PRESENT_VELOCITY_H_
#define VORHALT_CHANCE_PRESENT_VELOCITY_H_

#include "chance/prepared_history.h"

namespace vorhalt::internal {

struct VelocityEstimate {
  Vec3 velocity = {};
  // The root-mean-square error that the noise gives it.
  double error = 0;
};

// The velocity in the request, or else a least-squares estimate from the latest observations, back
// to the last sudden change of course. Zero if there is neither, or if the estimate exceeds
// kMaxSpeed.
VelocityEstimate PresentVelocity(const PreparedHistory& history);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_PRESENT_VELOCITY_H_
