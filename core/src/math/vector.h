// Arithmetic on Vec3.
#ifndef VORHALT_MATH_VECTOR_H_
#define VORHALT_MATH_VECTOR_H_

#include <algorithm>
#include <cmath>
#include <limits>

#include "vorhalt/vec3.h"

namespace vorhalt {

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return Vec3{} - a; }
inline Vec3 operator*(const Vec3& a, double k) { return {a.x * k, a.y * k, a.z * k}; }
inline Vec3 operator/(const Vec3& a, double k) { return {a.x / k, a.y / k, a.z / k}; }

namespace internal {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Keeps a divisor from being zero. Far below any figure that matters, and its square is normal.
inline constexpr double kTiny = 1e-150;

inline double Square(double x) { return x * x; }

inline double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double Length(const Vec3& a) { return std::sqrt(Dot(a, a)); }

// At least Length(a), and cheaper.
inline double SumOfSizes(const Vec3& a) { return std::abs(a.x) + std::abs(a.y) + std::abs(a.z); }

// The direction of `a`, however short or long it is, or `fallback` for zero.
inline Vec3 Unit(const Vec3& a, const Vec3& fallback = {0, 1, 0}) {
  const double square = Dot(a, a);
  if (square > 1e-200 && square < 1e200) return a / std::sqrt(square);
  const double largest = std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)});
  if (!(largest > 0)) return fallback;
  const Vec3 scaled = a / largest;
  return scaled / Length(scaled);
}

// The part of `a` that lies across the unit vector `axis`.
inline Vec3 Across(const Vec3& a, const Vec3& axis) { return a - axis * Dot(a, axis); }

inline double Component(const Vec3& a, int axis) {
  if (axis == 0) return a.x;
  return axis == 1 ? a.y : a.z;
}

}  // namespace internal
}  // namespace vorhalt

#endif  // VORHALT_MATH_VECTOR_H_
