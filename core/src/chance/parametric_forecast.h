// Forecasts from the motion parameters in the request (StatedMotion), with nothing fitted to a
// history.
#ifndef VORHALT_CHANCE_PARAMETRIC_FORECAST_H_
#define VORHALT_CHANCE_PARAMETRIC_FORECAST_H_

#include "chance/forecast.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// The directions in which a target can move.
struct MovementSpace {
  // The unit normal of the plane in which a target on foot moves.
  Vec3 up = {};
  // Whether all motion stays in the plane z = 0.
  bool planar = false;
};

// Without a stated motion, the target keeps its velocity and acceleration. `course` takes the place
// of those two unless it is null, and must outlive the forecast. The input must have passed its
// checks.
ForecastPtr ParametricForecast(const StatedMotion& motion, const Target& target,
                               const TargetCurve* course, const MovementSpace& space);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_PARAMETRIC_FORECAST_H_
