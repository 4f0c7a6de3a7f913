// The checks on a projectile, and on the flight that it has in a world.
#ifndef VORHALT_CHECK_PROJECTILE_H_
#define VORHALT_CHECK_PROJECTILE_H_

#include "check/checker.h"
#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

// After this has passed, a FlightModel can be made of it.
void CheckProjectile(const Projectile& projectile, const Scene& scene, Checker& check);

// Refuses damping or spin that is too stiff for the step, and a flight of too many steps.
void CheckModel(const FlightModel& model, Checker& check);

// For a launch without any velocity. Refuses a motor that would then have no direction to push in.
void CheckStartFromRest(const FlightModel& model, Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_PROJECTILE_H_
