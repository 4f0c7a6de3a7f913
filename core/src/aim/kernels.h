// The searches that run wholly in SIMD lanes, on the best instruction set of this processor.
#ifndef VORHALT_AIM_KERNELS_H_
#define VORHALT_AIM_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "aim/arcs.h"
#include "vorhalt/batch.h"

namespace vorhalt::internal {

// FindArcs for a flight that is one parabola: the roots of the intercept quartic.
void FindVacuumArcs(const FlightModel& model, std::span<const Engagement> engagements,
                    Wanted wanted, std::span<Arcs> arcs);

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

inline bool SolvesColumns(const FlightModel& model) { return model.vacuum(); }

// Checks the rows' motion, charge and delay, and writes the outcome, direction and flight time of
// each one's first arc, with the bits that FindArcs gives. Returns the rows that it has answered.
// The rest, such as invalid ones and those at point blank, are left for the caller to overwrite.
RowSet SolveColumns(const FlightModel& model, const ColumnBlock& block);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_KERNELS_H_
