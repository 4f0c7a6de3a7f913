// The first launch at which a turret that has to turn can be on target.

#ifndef VORHALT_AIM_TURRET_H_
#define VORHALT_AIM_TURRET_H_

#include <functional>

#include "aim/choice.h"

namespace vorhalt::internal {

// The arcs at each launch time. Both functions spend from the budget of the search.
struct ArcsOverTime {
  // With Wanted::kFirst, it may leave out the others.
  std::function<Arcs(double launch_time, Wanted wanted)> at;
  // False only if no launch between the two times has an arc. It may be empty.
  std::function<bool(double from, double to)> may_have_any = {};
  // Each launch has at most one arc, the best of a range of throws. No pair of arcs can then appear
  // for a moment, so a "no" needs no second look.
  bool is_single = false;
};

// Follows each arc (the first, the second, ...) from `fire_delay` on, for as long as the turret's
// longest turn takes, to the first launch at which the barrel may and can be on it. Cover is then
// judged at that launch. For the earliest aim, no arc is followed past the first usable launch.
void ChooseWithTurret(const Shot& shot, Selection selection, const ArcsOverTime& arcs,
                      double fire_delay, Budget& budget, Choice& choice);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_TURRET_H_
