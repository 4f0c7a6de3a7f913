#include "aim/find_arcs.h"

#include <algorithm>
#include <cmath>

#include "solve/fast/pieces.h"
#include "solve/fast/second_arc.h"
#include "solve/general/general_solver.h"
#include "solve/varying/wavefront.h"

namespace vorhalt::internal {

void FindArcs(const FlightModel& model, Features features, std::span<const ArcProblem> problems,
              Wanted wanted, std::span<Arcs> arcs, Budget& budget) {
  if (model.varies()) {
    for (std::size_t i = 0; i < problems.size(); ++i) {
      arcs[i] =
          problems[i].point_blank() ? Arcs() : FindVaryingArcs(model, problems[i], wanted, budget);
      budget.Spend(arcs[i].work);
    }
    return;
  }
  if (const Kernel* kernel = KernelForRequest(features)) {
    RunKernel(*kernel, model, problems, wanted, arcs, budget);
    if (wanted == Wanted::kAll && kernel->finds_exit())
      AddSecondArcs(model, problems, arcs, budget);
  } else {
    for (std::size_t i = 0; i < problems.size(); ++i) {
      const TargetCurve* curve = problems[i].target.curve;
      if (curve != nullptr && curve->piecewise() != nullptr &&
          features.Without(kAppliedToArcs).Within({Feature::kTargetCurve})) {
        FindFirstArcOnPieces(model, problems[i], *curve->piecewise(), arcs[i], budget);
        continue;
      }
      arcs[i] = {};
      if (!problems[i].point_blank()) arcs[i].rest = Arcs::Rest::kUnknown;
    }
  }
  if (std::ranges::any_of(arcs, [&](const Arcs& each) { return IsIncomplete(each, wanted); })) {
    CompleteArcs(model, problems, wanted, arcs, budget);
  }
  for (const Arcs& each : arcs) budget.Spend(each.work);
}

void FindLaterArcs(const FlightModel& model, Features features,
                   std::span<const ArcProblem> problems, std::span<Arcs> arcs, Budget& budget) {
  const Kernel* kernel = KernelForRequest(features);
  if (kernel == nullptr || !kernel->finds_exit() || !std::ranges::all_of(arcs, &Arcs::by_kernel))
    return FindArcs(model, features, problems, Wanted::kAll, arcs, budget);
  AddSecondArcs(model, problems, arcs, budget);
  CompleteArcs(model, problems, Wanted::kAll, arcs, budget);
  for (const Arcs& each : arcs) budget.Spend(each.work);
}

// From one of these launches to another,
// the target's whole path shifts by no more than some distance. A barrel that is longer by this
// reaches all that any of them reaches. The factor 2 is for drag, which turns the boundary of the
// reachable set away from the aim.
bool MayHaveArcs(const Shot& shot, double speed, double from, double to, Budget& budget) {
  const double half = (to - from) / 2;
  ArcProblem problem = ArcProblemOf(shot, speed, from + half);
  const Motion& target = problem.target.start;
  // The velocity that the shots take along changes too, which no barrel makes up for.
  const Vec3& turn = shot.shooter.hull_degrees_per_second;
  if (shot.shooter.acceleration != Vec3{} ||
      (turn != Vec3{} && shot.shooter.mount_offset != Vec3{}))
    return true;
  const double speed_apart =
      shot.curve != nullptr
          ? shot.curve->TopSpeedUntil(to + shot.model.max_time) + Length(shot.shooter.velocity)
          : Length(target.velocity - shot.shooter.velocity) +
                Length(target.acceleration) * (shot.model.max_time + half);
  Launcher& launcher = problem.launcher;
  const double shift = 2 * (speed_apart * half + std::sqrt(launcher.offset_squared()));
  if (shot.model.varies()) {
    return problem.point_blank() || MayComeWithin(shot.model, problem, shift, budget);
  }
  launcher.barrel += shift;
  launcher.side = launcher.up = 0;
  if (problem.point_blank()) return true;
  const Arcs arcs = FindArcs(shot, problem, Wanted::kFirst, budget);
  return arcs.count > 0 || arcs.rest != Arcs::Rest::kNone;
}

}  // namespace vorhalt::internal
