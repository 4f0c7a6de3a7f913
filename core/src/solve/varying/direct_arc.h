// The usual first arc under varying forces, for about ten flights. It declines whatever is unusual,
// and leaves that to wavefront.h.
#ifndef VORHALT_SOLVE_VARYING_DIRECT_ARC_H_
#define VORHALT_SOLVE_VARYING_DIRECT_ARC_H_

#include <cstdint>
#include <optional>

#include "base/budget.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// An arc before which there is no other. It adds to `work`, and `budget` only cancels it.
std::optional<Arc> FindDirectArc(const FlightModel& model, const ArcProblem& problem,
                                 std::int64_t& work, const Budget& budget);

// The arc to which Newton's method leads from `guess`, if any. `work` and `budget` are as above.
std::optional<Arc> FindArcNear(const FlightModel& model, const ArcProblem& problem,
                               const Arc& guess, std::int64_t& work, const Budget& budget);

// A time before which no shot can meet the target, if that keeps to its present parabola. It leaves
// out what an engine's steps add, so it is a scale and no bound.
double SoonestMeeting(const FlightModel& model, const ArcProblem& problem);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_VARYING_DIRECT_ARC_H_
