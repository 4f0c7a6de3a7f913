// An aim is known only to within a tolerance, so one that lies on a limit may be found just beyond
// it. Such an aim is moved onto the limit, if it still hits from there.

#ifndef VORHALT_AIM_ONTO_LIMITS_H_
#define VORHALT_AIM_ONTO_LIMITS_H_

#include "aim/mount.h"
#include "base/budget.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// Whether the hit may come at another time. For a lob the time is part of the shape.
enum class FlightTime { kFree, kKept };

// Returns `arc` itself if it is permitted, or too far beyond a limit.
Arc OntoLimits(const Shot& shot, const Mount& mount, const Arc& arc, double launch_time,
               FlightTime flight_time, Budget& budget);

// The same for each arc of an intercept. Two that become one are kept once.
Arcs OntoLimits(const Shot& shot, const Arcs& arcs, double launch_time, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_ONTO_LIMITS_H_
