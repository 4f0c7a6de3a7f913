// How a flight ends. Solving and simulating both ask here, so they agree on every contact.
#ifndef VORHALT_COLLIDE_SWEEP_H_
#define VORHALT_COLLIDE_SWEEP_H_

#include <optional>

#include "base/budget.h"
#include "collide/shot.h"
#include "dynamics/flight.h"
#include "vorhalt/aim.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

struct Ending {
  // kUnspecified: the work ran out, and the flight is known to be clear only up to `time`.
  FlightEnd by = FlightEnd::kTime;
  // From the launch.
  double time = 0;
  std::optional<Impact> impact = {};
};

// Measured from the pivot at the launch.
inline Flight FlightOf(const Shot& shot, const Launch& launch, const Budget& budget) {
  return {shot.model, shot.LauncherAt(launch.time), launch.direction, launch.speed, budget};
}

enum class TargetIs { kSolid, kAbsent };

// Follows the flight of `launch` to the first thing that it meets, for at most `until` seconds.
Ending Sweep(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
             Budget& budget);

// For a solid barrel: the cover between the pivot and the point `end`, which is measured from
// there.
std::optional<Ending> SweepBarrel(const Shot& shot, const Launch& launch, const Vec3& end,
                                  Budget& budget);

// As Sweep, for an aim at the target, which also has to keep the weapon's clearance. It is known
// to do so before `clear_until`.
Ending SweepAim(const Shot& shot, const Launch& launch, double until, Budget& budget,
                double clear_until = 0);

// The most by which a sweep moves a flight to get its ends out of surfaces whose Contact::scale is
// at most `scale`.
double MostShiftByRounding(const Shot& shot, const Launch& launch, double scale);

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SWEEP_H_
