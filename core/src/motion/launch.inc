// The launch, for every SIMD width (see math/scalar.h). A Launcher has the members inherited and
// barrel, as in launch.h.

// The part of the shooter's velocity that the shot takes along.
template <class Vector>
VORHALT_INLINE Vector InheritedVelocity(const Vector& shooter_velocity, double inheritance) {
  return Scaled(shooter_velocity, inheritance);
}

// From the pivot. `direction` has unit length.
template <class Launcher, class Vector>
VORHALT_INLINE Vector MuzzlePosition(const Launcher& launcher, const Vector& direction) {
  return direction * launcher.barrel;
}

// `muzzle_velocity` is the aim's direction times the muzzle speed.
template <class Launcher, class Vector>
VORHALT_INLINE Vector LaunchVelocity(const Launcher& launcher, const Vector& muzzle_velocity) {
  return muzzle_velocity + launcher.inherited;
}

// The target's curve with its clock started at the launch, and measured from where the pivot is
// then. `target` is measured from where the pivot is in the request. Subtracting that position
// first keeps the precision of a scene that is far from the origin.
template <class Curve, class Vector, class Real>
VORHALT_INLINE Curve TargetAtLaunch(const Curve& target, const Vector& shooter_velocity,
                                    Real launch_time) {
  const Curve relative = {target.position, target.velocity - shooter_velocity, target.acceleration};
  return {CurvePosition(relative, launch_time), CurveVelocity(target, launch_time),
          target.acceleration};
}
