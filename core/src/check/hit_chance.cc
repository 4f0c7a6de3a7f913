#include "check/hit_chance.h"

#include <string>
#include <variant>

#include "math/vector.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

void CheckCount(std::string_view field, std::size_t count, std::string_view what, int most,
                Checker& check) {
  if (count <= static_cast<std::size_t>(most)) return;
  check.Fail(field, "has " + std::to_string(count) + " " + std::string(what) + "; the limit is " +
                        std::to_string(most));
}

void CheckHistory(const std::vector<Observation>& history, Checker& check) {
  CheckCount("history", history.size(), "observations", kMaxObservations, check);
  for (std::size_t i = 0; i < history.size() && check.ok(); ++i) {
    const auto& [time, position] = history[i];
    const bool ordered = i == 0 || time > history[i - 1].time;
    if (ordered && time >= -kMaxTime && time <= 0 && check.Fits(position, kMaxLength)) continue;
    const std::string field = Indexed("history", i);
    if (time > 0) {
      check.Fail(
          field + ".time",
          "is " + Text(time) + ", in the future; times count from now, so it must be at most 0");
    }
    check.Range(field + ".time", time, -kMaxTime, 0);
    if (!ordered) {
      check.Fail(field + ".time", "is " + Text(time) + "; it must be later than " +
                                      Indexed("history", i - 1) + ".time, " +
                                      Text(history[i - 1].time));
    }
    check.Vector(field + ".position", position, kMaxLength);
  }
}

void CheckRandomAcceleration(const RandomAcceleration& motion, Checker& check) {
  check.Range("random_acceleration.max_acceleration", motion.max_acceleration, 0, kMaxAcceleration);
  if (motion.max_speed == 0) {
    check.Fail(
        "random_acceleration.max_speed",
        "is 0 or missing; it must be from " + Text(kMinMuzzleSpeed) + " to " + Text(kMaxSpeed));
  }
  check.Range("random_acceleration.max_speed", motion.max_speed, kMinMuzzleSpeed, kMaxSpeed);
  check.Range("random_acceleration.hold_time", motion.hold_time, kMinHoldTime, kMaxTime);
}

void CheckSteadyTurn(const SteadyTurn& turn, Checker& check) {
  check.Range("steady_turn.degrees_per_second", turn.degrees_per_second, -kMaxTargetTurnRate,
              kMaxTargetTurnRate);
  check.Range("steady_turn.deviation_degrees_per_second", turn.deviation_degrees_per_second, 0,
              kMaxTargetTurnRate);
  if (!turn.axis) return;
  check.Direction("steady_turn.axis", *turn.axis);
  if (check.planar()) {
    check.InPlane("steady_turn.axis.x", turn.axis->x);
    check.InPlane("steady_turn.axis.y", turn.axis->y);
  }
}

void CheckPaths(const std::vector<Path>& paths, const Target& target, Checker& check) {
  const std::string all = "weighted_paths.paths";
  CheckCount(all, paths.size(), "paths", kMaxPaths, check);
  std::size_t waypoints = 0;
  double weight = 0;
  for (std::size_t i = 0; i < paths.size() && check.ok(); ++i) {
    const Path& path = paths[i];
    const std::string field = Indexed(all, i);
    check.Range(field + ".weight", path.weight, 0, kMaxPathWeight);
    check.Range(field + ".speed", path.speed, kMinMuzzleSpeed, kMaxSpeed);
    if (!path.speed && !path.waypoints.empty() && Length(target.velocity) < kMinMuzzleSpeed) {
      check.Fail(field + ".speed", "is missing; it is required where the target is not moving");
    }
    for (std::size_t j = 0; j < path.waypoints.size() && check.ok(); ++j) {
      if (check.Fits(path.waypoints[j], kMaxLength)) continue;
      check.Vector(Indexed(field + ".waypoints", j), path.waypoints[j], kMaxLength);
    }
    waypoints += path.waypoints.size();
    weight += path.weight;
  }
  CheckCount(all, waypoints, "waypoints in all", kMaxWaypoints, check);
  if (weight == 0) check.Fail(all, "has no path with a weight above 0; it needs at least one");
}

// A random acceleration can be added to a path or a turn. The other motions are courses themselves.
void CheckCombination(const HitChanceRequest& request, Checker& check) {
  const Target& target = request.target;
  const auto* turn = std::get_if<SteadyTurn>(&request.motion);
  const bool is_course = turn != nullptr || std::holds_alternative<WeightedPaths>(request.motion);
  if (is_course && (target.path || target.turn_degrees_per_second != Vec3{})) {
    check.Fail(turn != nullptr ? "steady_turn" : "weighted_paths",
               std::string("is set, and so is ") +
                   (target.path ? "target.path" : "target.turn_degrees_per_second") +
                   "; both say where the target goes, so give one of the two");
  }
  if (!target.standing_height) return;
  const auto* random = std::get_if<RandomAcceleration>(&request.motion);
  if (random != nullptr && random->airborne) {
    check.Fail("random_acceleration.airborne",
               "is set, and so is target.standing_height; a target that flies has none");
  }
}

}  // namespace

void CheckHitChance(const HitChanceRequest& request, Checker& check) {
  CheckHistory(request.history, check);
  if (const auto* random = std::get_if<RandomAcceleration>(&request.motion)) {
    CheckRandomAcceleration(*random, check);
  } else if (const auto* turn = std::get_if<SteadyTurn>(&request.motion)) {
    CheckSteadyTurn(*turn, check);
  } else if (const auto* paths = std::get_if<WeightedPaths>(&request.motion)) {
    CheckPaths(paths->paths, request.target, check);
  }
  CheckCombination(request, check);
  check.Range("sample_count", request.sample_count, kMinChanceSamples, kMaxChanceSamples);
  check.Range("wanted_hit_chance", request.wanted_hit_chance, kMinWantedHitChance, 1);
}

}  // namespace vorhalt::internal
