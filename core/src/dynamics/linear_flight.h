// Flight without drag or a cap, in closed form. The position is then linear in the launch velocity
// v:
//   x(t) = glide(t) v + fall(t) gravity.
// In vacuum, glide = t and fall = t^2 / 2.
#ifndef VORHALT_DYNAMICS_LINEAR_FLIGHT_H_
#define VORHALT_DYNAMICS_LINEAR_FLIGHT_H_

#include "dynamics/flight_model.h"

namespace vorhalt::internal {

struct LinearFlight {
  double glide = 0;
  double fall = 0;
  // The derivatives of both by time.
  double glide_rate = 1;
  double fall_rate = 0;
};

// Where a stepped flight is at some time.
struct StepClock {
  // Whole steps since the launch.
  int steps = 0;
  // Seconds since the last of them.
  double rest = 0;
};

inline StepClock ClockAt(const StepRule& rule, double time) {
  const int steps = static_cast<int>(time / rule.step);
  return {steps, time - steps * rule.step};
}

// Ignores the drag and the cap of the model.
LinearFlight LinearFlightAt(const FlightModel& model, double time);

// Whether a flight of a linear model surely stays below the cap, from this launch velocity to the
// time of `linear`.
bool StaysBelowCap(const FlightModel& model, const Vec3& velocity, const LinearFlight& linear);

// A rough guess at a flight through drag, from the `linear` one of the same time. It slows the shot
// as drag would without gravity, at the given airspeed of the launch.
LinearFlight SlowedByDrag(const FlightModel& model, LinearFlight linear, double airspeed);

// `point` as seen from a shot that had only the `inherited` velocity, by such a guess.
Vec3 FromDroppedShot(const FlightModel& model, const LinearFlight& slowed, double time,
                     const Vec3& inherited, const Vec3& point);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_LINEAR_FLIGHT_H_
