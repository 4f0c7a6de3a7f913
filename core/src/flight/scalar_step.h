// step-inl.h for a single Vec3.
#ifndef VORHALT_FLIGHT_SCALAR_STEP_H_
#define VORHALT_FLIGHT_SCALAR_STEP_H_

#include "flight/step-inl.h"

namespace vorhalt::internal {

inline Vec3 Kick(const FlightModel& model, const Vec3& velocity, double scale) {
  if (model.drag == 0) return model.gravity * scale;
  const auto kick = HWY_NAMESPACE::Kick<double>(model, {velocity.x, velocity.y, velocity.z}, scale);
  return {kick.x, kick.y, kick.z};
}

inline Vec3 Step(const StepRule& rule, const Vec3& kick, bool ends_cycle, Vec3& velocity) {
  HWY_NAMESPACE::Triple<double> next = {velocity.x, velocity.y, velocity.z};
  bool capped = false;
  const auto travel =
      HWY_NAMESPACE::Step<double>(rule, {kick.x, kick.y, kick.z}, ends_cycle, next, capped);
  velocity = {next.x, next.y, next.z};
  return {travel.x, travel.y, travel.z};
}

}  // namespace vorhalt::internal

#endif  // VORHALT_FLIGHT_SCALAR_STEP_H_
