// The nearest point that lies in a few half-spaces. A velocity, a force and a position in a corner
// are all found this way.
#ifndef VORHALT_BOUNCE_HALF_SPACES_H_
#define VORHALT_BOUNCE_HALF_SPACES_H_

#include <array>
#include <optional>

#include "math/vector.h"

namespace vorhalt::internal {

// Each holds the points x with Dot(normal, x) >= least.
class HalfSpaces {
 public:
  static constexpr int kCapacity = 8;

  struct Projection {
    // The given point plus each normal times its multiplier.
    Vec3 point = {};
    std::array<double, kCapacity> multipliers = {};
  };

  bool full() const { return count_ == kCapacity; }
  // `normal` is of unit length, and there must be room.
  void Add(const Vec3& normal, double least) {
    normals_[count_] = normal;
    least_[count_++] = least;
  }

  // Whether the point is in all of them, or outside by no more than `slack`.
  bool Contain(const Vec3& point, double slack) const;

  // No multiplier is negative, and at most three are positive. Empty: they have no common point.
  std::optional<Projection> Nearest(const Vec3& point) const;

  // The nearest point that is on all their planes, of which there are at most three. Empty if the
  // normals are not independent.
  std::optional<Projection> NearestOnPlanes(const Vec3& point) const {
    return OntoPlanes(point, (1U << count_) - 1);
  }

 private:
  // `chosen` has a bit for each plane.
  std::optional<Projection> OntoPlanes(const Vec3& point, unsigned chosen) const;

  int count_ = 0;
  std::array<Vec3, kCapacity> normals_;
  std::array<double, kCapacity> least_ = {};
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_HALF_SPACES_H_
