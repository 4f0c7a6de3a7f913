// The solids and height fields of a world or a level.
#ifndef VORHALT_COLLIDE_OBSTACLE_SET_H_
#define VORHALT_COLLIDE_OBSTACLE_SET_H_

#include <cstddef>
#include <vector>

#include "base/budget.h"
#include "collide/bvh.h"
#include "collide/solids.h"
#include "collide/swept_sphere.h"
#include "collide/terrain.h"
#include "vorhalt/obstacle.h"

namespace vorhalt::internal {

class ObstacleSet {
 public:
  // The obstacles must have passed their checks, and are numbered from `first_index` on.
  ObstacleSet(const std::vector<Obstacle>& obstacles, int first_index, const Vec3& up);

  std::size_t memory_bytes() const;

  // Replaces `first` if the sphere strikes one of them earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const;

  // As Scene::NearestSurface.
  void FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                   Budget& budget) const;

 private:
  // Calls visit(terrain) for each that the sphere may reach no later than `first`.
  template <typename Visit>
  void SearchTerrains(const SweptSphere& swept, const Contact& first, Budget& budget,
                      const Visit& visit) const;

  Solids solids_;
  std::vector<Terrain> terrains_;
  // A tree over the terrains, where there are several. It has axes of its own, of which the last is
  // `up`.
  Matrix terrain_axes_;
  Bvh terrain_tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_OBSTACLE_SET_H_
