// One shooter, weapon and target in a level, and the launch that follows from them.
#ifndef VORHALT_COLLIDE_SHOT_H_
#define VORHALT_COLLIDE_SHOT_H_

#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "math/parabola.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

struct Launch {
  // Unit length.
  Vec3 direction = {};
  // Relative to the muzzle.
  double speed = 0;
  // From the state in the request.
  double time = 0;
};

// The target's motion from the launch on, measured from where the pivot is at that moment.
inline Motion TargetFromPivot(const Vec3& shooter_position, const Vec3& shooter_velocity,
                              const Motion& target, double launch_time) {
  const Vec3 offset = target.position - shooter_position;
  if (launch_time == 0) return {offset, target.velocity, target.acceleration};
  const Motion apart = {offset, target.velocity - shooter_velocity, target.acceleration};
  return {apart.PositionAt(launch_time), target.VelocityAt(launch_time), target.acceleration};
}

// A view of parts that have passed their checks. The weapon's speed, charge and delay are not
// read from it, since a batch row, a lob or a turret sets its own: they are in the Launch.
struct Shot {
  const Scene& scene;
  const FlightModel& model;
  const Weapon& weapon;
  const Shooter& shooter;
  const Target& target;

  Vec3 inherited_velocity() const { return shooter.velocity * weapon.velocity_inheritance; }

  Motion TargetAt(double launch_time) const {
    return TargetFromPivot(shooter.position, shooter.velocity,
                           {target.position, target.velocity, target.acceleration}, launch_time);
  }

  // From the pivot.
  Vec3 Muzzle(const Launch& launch) const { return launch.direction * weapon.barrel_length; }

  Vec3 Velocity(const Launch& launch) const {
    return launch.direction * launch.speed + inherited_velocity();
  }

  // The world position of a point that is measured from the pivot at the launch.
  Vec3 InWorld(const Vec3& point, double launch_time) const {
    return shooter.position + (shooter.velocity * launch_time + point);
  }
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SHOT_H_
