#include <algorithm>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "api/planar.h"
#include "api/prepare.h"
#include "base/budget.h"
#include "check/level.h"
#include "check/obstacles.h"
#include "collide/level_geometry.h"
#include "vorhalt/level.h"

namespace vorhalt {
namespace {

// A level does not know whether its worlds are planar. So where all its obstacles lie in the plane
// but for rounding, this gives them without that rounding, as a planar world would take them.
std::optional<std::vector<Obstacle>> FlatObstaclesOf(const Level& level) {
  const auto has_depth = [](const Obstacle& obstacle) {
    const auto* field = std::get_if<HeightField>(&obstacle.shape);
    return field != nullptr && !internal::IsSingleRow(*field);
  };
  if (std::ranges::any_of(level.obstacles, has_depth)) return std::nullopt;
  std::vector<Obstacle> flat = internal::OntoPlane(level.obstacles);
  const internal::ObstacleRules in_plane = {"", kMaxLevelObstacles, kMaxLevelHeights, true, true};
  if (CheckObstacles(flat, internal::Unit(level.up.value_or(Vec3{})), in_plane))
    return std::nullopt;
  return flat;
}

}  // namespace

Result<PreparedLevel> PreparedLevel::Create(const Level& level, SerializedLevel serialized,
                                            const std::atomic<bool>* cancel) {
  if (auto error = internal::CheckLevel(level)) return *std::move(error);
  const internal::Budget budget(cancel);
  const std::optional<std::vector<Obstacle>> flat = FlatObstaclesOf(level);
  auto geometry = std::make_shared<const internal::LevelGeometry>(
      level.meshes, flat ? *flat : level.obstacles, level.up, budget);
  if (auto error = internal::FinishCall(budget, {})) return *std::move(error);
  return PreparedLevel(std::move(geometry),
                       std::make_shared<const SerializedLevel>(std::move(serialized)));
}

std::size_t PreparedLevel::memory_bytes() const {
  return geometry_->memory_bytes() + sizeof(SerializedLevel) + serialized_->id.size() +
         serialized_->data.size();
}

}  // namespace vorhalt
