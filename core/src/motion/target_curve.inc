// The target's curve, for every SIMD width (see math/scalar.h). A Curve has the members position,
// velocity and acceleration, as they are at t = 0.

// p + v t + a t^2 / 2.
template <class Curve, class Real>
VORHALT_INLINE auto CurvePosition(const Curve& curve, Real t) {
  return curve.position + (curve.velocity + curve.acceleration * Scaled(t, 0.5)) * t;
}

template <class Curve, class Real>
VORHALT_INLINE auto CurveVelocity(const Curve& curve, Real t) {
  return curve.velocity + curve.acceleration * t;
}
