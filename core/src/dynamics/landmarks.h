// The highest point of a flight, and the one closest to a target.
#ifndef VORHALT_DYNAMICS_LANDMARKS_H_
#define VORHALT_DYNAMICS_LANDMARKS_H_

#include "dynamics/flight.h"
#include "math/roots.h"
#include "motion/target_track.h"

namespace vorhalt::internal {

// Each gives the first such time up to `until` as x. It starts at the flight's present piece, and
// uses the flight up.

// y is the height along the unit vector `up`.
Point HighestPoint(Flight& flight, const Vec3& up, double until);

// The first time in `span` at which the flight is down to this height along `up`, or else its end.
double TimeOfFall(Flight& flight, const Vec3& up, double height, const Span& span);

// y is the distance.
Point ClosestPoint(Flight& flight, const TargetTrack& target, double until);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_LANDMARKS_H_
