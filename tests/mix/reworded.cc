#include "tests/mix/reworded.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <variant>

#include "tests/level/meshes.h"
#include "tests/level/reference_turret.h"
#include "tests/mix/bodies.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// Triangles have no inside, so a box can become a mesh only if no shot starts in it.
bool CanBeMesh(const Box& box, const Scene& scene) {
  if (scene.world.planar) return false;
  const Vec3& half = box.half_extents;
  if (half.x == 0) return true;
  if (HasTurret(scene.weapon)) return false;
  const Vec3 pivot = PivotAt(scene.shooter, scene.weapon.fire_delay);
  const Vec3 local = RotateBack(box.rotation, pivot - box.center);
  return std::max({std::abs(local.x) - half.x, std::abs(local.y) - half.y,
                   std::abs(local.z) - half.z}) > std::hypot(scene.weapon.barrel_length,
                                                             scene.weapon.barrel_side_offset,
                                                             scene.weapon.barrel_up_offset) +
                                                      0.01;
}

Obstacle WithFloatsIfExact(Obstacle obstacle) {
  auto* field = std::get_if<HeightField>(&obstacle.shape);
  const auto is_float = [](double height) { return height == static_cast<float>(height); };
  if (field == nullptr || !std::ranges::all_of(field->heights, is_float)) return obstacle;
  for (const double height : field->heights)
    field->float_heights.push_back(static_cast<float>(height));
  field->heights.clear();
  return obstacle;
}

}  // namespace

Reworded::Reworded(const Scene& original, const MixedScene& mixed) : scene_(original) {
  const bool active = mixed.reworded;
  if (mixed.body_height) scene_.target = BodyOn(original.target, *mixed.body_height);
  World& world = scene_.world;
  Level level = {.up = Compass(world).up};
  world.obstacles.clear();
  for (int index = 0; index < static_cast<int>(original.world.obstacles.size()); ++index) {
    const Obstacle& obstacle = original.world.obstacles[index];
    const bool is_shooter = index == original.shooter.own_obstacle;
    const bool is_target = index == original.target.own_obstacle;
    const auto* box = std::get_if<Box>(&obstacle.shape);
    if (!active || is_shooter || is_target || obstacle.velocity != Vec3{}) {
      if (is_shooter) scene_.shooter.own_obstacle = static_cast<int>(obstacles_.size());
      if (is_target) scene_.target.own_obstacle = static_cast<int>(obstacles_.size());
      world.obstacles.push_back(obstacle);
      obstacles_.push_back(index);
    } else if (box != nullptr && CanBeMesh(*box, original)) {
      level.meshes.push_back(MeshOf(*box));
      meshes_.push_back(index);
    } else {
      level.obstacles.push_back(WithFloatsIfExact(obstacle));
      level_obstacles_.push_back(index);
    }
  }
  if (!active) return;
  world.level = Prepared(level);
  if (mixed.body_height) scene_.target.acceleration = world.gravity.value_or(Vec3{});
  world.gravity = world.gravity.value_or(Vec3{}) * 4;
  scene_.weapon.projectile.gravity_scale /= 4;
}

void Reworded::Restore(std::vector<RuledOutAim>& ruled_out) const {
  for (RuledOutAim& one : ruled_out) {
    if (!one.impact) continue;
    Impact& impact = *one.impact;
    if ((one.hindrance == Hindrance::kLevel) != (impact.level_mesh || impact.level_obstacle)) {
      throw std::logic_error("the hindrance and the impact disagree about the level");
    }
    if (impact.obstacle) impact.obstacle = obstacles_.at(*impact.obstacle);
    if (impact.level_obstacle) impact.obstacle = level_obstacles_.at(*impact.level_obstacle);
    if (impact.level_mesh) impact.obstacle = meshes_.at(*impact.level_mesh);
    if (impact.obstacle) one.hindrance = Hindrance::kObstacle;
  }
}

InterceptAnswer Reworded::Solve() const {
  InterceptAnswer answer = Solved(scene_);
  Restore(answer.ruled_out);
  return answer;
}

LobAnswer Reworded::Lob(const LobShape& shape) const {
  LobAnswer answer = Lobbed(scene_, shape);
  Restore(answer.ruled_out);
  return answer;
}

}  // namespace vorhalt::test
