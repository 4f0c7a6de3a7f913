// Spheres, boxes and capsules, moving or not, in a tree of bounding boxes.
#ifndef VORHALT_COLLIDE_SOLIDS_H_
#define VORHALT_COLLIDE_SOLIDS_H_

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "collide/bvh.h"
#include "collide/swept_sphere.h"
#include "collide/time_of_impact.h"
#include "vorhalt/obstacle.h"

namespace vorhalt::internal {

class Solids {
 public:
  // Takes the solid ones among the obstacles, which are numbered from `first_index` on.
  Solids(const std::vector<Obstacle>& obstacles, int first_index);

  std::size_t memory_bytes() const {
    return solids_.capacity() * sizeof(Solid) + tree_.memory_bytes();
  }

  // Replaces `first` if the sphere strikes a solid earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const;

  // As Scene::NearestSurface.
  void FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                   Budget& budget) const;

 private:
  struct Solid {
    int obstacle = 0;
    Vec3 center = {};
    Vec3 velocity = {};
    Matrix axes = {};
    RoundedBox body = {};
    // Whether it is a box that a planar world sees as a rectangle.
    bool is_rectangle = false;

    Vec3 HalfExtents(bool planar) const;
  };

  // One for each shape, so that a new shape does not compile until it has its own. Empty: the shape
  // is no solid, and ObstacleSet takes it.
  static std::optional<Solid> SolidOf(const Sphere& sphere);
  static std::optional<Solid> SolidOf(const Box& box);
  static std::optional<Solid> SolidOf(const Capsule& capsule);
  static std::optional<Solid> SolidOf(const HeightField& /*field*/) { return std::nullopt; }
  // The checks have refused this.
  static std::optional<Solid> SolidOf(std::monostate /*none*/) { return std::nullopt; }

  static Bvh::Leaf LeafOf(const Solid& solid);
  // Calls visit(solid) for each that the sphere may reach no later than `first`.
  template <typename Visit>
  void Search(const SweptSphere& swept, const Contact& first, Budget& budget,
              const Visit& visit) const;
  static void CollideSolid(const Solid& solid, const SweptSphere& swept, Contact& first,
                           Budget& budget);

  std::vector<Solid> solids_;
  Bvh tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SOLIDS_H_
