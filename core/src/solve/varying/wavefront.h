// All arcs under varying forces. A motor or spin can fold the surface on which the shots of all
// aims lie, the wavefront, and backspin tears it open at the vertical. So a target has no inside
// and outside of it, as the general solver needs. This search covers all aims and flight times with
// boxes instead, and halves each until it is clear of the target or holds one arc.
// docs/algorithm.md has the reasoning.
#ifndef VORHALT_SOLVE_VARYING_WAVEFRONT_H_
#define VORHALT_SOLVE_VARYING_WAVEFRONT_H_

#include "base/budget.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// For a problem that is not at point blank. It sets Arcs::work, and `budget` only cancels it.
Arcs FindVaryingArcs(const FlightModel& model, const ArcProblem& problem, Wanted wanted,
                     const Budget& budget);

// False only if no shot comes within `distance` of the target. It spends from `budget`.
bool MayComeWithin(const FlightModel& model, const ArcProblem& problem, double distance,
                   Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_VARYING_WAVEFRONT_H_
