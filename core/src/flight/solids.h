// Spheres, boxes and capsules, moving or not, in a tree of bounding boxes.
#ifndef VORHALT_FLIGHT_SOLIDS_H_
#define VORHALT_FLIGHT_SOLIDS_H_

#include <vector>

#include "flight/box_tree.h"
#include "flight/passage.h"
#include "flight/touch.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

class Solids {
 public:
  // Takes the solid ones among the world's obstacles.
  explicit Solids(const World& world);

  // Offers `first` each contact of the passage that may be earlier than it.
  void Meet(const Passage& passage, Contact& first, Work& work) const;

 private:
  struct Solid {
    int obstacle = 0;
    Vec3 center = {};
    Vec3 velocity = {};
    Matrix axes = {};
    RoundedBox body = {};
  };

  static BoxTree::Leaf LeafOf(const Solid& solid);
  static void MeetSolid(const Solid& solid, const Passage& passage, Contact& first, Work& work);

  std::vector<Solid> solids_;
  BoxTree tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_FLIGHT_SOLIDS_H_
