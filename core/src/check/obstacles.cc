#include "check/obstacles.h"

#include <cmath>
#include <cstddef>
#include <string>
#include <variant>

#include "check/checker.h"
#include "math/vector.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// The least length of a height field's step, and the least sine between its two steps.
constexpr double kMinCellSize = 1e-9;
constexpr double kMinCellSine = 1e-3;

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
                      const ObstacleRules& rules, Checker& check) {
  const std::size_t count = field.height_count();
  const std::string list =
      field.float_heights.empty() ? "height_field.heights" : "height_field.float_heights";
  if (!field.heights.empty() && !field.float_heights.empty()) {
    check.Fail(list, "is set, and so is heights; give one of the two");
  }
  const auto holds = [&] { return "holds " + std::to_string(count) + " values; "; };
  check.Vector("height_field.origin", field.origin, kMaxLength);
  check.Range("height_field.columns", field.columns, 2, rules.max_heights);
  CheckCellStep("height_field.column_step", field.column_step, up, check);
  if (!check.ok()) return;
  const std::size_t rows = count / field.columns;
  if (earlier + count > static_cast<std::size_t>(rules.max_heights)) {
    check.Fail(list, holds() + "all height fields together may hold " + Text(rules.max_heights));
  } else if (count % field.columns != 0 || rows < (rules.single_rows ? 1 : 2)) {
    check.Fail(list, holds() + "it must hold whole rows of " + Text(field.columns) +
                         ", and at least " + (rules.single_rows ? "1" : "2"));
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
    if (std::abs(field.HeightAt(i)) <= kMaxLength) continue;
    check.Range(list + "[" + std::to_string(i) + "]", field.HeightAt(i), -kMaxLength, kMaxLength);
  }
}

// Names fields relative to the obstacle.
void CheckObstacle(const Obstacle& obstacle, const Vec3& up, std::size_t& heights,
                   const ObstacleRules& rules, Checker& check) {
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
    CheckHeightField(*field, up, heights, rules, check);
    heights += field->height_count();
  } else {
    check.Fail("shape", "is missing; give a sphere, box, capsule or height_field");
  }
}

}  // namespace

std::optional<Error> CheckObstacles(const std::vector<Obstacle>& obstacles, const Vec3& up,
                                    const ObstacleRules& rules) {
  if (std::ssize(obstacles) > rules.max_count) {
    return Error{std::string(rules.field), "holds " + std::to_string(obstacles.size()) +
                                               " obstacles; the limit is " + Text(rules.max_count)};
  }
  Checker check(rules.planar);
  std::size_t heights = 0;
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    CheckObstacle(obstacles[i], up, heights, rules, check);
    if (auto error = check.Take()) {
      error->field = std::string(rules.field) + "[" + std::to_string(i) + "]." + error->field;
      return error;
    }
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
