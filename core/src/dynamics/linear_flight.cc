#include "dynamics/linear_flight.h"

#include <algorithm>

#include "dynamics/linear_flight-inl.h"

namespace vorhalt::internal {

LinearFlight LinearFlightAt(const FlightModel& model, double time) {
  namespace lanes = HWY_NAMESPACE;
  const auto at =
      lanes::LinearFlightAt(lanes::OneLane(), model, lanes::hn::Set(lanes::OneLane(), time));
  using lanes::hn::GetLane;
  return {GetLane(at.glide), GetLane(at.fall), GetLane(at.glide_rate), GetLane(at.fall_rate)};
}

// With z = drag airspeed glide, such a shot covers log(1 + z) / z of the distance without drag.
// The velocity moves along a straight line, so the speed is greatest at one end. Within a cycle it
// strays from that line by no more than gravity adds in one.
bool StaysBelowCap(const FlightModel& model, const Vec3& velocity, const LinearFlight& linear) {
  if (!model.rule || model.rule->cap == 0) return true;
  const Vec3 last = velocity * linear.glide_rate + model.gravity * linear.fall_rate;
  const double fastest = std::max(Length(velocity), Length(last) / model.cycle.keep);
  return fastest + 2 * Length(model.gravity) * model.rule->cycle_time() < model.rule->cap;
}

LinearFlight SlowedByDrag(const FlightModel& model, LinearFlight linear, double airspeed) {
  const double z = std::max(scalar::DragRate(model, airspeed, 1.0) * linear.glide, 1e-6);
  const double share = Log(1 + z) / z;
  linear.glide *= share;
  linear.fall *= 0.5 + (1 - share) / z;
  return linear;
}

Vec3 FromDroppedShot(const FlightModel& model, const LinearFlight& slowed, double time,
                     const Vec3& inherited, const Vec3& point) {
  return point - model.wind * time - (inherited - model.wind) * slowed.glide -
         model.gravity_in_air() * slowed.fall;
}

}  // namespace vorhalt::internal
