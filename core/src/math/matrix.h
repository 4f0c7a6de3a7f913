// 3 by 3 matrices: rotations, changes of axes, and sensitivities.
#ifndef VORHALT_MATH_MATRIX_H_
#define VORHALT_MATH_MATRIX_H_

#include <cmath>

#include "math/elementary.h"
#include "math/vector.h"

namespace vorhalt::internal {

// By columns: the images of the three axes. The default is the identity.
struct Matrix {
  Vec3 x = {1, 0, 0};
  Vec3 y = {0, 1, 0};
  Vec3 z = {0, 0, 1};

  Vec3 Times(const Vec3& v) const { return x * v.x + y * v.y + z * v.z; }
  // For a rotation, this undoes Times.
  Vec3 TransposedTimes(const Vec3& v) const { return {Dot(x, v), Dot(y, v), Dot(z, v)}; }

  // This matrix plus `factor` times the other.
  Matrix Plus(const Matrix& other, double factor) const {
    return {x + other.x * factor, y + other.y * factor, z + other.z * factor};
  }

  double Trace() const { return x.x + y.y + z.z; }
  double Determinant() const { return Dot(x, Cross(y, z)); }

  // Its TransposedTimes undoes this matrix's Times.
  Matrix InverseTransposed() const {
    const double scale = 1 / Determinant();
    return {Cross(y, z) * scale, Cross(z, x) * scale, Cross(x, y) * scale};
  }
};

// `q` need not be of exactly unit length.
inline Matrix RotationOf(const Quaternion& q) {
  const Vec3 axis = {q.x, q.y, q.z};
  const double scale = 2 / (Dot(axis, axis) + q.w * q.w);
  const auto turn = [&](const Vec3& v) {
    return v + Cross(axis, Cross(axis, v) + v * q.w) * scale;
  };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

// The right-handed turn about `degrees`, by its length.
inline Quaternion TurnBy(const Vec3& degrees) {
  const SinCos half = SinCosDegrees(Length(degrees) / 2);
  const Vec3 axis = Unit(degrees) * half.sin;
  return {axis.x, axis.y, axis.z, half.cos};
}

// Right-handed axes whose z is the unit vector `d`. Where d.z is 0, their x also lies in that
// plane and their y is exactly across it, which keeps a planar world's answers planar.
inline Matrix AxesAbout(const Vec3& d) {
  const Vec3 first = Unit(Cross(std::abs(d.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, d));
  return {first, Cross(d, first), d};
}

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_MATRIX_H_
