#include "bounce/engine_step.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace vorhalt::internal {

// A rule that travels at the velocity from after its step has had all its forces by the strike, and
// one that travels at that from before has had none. Unreal's travels at the mean, and takes the
// velocity of the moment.
InterruptedStep::InterruptedStep(const Flight& flight, double time, bool waits)
    : old_share_(flight.model().rule.value_or(StepRule{}).old_share),
      time_left_(std::max(0.0, flight.piece().end() - time)),
      velocity_(flight.piece().motion.velocity) {
  const Vec3& last = flight.end_velocity();
  if (waits) {
    velocity_ = last;
  } else if (old_share_ == 0) {
    keep_ = velocity_ == Vec3{} ? 1 : std::min(1.0, Length(last) / Length(velocity_));
  } else if (old_share_ == 1) {
    change_ = last - velocity_;
  } else {
    change_ = (last - velocity_) * (2 * time_left_ / (flight.piece().duration + kTiny));
    velocity_ = last - change_;
  }
}

void InterruptedStep::Finish(const FlightState& bounced, const Contact& contact, bool drops,
                             Flight& flight) const {
  Vec3 travel = bounced.velocity + change_ * (1 - old_share_);
  const double leaving = Dot(travel - contact.surface_velocity, contact.normal);
  if (leaving < 0) travel = travel - contact.normal * leaving;
  // Unreal's change is that of the time which is dropped.
  const Vec3 last = drops && old_share_ == 0.5 ? bounced.velocity : AtEnd(bounced.velocity);
  flight.Redirect({bounced.time, bounced.position, last},
                  drops ? contact.surface_velocity : travel);
}

void TakeOff(const FlightState& state, const Vec3& force, const Touches& touches, Flight& flight) {
  const std::optional<StepRule>& rule = flight.model().rule;
  if (!rule) return flight.Redirect(state, {});
  const Vec3 change = force * (flight.EndOfStepAt(state.time) - state.time);
  const Vec3 travel = state.velocity + change * (1 - rule->old_share);
  const std::optional<HalfSpaces::Projection> clear = touches.Velocities().Nearest(travel);
  flight.Redirect({state.time, state.position, state.velocity + change},
                  clear ? clear->point : travel);
}

}  // namespace vorhalt::internal
