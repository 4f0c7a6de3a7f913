// What the ground and the obstacles need to know of a flight, and what they answer.
#ifndef VORHALT_COLLIDE_SWEPT_SPHERE_H_
#define VORHALT_COLLIDE_SWEPT_SPHERE_H_

#include <optional>

#include "math/parabola.h"

namespace vorhalt::internal {

// The index that stands for the ground, and for no obstacle.
inline constexpr int kGroundIndex = -1;

// One piece of a flight.
struct SweptSphere {
  // The shooter's position in the request. All else is relative to it, so that a scene far from
  // the origin loses nothing.
  Vec3 origin = {};
  Motion motion = {};
  // The time from the state in the request to the start of `motion`.
  double clock = 0;
  double duration = 0;
  double radius = 0;
  int shooter_obstacle = kGroundIndex;
  int target_obstacle = kGroundIndex;

  bool Spares(int obstacle) const {
    return obstacle == shooter_obstacle || obstacle == target_obstacle;
  }
};

struct Contact {
  // From the start of the passage. Infinite: none yet.
  double time = kInfinity;
  int obstacle = kGroundIndex;
  Vec3 normal = {};
  // From the projectile's centre to the surface, against the normal.
  double standoff = 0;
  Vec3 surface_velocity = {};

  // Keeps the earlier one, and at a tie the lower index, so the order of the tests is immaterial.
  void KeepFirst(const Contact& other) {
    if (other.time < time || (other.time == time && other.obstacle < obstacle)) *this = other;
  }
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SWEPT_SPHERE_H_
