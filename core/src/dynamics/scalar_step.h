// step-inl.h for a single Vec3.
#ifndef VORHALT_DYNAMICS_SCALAR_STEP_H_
#define VORHALT_DYNAMICS_SCALAR_STEP_H_

#include "dynamics/dynamics-inl.h"

namespace vorhalt::internal {

inline Vec3 VelocityChange(const FlightModel& model, const Vec3& velocity, double scale) {
  if (model.drag == 0) return model.gravity * scale;
  const auto change =
      HWY_NAMESPACE::VelocityChange<double>(model, {velocity.x, velocity.y, velocity.z}, scale);
  return {change.x, change.y, change.z};
}

inline Vec3 Step(const StepRule& rule, const Vec3& change, bool ends_cycle, Vec3& velocity) {
  HWY_NAMESPACE::Triple<double> next = {velocity.x, velocity.y, velocity.z};
  bool capped = false;
  const auto travel =
      HWY_NAMESPACE::Step<double>(rule, {change.x, change.y, change.z}, ends_cycle, next, capped);
  velocity = {next.x, next.y, next.z};
  return {travel.x, travel.y, travel.z};
}

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_SCALAR_STEP_H_
