// Finds the arcs of any request. This is the one place that chooses between the fast kernels and
// the general solver.
#ifndef VORHALT_AIM_FIND_ARCS_H_
#define VORHALT_AIM_FIND_ARCS_H_

#include <span>

#include "base/budget.h"
#include "base/features.h"
#include "solve/fast/kernels.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// These have no effect on the arcs of an ArcProblem. They go into making it, or the code in this
// folder applies them afterwards.
inline constexpr Features kAppliedToArcs = {
    Feature::kGround,      Feature::kObstacles,   Feature::kAimLimits, Feature::kTurnRate,
    Feature::kLaterArcs,   Feature::kOwnObstacle, Feature::kHullPose,  Feature::kMovingMount,
    Feature::kTargetParts, Feature::kBlast};

// The kernel that starts the search for a request with these features. Null: none.
inline const Kernel* KernelForRequest(Features features) {
  return KernelFor(features.Without(kAppliedToArcs));
}

// For up to kBlockSize problems of a request with these features. The bits of one answer do not
// depend on the other problems, and its first arc does not depend on `wanted`. A problem at point
// blank has no arcs. The search has limits of its own, so `budget` only counts and cancels it.
void FindArcs(const FlightModel& model, Features features, std::span<const ArcProblem> problems,
              Wanted wanted, std::span<Arcs> arcs, Budget& budget);

// The same as FindArcs for all arcs, from its answers for the first.
void FindLaterArcs(const FlightModel& model, Features features,
                   std::span<const ArcProblem> problems, std::span<Arcs> arcs, Budget& budget);

inline Arcs FindArcs(const Shot& shot, const ArcProblem& problem, Wanted wanted, Budget& budget) {
  Arcs arcs;
  FindArcs(shot.model, shot.features, {&problem, 1}, wanted, {&arcs, 1}, budget);
  return arcs;
}

// False only if no launch between the two times reaches the target, at this speed or below.
bool MayHaveArcs(const Shot& shot, double speed, double from, double to, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_FIND_ARCS_H_
