// Remembers where a body's surroundings are a floor without walls or ledges. The futures of one
// target cross the same ground thousands of times, and need not look at the scene there.
#ifndef VORHALT_CHANCE_OPEN_GROUND_H_
#define VORHALT_CHANCE_OPEN_GROUND_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "collide/body_senses.h"
#include "math/matrix.h"

namespace vorhalt::internal {

// A grid of square cells across `up`, about the target's position. Each is surveyed when it is
// first asked for, from the plane of the floor that the target starts on, so no answer depends on
// the order of the questions.
class OpenGround {
 public:
  // Where a body's centre is when it stands, and the normal of its floor.
  struct Foothold {
    Vec3 center = {};
    Vec3 normal = {};
  };

  // `senses` must outlive this.
  OpenGround(const BodySenses& senses, const Foothold& start);

  // Where a body that stands at `from` ends after the part of `move` that lies across `up`. Empty
  // unless the way, one radius beyond it and `margin` around it are known to be open.
  std::optional<Foothold> Walk(const Vec3& from, const Vec3& move, double margin);

 private:
  struct Cell {
    // Of a standing body's centre at each corner, by column + 2 row.
    std::array<double, 4> heights = {};
    Vec3 normal = {};
  };

  // Null if the cell is not open. The pointer holds until the next call.
  const Cell* CellAt(int column, int row);
  std::optional<Cell> Survey(int column, int row) const;
  // For a point in an open cell.
  Foothold FootholdAt(const Vec3& point);

  const BodySenses& senses_;
  Foothold start_;
  Matrix axes_;
  double side_;
  // For each cell: 0 until it is surveyed, and then -1, or its place in `open_` counted from 1.
  std::vector<std::int16_t> places_;
  std::vector<Cell> open_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_OPEN_GROUND_H_
