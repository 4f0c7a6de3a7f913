// Where a shot starts and how fast, for a given aim.
#ifndef VORHALT_MOTION_LAUNCH_H_
#define VORHALT_MOTION_LAUNCH_H_

#include "motion/motion.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

namespace scalar {
#include "motion/launch.inc"
}  // namespace scalar

struct Launch {
  // Unit length.
  Vec3 direction = {};
  // Relative to the muzzle.
  double speed = 0;
  // From the state in the request.
  double time = 0;
  // Whether the direction lies on a limit of the weapon. It may have been moved there, so in vacuum
  // too it hits only to within kFlightTolerance.
  bool on_limit = false;
};

// A weapon at the moment of its launch, before it is aimed. Positions are from its pivot.
struct Launcher {
  Vec3 Muzzle(const Vec3& direction) const { return scalar::MuzzlePosition(*this, direction); }
  Vec3 Velocity(const Vec3& muzzle_velocity) const {
    return scalar::LaunchVelocity(*this, muzzle_velocity);
  }

  // The velocity that every shot takes along from the shooter.
  Vec3 inherited = {};
  // From the pivot to the muzzle.
  double barrel = 0;
};

inline double MuzzleSpeedOf(const Weapon& weapon) { return weapon.muzzle_speed * weapon.charge; }

inline Launcher LauncherOf(const Shooter& shooter, const Weapon& weapon) {
  return {scalar::InheritedVelocity(shooter.velocity, weapon.velocity_inheritance),
          weapon.barrel_length};
}

// The target's motion from the launch on, measured from where the pivot is at that moment.
inline Motion TargetFromPivot(const Shooter& shooter, const Target& target, double launch_time) {
  const Motion now = {target.position - shooter.position, target.velocity, target.acceleration};
  return launch_time == 0 ? now : scalar::TargetAtLaunch(now, shooter.velocity, launch_time);
}

// The world position of a point that is measured from the pivot at the launch.
inline Vec3 PivotToWorld(const Shooter& shooter, const Vec3& point, double launch_time) {
  return shooter.position + (shooter.velocity * launch_time + point);
}

}  // namespace vorhalt::internal

#endif  // VORHALT_MOTION_LAUNCH_H_
