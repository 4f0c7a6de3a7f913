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

}  // namespace vorhalt::internal
