#include "check/target.h"

#include <cmath>
#include <cstddef>
#include <string>

#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

void CheckMotion(const Target& target, bool has_path, const Vec3& up, Checker& check) {
  const Vec3& turn = target.turn_degrees_per_second;
  const bool accelerates = target.acceleration != Vec3{};
  if (turn != Vec3{} && (has_path || accelerates)) {
    check.Fail("target.turn_degrees_per_second", std::string("is set, and so is ") +
                                                     (has_path ? "a path" : "an acceleration") +
                                                     "; a target may have one of the two");
  } else if (has_path && accelerates) {
    check.Fail("target.acceleration",
               "is set, and so is a path; give it in the path's accelerations");
  }
  if (!target.standing_height) return;
  check.Range("target.standing_height", target.standing_height, 0, kMaxLength);
  if (has_path) {
    check.Fail("target.standing_height", "is set, and so is a path; a path gives its own heights");
  } else if (Length(Across(turn, up)) > kRotationSlack * Length(turn)) {
    check.Fail("target.turn_degrees_per_second",
               "is not along up; a target with a standing_height turns about up alone");
  }
}

// The figures of a list of vectors.
void CheckVectors(const std::vector<double>& list, std::string_view field, const char* name,
                  double limit, Checker& check) {
  for (std::size_t i = 0; i < list.size(); i += 3) {
    if (check.Fits({list[i], list[i + 1], list[i + 2]}, limit)) continue;
    const auto path = [&](std::size_t index) {
      return std::string(field) + name + "[" + std::to_string(index) + "]";
    };
    for (std::size_t j = i; j < i + 3; ++j) check.Range(path(j), list[j], -limit, limit);
    return check.InPlane(path(i + 2), list[i + 2]);
  }
}

void CheckSizes(const TimedPath& path, std::string_view field, Checker& check) {
  const std::size_t count = path.times.size();
  const auto fail = [&](const char* name, std::size_t size, const char* or_none) {
    check.Fail(std::string(field) + name, "holds " + std::to_string(size) + " values; " +
                                              std::to_string(count) + " times need " +
                                              std::to_string(3 * count) + or_none);
  };
  if (count > kMaxPathPoints) {
    check.Fail(std::string(field) + ".times",
               "holds " + std::to_string(count) + " values; the limit is " + Text(kMaxPathPoints));
  } else if (path.positions.size() != 3 * count) {
    fail(".positions", path.positions.size(), "");
  } else if (!path.accelerations.empty() && path.accelerations.size() != 3 * count) {
    fail(".accelerations", path.accelerations.size(), ", or none");
  }
}

[[gnu::cold]] void FailTime(std::string_view field, std::size_t index, double time, double before,
                            Checker& check) {
  std::string problem = "which gives a speed above " + Text(kMaxSpeed) + " on the way there";
  if (!(time > before)) problem = "but times must rise, so it must be above " + Text(before);
  if (time > kMaxPathTime) problem = "but the limit is " + Text(kMaxPathTime);
  check.Fail(std::string(field) + ".times[" + std::to_string(index) + "]",
             "is " + Text(time) + ", " + problem);
}

}  // namespace

void CheckTarget(const Target& target, bool has_path, const Scene& scene, Checker& check) {
  check.Vector("target.position", target.position, kMaxLength);
  check.Vector("target.velocity", target.velocity, kMaxSpeed);
  check.Vector("target.acceleration", target.acceleration, kMaxAcceleration);
  check.Range("target.radius", target.radius, 0, kMaxLength);
  check.ObstacleIndex("target.own_obstacle", target.own_obstacle, scene.obstacle_count());
  check.Turn("target.turn_degrees_per_second", target.turn_degrees_per_second);
  if (has_path || target.standing_height || target.turn_degrees_per_second != Vec3{}) {
    CheckMotion(target, has_path, scene.compass().up(), check);
  }
  if (!target.aim_points.empty()) CheckAimPoints(target.aim_points, "target.aim_points", check);
}

void CheckPath(const TimedPath& path, const Vec3& start, std::string_view field, Checker& check) {
  CheckSizes(path, field, check);
  if (!check.ok()) return;
  CheckVectors(path.positions, field, ".positions", kMaxLength, check);
  CheckVectors(path.accelerations, field, ".accelerations", kMaxAcceleration, check);
  double before = 0;
  Vec3 from = start;
  for (std::size_t i = 0; i < path.times.size(); ++i) {
    const double time = path.times[i];
    const Vec3 to = {path.positions[3 * i], path.positions[3 * i + 1], path.positions[3 * i + 2]};
    if (!(time > before && time <= kMaxPathTime &&
          SumOfSizes(to - from) <= kMaxSpeed * (time - before))) {
      return FailTime(field, i, time, before, check);
    }
    before = time;
    from = to;
  }
}

void CheckAimPoints(const std::vector<Vec3>& points, std::string_view field, Checker& check) {
  if (points.size() > kMaxAimPoints) {
    return check.Fail(field, "holds " + std::to_string(points.size()) + " points; the limit is " +
                                 Text(kMaxAimPoints));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (check.Fits(points[i], kMaxLength)) continue;
    check.Vector(std::string(field) + "[" + std::to_string(i) + "]", points[i], kMaxLength);
  }
}

}  // namespace vorhalt::internal
