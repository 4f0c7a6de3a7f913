#include "collide/scene.h"

#include <algorithm>
#include <cmath>

#include "collide/time_of_impact.h"

namespace vorhalt::internal {

Vec3 UpOf(const World& world) { return Unit(world.up.value_or(-world.gravity.value_or(Vec3{}))); }

Scene::Scene(const World& world)
    : features_(FeaturesOf(world)),
      top_down_(world.planar && world.gravity == Vec3{} && !world.up && !world.ground_height),
      gravity_(world.gravity.value_or(Vec3{})),
      wind_(world.wind),
      air_(world.air),
      stepping_(world.stepping),
      compass_(UpOf(world)),
      planar_(world.planar),
      ground_height_(world.ground_height),
      obstacle_count_(static_cast<int>(world.obstacles.size())),
      has_moving_cover_(std::ranges::any_of(
          world.obstacles, [](const Obstacle& obstacle) { return obstacle.velocity != Vec3{}; })),
      obstacles_(world.obstacles, 0, compass_.up()),
      level_(world.level ? world.level->geometry() : nullptr) {}

Separation Scene::NearestSurface(const SweptSphere& sphere, double slack, Budget& budget) const {
  Separation nearest;
  if (ground_height_) {
    const Vec3& up = compass_.up();
    const double height =
        Dot(sphere.motion.position, up) - (*ground_height_ - Dot(sphere.origin, up));
    if (height < 0) nearest = {height, up};
  }
  obstacles_.FindNearest(sphere, slack, nearest, budget);
  if (level_) level_->FindNearest(sphere, slack, nearest, budget);
  return nearest;
}

std::optional<Contact> Scene::FirstContact(const SweptSphere& swept, Budget& budget) const {
  Contact first;
  if (ground_height_ && swept.ground_margin) {
    const Vec3& up = compass_.up();
    const double ground = *ground_height_ - Dot(swept.origin, up);
    const double skin =
        SkinFor(std::abs(ground) + SumOfSizes(swept.motion.position), SumOfSizes(swept.origin));
    const Parabola height = swept.motion.Along(up).Minus(ground + *swept.ground_margin);
    if (const auto time = FindTimeOfImpact(height, swept.duration, skin)) {
      first = {.time = *time,
               .normal = up,
               .standoff = *swept.ground_margin,
               .scale = std::abs(*ground_height_)};
    }
  }
  if (obstacle_count_ > 0) obstacles_.Collide(swept, first, budget);
  if (level_) level_->Collide(swept, first, budget);
  if (first.time == kInfinity) return std::nullopt;
  return first;
}

}  // namespace vorhalt::internal
