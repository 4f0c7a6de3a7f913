#ifndef VORHALT_AIM_VACUUM_H_
#define VORHALT_AIM_VACUUM_H_

#include <span>

#include "aim/arcs.h"

namespace vorhalt::internal {

// FindArcs for a flight that is one parabola: the roots of the intercept quartic.
void FindVacuumArcs(const FlightModel& model, std::span<const Engagement> engagements,
                    Wanted wanted, std::span<Arcs> arcs);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_VACUUM_H_
