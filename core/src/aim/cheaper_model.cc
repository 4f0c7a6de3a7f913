#include "aim/cheaper_model.h"

#include <algorithm>

#include "dynamics/linear_flight.h"

namespace vorhalt::internal {

std::optional<FlightModel> CheaperModel(const Shot& shot) {
  const FlightModel& model = shot.model;
  if (!model.rule || model.varies() || (model.is_linear() && model.cap() == 0)) return std::nullopt;
  Projectile projectile = shot.weapon.projectile;
  if (model.is_linear()) {
    projectile.max_speed = 0;
    return FlightModel(shot.scene.gravity(), {model.wind}, shot.scene.stepping(), projectile);
  }
  projectile.linear_damping = model.braking();
  return FlightModel(shot.scene.gravity(), {model.wind}, std::nullopt, projectile);
}

bool IsCheaperModelClose(const Shot& shot, const Launch& launch, double flight_time) {
  const FlightModel& model = shot.model;
  if (!model.rule) return true;
  if (model.is_linear()) {
    return StaysBelowCap(model, shot.Velocity(launch), LinearFlightAt(model, flight_time));
  }
  // The share of the speed that one cycle takes or adds. The aim is off by about so many radians.
  const double airspeed = std::max(model.Airspeed(shot.Velocity(launch)), model.terminal_airspeed);
  const double change = model.rule->cycle_time() * (model.drag * airspeed + model.braking() +
                                                    Length(model.gravity) / launch.speed);
  return change < 0.05 && (model.cap() == 0 || airspeed + Length(model.wind) < model.cap());
}

}  // namespace vorhalt::internal
