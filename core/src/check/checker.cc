#include "check/checker.h"

#include <array>
#include <charconv>
#include <limits>

#include "vorhalt/limits.h"

namespace vorhalt {

std::string NumberText(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> text = {};
  const bool whole = value == std::floor(value) && std::abs(value) < 1e8;
  if (whole) return std::to_string(static_cast<int>(value));
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace vorhalt

namespace vorhalt::internal {

std::string RoughText(double value) {
  std::array<char, 32> text = {};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::general, 4)
                           .ptr};
}

std::string Indexed(std::string_view field, std::size_t index) {
  return std::string(field) + "[" + std::to_string(index) + "]";
}

void Checker::Fail(std::string_view field, std::string problem) {
  if (ok()) error_ = Error{std::string(field), std::move(problem)};
}

void Checker::FailRange(std::string_view field, double value, double low, double high) {
  if (!ok()) return;
  Fail(field, "is " + Text(value) + "; it must be from " + Text(low) + " to " + Text(high));
}

void Checker::FailVector(std::string_view field, const Vec3& v, double limit) {
  const std::string path(field);
  Range(path + ".x", v.x, -limit, limit);
  Range(path + ".y", v.y, -limit, limit);
  Range(path + ".z", v.z, -limit, limit);
  InPlane(path + ".z", v.z);
}

void Checker::FailIndex(std::string_view field, int index, int obstacles) {
  Fail(field, "is " + Text(index) + "; " +
                  (obstacles == 0 ? "the world has no obstacles"
                                  : "it must be an index from 0 to " + Text(obstacles - 1)));
}

void Checker::Direction(std::string_view field, const Vec3& v) {
  Vector(field, v, std::numeric_limits<double>::max());
  if (v == Vec3{}) Fail(field, "is (0, 0, 0); a direction must have some length");
}

void Checker::CheckTurn(std::string_view field, const Vec3& v) {
  const double across = planar_ ? 0 : kMaxTargetTurnRate;
  if (std::abs(v.x) <= across && std::abs(v.y) <= across && std::abs(v.z) <= kMaxTargetTurnRate)
    return;
  const std::string path(field);
  Range(path + ".x", v.x, -kMaxTargetTurnRate, kMaxTargetTurnRate);
  Range(path + ".y", v.y, -kMaxTargetTurnRate, kMaxTargetTurnRate);
  Range(path + ".z", v.z, -kMaxTargetTurnRate, kMaxTargetTurnRate);
  InPlane(path + ".x", v.x);
  InPlane(path + ".y", v.y);
}

void Checker::FailRotation(std::string_view field, const Quaternion& q) {
  Fail(field, "is (" + Text(q.x) + ", " + Text(q.y) + ", " + Text(q.z) + ", " + Text(q.w) +
                  "); its length must be within " + Text(kRotationSlack) +
                  " of 1, and no rotation is w = 1");
}

void Checker::InPlane(std::string_view field, double value) {
  if (planar_ && value != 0)
    Fail(field, "is " + Text(value) + "; it must be 0 in a planar world, but for rounding");
}

}  // namespace vorhalt::internal
