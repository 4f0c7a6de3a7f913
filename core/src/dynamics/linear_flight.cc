#include "dynamics/linear_flight.h"

#include "dynamics/linear_flight-inl.h"

namespace vorhalt::internal {

LinearFlight LinearFlightAt(const FlightModel& model, double time) {
  namespace lanes = HWY_NAMESPACE;
  const auto at =
      lanes::LinearFlightAt(lanes::OneLane(), model, lanes::hn::Set(lanes::OneLane(), time));
  using lanes::hn::GetLane;
  return {GetLane(at.glide), GetLane(at.fall), GetLane(at.glide_rate), GetLane(at.fall_rate)};
}

}  // namespace vorhalt::internal
