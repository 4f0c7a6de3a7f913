#include "client/examples/arena/town.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "client/examples/dice.h"

namespace vorhalt::arena {
namespace {

using examples::Dice;

constexpr double kStorey = 3.5;
// The heights of a window's edges over its floor.
constexpr double kSill = 0.8;
constexpr double kLintel = 2.6;
// A wall has one window in about this length.
constexpr double kBay = 4;

// Builds one structure in a frame of its own, which is turned about Y.
class Site {
 public:
  Site(const Vec3& origin, Dice& dice) : structure_({origin}) {
    // Half of them are aligned with the axes, as much of a real level is.
    const double tangent = dice.Integer(0, 1) == 0 ? 0 : dice.Uniform(-2, 2);
    cos_ = 1 / std::sqrt(1 + tangent * tangent);
    sin_ = tangent * cos_;
  }

  Structure Finish() { return std::move(structure_); }

  void Add(const Vec3& corner, const Vec3& u, const Vec3& v) {
    const Vec3 offset = Turned(corner);
    const Vec3& origin = structure_.origin;
    structure_.panels.push_back(
        {{origin.x + offset.x, origin.y + offset.y, origin.z + offset.z}, Turned(u), Turned(v)});
  }

  // These three are centred on the origin, and reach to `x` and `z` on either side.
  void AddFloor(double x, double height, double z) {
    Add({-x, height, -z}, {0, 0, 2 * z}, {2 * x, 0, 0});
  }

  // Its gables are open, and its eaves overhang.
  void AddPitchedRoof(double x, double height, double z) {
    const double eave = z + 0.5;
    const Vec3 ridge = {2 * x + 1, 0, 0};
    Add({-x - 0.5, height - 0.25, -eave}, {0, eave / 2, eave}, ridge);
    Add({-x - 0.5, height - 0.25, eave}, ridge, {0, eave / 2, -eave});
  }

  void AddStorey(double x, double height, double z) {
    AddWall({-x, height, -z}, {2 * x, 0, 0}, height == 0);
    AddWall({-x, height, z}, {2 * x, 0, 0}, false);
    AddWall({-x, height, -z}, {0, 0, 2 * z}, false);
    AddWall({x, height, -z}, {0, 0, 2 * z}, false);
  }

  void AddPost(double x, double height, double z) {
    constexpr double kWidth = 0.5;
    for (const double side : {-kWidth / 2, kWidth / 2}) {
      Add({x - kWidth / 2, 0, z + side}, {kWidth, 0, 0}, {0, height, 0});
      Add({x + side, 0, z - kWidth / 2}, {0, 0, kWidth}, {0, height, 0});
    }
  }

 private:
  Vec3 Turned(const Vec3& v) const {
    return {cos_ * v.x + sin_ * v.z, v.y, cos_ * v.z - sin_ * v.x};
  }

  // One storey high, with a row of windows. A door takes the place of the first.
  void AddWall(const Vec3& start, const Vec3& along, bool has_door) {
    const int bays = static_cast<int>((along.x + along.z) / kBay);
    // `from` and `to` count bays.
    const auto add = [&](double from, double to, double bottom, double top) {
      const Panel wall = {start, along, {0, 1, 0}};
      const double share = (to - from) / bays;
      Add(wall.At(from / bays, bottom), {along.x * share, 0, along.z * share},
          {0, top - bottom, 0});
    };
    constexpr double kHalfPier = 0.25;
    add(0, bays, kLintel, kStorey);
    if (has_door) add(0, kHalfPier, 0, kSill);
    add(has_door ? 1 - kHalfPier : 0, bays, 0, kSill);
    for (int pier = 0; pier <= bays; ++pier) {
      add(std::max(0.0, pier - kHalfPier), std::min<double>(bays, pier + kHalfPier), kSill,
          kLintel);
    }
  }

  Structure structure_;
  double cos_ = 1;
  double sin_ = 0;
};

void BuildHouse(Site& site, Dice& dice) {
  const double x = dice.Uniform(6, 9);
  const double z = dice.Uniform(4, 7);
  const int storeys = dice.Integer(1, 3);
  for (int storey = 0; storey < storeys; ++storey) {
    site.AddStorey(x, storey * kStorey, z);
    if (storey > 0) site.AddFloor(x, storey * kStorey, z);
  }
  if (dice.Integer(0, 2) == 0) {
    site.AddFloor(x + 0.5, storeys * kStorey, z + 0.5);
  } else {
    site.AddPitchedRoof(x, storeys * kStorey, z);
  }
}

// A roof on posts.
void BuildHall(Site& site, Dice& dice) {
  const double x = dice.Uniform(7, 10);
  const double z = dice.Uniform(5, 7);
  const double height = dice.Uniform(4, 6);
  for (const double along : {-x, 0.0, x}) {
    for (const double across : {-z, z}) site.AddPost(along, height, across);
  }
  site.AddPitchedRoof(x, height, z);
}

// A deck on posts, with a parapet on both sides and a ramp at both ends.
void BuildBridge(Site& site, Dice& dice) {
  constexpr double kRamp = 7;
  const double x = dice.Uniform(4, 5.5);
  const double z = dice.Uniform(2, 3);
  const double height = dice.Uniform(3.5, 4.5);
  site.AddFloor(x, height, z);
  site.Add({-x - kRamp, 0, -z}, {0, 0, 2 * z}, {kRamp, height, 0});
  site.Add({x, height, -z}, {0, 0, 2 * z}, {kRamp, -height, 0});
  for (const double across : {-z, z}) {
    site.Add({-x, height, across}, {2 * x, 0, 0}, {0, 1, 0});
    for (const double along : {-x, x}) site.AddPost(along, height, across);
  }
}

// How many cells of at most this size lie along an edge.
int CellsAlong(const Vec3& edge, double cell_size) {
  const double length = std::sqrt(edge.x * edge.x + edge.y * edge.y + edge.z * edge.z);
  return static_cast<int>(length / cell_size) + 1;
}

// The smallest that needs no more than so many triangles, by bisection.
double CellSizeFor(const Town& town, int triangles) {
  double small = 1e-3;
  double large = 1e6;
  for (int round = 0; round < 40; ++round) {
    const double size = std::sqrt(small * large);
    double count = 0;
    for (const Structure& structure : town) {
      for (const Panel& panel : structure.panels) {
        count += 2.0 * CellsAlong(panel.u, size) * CellsAlong(panel.v, size);
      }
    }
    (count > triangles ? small : large) = size;
  }
  return large;
}

std::uint32_t VertexCount(const Mesh& mesh) {
  return static_cast<std::uint32_t>(mesh.vertices.size() / 3);
}

void AddGrid(const Panel& panel, double cell_size, Mesh& mesh) {
  const int columns = CellsAlong(panel.u, cell_size);
  const int rows = CellsAlong(panel.v, cell_size);
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const std::uint32_t here = VertexCount(mesh);
      const std::uint32_t above = here + columns + 1;
      const Vec3 point = panel.At(1.0 * column / columns, 1.0 * row / rows);
      for (const double figure :
           {point.x - mesh.origin.x, point.y - mesh.origin.y, point.z - mesh.origin.z}) {
        mesh.vertices.push_back(static_cast<float>(figure));
      }
      if (row == rows || column == columns) continue;
      mesh.triangles.insert(mesh.triangles.end(),
                            {here, here + 1, above + 1, here, above + 1, above});
    }
  }
}

// Adds a vertex at this share of the way between two others.
std::uint32_t AddBetween(std::size_t from, std::size_t to, float share, Mesh& mesh) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float start = mesh.vertices[3 * from + axis];
    mesh.vertices.push_back(start + share * (mesh.vertices[3 * to + axis] - start));
  }
  return VertexCount(mesh) - 1;
}

enum class Addition { kHalf, kSliver, kCopy, kOverlap, kLine, kPoint };

// Makes one more triangle out of one that the dice choose.
void AddTriangle(Addition addition, Dice& dice, Mesh& mesh) {
  const std::size_t first =
      std::size_t{3} * dice.Integer(0, static_cast<int>(mesh.triangles.size() / 3) - 1);
  const std::uint32_t a = mesh.triangles[first];
  const std::uint32_t b = mesh.triangles[first + 1];
  const std::uint32_t c = mesh.triangles[first + 2];
  std::array corners = {a, b, c};
  switch (addition) {
    case Addition::kHalf:
    case Addition::kSliver:
      corners[1] = AddBetween(a, b, addition == Addition::kHalf ? 0.5F : 1e-4F, mesh);
      mesh.triangles[first] = corners[1];
      break;
    case Addition::kCopy:
      break;
    case Addition::kOverlap:
      corners[1] = AddBetween(b, c, 0.3F, mesh);
      break;
    case Addition::kLine:
      // Rounding leaves some of these a trace of area.
      corners[2] = AddBetween(a, b, 0.5F, mesh);
      break;
    case Addition::kPoint:
      corners = {a, a, a};
      break;
  }
  mesh.triangles.insert(mesh.triangles.end(), corners.begin(), corners.end());
}

}  // namespace

Town LayOut(const TownPlan& plan) {
  Dice dice(plan.seed);
  const Vec3 size = {plan.lots_along_x * plan.lot_size, 0, plan.lots_along_z * plan.lot_size};
  const Panel ground = {{plan.center.x - size.x / 2, plan.center.y, plan.center.z - size.z / 2},
                        {0, 0, size.z},
                        {size.x, 0, 0}};
  constexpr std::array kKinds = {BuildHouse, BuildBridge, BuildHouse, BuildHall, BuildHouse};
  Town town;
  for (int x = 0; x < plan.lots_along_x; ++x) {
    for (int z = 0; z < plan.lots_along_z; ++z) {
      Site site(ground.At((z + 0.5) / plan.lots_along_z, (x + 0.5) / plan.lots_along_x), dice);
      kKinds[town.size() % kKinds.size()](site, dice);
      town.push_back(site.Finish());
    }
  }
  if (plan.with_ground) town.push_back({plan.center, {ground}});
  return town;
}

Level Triangulate(const Town& town, const Tessellation& tessellation) {
  const int wanted = tessellation.triangles;
  // The faults get at least a tenth of the triangles.
  const double cell_size = CellSizeFor(town, tessellation.faults ? wanted - wanted / 10 : wanted);
  Level level;
  int count = 0;
  for (const Structure& structure : town) {
    Mesh& mesh = level.meshes.emplace_back(Mesh{.origin = structure.origin});
    for (const Panel& panel : structure.panels) AddGrid(panel, cell_size, mesh);
    count += static_cast<int>(mesh.triangles.size() / 3);
  }
  Dice dice(1);
  for (; count < wanted; ++count) {
    const int last = static_cast<int>(tessellation.faults ? Addition::kPoint : Addition::kHalf);
    AddTriangle(static_cast<Addition>(dice.Integer(0, last)), dice,
                level.meshes[count % level.meshes.size()]);
  }
  if (!tessellation.faults) return level;
  for (Mesh& mesh : level.meshes) {
    for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
      if (dice.Integer(0, 1) == 0) std::swap(mesh.triangles[i], mesh.triangles[i + 1]);
    }
  }
  return level;
}

}  // namespace vorhalt::arena
