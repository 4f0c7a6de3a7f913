// The checks on shooters, weapons and targets, which every call shares.
#ifndef VORHALT_CHECK_SHOT_H_
#define VORHALT_CHECK_SHOT_H_

#include <string_view>

#include "check/checker.h"
#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "vorhalt/aim.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

void CheckShooter(const Shooter& shooter, const Weapon& weapon, const Scene& scene, Checker& check);

// What a call makes of the weapon's muzzle speed. Where it is not required, and with a motor, it
// may be 0.
enum class MuzzleSpeed { kRequired, kTopSpeed, kUnused };

// After this has passed, a FlightModel can be made of the projectile.
void CheckWeapon(const Weapon& weapon, MuzzleSpeed muzzle_speed, const Scene& scene,
                 Checker& check);

// `all_refusal` says why the call cannot give kAll. Empty: it can.
void CheckSelection(Selection selection, std::string_view all_refusal, Checker& check);

// Aiming needs a faster launch to come out of its first step faster. That holds only up to half the
// airspeed at which the drag of one step stops the shot, while flying works up to all of it.
enum class Purpose { kAiming, kFlying };

// For a weapon without a limit: the cap, or well below where the drag gets too stiff for aiming.
double TopSpeed(const FlightModel& model, const Vec3& inherited_velocity);

// `speed` is muzzle_speed * charge, and `field` is the one to name if it is at fault.
void CheckSpeed(std::string_view field, double speed, const FlightModel& model,
                const Vec3& inherited_velocity, Purpose purpose, Checker& check);

// Refuses a speed that CheckSpeed would refuse for aiming whatever the shooter's velocity.
void CheckSpeedForAnyShooter(std::string_view field, double speed, const FlightModel& model,
                             Checker& check);

// Refuses drag that is too stiff for the step, for a launch at the given airspeed.
void CheckAirspeed(double airspeed, const FlightModel& model, Purpose purpose, Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_SHOT_H_
