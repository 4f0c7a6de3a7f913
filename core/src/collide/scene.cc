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

template <typename Visit>
void Scene::SearchTerrains(const SweptSphere& swept, const Contact& first, Budget& budget,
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

Separation Scene::NearestSurface(const SweptSphere& sphere, double slack, Budget& budget) const {
  Separation nearest;
  if (ground_height_) {
    const Vec3& up = compass_.up();
    const double height =
        Dot(sphere.motion.position, up) - (*ground_height_ - Dot(sphere.origin, up));
    if (height < 0) nearest = {height, up};
  }
  SearchTerrains(sphere, {}, budget,
                 [&](const Terrain& terrain) { terrain.FindNearest(sphere, nearest, budget); });
  solids_.FindNearest(sphere, slack, nearest, budget);
  return nearest;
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
      first = {.time = *time, .normal = up, .scale = std::abs(*ground_height_)};
    }
  }
  SearchTerrains(swept, first, budget,
                 [&](const Terrain& terrain) { terrain.Collide(swept, first, budget); });
  solids_.Collide(swept, first, budget);
  if (first.time == kInfinity) return std::nullopt;
  return first;
}

}  // namespace vorhalt::internal
