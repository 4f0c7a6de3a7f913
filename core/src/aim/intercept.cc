#include "aim/intercept.h"

#include "aim/turret.h"

namespace vorhalt::internal {

Wanted FirstWanted(Selection selection) {
  const bool needs_all = selection == Selection::kLatest || selection == Selection::kAll;
  return needs_all ? Wanted::kAll : Wanted::kFirst;
}

bool ChooseIntercept(const Shot& shot, Selection selection, const ArcProblem& problem,
                     const Arcs& arcs, double fire_delay, Choice& choice) {
  if (problem.point_blank()) {
    choice.outcome = Outcome::kPointBlank;
    choice.incomplete = false;
    choice.candidates.assign(1, PointBlank(shot, problem.speed, fire_delay));
    return true;
  }
  const bool more_arcs = arcs.rest == Arcs::Rest::kUnwanted;
  Budget budget;
  if (HasTurnRate(shot.weapon)) {
    const Wanted wanted = more_arcs ? Wanted::kFirst : Wanted::kAll;
    const auto arcs_at = [&](double launch_time) {
      if (launch_time == fire_delay) return arcs;
      const Arcs later =
          FindArcs(shot.model, ArcProblemOf(shot, problem.speed, launch_time), wanted);
      budget.Spend(later.work);
      return later;
    };
    // By reference, it fits into the std::function without an allocation.
    ChooseWithTurret(shot, selection, std::cref(arcs_at), fire_delay, budget, choice);
  } else {
    Choose(shot, selection, arcs, fire_delay, budget, choice);
  }
  return !more_arcs || budget.spent() || choice.outcome == Outcome::kHit;
}

Choice SolveShot(const Shot& shot, Selection selection, double speed, double fire_delay) {
  const ArcProblem problem = ArcProblemOf(shot, speed, fire_delay);
  Choice choice;
  for (const Wanted wanted : {FirstWanted(selection), Wanted::kAll}) {
    const Arcs arcs = FindArcs(shot.model, problem, wanted);
    if (ChooseIntercept(shot, selection, problem, arcs, fire_delay, choice)) break;
  }
  return choice;
}

}  // namespace vorhalt::internal
