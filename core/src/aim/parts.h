// Aims at a target's aim points, at any part of it, or at a surface within the blast. Each point is
// solved as a target of its own.
#ifndef VORHALT_AIM_PARTS_H_
#define VORHALT_AIM_PARTS_H_

#include <functional>

#include "aim/choice.h"
#include "base/budget.h"
#include "collide/shot.h"

namespace vorhalt::internal {

// With one of these, a shot may go for another point than the target's centre.
inline constexpr Features kOtherPoints = {Feature::kTargetParts, Feature::kBlast};

// Answers a shot whose aim_offset is set.
using PointSolver = std::function<Choice(const Shot&)>;

// Takes the arcs in the order of `selection`, which `solve` must use too, and for each arc the
// points in theirs. `speed` is the most that the weapon gives.
Choice ChooseAmongParts(const Shot& shot, Selection selection, double speed,
                        const PointSolver& solve, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_PARTS_H_
