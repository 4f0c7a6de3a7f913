// The triangles of all of a level's meshes, in one tree.
#ifndef VORHALT_COLLIDE_MESHES_H_
#define VORHALT_COLLIDE_MESHES_H_

#include <array>
#include <cstddef>
#include <vector>

#include "base/budget.h"
#include "collide/swept_sphere.h"
#include "collide/time_of_impact.h"
#include "collide/wide_bvh.h"
#include "vorhalt/level.h"

namespace vorhalt::internal {

class Meshes {
 public:
  // The meshes must have passed their checks. It is worthless if `budget` is cancelled afterwards.
  Meshes(const std::vector<Mesh>& meshes, const Budget& budget);

  std::size_t memory_bytes() const {
    return origins_.size() * sizeof(Vec3) + faces_.size() * sizeof(Face) + tree_.memory_bytes();
  }

  // Replaces `first` if the sphere strikes a triangle earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const;

  // As Scene::NearestSurface.
  void FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                   Budget& budget) const;

 private:
  // A triangle with its own copy of its corners, so that a test reads one place in memory.
  struct Face {
    // x, y, z for each corner, from the origin of its mesh.
    std::array<float, 9> corners = {};
    int mesh = 0;
    int triangle = 0;

    Vec3 Corner(std::size_t i) const {
      return {corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]};
    }
  };
  // A face and a swept sphere, both measured from the face's first corner.
  struct Pairing;

  static Face FaceOf(const std::vector<Mesh>& meshes, int mesh, int triangle);
  FloatBox BoxOf(const Face& face) const;
  Pairing Pair(const Face& face, const SweptSphere& swept) const;

  // Calls visit(face, span) for each that the sphere may reach no later than `until`.
  template <typename Visit>
  void Search(const SweptSphere& swept, const double& until, Budget& budget,
              const Visit& visit) const;

  std::vector<Vec3> origins_;
  // The tree's boxes are measured from this point, which is amid the triangles.
  Vec3 center_;
  // In the order of the tree's leaves.
  std::vector<Face> faces_;
  WideBvh tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_MESHES_H_
