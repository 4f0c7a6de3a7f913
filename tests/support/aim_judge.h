// Judges an aim by flying it with the reference.
#ifndef VORHALT_TESTS_SUPPORT_AIM_JUDGE_H_
#define VORHALT_TESTS_SUPPORT_AIM_JUDGE_H_

#include "tests/support/reference_flight.h"
#include "vorhalt/intercept.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::test {

// The promise with drag, damping or stepping, as a share of the path's length.
inline constexpr double kAimTolerance = 5e-6;

ReferenceFlight Fly(const InterceptRequest& request, const Vec3& direction, double duration);

// The distance from the target at `flight_time`, as a share of the path's length.
double RelativeMiss(const InterceptRequest& request, const Vec3& direction, double flight_time);

// The least RelativeMiss at `flight_time` of any direction near this one.
double LeastRelativeMiss(const InterceptRequest& request, Vec3 direction, double flight_time);

// Two unit vectors across a unit vector and across each other.
struct Across {
  explicit Across(const Vec3& direction);
  Vec3 first;
  Vec3 second;
};

// The simulation of a shot in this direction.
TrajectoryRequest Replay(const InterceptRequest& request, const Vec3& direction);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_AIM_JUDGE_H_
