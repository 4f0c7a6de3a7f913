// The arithmetic on Vec3 that the fit needs.
#ifndef VORHALT_CLIENT_CLI_FIT_VECTOR_H_
#define VORHALT_CLIENT_CLI_FIT_VECTOR_H_

#include <array>
#include <cmath>

#include "client/cli/plot/vector.h"

namespace vorhalt::fit {

// NOLINTBEGIN(misc-unused-using-decls)
using plot::operator+;
using plot::operator-;
using plot::operator*;
using plot::operator/;
using plot::Cross;
using plot::Dot;
using plot::Normalized;
using plot::Perpendicular;
// NOLINTEND(misc-unused-using-decls)

inline constexpr std::array kAxes = {&Vec3::x, &Vec3::y, &Vec3::z};

inline double Length(const Vec3& a) { return std::sqrt(Dot(a, a)); }

// The unit vector along the axis of the largest component, with its sign. +Y for zero.
inline Vec3 NearestAxis(const Vec3& a) {
  double Vec3::*largest = &Vec3::y;
  for (const auto axis : kAxes) {
    if (std::abs(a.*axis) > std::abs(a.*largest)) largest = axis;
  }
  Vec3 unit;
  unit.*largest = a.*largest < 0 ? -1 : 1;
  return unit;
}

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_VECTOR_H_
