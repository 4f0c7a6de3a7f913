// Reads the small values that the C structs are made of.
#ifndef VORHALT_C_READ_VALUE_H_
#define VORHALT_C_READ_VALUE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "c/first_error.h"
#include "c/sized.h"
#include "vorhalt/shot.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::internal::c {

inline Vec3 From(const vorhalt_vec3& v) { return {v.x, v.y, v.z}; }

inline Angles From(const vorhalt_angles& angles) {
  return {angles.elevation_degrees, angles.yaw_degrees};
}

inline Quaternion From(const vorhalt_quaternion& q) {
  return AllZero(&q, sizeof(q)) ? Quaternion{} : Quaternion{q.x, q.y, q.z, q.w};
}

template <typename Optional>
std::optional<decltype(Optional::value)> From(std::string_view field, const Optional& optional,
                                              FirstError& check) {
  if (optional.is_set != 0) return optional.value;
  if (optional.value != 0) {
    check.Fail(field, "has the value " + NumberText(optional.value) + ", but its is_set is 0");
  }
  return std::nullopt;
}

// Returns `chosen`, and refuses a member that is filled in though `tag` names another.
template <typename T>
bool Chosen(bool chosen, std::string_view field, const T& member, const char* tag,
            FirstError& check) {
  if (!chosen && !AllZero(&member, sizeof(member))) {
    check.Fail(field, std::string("is set, but `") + tag + "` does not name it");
  }
  return chosen;
}

inline void FailTag(std::string_view field, std::uint32_t value, const char* prefix,
                    FirstError& check) {
  check.Fail(field, "is " + std::to_string(value) + "; it must be one of " + prefix + "*");
}

// Refuses an array that is NULL though it should hold `count` elements. Returns whether it is fine.
inline bool CheckArray(std::string_view field, const void* array, std::size_t count,
                       FirstError& check) {
  if (array != nullptr || count == 0) return true;
  check.Fail(field, "is NULL; it must point to an array of " + std::to_string(count));
  return false;
}

template <typename T>
std::span<T> Column(T* values, std::size_t size) {
  return {values, values != nullptr ? size : 0};
}

// It comes before any copy, so that a count that was never set is not believed.
inline bool CheckCount(std::string_view field, std::size_t count, int limit, FirstError& check) {
  if (count <= static_cast<std::size_t>(limit)) return true;
  check.Fail(field, "is " + NumberText(static_cast<double>(count)) + "; it must be from 0 to " +
                        NumberText(limit));
  return false;
}

inline std::vector<double> Copy(const double* values, std::size_t size) {
  const std::span<const double> column = Column(values, size);
  return {column.begin(), column.end()};
}

// Empty if the count is above `limit`, or the array is missing.
template <typename T>
std::span<const T> CheckedArray(std::string_view field, const T* array,
                                std::string_view count_field, std::size_t count, int limit,
                                FirstError& check) {
  const bool fine =
      CheckCount(count_field, count, limit, check) && CheckArray(field, array, count, check);
  return {array, fine ? count : 0};
}

inline std::vector<Vec3> From(std::span<const vorhalt_vec3> array) {
  std::vector<Vec3> points;
  points.reserve(array.size());
  for (const vorhalt_vec3& point : array) points.push_back(From(point));
  return points;
}

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_READ_VALUE_H_
