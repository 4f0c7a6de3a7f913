// The flight time after which no shot can meet the target, since all have fallen below it. It is
// mostly far less than max_flight_time, and a stepped trial flight costs in proportion to its time.
#ifndef VORHALT_SOLVE_GENERAL_HORIZON_H_
#define VORHALT_SOLVE_GENERAL_HORIZON_H_

#include "solve/general/arcs.h"

namespace vorhalt::internal {

// From this time on every shot is more than `margin` below the target. It is model.max_time where
// no earlier one can be shown.
double HorizonOf(const FlightModel& model, const ArcProblem& problem, double margin = 0);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_HORIZON_H_
