#include "client/cli/level_report.h"

#include <absl/strings/str_cat.h>

#include <array>
#include <cstddef>

#include "client/cli/plot/layout.h"
#include "client/cli/plot/vector.h"
#include "client/cli/printable.h"
#include "client/cli/text.h"

namespace vorhalt::cli {
namespace {

class Bounds {
 public:
  void Include(const Mesh& mesh) {
    for (const std::size_t index : mesh.triangles) Include(plot::VertexOf(mesh, index));
  }

  void Include(const Obstacle& obstacle, const Vec3& up) {
    using plot::operator+;
    using plot::operator*;
    if (const auto* field = std::get_if<HeightField>(&obstacle.shape)) {
      for (std::size_t i = 0; i < field->height_count(); ++i) {
        const std::size_t row = i / field->columns;
        Include(field->origin + field->column_step * (i % field->columns) + field->row_step * row +
                up * field->HeightAt(i));
      }
    }
    for (const plot::Point& p : plot::Outline(obstacle, 0, {{1, 0, 0}, {0, 1, 0}})) {
      x_.Include(p.x);
      y_.Include(p.y);
    }
    for (const plot::Point& p : plot::Outline(obstacle, 0, {{0, 0, 1}, {0, 1, 0}})) z_.Include(p.x);
  }

  std::string Text() const {
    if (x_.size() < 0) return "none";
    return absl::StrCat(Vector(Vec3{x_.low, y_.low, z_.low}), " to ",
                        Vector(Vec3{x_.high, y_.high, z_.high}));
  }

 private:
  void Include(const Vec3& point) {
    x_.Include(point.x);
    y_.Include(point.y);
    z_.Include(point.z);
  }

  plot::Range x_;
  plot::Range y_;
  plot::Range z_;
};

}  // namespace

std::string LevelSummary(const Level& level, const SerializedLevel& serialized) {
  Bounds bounds;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for (const Mesh& mesh : level.meshes) {
    bounds.Include(mesh);
    triangles += mesh.triangles.size() / 3;
    vertices += mesh.vertices.size() / 3;
  }
  std::size_t heights = 0;
  for (const Obstacle& obstacle : level.obstacles) {
    bounds.Include(obstacle, level.up ? plot::Normalized(*level.up) : Vec3{});
    const auto* field = std::get_if<HeightField>(&obstacle.shape);
    if (field != nullptr) heights += field->height_count();
  }
  std::vector<Row> rows = {{"id", serialized.id}, {"bytes", absl::StrCat(serialized.data.size())}};
  for (const auto& [name, count] : {std::pair("meshes", level.meshes.size()),
                                    {"triangles", triangles},
                                    {"vertices", vertices},
                                    {"obstacles", level.obstacles.size()},
                                    {"heights", heights}}) {
    if (count > 0) rows.push_back({name, absl::StrCat(count)});
  }
  if (level.up) rows.push_back({"up", Vector(*level.up)});
  rows.push_back({"bounds", bounds.Text()});
  return "Level\n" + Table(rows);
}

std::string MeshList(const Level& level, const std::vector<std::string>& names) {
  std::vector<Row> rows = {{"mesh", "triangles", "bounds", "name"}};
  for (std::size_t i = 0; i < level.meshes.size(); ++i) {
    Bounds bounds;
    bounds.Include(level.meshes[i]);
    rows.push_back({absl::StrCat(i), absl::StrCat(level.meshes[i].triangles.size() / 3),
                    bounds.Text(), Printable(names[i])});
  }
  return "\nMeshes\n" + Table(rows);
}

}  // namespace vorhalt::cli
