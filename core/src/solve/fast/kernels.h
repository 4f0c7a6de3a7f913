// The searches that run wholly in SIMD lanes, on the best instruction set of this processor.
#ifndef VORHALT_SOLVE_FAST_KERNELS_H_
#define VORHALT_SOLVE_FAST_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "solve/general/arcs.h"
#include "vorhalt/batch.h"

namespace vorhalt::internal {

// FindArcs for Wanted::kFirst, by the quartic or a quick search (approach-inl.h). Where that gives
// up, the rest is kUnknown.
void FindFirstArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                   std::span<Arcs> arcs);

// FindArcs for Wanted::kAll and a flight that is one parabola.
void FindAllVacuumArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                       std::span<Arcs> arcs);

struct FirstArc {
  Outcome outcome = Outcome::kUnspecified;
  // For kHit.
  double flight_time = 0;
  Vec3 direction = {};
};

// The bits of FindFirstArcs for one shot in vacuum, without the room for more.
FirstArc FindFirstVacuumArc(const FlightModel& model, const ArcProblem& problem);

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

// With drag, the search outweighs the loading of rows one by one.
inline bool SolvesColumns(const FlightModel& model) { return model.drag == 0; }

// Checks the rows' motion, charge and delay, and writes the outcome, direction and flight time of
// each one's first arc, with the bits that FindArcs gives. Returns the rows that it has answered.
// The rest, such as invalid ones and those at point blank, are left for the caller to overwrite.
RowSet SolveColumns(const FlightModel& model, const ColumnBlock& block);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_FAST_KERNELS_H_
