// Generates levels of triangles, for the arena, the tests and the benchmarks. Lengths are in
// metres, and Y is up. It uses no maths library but the square root, so a seed gives the same bits
// anywhere.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_TOWN_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_TOWN_H_

#include <cstdint>
#include <vector>

#include "vorhalt/level.h"

namespace vorhalt::arena {

// A parallelogram without thickness: corner + a u + b v, for a and b from 0 to 1.
struct Panel {
  Vec3 corner = {};
  Vec3 u = {};
  Vec3 v = {};

  Vec3 At(double a, double b) const {
    return {corner.x + a * u.x + b * v.x, corner.y + a * u.y + b * v.y,
            corner.z + a * u.z + b * v.z};
  }
};

// A house, a hall, a bridge or the ground. Its panels are in world space.
struct Structure {
  Vec3 origin = {};
  std::vector<Panel> panels = {};
};

using Town = std::vector<Structure>;

// A grid of square lots, with one structure on each.
struct TownPlan {
  std::uint32_t seed = 1;
  int lots_along_x = 4;
  int lots_along_z = 4;
  // At least 26, which holds the longest bridge.
  double lot_size = 26;
  // On the ground.
  Vec3 center = {};
  bool with_ground = true;
};

// Houses with windows, doors, storeys and roofs, open halls, and bridges with ramps.
Town LayOut(const TownPlan& plan);

struct Tessellation {
  // The level gets just this many, or else the fewest that its panels need.
  int triangles = 0;
  // Adds what artists' exports have: mixed winding, overlaps, slivers and triangles without area.
  // The surface stays the same.
  bool faults = false;
};

// One mesh for each structure.
Level Triangulate(const Town& town, const Tessellation& tessellation = {});

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_TOWN_H_
