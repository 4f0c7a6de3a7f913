// The intercept of one checked shot. Single calls, prepared weapons and batch rows all come through
// here.
#ifndef VORHALT_AIM_INTERCEPT_H_
#define VORHALT_AIM_INTERCEPT_H_

#include "aim/choice.h"
#include "aim/find_arcs.h"

namespace vorhalt::internal {

// What to ask of FindArcs at first.
inline Wanted FirstWanted(Features features) {
  return features.Has(Feature::kLaterArcs) ? Wanted::kAll : Wanted::kFirst;
}

// `arcs` are those of `problem`, which launches at `fire_delay`. Returns false if it needs more
// arcs than the first, and is then to be called again with all of them and the same `choice`.
[[nodiscard]] bool ChooseIntercept(const Shot& shot, Selection selection, const ArcProblem& problem,
                                   const Arcs& arcs, double fire_delay, Budget& budget,
                                   Choice& choice);

// FindArcs and ChooseIntercept for a single shot, at the weapon's own speed and delay.
Choice SolveShot(const Shot& shot, Selection selection, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_INTERCEPT_H_
