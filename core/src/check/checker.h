// Checks figures against their limits, and keeps the message for the first fault.
#ifndef VORHALT_CHECK_CHECKER_H_
#define VORHALT_CHECK_CHECKER_H_

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "vorhalt/limits.h"
#include "vorhalt/result.h"
#include "vorhalt/vec3.h"

namespace vorhalt::internal {

inline std::string Text(double value) { return NumberText(value); }
// To four digits, for a figure that the user did not give.
std::string RoughText(double value);
// As in "world.air[2]".
std::string Indexed(std::string_view field, std::size_t index);

// A check that passes builds no text. Every check refuses NaN.
class Checker {
 public:
  explicit Checker(bool planar = false) : planar_(planar) {}

  bool planar() const { return planar_; }
  bool ok() const { return !error_; }
  std::optional<Error> Take() { return std::exchange(error_, std::nullopt); }

  // Only the first fault is kept.
  [[gnu::cold]] void Fail(std::string_view field, std::string problem);

  void Range(std::string_view field, double value, double low, double high) {
    if (!(value >= low && value <= high)) FailRange(field, value, low, high);
  }

  void Range(std::string_view field, const std::optional<double>& value, double low, double high) {
    if (value) Range(field, *value, low, high);
  }

  bool Fits(const Vec3& v, double limit) const {
    return std::abs(v.x) <= limit && std::abs(v.y) <= limit &&
           std::abs(v.z) <= (planar_ ? 0 : limit);
  }

  void Vector(std::string_view field, const Vec3& v, double limit) {
    if (!Fits(v, limit)) FailVector(field, v, limit);
  }

  // A rate of turning in degrees a second. In a planar world it is about z.
  void Turn(std::string_view field, const Vec3& v) {
    if (v != Vec3{}) CheckTurn(field, v);
  }

  // Of any finite length but zero.
  void Direction(std::string_view field, const Vec3& v);

  void Rotation(std::string_view field, const Quaternion& q) {
    const double square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (square != 1 && !(std::abs(std::sqrt(square) - 1) <= kRotationSlack)) FailRotation(field, q);
  }

  // A z, or a part of a rotation, that would leave a planar world's plane.
  void InPlane(std::string_view field, double value);

  void ObstacleIndex(std::string_view field, const std::optional<int>& index, int obstacles) {
    if (index && (*index < 0 || *index >= obstacles)) FailIndex(field, *index, obstacles);
  }

 private:
  [[gnu::cold]] void FailRange(std::string_view field, double value, double low, double high);
  [[gnu::cold]] void FailVector(std::string_view field, const Vec3& v, double limit);
  [[gnu::cold]] void FailIndex(std::string_view field, int index, int obstacles);
  void CheckTurn(std::string_view field, const Vec3& v);
  void FailRotation(std::string_view field, const Quaternion& q);

  bool planar_;
  std::optional<Error> error_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_CHECKER_H_
