#include "collide/level_geometry.h"

#include <algorithm>
#include <variant>

namespace vorhalt::internal {
namespace {

bool NeedsPlane(const Obstacle& obstacle) {
  const auto* field = std::get_if<HeightField>(&obstacle.shape);
  return field != nullptr && IsSingleRow(*field);
}

}  // namespace

bool IsSingleRow(const HeightField& field) {
  return field.height_count() == static_cast<std::size_t>(field.columns);
}

LevelGeometry::LevelGeometry(const std::vector<Mesh>& meshes,
                             const std::vector<Obstacle>& obstacles, const std::optional<Vec3>& up,
                             const Budget& budget)
    : up_(up ? std::optional(Unit(*up)) : std::nullopt),
      needs_plane_(std::ranges::any_of(obstacles, NeedsPlane)),
      obstacles_(obstacles, kFirstLevelObstacle, up_.value_or(Vec3{})),
      meshes_(meshes, budget) {}

}  // namespace vorhalt::internal
