// The shot under varying forces that comes nearest to a target that is out of reach.
#ifndef VORHALT_SOLVE_VARYING_NEAREST_SHOT_H_
#define VORHALT_SOLVE_VARYING_NEAREST_SHOT_H_

#include "base/budget.h"
#include "solve/general/reachable_set.h"

namespace vorhalt::internal {

// Sets the time, the gap and the direction. It is a real shot, and the nearest of those about it.
Proximity FindNearestShot(const FlightModel& model, const ArcProblem& problem, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_VARYING_NEAREST_SHOT_H_
