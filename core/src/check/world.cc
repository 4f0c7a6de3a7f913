#include "check/world.h"

#include <cstddef>
#include <string>
#include <variant>

#include "check/checker.h"
#include "collide/scene.h"
#include "dynamics/step_rule.h"
#include "math/vector.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// The least length of a height field's step, and the least sine between its two steps.
constexpr double kMinCellSize = 1e-9;
constexpr double kMinCellSine = 1e-3;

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

void CheckCellStep(const char* field, const Vec3& step, const Vec3& up, Checker& check) {
  check.Vector(field, step, kMaxLength);
  if (!check.ok()) return;
  if (Length(step) < kMinCellSize) {
    check.Fail(field,
               "has length " + Text(Length(step)) + "; it must be at least " + Text(kMinCellSize));
  } else if (std::abs(Dot(step, up)) > kRotationSlack * Length(step)) {
    check.Fail(field, "rises by " + RoughText(Dot(step, up)) + " along up; it must be level");
  }
}

// `earlier` counts the heights of the fields before this one.
void CheckHeightField(const HeightField& field, const Vec3& up, std::size_t earlier,
                      Checker& check) {
  const std::size_t count = field.heights.size();
  const auto holds = [&] { return "holds " + std::to_string(count) + " values; "; };
  check.Vector("height_field.origin", field.origin, kMaxLength);
  check.Range("height_field.columns", field.columns, 2, kMaxHeights);
  CheckCellStep("height_field.column_step", field.column_step, up, check);
  if (!check.ok()) return;
  const std::size_t rows = count / field.columns;
  if (earlier + count > kMaxHeights) {
    check.Fail("height_field.heights",
               holds() + "all height fields together may hold " + Text(kMaxHeights));
  } else if (count % field.columns != 0 || rows < (check.planar() ? 1 : 2)) {
    check.Fail("height_field.heights", holds() + "it must hold whole rows of " +
                                           Text(field.columns) + ", and at least " +
                                           (check.planar() ? "1" : "2"));
  } else if (rows == 1) {
    if (field.row_step != Vec3{})
      check.Fail("height_field.row_step", "is set; a single row has none");
  } else {
    Checker in_space;
    CheckCellStep("height_field.row_step", field.row_step, up, in_space);
    if (const auto error = in_space.Take()) check.Fail(error->field, error->problem);
    if (Length(Cross(Unit(field.column_step), Unit(field.row_step))) < kMinCellSine) {
      check.Fail("height_field.row_step", "is parallel to column_step; they must span a cell");
    }
  }
  for (std::size_t i = 0; i < count && check.ok(); ++i) {
    if (std::abs(field.heights[i]) <= kMaxLength) continue;
    check.Range("height_field.heights[" + std::to_string(i) + "]", field.heights[i], -kMaxLength,
                kMaxLength);
  }
}

// Names fields relative to the obstacle.
void CheckObstacle(const Obstacle& obstacle, const Vec3& up, std::size_t& heights, Checker& check) {
  check.Vector("velocity", obstacle.velocity, kMaxSpeed);
  if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
    check.Vector("sphere.center", sphere->center, kMaxLength);
    check.Range("sphere.radius", sphere->radius, 0, kMaxLength);
  } else if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
    check.Vector("box.center", box->center, kMaxLength);
    check.Range("box.half_extents.x", box->half_extents.x, 0, kMaxLength);
    check.Range("box.half_extents.y", box->half_extents.y, 0, kMaxLength);
    check.Range("box.half_extents.z", box->half_extents.z, 0, kMaxLength);
    check.Rotation("box.rotation", box->rotation);
    check.InPlane("box.rotation.x", box->rotation.x);
    check.InPlane("box.rotation.y", box->rotation.y);
  } else if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    check.Vector("capsule.start", capsule->start, kMaxLength);
    check.Vector("capsule.end", capsule->end, kMaxLength);
    check.Range("capsule.radius", capsule->radius, 0, kMaxLength);
  } else if (const auto* field = std::get_if<HeightField>(&obstacle.shape)) {
    if (obstacle.velocity != Vec3{}) check.Fail("velocity", "is set; a height field cannot move");
    CheckHeightField(*field, up, heights, check);
    heights += field->heights.size();
  } else {
    check.Fail("shape", "is missing; give a sphere, box, capsule or height_field");
  }
}

}  // namespace

std::optional<Error> CheckWorldIsEmpty(const World& world) {
  const auto& [gravity, wind, up, stepping, ground_height, obstacles, planar] = world;
  if (!gravity && wind == Vec3{} && !up && !stepping && !ground_height && obstacles.empty() &&
      !planar) {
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
  if (world.up) {
    // A top-down game's `up` points out of its plane.
    const bool along_z = world.up->x == 0 && world.up->y == 0 && std::isfinite(world.up->z);
    if (!along_z || world.up->z == 0) check.Direction("world.up", *world.up);
  }
  if (world.stepping) CheckStepping(*world.stepping, check);
  check.Range("world.ground_height", world.ground_height, -kMaxLength, kMaxLength);
  if (world.obstacles.size() > kMaxObstacles) {
    check.Fail("world.obstacles", "holds " + std::to_string(world.obstacles.size()) +
                                      " obstacles; the limit is " + Text(kMaxObstacles));
  }
  if (!check.ok() || world.obstacles.empty()) return check.Take();

  const Vec3 up = UpOf(world);
  std::size_t heights = 0;
  for (std::size_t i = 0; i < world.obstacles.size(); ++i) {
    CheckObstacle(world.obstacles[i], up, heights, check);
    if (auto error = check.Take()) {
      error->field = "world.obstacles[" + std::to_string(i) + "]." + error->field;
      return error;
    }
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
