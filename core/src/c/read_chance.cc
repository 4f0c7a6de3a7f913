#include "c/read_chance.h"

#include <string>
#include <string_view>

#include "c/read_value.h"
#include "c/sized.h"

namespace vorhalt::internal::c {
namespace {

RandomAcceleration MotionOf(const vorhalt_random_acceleration& in, FirstError& check) {
  return {.max_acceleration = in.max_acceleration,
          .max_speed = in.max_speed,
          .hold_time =
              From("random_acceleration.hold_time", in.hold_time, check).value_or(kDefaultHoldTime),
          .airborne = in.airborne != 0};
}

SteadyTurn MotionOf(const vorhalt_steady_turn& in) {
  SteadyTurn turn = {in.degrees_per_second, in.deviation_degrees_per_second};
  if (From(in.axis) != Vec3{}) turn.axis = From(in.axis);
  return turn;
}

WeightedPaths MotionOf(const vorhalt_weighted_paths& in, FirstError& check) {
  WeightedPaths motion;
  for (const vorhalt_weighted_path& path :
       CheckedArray("weighted_paths.paths", in.paths, "weighted_paths.path_count", in.path_count,
                    kMaxPaths, check)) {
    const std::string name = "weighted_paths.paths[" + std::to_string(motion.paths.size()) + "]";
    motion.paths.push_back(
        {From(CheckedArray(name + ".waypoints", path.waypoints, name + ".waypoint_count",
                           path.waypoint_count, kMaxWaypoints, check)),
         From(name + ".speed", path.speed, check),
         From(name + ".weight", path.weight, check).value_or(Path{}.weight)});
  }
  return motion;
}

StatedMotion MotionOf(const vorhalt_chance_options& in, FirstError& check) {
  if (in.motion > VORHALT_MOTION_WEIGHTED_PATHS) {
    FailTag("motion", in.motion, "VORHALT_MOTION_", check);
  }
  const auto is = [&](vorhalt_motion motion, std::string_view field, const auto& member) {
    return Chosen(in.motion == motion, field, member, "motion", check);
  };
  StatedMotion motion;
  if (is(VORHALT_MOTION_RANDOM_ACCELERATION, "random_acceleration", in.random_acceleration)) {
    motion = MotionOf(in.random_acceleration, check);
  }
  if (is(VORHALT_MOTION_STEADY_TURN, "steady_turn", in.steady_turn)) {
    motion = MotionOf(in.steady_turn);
  }
  if (is(VORHALT_MOTION_WEIGHTED_PATHS, "weighted_paths", in.weighted_paths)) {
    motion = MotionOf(in.weighted_paths, check);
  }
  return motion;
}

}  // namespace

void Read(const vorhalt_chance_options* options, HitChanceRequest& request, FirstError& check) {
  if (options == nullptr) return;
  const auto in = Load("options", options, &vorhalt_chance_options::motion, check);
  for (const vorhalt_observation& seen : CheckedArray("history", in.history, "history_count",
                                                      in.history_count, kMaxObservations, check)) {
    request.history.push_back({seen.time, From(seen.position)});
  }
  request.motion = MotionOf(in, check);
  request.seed = in.seed;
  request.sample_count =
      From("sample_count", in.sample_count, check).value_or(kDefaultChanceSamples);
  request.wanted_hit_chance = From("wanted_hit_chance", in.wanted_hit_chance, check);
  request.velocity_known = in.velocity_known != 0;
}

}  // namespace vorhalt::internal::c
