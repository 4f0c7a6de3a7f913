// A checked Level, indexed for collision tests.
#ifndef VORHALT_COLLIDE_LEVEL_GEOMETRY_H_
#define VORHALT_COLLIDE_LEVEL_GEOMETRY_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "collide/meshes.h"
#include "collide/obstacle_set.h"
#include "collide/swept_sphere.h"
#include "vorhalt/level.h"

namespace vorhalt::internal {

bool IsSingleRow(const HeightField& field);

class LevelGeometry {
 public:
  // From the parts of a Level. It is worthless if `budget` is cancelled afterwards.
  LevelGeometry(const std::vector<Mesh>& meshes, const std::vector<Obstacle>& obstacles,
                const std::optional<Vec3>& up, const Budget& budget);

  // Of unit length. Unset: any will do.
  const std::optional<Vec3>& up() const { return up_; }
  const Meshes& meshes() const { return meshes_; }
  // Whether it has a height field of a single row.
  bool needs_plane() const { return needs_plane_; }
  std::size_t memory_bytes() const {
    return sizeof(*this) + obstacles_.memory_bytes() + meshes_.memory_bytes();
  }

  // Replaces `first` if the sphere strikes the level earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const {
    obstacles_.Collide(swept, first, budget);
    if (swept.meets_meshes) meshes_.Collide(swept, first, budget);
  }

  // As Scene::NearestSurface.
  void FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                   Budget& budget) const {
    obstacles_.FindNearest(sphere, slack, nearest, budget);
    meshes_.FindNearest(sphere, slack, nearest, budget);
  }

 private:
  std::optional<Vec3> up_;
  bool needs_plane_;
  ObstacleSet obstacles_;
  Meshes meshes_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_LEVEL_GEOMETRY_H_
