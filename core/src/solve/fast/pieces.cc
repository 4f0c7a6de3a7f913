#include "solve/fast/pieces.h"

#include <algorithm>

#include "solve/fast/kernels.h"

namespace vorhalt::internal {

// At the start of a piece the reachable set is a sphere. From there on it grows as that of a new
// launch from its centre would, with its radius as the barrel. So each piece is a problem for the
// quartic. Most are ruled out before that, by the plane that touches the sphere.
void FindFirstArcOnPieces(const FlightModel& model, const ArcProblem& problem,
                          const PiecewiseCurve& curve, Arcs& arcs, const Budget& budget) {
  constexpr int kPieceWork = 2;
  static_assert(kKernels[0].id == Kernel::Id::kQuartic);
  arcs = {};
  if (problem.point_blank()) return;
  const TargetTrack& target = problem.target;
  const Motion center = {{}, problem.launcher.inherited, model.gravity};
  double time = 0;
  for (int index = curve.IndexAt(target.launch_time); time < model.max_time; ++index) {
    arcs.work += kPieceWork;
    const Piece piece = curve.PieceOf(index);
    const double end = std::min(piece.end() - target.launch_time, model.max_time);
    Motion now = time > 0 ? piece.motion : target.start;
    if (time > 0) now.position = now.position + target.origin;
    const Motion dropped = center.From(time);
    const Motion apart = now.RelativeTo(dropped);
    const double radius = problem.launcher.barrel + problem.speed * time;
    const double distance = Length(apart.position);
    const Parabola lead = apart.Along(apart.position / distance).Minus(radius, problem.speed);
    // Rounding has hidden a crossing at the corner.
    if (!(lead.value > 1e-12 * radius)) {
      arcs.rest = Arcs::Rest::kUnknown;
      return;
    }
    if (time + lead.FirstFall() <= end) {
      const ArcProblem part = {{{apart.position, now.velocity, now.acceleration}},
                               {dropped.velocity, radius},
                               problem.speed};
      Arcs found;
      RunKernel(kKernels[0], model, {&part, 1}, Wanted::kFirst, {&found, 1}, budget);
      const bool hits = found.count > 0 && time + found.arcs[0].flight_time <= end;
      if (hits)
        arcs.Add({time + found.arcs[0].flight_time, found.arcs[0].direction, problem.speed});
      if (hits || found.rest == Arcs::Rest::kUnknown) {
        arcs.rest = found.rest;
        return;
      }
    }
    time = end;
  }
}

}  // namespace vorhalt::internal
