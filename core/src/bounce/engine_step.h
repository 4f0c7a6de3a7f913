// Carries a flight on from a contact, which under a step rule falls amid one of the engine's steps.
#ifndef VORHALT_BOUNCE_ENGINE_STEP_H_
#define VORHALT_BOUNCE_ENGINE_STEP_H_

#include "bounce/touches.h"
#include "dynamics/flight.h"

namespace vorhalt::internal {

// The step in which a flight strikes something. A bounce acts on velocity(), and the step then
// does to the result what it had still to do.
class InterruptedStep {
 public:
  // `flight` has a step rule, and is at the piece of the strike. `waits`: it has dropped the rest
  // of this step at an earlier bounce.
  InterruptedStep(const Flight& flight, double time, bool waits);

  const Vec3& velocity() const { return velocity_; }

  // For a ball that no longer follows the steps: its velocity without what `force` gives it over
  // the rest of this one.
  Vec3 ContinuousVelocity(const Vec3& bounced, const Vec3& force) const {
    return AtEnd(bounced) - force * time_left_;
  }

  // `drops`: it stays on the surface for the rest of the step.
  void Finish(const FlightState& bounced, const Contact& contact, bool drops, Flight& flight) const;

 private:
  Vec3 AtEnd(const Vec3& bounced) const { return (bounced + change_) * keep_; }

  double old_share_;
  double time_left_;
  Vec3 velocity_;
  // What the step adds after the strike, and the factor by which it then damps the sum.
  Vec3 change_;
  double keep_ = 1;
};

// Goes on through the air from a state of a continuous motion. Under a step rule the rest of the
// step gets its share of `force`, but is not travelled into any of `touches`.
void TakeOff(const FlightState& state, const Vec3& force, const Touches& touches, Flight& flight);

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_ENGINE_STEP_H_
