// A flight under varying forces that can be asked for any time, in any order. It takes far longer
// steps than a Flight, and so suits a search that flies many.
#ifndef VORHALT_DYNAMICS_DENSE_FLIGHT_H_
#define VORHALT_DYNAMICS_DENSE_FLIGHT_H_

#include <cstdint>
#include <vector>

#include "dynamics/flight_model.h"
#include "dynamics/trial_flight.h"
#include "motion/launch.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

// Positions are measured from the pivot at the launch, and times from the launch. It is flown only
// as far as it has been asked, and no answer depends on what was asked before.
class DenseFlight {
 public:
  // About how far a position may be off, as a share of the path. A stepped flight is exact.
  static constexpr double kError = 1e-7;

  // A coarse flight may be some hundred times as far off, for a third of the work.
  enum class Precision { kFine, kCoarse };

  // `model` and `work` must outlive the flight. It adds to `work` what it does, and once that is
  // above kMaxTrialWork its answers mean nothing.
  DenseFlight(const FlightModel& model, const Launcher& launcher, const Vec3& direction,
              double speed, std::int64_t& work, Precision precision = Precision::kFine);

  // With a step rule, the velocity is that at which the step is travelled.
  FlightState At(double time);

  // No more than the length of the path up to `state`, which At has returned.
  double PathTo(const FlightState& state) const;

  const Vec3& direction() const { return forces_.direction(); }

 private:
  struct Knot {
    double time = 0;
    Vec3 position = {};
    Vec3 velocity = {};
    // Of the chords up to here.
    double path = 0;
    // Without a step rule: just before and just after, which differ at the burn-out or a corner.
    Vec3 arriving_acceleration = {};
    Vec3 acceleration = {};
    // With one: the whole cycles up to here.
    int cycles = 0;
  };

  // The last one that is not after `time`.
  const Knot* KnotBefore(double time) const;

  void AddCurvedKnot();
  // One Runge-Kutta step. `error` becomes the estimate of its error, in units of the allowed one.
  Knot TryStep(const Knot& from, const ShotForces::Phase& start, double duration, double& error);
  static FlightState Interpolate(const Knot* from, double time);

  void AddSteppedKnot(const StepRule& rule);
  void FlyCycles(const StepRule& rule, int until, Knot& state);
  // Returns the acceleration in the cycle's steps, and gives `state` any impulse before them.
  Vec3 StartCycle(const StepRule& rule, Knot& state) const;
  FlightState StepTo(const StepRule& rule, Knot state, double time);

  const FlightModel* model_;
  ShotForces forces_;
  std::int64_t* work_;
  double tolerance_;
  std::vector<Knot> knots_;
  // The length of the next Runge-Kutta step, if no corner cuts it short.
  double step_ = 0;
};

// As FlyTrial. The Jacobians are by the muzzle velocity, with which the aim turns.
// With `nearby` it takes the derivatives of that trial, which spares three flights of four.
TrialFlight FlyVaryingTrial(const FlightModel& model, const Launcher& launcher,
                            const Vec3& direction, double speed, double time,
                            const TrialFlight* nearby = nullptr);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_DENSE_FLIGHT_H_
