// One shooter, weapon and target in a scene.
#ifndef VORHALT_COLLIDE_SHOT_H_
#define VORHALT_COLLIDE_SHOT_H_

#include <limits>

#include "base/features.h"
#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "motion/launch.h"
#include "motion/target_track.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

// A view of parts that have passed their checks. The weapon's speed, charge and delay are not read
// from it, since a batch row, a lob or a turret sets its own: they are in the Launch.
struct Shot {
  // From this time on, measured from the shooter's position in the request.
  Motion PivotAt(double time) const {
    if (features.Has(Feature::kMovingMount)) return PivotOf(shooter, time);
    return {shooter.velocity * time, shooter.velocity};
  }

  Compass HullAt(double time) const { return HullOf(scene.compass(), shooter, time); }

  Launcher LauncherAt(double launch_time) const {
    Launcher launcher = {
        scalar::InheritedVelocity(PivotAt(launch_time).velocity, weapon.velocity_inheritance),
        weapon.barrel_length, weapon.barrel_side_offset, weapon.barrel_up_offset};
    if (features.Has(Feature::kBarrelOffset)) launcher.hull_up = HullAt(launch_time).up();
    if (features.Has(Feature::kAirLayers)) {
      launcher.height = Dot(InWorld({}, launch_time), scene.compass().up());
    }
    return launcher;
  }

  // The point that is aimed at.
  TargetTrack TargetAt(double launch_time) const {
    constexpr Features kNotPlain = {Feature::kTargetCurve, Feature::kTargetParts,
                                    Feature::kMovingMount};
    if (features.HasAny(kNotPlain)) return TrackOf(aim_offset, launch_time);
    return {TargetFromPivot(shooter, target, launch_time)};
  }

  // The point at this offset from the target's centre.
  TargetTrack TrackOf(const Vec3& offset, double launch_time) const {
    const Vec3 origin =
        (target.position - shooter.position) - PivotAt(launch_time).position + offset;
    TargetTrack track = {
        {origin, target.velocity, target.acceleration}, curve, launch_time, origin};
    track.start = track.From(curve != nullptr ? 0 : launch_time);
    return track;
  }

  // From the pivot.
  Vec3 Muzzle(const Launch& launch) const {
    return LauncherAt(launch.time).Muzzle(launch.direction);
  }
  Vec3 Velocity(const Launch& launch) const {
    return LauncherAt(launch.time).Velocity(launch.direction * launch.speed);
  }

  // The world position of a point that is measured from the pivot at the launch.
  Vec3 InWorld(const Vec3& point, double launch_time) const {
    return shooter.position + (PivotAt(launch_time).position + point);
  }

  // The same shot with one part replaced, which must outlive the result. The target has no curve
  // and no parts.
  Shot At(const Target& other) const {
    return {scene,   model, weapon,
            shooter, other, features.Without({Feature::kTargetCurve, Feature::kTargetParts})};
  }
  Shot With(const FlightModel& other, Features its_features) const {
    return {scene, other, weapon, shooter, target, its_features, curve, aim_offset};
  }
  Shot With(const Weapon& other, Features its_features) const {
    return {scene, model, other, shooter, target, its_features, curve, aim_offset};
  }

  const Scene& scene;
  const FlightModel& model;
  const Weapon& weapon;
  const Shooter& shooter;
  const Target& target;
  // Of all the parts together.
  Features features;
  // With Feature::kTargetCurve. It takes the place of the target's velocity and acceleration.
  const TargetCurve* curve = nullptr;
  // With Feature::kTargetParts: from the target's centre to the point that is aimed at.
  Vec3 aim_offset = {};
  // Only so many arcs need a verdict, in the selection's order.
  int arcs_wanted = std::numeric_limits<int>::max();
  // False: the answer does not say where a blocked arc strikes.
  bool wants_impacts = true;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SHOT_H_
