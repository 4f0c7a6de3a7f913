#include "collide/obstacle_set.h"

#include <variant>

namespace vorhalt::internal {

ObstacleSet::ObstacleSet(const std::vector<Obstacle>& obstacles, int first_index, const Vec3& up)
    : solids_(obstacles, first_index) {
  for (int index = 0; index < static_cast<int>(obstacles.size()); ++index) {
    if (const auto* field = std::get_if<HeightField>(&obstacles[index].shape)) {
      terrains_.emplace_back(first_index + index, *field, up);
    }
  }
  if (terrains_.size() < 2) return;
  terrain_axes_ = AxesAbout(up);
  std::vector<Bvh::Leaf> leaves;
  leaves.reserve(terrains_.size());
  for (const Terrain& terrain : terrains_) leaves.push_back(terrain.LeafAlong(terrain_axes_));
  terrain_tree_ = Bvh(leaves);
}

std::size_t ObstacleSet::memory_bytes() const {
  std::size_t bytes = solids_.memory_bytes() + terrain_tree_.memory_bytes();
  for (const Terrain& terrain : terrains_) bytes += terrain.memory_bytes();
  return bytes;
}

template <typename Visit>
void ObstacleSet::SearchTerrains(const SweptSphere& swept, const Contact& first, Budget& budget,
                                 const Visit& visit) const {
  if (terrains_.size() == 1) {
    visit(terrains_[0]);
  } else if (!terrains_.empty()) {
    Motion motion = swept.motion;
    motion.position = motion.position + swept.origin;
    terrain_tree_.Search(swept, motion.Along(terrain_axes_), first, budget,
                         [&](int index) { visit(terrains_[index]); });
  }
}

void ObstacleSet::Collide(const SweptSphere& swept, Contact& first, Budget& budget) const {
  SearchTerrains(swept, first, budget,
                 [&](const Terrain& terrain) { terrain.Collide(swept, first, budget); });
  solids_.Collide(swept, first, budget);
}

void ObstacleSet::FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                              Budget& budget) const {
  SearchTerrains(sphere, {}, budget,
                 [&](const Terrain& terrain) { terrain.FindNearest(sphere, nearest, budget); });
  solids_.FindNearest(sphere, slack, nearest, budget);
}

}  // namespace vorhalt::internal
