// The question that is put to the ground and the obstacles, and their answer.
#ifndef VORHALT_COLLIDE_SWEPT_SPHERE_H_
#define VORHALT_COLLIDE_SWEPT_SPHERE_H_

#include <optional>

#include "motion/motion.h"

namespace vorhalt::internal {

// The index that stands for the ground, and for no obstacle.
inline constexpr int kGroundIndex = -1;

// The projectile along one piece of its flight.
struct SweptSphere {
  // The shooter's position in the request. `motion` is measured from it, so that a scene far from
  // the world's origin loses no precision.
  Vec3 origin = {};
  Motion motion = {};
  // The time from the state in the request to the start of `motion`.
  double clock = 0;
  double duration = 0;
  double radius = 0;
  int shooter_obstacle = kGroundIndex;
  int target_obstacle = kGroundIndex;

  // Whether the obstacle is the body of the shooter or of the target.
  bool Ignores(int obstacle) const {
    return obstacle == shooter_obstacle || obstacle == target_obstacle;
  }
};

struct Contact {
  // From the start of the swept piece. Infinite: none yet.
  double time = kInfinity;
  int obstacle = kGroundIndex;
  Vec3 normal = {};
  // From the projectile's centre to the surface, against the normal.
  double standoff = 0;
  Vec3 surface_velocity = {};
  // The size of the coordinates that place the surface, which sets their rounding.
  double scale = 0;

  // Keeps the earlier contact, and at a tie the one of the lower index, so that the order of the
  // tests does not matter.
  void KeepFirst(const Contact& other) {
    if (other.time < time || (other.time == time && other.obstacle < obstacle)) *this = other;
  }
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SWEPT_SPHERE_H_
