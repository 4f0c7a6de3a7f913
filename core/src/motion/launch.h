// Where a shot starts and how fast, for a given aim.
#ifndef VORHALT_MOTION_LAUNCH_H_
#define VORHALT_MOTION_LAUNCH_H_

#include "math/compass.h"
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
  // An aim whose line passes through some point.
  struct Line {
    Vec3 direction = {};
    // Along the line from beside the pivot to the point, so with the barrel.
    double length = 0;
    // A barrel beside the pivot never points at what is right above it. The rest is then a guess.
    bool possible = true;
  };

  bool has_offset() const { return side != 0 || up != 0; }
  double offset_squared() const { return side * side + up * up; }

  Vec3 Muzzle(const Vec3& direction) const {
    const Vec3 ahead = scalar::MuzzlePosition(*this, direction);
    return has_offset() ? ahead + Offset(direction) : ahead;
  }
  Vec3 Velocity(const Vec3& muzzle_velocity) const {
    return scalar::LaunchVelocity(*this, muzzle_velocity);
  }

  // The part of Muzzle that lies across the aim.
  Vec3 Offset(const Vec3& direction) const;
  // Its derivative along `turn`, which lies across the aim, for Newton's method. Near the vertical
  // that outgrows the effect of the turn on a shot that flies `reach`, and is left out.
  Vec3 OffsetChange(const Vec3& direction, const Vec3& turn, double reach) const;

  Line LineThrough(const Vec3& point) const {
    return has_offset() ? OffsetLineThrough(point) : Line{Unit(point), Length(point)};
  }
  Line OffsetLineThrough(const Vec3& point) const;

  // The velocity that every shot takes along from the shooter.
  Vec3 inherited = {};
  // From the pivot to the muzzle: along the aim, to its side, and above it.
  double barrel = 0;
  double side = 0;
  double up = 0;
  // Needed only with an offset.
  Vec3 hull_up = {};
  // Of the pivot along the world's `up`. Needed only with layers of air.
  double height = 0;
};

// For a mount that moves: the pivot's motion from this time on, measured from the shooter's
// position in the request.
Motion PivotOf(const Shooter& shooter, double time);

// The world's compass, turned with the hull as it is at this time.
Compass HullOf(const Compass& world, const Shooter& shooter, double time);

inline double MuzzleSpeedOf(const Weapon& weapon) { return weapon.muzzle_speed * weapon.charge; }

// For a plain target and mount: the target's motion from the launch on, measured from where the
// pivot is at that moment.
inline Motion TargetFromPivot(const Shooter& shooter, const Target& target, double launch_time) {
  const Motion now = {target.position - shooter.position, target.velocity, target.acceleration};
  return launch_time == 0 ? now : scalar::TargetAtLaunch(now, shooter.velocity, launch_time);
}

}  // namespace vorhalt::internal

#endif  // VORHALT_MOTION_LAUNCH_H_
