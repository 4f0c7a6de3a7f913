// Spheres, boxes and capsules, moving or not, in a tree of bounding boxes.
#ifndef VORHALT_COLLIDE_SOLIDS_H_
#define VORHALT_COLLIDE_SOLIDS_H_

#include <vector>

#include "collide/bvh.h"
#include "collide/swept_sphere.h"
#include "collide/time_of_impact.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

class Solids {
 public:
  // Takes the solid ones among the world's obstacles.
  explicit Solids(const World& world);

  // Offers `first` each contact of the passage that may be earlier than it.
  void Meet(const SweptSphere& swept, Contact& first, Budget& budget) const;

 private:
  struct Solid {
    int obstacle = 0;
    Vec3 center = {};
    Vec3 velocity = {};
    Matrix axes = {};
    RoundedBox body = {};
  };

  static Bvh::Leaf LeafOf(const Solid& solid);
  static void MeetSolid(const Solid& solid, const SweptSphere& swept, Contact& first,
                        Budget& budget);

  std::vector<Solid> solids_;
  Bvh tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SOLIDS_H_
