#include "bounce/half_spaces.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace vorhalt::internal {

bool HalfSpaces::Contain(const Vec3& point, double slack) const {
  for (int i = 0; i < count_; ++i) {
    if (Dot(normals_[i], point) < least_[i] - slack) return false;
  }
  return true;
}

// Gram-Schmidt: each plane is reached along the part of its normal that the earlier ones leave.
std::optional<HalfSpaces::Projection> HalfSpaces::OntoPlanes(const Vec3& point,
                                                             unsigned chosen) const {
  // Radians between a normal and the span of the others.
  constexpr double kLeastAngle = 1e-5;
  if (std::popcount(chosen) > 3) return std::nullopt;
  std::array<int, 3> planes = {};
  std::array<Vec3, 3> axes;
  Projection projection = {point};
  int rank = 0;
  for (; chosen != 0; chosen &= chosen - 1, ++rank) {
    const int i = planes[rank] = std::countr_zero(chosen);
    Vec3 rest = normals_[i];
    for (int k = 0; k < rank; ++k) rest = Across(rest, axes[k]);
    const double length = rank == 0 ? 1 : Length(rest);
    if (length < kLeastAngle) return std::nullopt;
    axes[rank] = rest / length;
    projection.point =
        projection.point + axes[rank] * ((least_[i] - Dot(normals_[i], projection.point)) / length);
  }
  Vec3 change = projection.point - point;
  while (rank-- > 0) {
    const Vec3& normal = normals_[planes[rank]];
    const double multiplier = Dot(change, axes[rank]) / Dot(normal, axes[rank]);
    projection.multipliers[planes[rank]] = multiplier;
    change = change - normal * multiplier;
  }
  return projection;
}

// The answer lies on up to three of the planes, and is the one such point that is in all
// half-spaces and has no negative multiplier (the Karush-Kuhn-Tucker conditions).
std::optional<HalfSpaces::Projection> HalfSpaces::Nearest(const Vec3& point) const {
  double size = SumOfSizes(point);
  for (int i = 0; i < count_; ++i) size += std::abs(least_[i]);
  for (int planes = 0; planes <= std::min(count_, 3); ++planes) {
    for (unsigned chosen = 0; chosen < 1U << count_; ++chosen) {
      if (std::popcount(chosen) != planes) continue;
      const std::optional<Projection> projection = OntoPlanes(point, chosen);
      if (projection && std::ranges::min(projection->multipliers) >= 0 &&
          Contain(projection->point, 1e-12 * size)) {
        return projection;
      }
    }
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
