// The first launch at which a turret that has to turn can be on target.
#ifndef VORHALT_AIM_TURRET_H_
#define VORHALT_AIM_TURRET_H_

#include <functional>

#include "aim/choice.h"

namespace vorhalt::internal {

// All arcs of a launch at the given time.
using ArcsAtLaunch = std::function<Arcs(double launch_time)>;

// Follows each arc (the first, the second, ...) from `fire_delay` on, for as long as the turret's
// longest turn takes, to the first launch at which the barrel may and can be on it. Cover is then
// judged at that launch. `arcs_at` spends from `work` too.
void ChooseWithTurret(const Shot& shot, Selection selection, const ArcsAtLaunch& arcs_at,
                      double fire_delay, Budget& budget, Choice& choice);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_TURRET_H_
