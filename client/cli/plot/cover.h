// Cover as it looks from one side.
#ifndef VORHALT_CLIENT_CLI_PLOT_COVER_H_
#define VORHALT_CLIENT_CLI_PLOT_COVER_H_

#include <compare>
#include <cstddef>
#include <optional>
#include <vector>

#include "client/cli/plot/vector.h"
#include "vorhalt/world.h"

namespace vorhalt::plot {

struct Point {
  double x = 0;
  double y = 0;

  friend auto operator<=>(const Point&, const Point&) = default;
};

// A parallel projection onto two unit vectors at a right angle.
struct View {
  Vec3 right;
  Vec3 top;

  Point Project(const Vec3& v) const { return {Dot(v, right), Dot(v, top)}; }
};

// The convex outline of a sphere, box or capsule at `time`. Empty for a height field.
std::vector<Point> Outline(const Obstacle& obstacle, double time, const View& view);

// The indices of at most `count` spheres, boxes and capsules: those nearest to any of the points.
std::vector<std::size_t> NearestObstacles(const std::vector<Obstacle>& obstacles,
                                          const std::vector<Vec3>& points, std::size_t count);

// An index past the vertices, which the core refuses, gives the origin.
Vec3 VertexOf(const Mesh& mesh, std::size_t index);

// All height fields of a world and a level, which must outlive it.
class Relief {
 public:
  Relief(const World& world, const Level& level, const Vec3& up);

  bool empty() const { return fields_.empty(); }
  // Along `up`: the highest surface above or below the point, if there is any.
  std::optional<double> HeightAt(const Vec3& point) const;

 private:
  struct Field {
    const HeightField* samples;
    int rows;
    // The dot products of these with an offset from the origin are its column and its row.
    Vec3 column_gradient;
    Vec3 row_gradient;
    double base_height;
  };

  void Add(const std::vector<Obstacle>& obstacles, const Vec3& up);

  std::vector<Field> fields_;
};

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_COVER_H_
