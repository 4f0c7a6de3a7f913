// One shooter, weapon and target in a scene.
#ifndef VORHALT_COLLIDE_SHOT_H_
#define VORHALT_COLLIDE_SHOT_H_

#include "base/features.h"
#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "motion/launch.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

// A view of parts that have passed their checks. The weapon's speed, charge and delay are not read
// from it, since a batch row, a lob or a turret sets its own: they are in the Launch.
struct Shot {
  Launcher launcher() const { return LauncherOf(shooter, weapon); }

  // The target's motion from the launch on, measured from where the pivot is then.
  Motion TargetAt(double launch_time) const {
    return TargetFromPivot(shooter, target, launch_time);
  }

  // From the pivot.
  Vec3 Muzzle(const Launch& launch) const { return launcher().Muzzle(launch.direction); }
  Vec3 Velocity(const Launch& launch) const {
    return launcher().Velocity(launch.direction * launch.speed);
  }

  // The world position of a point that is measured from the pivot at the launch.
  Vec3 InWorld(const Vec3& point, double launch_time) const {
    return PivotToWorld(shooter, point, launch_time);
  }

  // The same shot at another target, which must outlive the result.
  Shot At(const Target& other) const { return {scene, model, weapon, shooter, other, features}; }

  const Scene& scene;
  const FlightModel& model;
  const Weapon& weapon;
  const Shooter& shooter;
  const Target& target;
  // Of all the parts together.
  Features features;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SHOT_H_
