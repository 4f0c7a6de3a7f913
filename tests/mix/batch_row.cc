#include <array>
#include <cstdint>
#include <string>

#include "tests/mix/checks.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {

std::string FaultOfRow(const Scene& scene, const InterceptAnswer& single) {
  const auto& [x, y, z, w] = scene.shooter.hull_orientation;
  const std::array hull = {x, y, z, w};
  const std::array present = {scene.shooter.present_aim.elevation_degrees,
                              scene.shooter.present_aim.yaw_degrees};
  const std::int32_t shooter = scene.shooter.own_obstacle.value_or(kNoObstacle);
  const std::int32_t target = scene.target.own_obstacle.value_or(kNoObstacle);
  ShotBatch batch({&scene, 1});
  ShotGroup& group = batch.group();
  if (scene.shooter.hull_orientation != Quaternion{}) group.hull_orientations = hull;
  if (HasTurret(scene.weapon)) group.present_aims = present;
  if (scene.shooter.own_obstacle) group.shooter_own_obstacles = {&shooter, 1};
  if (scene.target.own_obstacle) group.target_own_obstacles = {&target, 1};
  const std::array vectors = {scene.target.turn_degrees_per_second, scene.shooter.acceleration,
                              scene.shooter.hull_degrees_per_second, scene.shooter.mount_offset};
  const std::array columns = {&group.target_turns, &group.shooter_accelerations, &group.hull_turns,
                              &group.mount_offsets};
  std::array<std::array<double, 3>, 4> figures = {};
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    figures[i] = {vectors[i].x, vectors[i].y, vectors[i].z};
    if (vectors[i] != Vec3{}) *columns[i] = figures[i];
  }
  const std::int32_t path = 0;
  if (scene.target.path) {
    group.paths = {&*scene.target.path, 1};
    group.target_paths = {&path, 1};
  }
  group.target_standing_height = scene.target.standing_height;
  group.target_aim_points = scene.target.aim_points;
  group.target_any_part = scene.target.any_part;
  std::int32_t point = -2;
  batch.aims().aim_points = {&point, 1};
  std::array<double, 2> angles = {-1, -1};
  std::array<double, 3> hit = {-1, -1, -1};
  auto hindrance = Hindrance::kMaxYaw;
  batch.aims().hull_angles = angles;
  batch.aims().hit_positions = hit;
  batch.aims().hindrances = {&hindrance, 1};
  if (const auto error = batch.Solve(scene.selection)) return error->Message();
  const Aim aim = single.aims.empty() ? Aim{} : single.aims[0];
  const int single_point =
      single.aims.empty() ? kNoAimPoint : single.aims[0].aim_point.value_or(kNoAimPoint);
  auto preferred = Hindrance::kUnspecified;
  if (single.aims.empty() && !single.ruled_out.empty()) {
    const RuledOutAim& one =
        scene.selection == Selection::kLatest ? single.ruled_out.back() : single.ruled_out.front();
    const bool in_level = one.impact && (one.impact->level_mesh || one.impact->level_obstacle);
    preferred = in_level ? Hindrance::kLevel : one.hindrance;
  }
  return Unless(batch.Row(0).Bits() == AsRow(single).Bits(), "a row differs from the single call") +
         Unless(aim.hull_angles == Angles{angles[0], angles[1]} &&
                    aim.hit_position == VectorInColumn(hit, 0) && hindrance == preferred &&
                    point == single_point,
                "the details of a row differ from the single call");
}

}  // namespace vorhalt::test
