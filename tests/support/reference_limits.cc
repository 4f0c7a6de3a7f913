#include "tests/support/reference_limits.h"

#include <algorithm>
#include <cmath>

#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"
#include "vorhalt/limits.h"

namespace vorhalt::test {
namespace {

// The velocity along one axis after one frame, with damping but without drag or a speed cap.
double AfterOneFrame(const InterceptRequest& shot, double velocity, double acceleration) {
  const World world = {.gravity = Vec3{acceleration, 0, 0}, .stepping = shot.world.stepping};
  const Projectile projectile = {.linear_damping = shot.weapon.projectile.linear_damping,
                                 .max_speed = 0};
  // A little more than a frame, so that rounding cannot lose its last step.
  const double time = 1.01 * FlightRules(world, projectile).frame_time;
  return ReferenceFlight(world, projectile, {.velocity = {velocity, 0, 0}}, time)
      .VelocityAt(time)
      .x;
}

}  // namespace

std::vector<std::string> FieldsBeyondLimits(const InterceptRequest& shot, Use use) {
  std::vector<std::string> fields;
  const auto require = [&](bool holds, const char* field) {
    if (!holds) fields.emplace_back(field);
  };
  require(shot.world.up != Vec3{}, "world.up");

  const FlightRules rules(shot.world, shot.weapon.projectile);
  const double k = rules.drag_per_mass;
  // Damping slows a shot that drifts with the wind, so as seen from the air it adds to gravity.
  const double pull = Length(rules.gravity - rules.damping * rules.wind);
  const double terminal_airspeed = k > 0 ? std::sqrt(pull) / std::sqrt(k) : 0;
  const double steps_a_second =
      rules.integrator ? 1 / rules.step() : rules.damping + 2 * k * terminal_airspeed;
  require(shot.weapon.projectile.max_flight_time * steps_a_second <= kMaxSteps,
          "weapon.projectile.max_flight_time");
  if (!rules.integrator) return fields;

  const double speed = shot.weapon.muzzle_speed * shot.weapon.charge;
  const Vec3 inherited = shot.weapon.velocity_inheritance * shot.shooter.velocity;
  if (rules.max_speed > 0) {
    require(speed <= rules.max_speed, "weapon.muzzle_speed");
    require(use == Use::kSimulating || Length(inherited) <= std::hypot(rules.max_speed, speed),
            "shooter.velocity");
  }

  // A frame takes the airspeed v to keep v - push k v^2, which falls with v from keep / (2 push k)
  // on, and is negative from twice that.
  const double keep = AfterOneFrame(shot, 1, 0);
  const double push = AfterOneFrame(shot, 0, 1);
  // Bullet's factor (1 - c)^h means nothing for c > 1, even where an even h makes it positive.
  require(keep > 0 && (rules.integrator != Integrator::kBullet || rules.damping < 1),
          "weapon.projectile.linear_damping");
  const double airspeed = std::max(terminal_airspeed, speed + Length(inherited - rules.wind));
  require(k == 0 || push * k * airspeed < (use == Use::kAiming ? keep / 2 : keep),
          "weapon.projectile.drag_factor");
  return fields;
}

}  // namespace vorhalt::test
