#include "aim/find_arcs.h"

#include <algorithm>

#include "solve/general/general_solver.h"

namespace vorhalt::internal {

void FindArcs(const FlightModel& model, Features features, std::span<const ArcProblem> problems,
              Wanted wanted, std::span<Arcs> arcs, Budget& budget) {
  if (const Kernel* kernel = KernelForRequest(features)) {
    RunKernel(*kernel, model, problems, wanted, arcs, budget);
  } else {
    for (std::size_t i = 0; i < problems.size(); ++i) {
      arcs[i] = {};
      if (!problems[i].point_blank()) arcs[i].rest = Arcs::Rest::kUnknown;
    }
  }
  if (std::ranges::any_of(arcs, [&](const Arcs& each) { return IsIncomplete(each, wanted); })) {
    CompleteArcs(model, problems, wanted, arcs, budget);
  }
  for (const Arcs& each : arcs) budget.Spend(each.work);
}

// From one of these launches to another,
// the target's whole path shifts by no more than some distance. A barrel that is longer by this
// reaches all that any of them reaches. The factor 2 is for drag, which turns the boundary of the
// reachable set away from the aim.
bool MayHaveArcs(const Shot& shot, double speed, double from, double to, Budget& budget) {
  const double half = (to - from) / 2;
  ArcProblem problem = ArcProblemOf(shot, speed, from + half);
  const double shift = (Length(problem.target.velocity - shot.shooter.velocity) +
                        Length(problem.target.acceleration) * (shot.model.max_time + half)) *
                       half;
  problem.launcher.barrel += 2 * shift;
  if (problem.point_blank()) return true;
  const Arcs arcs = FindArcs(shot, problem, Wanted::kFirst, budget);
  return arcs.count > 0 || arcs.rest != Arcs::Rest::kNone;
}

}  // namespace vorhalt::internal
