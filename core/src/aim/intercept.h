// The intercept of one checked shot. Single calls and batch rows both come through here.
#ifndef VORHALT_AIM_INTERCEPT_H_
#define VORHALT_AIM_INTERCEPT_H_

#include "aim/choice.h"
#include "solve/fast/kernels.h"

namespace vorhalt::internal {

// Whether the first arc is always the answer, so that there is nothing to choose.
inline bool TakesFirstArc(const Scene& scene, const Weapon& weapon, Selection selection) {
  return !scene.has_cover() && !HasLimits(weapon) && !HasTurnRate(weapon) &&
         (selection == Selection::kEarliest || selection == Selection::kUnspecified);
}

// The outcome where TakesFirstArc.
inline Outcome OutcomeOfFirstArc(const Arcs& arcs) {
  if (arcs.count > 0) return Outcome::kHit;
  return arcs.rest == Arcs::Rest::kUnknown ? Outcome::kUndecided : Outcome::kOutOfReach;
}

// The whole search where TakesFirstArc, for a shot that is not at point blank.
inline FirstArc FindFirstArc(const FlightModel& model, const ArcProblem& problem) {
  if (model.is_parabola()) return FindFirstVacuumArc(model, problem);
  const Arcs arcs = FindArcs(model, problem, Wanted::kFirst);
  return {OutcomeOfFirstArc(arcs), arcs.arcs[0].flight_time, arcs.arcs[0].direction};
}

// What to ask of FindArcs at first.
Wanted FirstWanted(Selection selection);

// `arcs` are those of the engagement at `fire_delay`, found as FirstWanted says. Returns false,
// and is to be called again with all of them, if it needs more.
[[nodiscard]] bool ChooseIntercept(const Shot& shot, Selection selection, const ArcProblem& problem,
                                   const Arcs& arcs, double fire_delay, Choice& choice);

// Both steps for a single shot.
Choice SolveShot(const Shot& shot, Selection selection, double speed, double fire_delay);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_INTERCEPT_H_
