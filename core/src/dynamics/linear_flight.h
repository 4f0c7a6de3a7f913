// Flight without drag or a cap, in closed form. It is then affine in the launch velocity v:
//   x(t) = glide(t) v + fall(t) gravity.
#ifndef VORHALT_DYNAMICS_LINEAR_FLIGHT_H_
#define VORHALT_DYNAMICS_LINEAR_FLIGHT_H_

#include "dynamics/flight_model.h"

namespace vorhalt::internal {

struct LinearFlight {
  double glide = 0;
  double fall = 0;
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

// Takes no notice of the model's drag and cap.
LinearFlight LinearFlightAt(const FlightModel& model, double time);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_LINEAR_FLIGHT_H_
