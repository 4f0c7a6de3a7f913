// The question that is put to the ground and the obstacles, and their answer.
#ifndef VORHALT_COLLIDE_SWEPT_SPHERE_H_
#define VORHALT_COLLIDE_SWEPT_SPHERE_H_

#include <optional>
#include <span>
#include <tuple>

#include "motion/motion.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {

// All that can be struck has one numbering: the ground, the world's obstacles from 0 on, the
// level's obstacles, and the level's meshes. The ground's index also stands for no obstacle.
inline constexpr int kGroundIndex = -1;
inline constexpr int kFirstLevelObstacle = kMaxObstacles;
inline constexpr int kFirstLevelMesh = kFirstLevelObstacle + kMaxLevelObstacles;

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
  bool planar = false;
  // The sphere meets the ground when its centre is this high over it. Unset: never.
  std::optional<double> ground_margin = 0;
  bool meets_meshes = true;
  bool meets_moving = true;
  // A body counts only if the sphere also strikes it when it is moved by each of these. What is
  // swept is then about the overlap of those spheres, which lacks the side that they moved away
  // from.
  std::span<const Vec3> lifts = {};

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
  // Its number in the mesh, for a mesh.
  int triangle = 0;

  // Keeps the earlier contact, and at a tie the one of the lower index, so that the order of the
  // tests does not matter.
  void KeepFirst(const Contact& other) {
    if (std::tie(other.time, other.obstacle, other.triangle) < std::tie(time, obstacle, triangle)) {
      *this = other;
    }
  }
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SWEPT_SPHERE_H_
