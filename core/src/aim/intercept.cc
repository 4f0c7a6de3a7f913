#include "aim/intercept.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "aim/bursts.h"
#include "aim/onto_limits.h"
#include "aim/parts.h"
#include "aim/turret.h"

namespace vorhalt::internal {
namespace {

// With no features but these, nothing can rule out the first arc, so it needs no judging.
constexpr Features kFirstArcIsUsable = {
    Feature::kDrag,          Feature::kDamping,     Feature::kSteps,       Feature::kOwnObstacle,
    Feature::kHullPose,      Feature::kTargetCurve, Feature::kMovingMount, Feature::kBarrelOffset,
    Feature::kVaryingForces, Feature::kAirLayers};

void TakeFirstArc(const Arcs& arcs, double launch_time, Choice& choice) {
  if (arcs.count == 0) {
    choice.outcome = arcs.rest == Arcs::Rest::kUnknown ? Outcome::kUndecided : Outcome::kOutOfReach;
    return;
  }
  const Arc& arc = arcs.arcs[0];
  choice.outcome = Outcome::kHit;
  choice.chosen.emplace(Launch{arc.direction, arc.speed, launch_time}, arc.flight_time);
}

// As ChooseIntercept, where limits, cover, a turret or the selection have a say.
bool JudgeArcs(const Shot& shot, Selection selection, double speed, const Arcs& arcs,
               double fire_delay, Budget& call_budget, Choice& choice) {
  Budget budget(call_budget, kMaxWork);
  const bool limited = shot.features.Has(Feature::kAimLimits);
  const bool more_arcs = arcs.rest == Arcs::Rest::kUnwanted;
  if (!shot.features.Has(Feature::kTurnRate)) {
    if (limited) {
      Choose(shot, selection, OntoLimits(shot, arcs, fire_delay, budget), fire_delay, budget,
             choice);
    } else {
      Choose(shot, selection, arcs, fire_delay, budget, choice);
    }
    choice.needs_later_arcs = more_arcs && arcs.count < shot.arcs_wanted && !budget.spent() &&
                              choice.outcome != Outcome::kHit;
    return !choice.needs_later_arcs;
  }
  const auto arcs_at = [&](double launch_time, Wanted wanted) {
    const bool known = launch_time == fire_delay && (wanted == Wanted::kFirst || !more_arcs);
    const Arcs found =
        known ? arcs : FindArcs(shot, ArcProblemOf(shot, speed, launch_time), wanted, budget);
    return limited ? OntoLimits(shot, found, launch_time, budget) : found;
  };
  const auto may_have_any = [&](double from, double to) {
    return MayHaveArcs(shot, speed, from, to, budget);
  };
  // By reference, they fit into a std::function without an allocation.
  ChooseWithTurret(shot, selection, {std::cref(arcs_at), std::cref(may_have_any)}, fire_delay,
                   budget, choice);
  return true;
}

Choice SolveAtPoint(const Shot& shot, Selection selection, Budget& budget) {
  const double delay = shot.weapon.fire_delay;
  const ArcProblem problem = ArcProblemOf(shot, MuzzleSpeedOf(shot.weapon), delay);
  Choice choice;
  for (Wanted wanted = FirstWanted(shot.features);; wanted = Wanted::kAll) {
    const Arcs arcs = FindArcs(shot, problem, wanted, budget);
    if (ChooseIntercept(shot, selection, problem, arcs, delay, budget, choice)) return choice;
  }
}

}  // namespace

bool ChooseIntercept(const Shot& shot, Selection selection, const ArcProblem& problem,
                     const Arcs& arcs, double fire_delay, Budget& budget, Choice& choice) {
  if (!choice.needs_later_arcs) choice.Clear();
  if (problem.point_blank()) {
    ChoosePointBlank(shot, problem.speed, fire_delay, budget, choice);
  } else if (shot.features.Within(kFirstArcIsUsable)) {
    TakeFirstArc(arcs, fire_delay, choice);
  } else {
    return JudgeArcs(shot, selection, problem.speed, arcs, fire_delay, budget, choice);
  }
  return true;
}

Choice SolveShot(const Shot& shot, Selection selection, Budget& budget) {
  if (!shot.features.HasAny(kOtherPoints)) return SolveAtPoint(shot, selection, budget);
  // The search for the arcs has no limit across points, so they share one.
  Budget shared(budget, 2 * kMaxWork);
  const auto solve = [&](const Shot& at_point) {
    return SolveAtPoint(at_point, selection, shared);
  };
  Choice choice = ChooseAmongParts(shot, selection, MuzzleSpeedOf(shot.weapon), solve, shared);
  if (choice.chosen || choice.outcome == Outcome::kUndecided || !shot.features.Has(Feature::kBlast))
    return choice;
  std::vector<Candidate> arcs = choice.others;
  if (selection == Selection::kLatest) std::ranges::reverse(arcs);
  choice.chosen = FindBurstInFans(shot, arcs, shared);
  if (choice.chosen || shared.spent())
    choice.outcome = choice.chosen ? Outcome::kHit : Outcome::kUndecided;
  return choice;
}

}  // namespace vorhalt::internal
