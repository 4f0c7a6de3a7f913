// Spheres, boxes and capsules, moving or not, in a tree of bounding boxes.
#ifndef VORHALT_FLIGHT_SOLIDS_H_
#define VORHALT_FLIGHT_SOLIDS_H_

#include <array>
#include <vector>

#include "flight/passage.h"
#include "flight/touch.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

class Solids {
 public:
  // Takes the solid ones among the world's obstacles.
  explicit Solids(const World& world);

  bool empty() const { return solids_.empty(); }

  // Offers `first` each contact of the passage that may be earlier than it.
  void Meet(const Passage& passage, Contact& first) const;

 private:
  struct Solid {
    int obstacle = 0;
    Vec3 center = {};
    Vec3 velocity = {};
    Matrix axes = {};
    RoundedBox body = {};
  };

  // Along one axis, at the time t, everything lies from low + low_rate t to high + high_rate t.
  struct Extent {
    double low = 0;
    double high = 0;
    double low_rate = 0;
    double high_rate = 0;
  };

  // The node over solids [begin, end) is followed by the nodes over their first half, and then
  // by those over the second.
  using Node = std::array<Extent, 3>;

  static Node BoundsOf(const Solid& solid);
  static void MeetSolid(const Solid& solid, const Passage& passage, Contact& first);
  void Build(int node, int begin, int end);

  std::vector<Solid> solids_;
  std::vector<Node> nodes_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_FLIGHT_SOLIDS_H_
