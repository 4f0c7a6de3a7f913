// The high arc under drag. A target that is slow beside the shot passes through the reachable set
// just once, so the crossing by which it leaves needs no safe steps: Newton's method finds it.
#ifndef VORHALT_SOLVE_FAST_SECOND_ARC_H_
#define VORHALT_SOLVE_FAST_SECOND_ARC_H_

#include <span>

#include "base/budget.h"
#include "solve/fast/kernels.h"

namespace vorhalt::internal {

// For the answers of a kernel with `finds_exit`. It adds the second arc to those that it can, and
// leaves the others as they are.
void AddSecondArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                   std::span<Arcs> arcs, const Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_FAST_SECOND_ARC_H_
