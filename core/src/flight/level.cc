#include "flight/level.h"

#include <cmath>
#include <variant>

#include "flight/touch.h"

namespace vorhalt::internal {

Vec3 UpOf(const World& world) { return Unit(world.up.value_or(-world.gravity.value_or(Vec3{}))); }

Level::Level(const World& world)
    : gravity_(world.gravity.value_or(Vec3{})),
      wind_(world.wind),
      stepping_(world.stepping),
      compass_(UpOf(world)),
      planar_(world.planar),
      ground_height_(world.ground_height),
      obstacle_count_(static_cast<int>(world.obstacles.size())),
      solids_(world) {
  for (int index = 0; index < obstacle_count_; ++index) {
    if (const auto* field = std::get_if<HeightField>(&world.obstacles[index].shape)) {
      terrains_.emplace_back(index, *field, compass_.up());
    }
  }
  if (terrains_.size() < 2) return;
  terrain_axes_ = AxesAbout(compass_.up());
  std::vector<BoxTree::Leaf> leaves;
  leaves.reserve(terrains_.size());
  for (const Terrain& terrain : terrains_) leaves.push_back(terrain.LeafAlong(terrain_axes_));
  terrain_tree_ = BoxTree(leaves);
}

std::optional<Contact> Level::FirstContact(const Passage& passage, Work& work) const {
  Contact first;
  if (ground_height_) {
    const Vec3& up = compass_.up();
    const double ground = *ground_height_ - Dot(passage.origin, up);
    const double skin =
        SkinFor(std::abs(ground) + SumOfSizes(passage.motion.position), SumOfSizes(passage.origin));
    const Parabola height = passage.motion.Along(up).Minus(ground);
    if (const auto time = FirstTouch(height, passage.duration, skin)) {
      first = {*time, kGroundIndex, up};
    }
  }
  if (terrains_.size() == 1) {
    terrains_[0].Meet(passage, first, work);
  } else if (!terrains_.empty()) {
    Motion motion = passage.motion;
    motion.position = motion.position + passage.origin;
    terrain_tree_.Search(passage, motion.Along(terrain_axes_), first, work,
                         [&](int terrain) { terrains_[terrain].Meet(passage, first, work); });
  }
  solids_.Meet(passage, first, work);
  if (first.time == kInfinity) return std::nullopt;
  return first;
}

}  // namespace vorhalt::internal
