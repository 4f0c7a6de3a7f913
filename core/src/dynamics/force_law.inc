// The force law, for every SIMD width and for dual numbers (see math/scalar.h):
//   a = gravity - drag |v - wind| (v - wind) - damping v.

// `scale` times the share of the airspeed that drag takes in a second. `scale` is a double or a
// bare SIMD vector.
template <class Real, class Scale>
VORHALT_INLINE Real DragRate(const ForceLaw& law, const Real& airspeed, Scale scale) {
  return Scaled(airspeed, Scaled(scale, law.drag));
}

// The change of velocity by gravity and drag over `seconds`, with the forces held as they are now.
// Damping is left out, since each engine applies it in its own way.
template <class Vector>
VORHALT_INLINE Vector VelocityChange(const ForceLaw& law, const Vector& velocity, double seconds) {
  // Spares a plain flight without drag the square root.
  if constexpr (std::is_same_v<Vector, Vec3>) {
    if (law.drag == 0) return law.gravity * seconds;
  }
  const Vector air = Shifted(velocity, -law.wind);
  return Shifted(air * DragRate(law, SquareRoot(Inner(air, air)), -seconds), law.gravity * seconds);
}

// Of the continuous flight.
template <class Vector>
VORHALT_INLINE Vector Acceleration(const ForceLaw& law, const Vector& velocity) {
  return VelocityChange(law, velocity, 1) - Scaled(velocity, law.damping);
}
