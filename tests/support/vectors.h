// Vector arithmetic for the references. Code inside vorhalt::test finds the operators.
#ifndef VORHALT_TESTS_SUPPORT_VECTORS_H_
#define VORHALT_TESTS_SUPPORT_VECTORS_H_

#include <cmath>
#include <numbers>

#include "vorhalt/vec3.h"

namespace vorhalt::test {

// In radians.
inline constexpr double kDegree = std::numbers::pi / 180;

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(const Vec3& a, double s) { return {a.x * s, a.y * s, a.z * s}; }
inline Vec3 operator*(double s, const Vec3& a) { return a * s; }
inline Vec3 operator/(const Vec3& a, double s) { return {a.x / s, a.y / s, a.z / s}; }

inline double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double Length(const Vec3& a) { return std::sqrt(Dot(a, a)); }
inline double Distance(const Vec3& a, const Vec3& b) { return Length(a - b); }
inline Vec3 Unit(const Vec3& a) { return a / Length(a); }

inline bool IsFinite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

// The direction with these angles where Y is up.
inline Vec3 CannonDirection(double elevation_degrees, double yaw_degrees) {
  const double elevation = elevation_degrees * kDegree;
  const double yaw = yaw_degrees * kDegree;
  return {std::cos(elevation) * std::sin(yaw), std::sin(elevation),
          std::cos(elevation) * std::cos(yaw)};
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_VECTORS_H_
