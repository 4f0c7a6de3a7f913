// The triangles of all of a level's meshes, in one tree.
#ifndef VORHALT_COLLIDE_MESHES_H_
#define VORHALT_COLLIDE_MESHES_H_

#include <array>
#include <cstddef>
#include <optional>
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

  bool empty() const { return faces_.empty(); }
  // No Contact::scale is larger.
  double scale() const { return scale_; }
  std::size_t memory_bytes() const {
    return origins_.size() * sizeof(Vec3) + faces_.size() * sizeof(Face) + tree_.memory_bytes();
  }

  // Replaces `first` if the sphere strikes a triangle earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const;

  // Times are from the start of the sweep, and infinite for never.
  struct Encounter {
    // When the swept sphere first touches a triangle. It is not looked for once one is crossed.
    double near = kInfinity;
    // A time by which the ball has surely struck one, and whether its centre has then passed
    // through.
    double strike = kInfinity;
    bool crosses = false;
  };
  // What is known of a ball within the swept sphere.
  struct Ball {
    // It covers this radius about the sphere's centre. 0 or less: not even that centre.
    double core = 0;
    // Its own centre is within this of the sphere's.
    double doubt = 0;
  };
  // Without a ball it looks for no strike.
  Encounter Screen(const SweptSphere& swept, const std::optional<Ball>& ball, Budget& budget) const;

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

  static std::optional<Contact> ContactWith(const Pairing& pair, const SweptSphere& swept,
                                            Span span, Budget& budget);
  // The sphere's path among the tree's boxes, and how near to it they have to be.
  Motion PathOf(const SweptSphere& swept) const;
  double ReachOf(const SweptSphere& swept, double until) const;

  // Calls visit(face, span) for each that the sphere may reach no later than `until`.
  template <typename Visit>
  void Search(const SweptSphere& swept, const double& until, Budget& budget,
              const Visit& visit) const;

  std::vector<Vec3> origins_;
  // The tree's boxes are measured from this point, which is amid the triangles.
  Vec3 center_;
  double scale_ = 0;
  // In the order of the tree's leaves.
  std::vector<Face> faces_;
  WideBvh tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_MESHES_H_
