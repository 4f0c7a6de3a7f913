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

void CheckShooter(const Shooter& shooter, const Scene& scene, Checker& check);
void CheckTarget(const Target& target, const Scene& scene, Checker& check);

enum class MuzzleSpeed { kRequired, kOptional };

// After this has passed, Level::ModelOf may be called.
void CheckWeapon(const Weapon& weapon, MuzzleSpeed muzzle_speed, const Scene& scene,
                 Checker& check);

// Refuses damping that is too stiff for the step, and a flight of too many steps.
void CheckModel(const FlightModel& model, Checker& check);

// `all_refusal` says why the call cannot give kAll. Empty: it can.
void CheckSelection(Selection selection, std::string_view all_refusal, Checker& check);

// Aiming asks more of a stepped flight than flying it does: a faster launch must fly faster, and
// that ends at half the airspeed at which one step's drag stops the shot.
enum class Purpose { kAiming, kFlying };

// For a weapon without a limit: the cap, or well below where the drag gets too stiff for aiming.
double TopSpeed(const FlightModel& model, const Vec3& inherited_velocity);

// `speed` is muzzle_speed * charge, and `field` gets the blame for it.
void CheckSpeed(std::string_view field, double speed, const FlightModel& model,
                const Vec3& inherited_velocity, Purpose purpose, Checker& check);

// The part of that for aiming which no shooter's velocity can mend.
void CheckSpeedForAnyShooter(std::string_view field, double speed, const FlightModel& model,
                             Checker& check);

// Refuses drag that is too stiff for the step at the given airspeed.
void CheckAirspeed(double airspeed, const FlightModel& model, Purpose purpose, Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_SHOT_H_
