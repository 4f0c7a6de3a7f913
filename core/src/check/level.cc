#include "check/level.h"

#include <cmath>
#include <cstddef>
#include <string>
#include <variant>

#include "check/checker.h"
#include "check/obstacles.h"
#include "math/vector.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

void CheckTotals(const std::vector<Mesh>& meshes, Checker& check) {
  const auto at_most = [&](std::size_t count, const char* what, std::size_t limit) {
    if (count <= limit) return;
    check.Fail("level.meshes",
               "holds " + std::to_string(count) + what + "; the limit is " + std::to_string(limit));
  };
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for (const Mesh& mesh : meshes) {
    triangles += mesh.triangles.size() / 3;
    vertices += mesh.vertices.size() / 3;
  }
  at_most(meshes.size(), " meshes", kMaxMeshes);
  at_most(triangles, " triangles in all", kMaxTriangles);
  at_most(vertices, " vertices in all", kMaxVertices);
}

// Names fields relative to the mesh.
void CheckMesh(const Mesh& mesh, Checker& check) {
  check.Vector("origin", mesh.origin, kMaxLength);
  if (mesh.vertices.size() % 3 != 0) {
    check.Fail("vertices", "holds " + std::to_string(mesh.vertices.size()) +
                               " values; it must hold x, y and z for each vertex");
  }
  if (mesh.triangles.size() % 3 != 0) {
    check.Fail("triangles", "holds " + std::to_string(mesh.triangles.size()) +
                                " values; it must hold three indices for each triangle");
  }
  for (std::size_t i = 0; i < mesh.vertices.size() && check.ok(); ++i) {
    if (std::abs(mesh.vertices[i]) <= kMaxLength) continue;
    check.Range(Indexed("vertices", i), mesh.vertices[i], -kMaxLength, kMaxLength);
  }
  const std::size_t vertices = mesh.vertices.size() / 3;
  for (std::size_t i = 0; i < mesh.triangles.size() && check.ok(); ++i) {
    if (mesh.triangles[i] < vertices) continue;
    check.Fail(Indexed("triangles", i), "is " + std::to_string(mesh.triangles[i]) + "; " +
                                            (vertices == 0 ? "the mesh has no vertices"
                                                           : "it must be an index from 0 to " +
                                                                 std::to_string(vertices - 1)));
  }
}

}  // namespace

std::optional<Error> CheckLevel(const Level& level) {
  Checker check;
  if (level.up) check.Direction("level.up", *level.up);
  CheckTotals(level.meshes, check);
  for (std::size_t i = 0; i < level.obstacles.size() && check.ok(); ++i) {
    const Obstacle& obstacle = level.obstacles[i];
    if (obstacle.velocity != Vec3{}) {
      check.Fail(Indexed("level.obstacles", i) + ".velocity",
                 "is set; nothing in a level moves, so put this one into world.obstacles");
    }
    if (!level.up && std::holds_alternative<HeightField>(obstacle.shape)) {
      check.Fail("level.up", "is missing; it is required with a height field");
    }
  }
  if (!check.ok()) return check.Take();
  for (std::size_t i = 0; i < level.meshes.size(); ++i) {
    CheckMesh(level.meshes[i], check);
    if (auto error = check.Take()) {
      error->field = Indexed("level.meshes", i) + "." + error->field;
      return error;
    }
  }
  return CheckObstacles(level.obstacles, Unit(level.up.value_or(Vec3{})),
                        {.field = "level.obstacles",
                         .max_count = kMaxLevelObstacles,
                         .max_heights = kMaxLevelHeights,
                         .single_rows = true});
}

}  // namespace vorhalt::internal
