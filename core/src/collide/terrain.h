// A height field with a maximum mipmap: a quadtree that holds the highest point of each square.
#ifndef VORHALT_COLLIDE_TERRAIN_H_
#define VORHALT_COLLIDE_TERRAIN_H_

#include <array>
#include <cstddef>
#include <vector>

#include "collide/bvh.h"
#include "collide/swept_sphere.h"
#include "collide/triangle.h"
#include "vorhalt/obstacle.h"

namespace vorhalt::internal {

class Terrain {
 public:
  // `field` must have passed its checks, and `up` is of unit length.
  Terrain(int obstacle, const HeightField& field, const Vec3& up);

  std::size_t memory_bytes() const;

  // Along `axes`, of which the last is `up`.
  Bvh::Leaf LeafAlong(const Matrix& axes) const;

  // Replaces `first` if the sphere strikes the terrain earlier.
  void Collide(const SweptSphere& swept, Contact& first, Budget& budget) const;

  // As Scene::NearestSurface.
  void FindNearest(const SweptSphere& sphere, Separation& nearest, Budget& budget) const;

 private:
  // Level n holds the highest point of each square of 2^n cells a side. Level 0 holds the samples.
  struct MipLevel {
    int columns = 0;
    int rows = 0;
    // One of these two is empty.
    std::vector<double> doubles = {};
    std::vector<float> floats = {};

    double At(int column, int row) const {
      const int index = row * columns + column;
      return floats.empty() ? doubles[index] : floats[index];
    }
  };

  // A path as column, row and height.
  struct Track {
    std::array<Parabola, 3> path = {};
    double duration = 0;
    double skin = 0;
    // How far the sphere and its skin reach from the path: in columns, rows and height.
    std::array<double, 3> reach = {};
  };

  void BuildMipmap();
  double Highest(int mip, int column, int row) const;
  double highest() const { return mips_.back().At(0, 0); }
  Track TrackOf(const SweptSphere& swept) const;
  // Calls visit(column, row) for each cell of a square that the sphere may reach within `span` and
  // no later than `first`.
  template <typename Visit>
  // NOLINTNEXTLINE(misc-no-recursion): the depth is the number of mip levels.
  void SearchSquare(const Track& track, int mip, int column, int row, Span span,
                    const Contact& first, Budget& budget, const Visit& visit) const;
  // Measured from `origin`.
  std::array<Triangle, 2> TrianglesOf(int column, int row, const Vec3& origin) const;
  void CollidePoint(const Track& track, int column, int row, Contact& first) const;
  // A ball that already overlaps the terrain may strike a triangle's prism under the surface. This
  // moves such a contact to a point of the surface that the ball overlaps and is coming nearer to:
  // the nearest of all, or else of `top`. False if it is leaving both.
  bool MoveToSurface(SweptSphere swept, const Triangle& top, Contact& contact,
                     Budget& budget) const;
  double scale() const { return SumOfSizes(origin_) + size_; }
  Vec3 NormalOfNearestEdge(double column, double row) const;

  int obstacle_;
  bool flip_diagonals_;
  Vec3 origin_;
  // The step of a column, the step of a row, and `up`.
  Matrix steps_;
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
