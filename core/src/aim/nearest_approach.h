// Where a target that is out of reach comes nearest to the reachable set.
#ifndef VORHALT_AIM_NEAREST_APPROACH_H_
#define VORHALT_AIM_NEAREST_APPROACH_H_

#include "base/budget.h"
#include "solve/general/reachable_set.h"

namespace vorhalt::internal {

Proximity NearestApproach(const FlightModel& model, const ArcProblem& problem, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_NEAREST_APPROACH_H_
