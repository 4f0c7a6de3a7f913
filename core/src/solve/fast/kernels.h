// Kernels for the common requests, which search wholly in SIMD lanes, on the best instruction set
// of this processor. A kernel may give up on any shot, and the general solver then takes that.
#ifndef VORHALT_SOLVE_FAST_KERNELS_H_
#define VORHALT_SOLVE_FAST_KERNELS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/budget.h"
#include "base/features.h"
#include "solve/general/arcs.h"
#include "vorhalt/batch.h"

namespace vorhalt::internal {

struct Kernel {
  enum class Id { kQuartic, kLinear, kDrag, kSteppedDrag };

  Id id;
  // It gets no request with any other feature.
  Features supports;
  // For a shot in a batch, on one core, with the shots that it gives up on. From `./dev bench`.
  double typical_seconds;

  // Whether RunKernelToExit can go on from it.
  bool finds_exit() const { return supports.Has(Feature::kDrag); }
};

// The cheapest first.
inline constexpr std::array kKernels = {
    Kernel{Kernel::Id::kQuartic, {}, 40e-9},
    Kernel{Kernel::Id::kLinear, {Feature::kDamping, Feature::kSteps}, 150e-9},
    Kernel{Kernel::Id::kDrag, {Feature::kDrag, Feature::kDamping}, 1.5e-6},
    Kernel{Kernel::Id::kSteppedDrag, {Feature::kDrag, Feature::kDamping, Feature::kSteps}, 5e-6},
};

// Null if none supports all of the features.
inline const Kernel* KernelFor(Features features) {
  for (const Kernel& kernel : kKernels) {
    if (features.Within(kernel.supports)) return &kernel;
  }
  return nullptr;
}

// Sets `arcs` for up to kBlockSize problems. Only the quartic finds more than the first arc. Where
// a kernel gives up, the rest is kUnknown. It spends nothing, but stops if `budget` is cancelled.
void RunKernel(const Kernel& kernel, const FlightModel& model, std::span<const ArcProblem> problems,
               Wanted wanted, std::span<Arcs> arcs, const Budget& budget);

// The same for the first arc of one problem, without the cost of passing lists.
void RunKernelOnce(const Kernel& kernel, const FlightModel& model, const ArcProblem& problem,
                   Arcs& arcs, const Budget& budget);

// For a model with drag. Each of `arcs` comes with a guess (second_arc.cc), which is replaced by a
// nearby arc at which the target leaves the reachable set, or by none.
void RunKernelToExit(const FlightModel& model, std::span<const ArcProblem> problems,
                     std::span<Arcs> arcs, const Budget& budget);

// A bit for each row of a block.
using RowSet = std::uint64_t;

// Up to kBlockSize rows of a group whose columns have the right sizes.
struct ColumnBlock {
  const ShotGroup& group;
  const AimColumns& aims;
  bool planar = false;
  // No speed up to this is refused.
  double top_speed = 0;
  std::size_t first = 0;
  std::size_t count = 0;
};

// Checks the rows' motion, charge and delay, and writes the outcome, direction and flight time of
// each one's first arc, with the bits that RunKernel gives. Returns the rows that it has answered.
// The rest, such as invalid ones and those at point blank, are left for the caller to overwrite.
RowSet SolveColumns(const Kernel& kernel, const FlightModel& model, const ColumnBlock& block,
                    const Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_FAST_KERNELS_H_
