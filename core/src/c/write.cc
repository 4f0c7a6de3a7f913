#include "c/write.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "c/read_value.h"
#include "c/sized.h"

namespace vorhalt::internal::c {
namespace {

vorhalt_vec3 To(const Vec3& v) { return {v.x, v.y, v.z}; }

vorhalt_angles To(const Angles& angles) { return {angles.elevation_degrees, angles.yaw_degrees}; }

vorhalt_aim To(const Aim& aim) {
  return {To(aim.direction),       To(aim.angles),  To(aim.launch_position),
          To(aim.launch_velocity), aim.flight_time, To(aim.hit_position),
          aim.muzzle_speed,        aim.launch_time, To(aim.hull_angles)};
}

vorhalt_optional_int To(const std::optional<int>& index) {
  return {index.value_or(0), index.has_value()};
}

vorhalt_impact To(const Impact& impact) {
  return {impact.time, To(impact.point), To(impact.normal), To(impact.obstacle)};
}

vorhalt_level_part LevelPartOf(const std::optional<Impact>& impact) {
  if (!impact) return {};
  return {To(impact->level_mesh), To(impact->triangle), To(impact->level_obstacle)};
}

vorhalt_ruled_out_aim To(const RuledOutAim& entry) {
  return {To(entry.aim), static_cast<vorhalt_hindrance>(entry.hindrance), 0,
          To(entry.impact.value_or(Impact{}))};
}

vorhalt_near_miss To(const NearMiss& miss) {
  const std::optional<double>& speed = miss.required_muzzle_speed;
  return {To(miss.aim), miss.distance, {speed.value_or(0), speed.has_value()}};
}

vorhalt_flight_state To(const FlightState& state) {
  return {state.time, To(state.position), To(state.velocity)};
}

vorhalt_closest_approach To(const ClosestApproach& approach) {
  return {To(approach.projectile), To(approach.target_position), approach.distance};
}

// Returns the full count.
template <typename Ours, typename Theirs>
std::size_t WriteList(const std::vector<Ours>& list, Theirs* array, std::size_t capacity) {
  for (std::size_t i = 0; i < std::min(list.size(), capacity); ++i) array[i] = To(list[i]);
  return list.size();
}

// After the lists, whose counts it reads.
void WriteAimPoints(const InterceptAnswer& answer, vorhalt_answer& out) {
  out.aim_point = To(answer.aims.empty() ? std::nullopt : answer.aims.front().aim_point);
  out.near_miss_aim_point = To(answer.near_miss ? answer.near_miss->aim.aim_point : std::nullopt);
  if (out.aim_points != nullptr) {
    for (std::size_t i = 0; i < std::min(out.aim_count, out.aim_capacity); ++i) {
      out.aim_points[i] = To(answer.aims[i].aim_point);
    }
  }
  if (out.ruled_out_aim_points == nullptr) return;
  for (std::size_t i = 0; i < std::min(out.ruled_out_count, out.ruled_out_capacity); ++i) {
    out.ruled_out_aim_points[i] = To(answer.ruled_out[i].aim.aim_point);
  }
}

}  // namespace

vorhalt_answer Open(const vorhalt_answer* answer, FirstError& check) {
  const auto out = Load("answer", answer, &vorhalt_answer::aim, check);
  CheckArray("answer.aims", out.aims, out.aim_capacity, check);
  CheckArray("answer.ruled_out", out.ruled_out, out.ruled_out_capacity, check);
  return out;
}

vorhalt_trajectory Open(const vorhalt_trajectory* trajectory, FirstError& check) {
  const auto out = Load("trajectory", trajectory, &vorhalt_trajectory::end, check);
  CheckArray("trajectory.samples", out.samples, out.sample_capacity, check);
  return out;
}

void Write(const InterceptAnswer& answer, vorhalt_answer& out) {
  out.outcome = static_cast<vorhalt_outcome>(answer.outcome);
  out.aim = To(answer.aims.empty() ? Aim{} : answer.aims.front());
  out.incomplete = answer.incomplete;
  out.max_muzzle_speed = 0;
  out.has_near_miss = answer.near_miss.has_value();
  out.near_miss = To(answer.near_miss.value_or(NearMiss{}));
  out.aim_count = WriteList(answer.aims, out.aims, out.aim_capacity);
  out.ruled_out_count = WriteList(answer.ruled_out, out.ruled_out, out.ruled_out_capacity);
  WriteAimPoints(answer, out);
  if (out.ruled_out_level_parts == nullptr) return;
  for (std::size_t i = 0; i < std::min(out.ruled_out_count, out.ruled_out_capacity); ++i) {
    out.ruled_out_level_parts[i] = LevelPartOf(answer.ruled_out[i].impact);
  }
}

void Write(const LobAnswer& answer, vorhalt_answer& out) {
  InterceptAnswer same = {.outcome = answer.outcome, .ruled_out = answer.ruled_out};
  if (answer.aim) same.aims.push_back(*answer.aim);
  Write(same, out);
  out.max_muzzle_speed = answer.max_muzzle_speed;
}

void Write(const Trajectory& trajectory, vorhalt_trajectory& out) {
  out.ended_by = static_cast<vorhalt_flight_end>(trajectory.ended_by);
  out.end = To(trajectory.end);
  out.apex = To(trajectory.apex);
  out.closest_approach = To(trajectory.closest_approach.value_or(ClosestApproach{}));
  out.impact = To(trajectory.impact.value_or(Impact{}));
  out.level_part = LevelPartOf(trajectory.impact);
  out.sample_count = WriteList(trajectory.samples, out.samples, out.sample_capacity);
}

}  // namespace vorhalt::internal::c
