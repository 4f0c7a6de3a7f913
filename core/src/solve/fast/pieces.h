// The first arc in vacuum at a target whose curve is made of parabolas.
#ifndef VORHALT_SOLVE_FAST_PIECES_H_
#define VORHALT_SOLVE_FAST_PIECES_H_

#include "base/budget.h"
#include "dynamics/flight_model.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// As RunKernel, for one problem. The model must be a parabola, and the barrel have no offset.
void FindFirstArcOnPieces(const FlightModel& model, const ArcProblem& problem,
                          const PiecewiseCurve& curve, Arcs& arcs, const Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_FAST_PIECES_H_
