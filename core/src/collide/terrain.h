// A height field with a maximum mipmap: a quadtree that holds the highest point of each square.
#ifndef VORHALT_COLLIDE_TERRAIN_H_
#define VORHALT_COLLIDE_TERRAIN_H_

#include <array>
#include <vector>

#include "collide/bvh.h"
#include "collide/swept_sphere.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

class Terrain {
 public:
  // `field` must have passed its checks, and `up` is of unit length.
  Terrain(int obstacle, const HeightField& field, const Vec3& up);

  // Along `axes`, of which the last is `up`.
  Bvh::Leaf LeafAlong(const Matrix& axes) const;

  // Replaces `first` if the sphere strikes the terrain earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const;

 private:
  // Level n holds the highest point of each square of 2^n cells a side. Level 0 holds the samples.
  struct MipLevel {
    int columns = 0;
    int rows = 0;
    std::vector<double> heights = {};

    double At(int column, int row) const { return heights[row * columns + column]; }
  };

  // A path as column, row and height.
  struct Track {
    std::array<Parabola, 3> path = {};
    double duration = 0;
    double skin = 0;
    // The same in cells.
    double cell_skin = 0;
  };

  void BuildMipmap();
  double Highest(int mip, int column, int row) const;
  void CollideSquare(const Track& track, int mip, int column, int row, Span span, Contact& first,
                     Budget& budget) const;
  void CollideCell(const Track& track, int column, int row, Contact& first) const;
  Vec3 NormalOfNearestEdge(double column, double row) const;

  int obstacle_;
  bool flip_diagonals_;
  Vec3 origin_;
  // From the origin to the last column, and to the last row.
  std::array<Vec3, 2> sides_;
  // Its columns are the gradients of column, row and height.
  Matrix gradients_;
  // No less than any length in the field.
  double size_ = 0;
  std::vector<MipLevel> mips_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_TERRAIN_H_
