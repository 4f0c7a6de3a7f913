// The arithmetic on Vec3 that plots need. The core's public Vec3 has none.
#ifndef VORHALT_CLIENT_CLI_PLOT_VECTOR_H_
#define VORHALT_CLIENT_CLI_PLOT_VECTOR_H_

#include <algorithm>
#include <cmath>

#include "vorhalt/vec3.h"

namespace vorhalt::plot {

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return Vec3{} - a; }
inline Vec3 operator*(const Vec3& a, double k) { return {a.x * k, a.y * k, a.z * k}; }
inline Vec3 operator/(const Vec3& a, double k) { return {a.x / k, a.y / k, a.z / k}; }

inline double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// `a` must not be zero. It is scaled first, so that its square neither overflows nor underflows.
inline Vec3 Normalized(const Vec3& a) {
  const Vec3 scaled = a / std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)});
  return scaled / std::sqrt(Dot(scaled, scaled));
}

// The part of `a` that is perpendicular to the unit vector `axis`.
inline Vec3 Perpendicular(const Vec3& a, const Vec3& axis) { return a - axis * Dot(a, axis); }

// v + 2 u x (u x v + w v) / |q|^2, where q = (u, w).
inline Vec3 Rotated(const Vec3& v, const Quaternion& q) {
  const Vec3 u = {q.x, q.y, q.z};
  return v + Cross(u, Cross(u, v) + v * q.w) * (2 / (Dot(u, u) + q.w * q.w));
}

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_VECTOR_H_
