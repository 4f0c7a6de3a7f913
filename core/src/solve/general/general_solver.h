// The solver that answers every request. It follows the distance between the target and the
// boundary of the reachable set (reachable_set.h) through all flight times, by conservative
// advancement (advancement.h). Where that boundary has no closed form, the shooting method finds it
// (shooting.h).
//
// It knows the launch, the target's curve and the force law only through Launcher, Motion and
// FlightModel. docs/algorithm.md has the reasoning.
#ifndef VORHALT_SOLVE_GENERAL_GENERAL_SOLVER_H_
#define VORHALT_SOLVE_GENERAL_GENERAL_SOLVER_H_

#include <span>

#include "base/budget.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// Whether `arcs` leaves something to search for.
inline bool IsIncomplete(const Arcs& arcs, Wanted wanted) {
  return arcs.rest == Arcs::Rest::kUnknown ||
         (arcs.rest == Arcs::Rest::kUnwanted && wanted == Wanted::kAll);
}

// Searches on from the last known arc of each incomplete answer, or from the launch if it has none.
// It adds to Arcs::work, and spends nothing from `budget`, but stops if that is cancelled.
void CompleteArcs(const FlightModel& model, std::span<const ArcProblem> problems, Wanted wanted,
                  std::span<Arcs> arcs, const Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_GENERAL_SOLVER_H_
