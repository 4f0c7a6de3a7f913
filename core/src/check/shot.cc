#include "check/shot.h"

#include <algorithm>
#include <string>

#include "check/projectile.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// A speed may exceed the cap by this share, which is a float's rounding.
constexpr double kCapRounding = 1e-7;

double AirspeedLimit(const FlightModel& model, Purpose purpose) {
  return model.StoppingAirspeed() * (purpose == Purpose::kAiming ? 0.5 : 1);
}

void CheckMount(const Weapon& weapon, Checker& check) {
  check.Range("weapon.min_elevation_degrees", weapon.min_elevation_degrees, -90, 90);
  check.Range("weapon.max_elevation_degrees", weapon.max_elevation_degrees, -90, 90);
  check.Range("weapon.min_yaw_degrees", weapon.min_yaw_degrees, -360, 360);
  check.Range("weapon.max_yaw_degrees", weapon.max_yaw_degrees, -360, 360);
  const double lowest = weapon.min_elevation_degrees.value_or(-90);
  const double highest = weapon.max_elevation_degrees.value_or(90);
  if (lowest > highest) {
    check.Fail("weapon.min_elevation_degrees",
               "is " + Text(lowest) + "; it must not exceed weapon.max_elevation_degrees, " +
                   Text(highest));
  }
  const double from = weapon.min_yaw_degrees.value_or(-180);
  const double to = weapon.max_yaw_degrees.value_or(180);
  if (from > to || to - from > 360) {
    check.Fail("weapon.min_yaw_degrees",
               "is " + Text(from) + "; it must be from 0 to 360 below weapon.max_yaw_degrees, " +
                   Text(to) + " (a rear gun is 150 to 210)");
  }
  check.Range("weapon.elevation_degrees_per_second", weapon.elevation_degrees_per_second,
              kMinTurnRate, kMaxTurnRate);
  check.Range("weapon.yaw_degrees_per_second", weapon.yaw_degrees_per_second, kMinTurnRate,
              kMaxTurnRate);
}

[[gnu::cold]] void FailMuzzleSpeed(std::string_view field, double speed, double cap,
                                   Checker& check) {
  if (speed >= kMinMuzzleSpeed && speed <= kMaxSpeed) {
    check.Fail(field, "gives a speed of " + Text(speed) + ", above the engine's cap of " +
                          RoughText(cap) +
                          "; lift the cap in the engine and send it as "
                          "weapon.projectile.max_speed, 0 for none");
  } else {
    check.Fail(field, "gives a muzzle_speed * charge of " + Text(speed) + "; that must be from " +
                          Text(kMinMuzzleSpeed) + " to " + Text(kMaxSpeed));
  }
}

void CheckMuzzleSpeed(std::string_view field, double speed, const FlightModel& model,
                      Checker& check) {
  const double most =
      model.cap() > 0 ? std::min(model.cap() * (1 + kCapRounding), kMaxSpeed) : kMaxSpeed;
  if (speed >= kMinMuzzleSpeed && speed <= most) return;
  if (speed == 0 && model.varying.thrust > 0) return CheckStartFromRest(model, check);
  FailMuzzleSpeed(field, speed, model.cap(), check);
}

// Past this limit, some directions of flight are reached only by launches above the cap. The cap
// maps those onto each other, and the reachable set gets a part without volume, which the search
// cannot follow.
void CheckInheritedSpeed(double inherited, double speed, double cap, Checker& check) {
  const double limit = std::sqrt(cap * cap + speed * speed);
  if (inherited <= limit) return;
  check.Fail("shooter.velocity", "gives the shot a speed of " + RoughText(inherited) +
                                     ", too far above the engine's cap of " + RoughText(cap) +
                                     "; the limit is " + RoughText(limit) +
                                     ", so lower weapon.velocity_inheritance or lift the cap");
}

}  // namespace

void CheckShooter(const Shooter& shooter, const Weapon& weapon, const Scene& scene,
                  Checker& check) {
  check.Vector("shooter.position", shooter.position, kMaxLength);
  check.Vector("shooter.velocity", shooter.velocity, kMaxSpeed);
  check.ObstacleIndex("shooter.own_obstacle", shooter.own_obstacle, scene.obstacle_count());
  check.Rotation("shooter.hull_orientation", shooter.hull_orientation);
  check.Range("shooter.present_aim.elevation_degrees", shooter.present_aim.elevation_degrees, -90,
              90);
  check.Range("shooter.present_aim.yaw_degrees", shooter.present_aim.yaw_degrees, -360, 360);
  check.Vector("shooter.acceleration", shooter.acceleration, kMaxAcceleration);
  check.Turn("shooter.hull_degrees_per_second", shooter.hull_degrees_per_second);
  check.Vector("shooter.mount_offset", shooter.mount_offset, kMaxLength);
  // Otherwise the pivot or the muzzle would leave the plane.
  const bool has_offset = weapon.barrel_side_offset != 0 || weapon.barrel_up_offset != 0;
  if (scene.planar() && (has_offset || shooter.mount_offset != Vec3{})) {
    check.InPlane("shooter.hull_orientation.x", shooter.hull_orientation.x);
    check.InPlane("shooter.hull_orientation.y", shooter.hull_orientation.y);
  }
}

void CheckWeapon(const Weapon& weapon, MuzzleSpeed muzzle_speed, const Scene& scene,
                 Checker& check) {
  if (weapon.muzzle_speed != 0) {
    check.Range("weapon.muzzle_speed", weapon.muzzle_speed, kMinMuzzleSpeed, kMaxSpeed);
  } else if (muzzle_speed == MuzzleSpeed::kRequired && !weapon.projectile.motor) {
    check.Fail("weapon.muzzle_speed", "is 0 or missing; it must be from " + Text(kMinMuzzleSpeed) +
                                          " to " + Text(kMaxSpeed));
  }
  check.Range("weapon.charge", weapon.charge, kMinCharge, kMaxCharge);
  check.Range("weapon.velocity_inheritance", weapon.velocity_inheritance, 0, 1);
  check.Range("weapon.barrel_length", weapon.barrel_length, 0, kMaxLength);
  check.Range("weapon.fire_delay", weapon.fire_delay, 0, kMaxTime);
  check.Range("weapon.spread_degrees", weapon.spread_degrees, 0, kMaxSpreadDegrees);
  check.Range("weapon.clearance", weapon.clearance, 0, kMaxLength);
  check.Range("weapon.barrel_side_offset", weapon.barrel_side_offset, -kMaxLength, kMaxLength);
  check.Range("weapon.barrel_up_offset", weapon.barrel_up_offset, -kMaxLength, kMaxLength);
  if (scene.compass().up().z == 0) {
    check.InPlane("weapon.barrel_side_offset", weapon.barrel_side_offset);
  } else {
    check.InPlane("weapon.barrel_up_offset", weapon.barrel_up_offset);
  }
  CheckProjectile(weapon.projectile, scene, check);
  CheckMount(weapon, check);
}

void CheckSelection(Selection selection, std::string_view all_refusal, Checker& check) {
  if (selection < Selection::kUnspecified || selection > Selection::kAll) {
    check.Fail("selection",
               "is " + Text(static_cast<int>(selection)) + "; it must be a known Selection");
  } else if (selection == Selection::kAll && !all_refusal.empty()) {
    check.Fail("selection", "is SELECTION_ALL; " + std::string(all_refusal) +
                                ", so it must be SELECTION_EARLIEST or SELECTION_LATEST");
  }
}

double TopSpeed(const FlightModel& model, const Vec3& inherited_velocity) {
  const double by_drag =
      AirspeedLimit(model, Purpose::kAiming) - Length(inherited_velocity - model.wind);
  return std::min(0.9 * by_drag, model.cap() > 0 ? model.cap() : kMaxSpeed);
}

void CheckSpeedForAnyShooter(std::string_view field, double speed, const FlightModel& model,
                             Checker& check) {
  CheckMuzzleSpeed(field, speed, model, check);
  // The mildest case for the drag is a shooter that moves with the wind.
  CheckAirspeed(speed, model, Purpose::kAiming, check);
}

void CheckSpeed(std::string_view field, double speed, const FlightModel& model,
                const Vec3& inherited_velocity, Purpose purpose, Checker& check) {
  CheckMuzzleSpeed(field, speed, model, check);
  if (!model.rule) return;
  if (purpose == Purpose::kAiming && model.cap() > 0 && !model.varies()) {
    CheckInheritedSpeed(Length(inherited_velocity), speed, model.cap(), check);
  }
  if (model.drag > 0) {
    CheckAirspeed(speed + Length(inherited_velocity - model.wind), model, purpose, check);
  }
}

void CheckAirspeed(double airspeed, const FlightModel& model, Purpose purpose, Checker& check) {
  if (!model.rule || model.drag == 0) return;
  airspeed = model.MostAirspeed(airspeed);
  const double limit = AirspeedLimit(model, purpose);
  if (airspeed < limit) return;
  check.Fail("weapon.projectile.drag_factor",
             "is " + RoughText(model.drag) + " times the mass" +
                 (model.most_drag() > model.drag
                      ? " and acts up to " + RoughText(model.varying.most_drag_multiple) +
                            " times as strongly"
                      : "") +
                 ", too stiff for a force that is set every " +
                 RoughText(model.rule->cycle_time()) + " s: the airspeed reaches " +
                 RoughText(airspeed) + " and must stay below " + RoughText(limit) +
                 "; lower it, or shorten world.stepping.frame_time");
}

}  // namespace vorhalt::internal
