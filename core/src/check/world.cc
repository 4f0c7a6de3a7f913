#include "check/world.h"

#include <cstddef>
#include <string>
#include <variant>

#include "check/checker.h"
#include "check/obstacles.h"
#include "collide/level_geometry.h"
#include "collide/scene.h"
#include "dynamics/step_rule.h"
#include "math/vector.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

void CheckStepping(const Stepping& stepping, Checker& check) {
  if (stepping.integrator == Integrator::kUnspecified) {
    check.Fail("world.stepping.integrator", "is missing; name the engine, or leave stepping out");
  } else if (!IsKnown(stepping.integrator)) {
    check.Fail("world.stepping.integrator", "is " + Text(static_cast<int>(stepping.integrator)) +
                                                "; it must be a known Integrator");
  }
  check.Range("world.stepping.frame_time", stepping.frame_time, kMinTime, kMaxFrameTime);
  check.Range("world.stepping.steps_per_frame", stepping.steps_per_frame.value_or(1), 1,
              kMaxStepsPerFrame);
}

void CheckAir(const std::vector<AirLayer>& air, Checker& check) {
  if (air.size() > kMaxTableRows) {
    check.Fail("world.air", "holds " + std::to_string(air.size()) + " layers; the limit is " +
                                Text(kMaxTableRows));
  }
  for (std::size_t i = 0; i < air.size() && check.ok(); ++i) {
    const auto& [height, density, wind] = air[i];
    Checker layer(check.planar());
    layer.Range(".height", height, -kMaxLength, kMaxLength);
    if (i > 0 && !(height > air[i - 1].height)) {
      layer.Fail(".height", "is " + Text(height) + "; heights must rise, so it must be above " +
                                Text(air[i - 1].height));
    }
    layer.Range(".density", density, 0, kMaxDragMultiple);
    layer.Vector(".wind", wind, kMaxSpeed);
    if (const auto error = layer.Take())
      check.Fail(Indexed("world.air", i) + error->field, error->problem);
  }
}

void CheckLevelFits(const LevelGeometry& level, const World& world, Checker& check) {
  const auto text = [](const Vec3& v) {
    return std::string("(") + RoughText(v.x) + ", " + RoughText(v.y) + ", " + RoughText(v.z) + ")";
  };
  if (level.up() && Length(*level.up() - UpOf(world)) > kRotationSlack) {
    check.Fail("world.up", (world.up ? "is " : "is by default ") + text(UpOf(world)) +
                               "; it must be that of world.level, " + text(*level.up()));
  }
  if (level.needs_plane() && !world.planar) {
    check.Fail("world.level", "has a height field of a single row, which needs world.planar");
  }
}

}  // namespace

std::optional<Error> CheckWorldIsEmpty(const World& world) {
  const auto& [gravity, wind, up, stepping, ground_height, obstacles, planar, level, air] = world;
  if (!gravity && wind == Vec3{} && !up && !stepping && !ground_height && obstacles.empty() &&
      !planar && !level && air.empty()) {
    return std::nullopt;
  }
  return Error{"world", "is set; with a PreparedWorld, leave the request's own world empty"};
}

std::optional<Error> CheckWorld(const World& world) {
  if (!world.gravity) {
    return Error{"world.gravity",
                 R"(is missing; give a vector such as {"y": -9.81}, or {} for none)"};
  }
  Checker check(world.planar);
  check.Vector("world.gravity", *world.gravity, kMaxAcceleration);
  check.Vector("world.wind", world.wind, kMaxSpeed);
  CheckAir(world.air, check);
  if (world.up) {
    // A top-down game's `up` points out of its plane.
    const bool along_z = world.up->x == 0 && world.up->y == 0 && std::isfinite(world.up->z);
    if (!along_z || world.up->z == 0) check.Direction("world.up", *world.up);
  }
  if (world.stepping) CheckStepping(*world.stepping, check);
  check.Range("world.ground_height", world.ground_height, -kMaxLength, kMaxLength);
  if (world.level && check.ok()) CheckLevelFits(*world.level->geometry(), world, check);
  if (!check.ok() || world.obstacles.empty()) return check.Take();
  return CheckObstacles(
      world.obstacles, UpOf(world),
      {"world.obstacles", kMaxObstacles, kMaxHeights, world.planar, world.planar});
}

}  // namespace vorhalt::internal
