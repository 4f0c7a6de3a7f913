#include "collide/scene.h"

#include <cmath>
#include <variant>

#include "collide/time_of_impact.h"

namespace vorhalt::internal {

Vec3 UpOf(const World& world) { return Unit(world.up.value_or(-world.gravity.value_or(Vec3{}))); }

Scene::Scene(const World& world)
    : features_(FeaturesOf(world)),
      top_down_(world.planar && world.gravity == Vec3{} && !world.up && !world.ground_height),
      gravity_(world.gravity.value_or(Vec3{})),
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
  std::vector<Bvh::Leaf> leaves;
  leaves.reserve(terrains_.size());
  for (const Terrain& terrain : terrains_) leaves.push_back(terrain.LeafAlong(terrain_axes_));
  terrain_tree_ = Bvh(leaves);
}

std::optional<Contact> Scene::FirstContact(const SweptSphere& swept, Budget& budget) const {
  Contact first;
  if (ground_height_) {
    const Vec3& up = compass_.up();
    const double ground = *ground_height_ - Dot(swept.origin, up);
    const double skin =
        SkinFor(std::abs(ground) + SumOfSizes(swept.motion.position), SumOfSizes(swept.origin));
    const Parabola height = swept.motion.Along(up).Minus(ground);
    if (const auto time = FindTimeOfImpact(height, swept.duration, skin)) {
      first = {*time, kGroundIndex, up};
    }
  }
  if (terrains_.size() == 1) {
    terrains_[0].Collide(swept, first, budget);
  } else if (!terrains_.empty()) {
    Motion motion = swept.motion;
    motion.position = motion.position + swept.origin;
    terrain_tree_.Search(swept, motion.Along(terrain_axes_), first, budget,
                         [&](int terrain) { terrains_[terrain].Collide(swept, first, budget); });
  }
  solids_.Collide(swept, first, budget);
  if (first.time == kInfinity) return std::nullopt;
  return first;
}

}  // namespace vorhalt::internal
