// The shapes that block shots, apart from meshes.
#ifndef VORHALT_OBSTACLE_H_
#define VORHALT_OBSTACLE_H_

#include <cstddef>
#include <variant>
#include <vector>

#include "vorhalt/vec3.h"

namespace vorhalt {

struct Sphere {
  Vec3 center = {};
  double radius = 0;
};

struct Box {
  Vec3 center = {};
  // Zero is allowed: a wall needs no thickness.
  Vec3 half_extents = {};
  Quaternion rotation = {};
};

// All points within `radius` of the line from `start` to `end`.
struct Capsule {
  Vec3 start = {};
  Vec3 end = {};
  double radius = 0;
};

// Terrain, solid below its surface and absent beyond its edges. The sample in column c of row r is
//   origin + c * column_step + r * row_step + heights[r * columns + c] * up.
// Both steps lie across `up`. A planar world may give a single row, and then no row_step.
struct HeightField {
  Vec3 origin = {};
  Vec3 column_step = {};
  Vec3 row_step = {};
  // At least 2. The number of rows follows from the number of heights.
  int columns = 0;
  std::vector<double> heights = {};
  // A cell is two triangles that share the edge from (c, r) to (c + 1, r + 1), or with this set
  // the edge from (c + 1, r) to (c, r + 1).
  bool flip_diagonals = false;
  // In place of `heights`, at half the size.
  std::vector<float> float_heights = {};

  // These two read whichever of the two lists is given.
  std::size_t height_count() const { return heights.size() + float_heights.size(); }
  double HeightAt(std::size_t index) const {
    return heights.empty() ? float_heights[index] : heights[index];
  }
};

struct Obstacle {
  // Required.
  std::variant<std::monostate, Sphere, Box, Capsule, HeightField> shape = {};
  // A height field cannot move.
  Vec3 velocity = {};
};

}  // namespace vorhalt

#endif  // VORHALT_OBSTACLE_H_
