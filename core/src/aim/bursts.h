// Shots that hit by their blast: on a surface near the target, or in the air when the fuse ends.
// collide/blast.h says whom a burst reaches, and docs/projectiles.md how finely this searches.
#ifndef VORHALT_AIM_BURSTS_H_
#define VORHALT_AIM_BURSTS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "aim/choice.h"
#include "base/budget.h"
#include "collide/shot.h"

namespace vorhalt::internal {

// The candidates for a shot at a point, in the selection's order: at least the first `ranks`, if it
// has so many.
using RankingSolver = std::function<std::vector<Candidate>(const Shot& at_point, int ranks)>;

// Aims at points of the surfaces about the target, the nearest first, until the arc of this rank
// bursts within reach. `direct` is that arc for the target itself, which cannot be used. Null: the
// target has no arc, so that any rank will do.
std::optional<Candidate> FindBurstOnSurface(const Shot& shot, const Candidate* direct,
                                            std::size_t rank, double speed,
                                            const RankingSolver& solve, Budget& budget);

// For a weapon of fixed speed, whose `arcs` at the target and at those points cannot be used. It
// flies a fan of aims through the reach of the blast about each arc, and one about the end of the
// fuse.
std::optional<Candidate> FindBurstInFans(const Shot& shot, std::span<const Candidate> arcs,
                                         Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_BURSTS_H_
