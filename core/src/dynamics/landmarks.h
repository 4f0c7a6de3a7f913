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

// When the flight first comes down to this height along `up`, or `until`. One that starts lower
// counts as starting there.
double TimeOfFall(Flight& flight, const Vec3& up, double height, double until);

// y is the distance.
Point ClosestPoint(Flight& flight, const TargetTrack& target, double until);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_LANDMARKS_H_
