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

vorhalt_optional_double To(const std::optional<double>& value) {
  return {value.value_or(0), value.has_value()};
}

vorhalt_full_aim FullAimOf(const std::optional<Aim>& aim) {
  if (!aim) return {};
  return {To(*aim), To(aim->aim_point), To(aim->blast_distance)};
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
  return {To(miss.aim), miss.distance, To(miss.required_muzzle_speed)};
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

// Fills an optional array that runs beside a list with this capacity.
template <typename Ours, typename Theirs, typename Convert>
void WriteBeside(const std::vector<Ours>& list, Theirs* array, std::size_t capacity,
                 const Convert& convert) {
  if (array == nullptr) return;
  for (std::size_t i = 0; i < std::min(list.size(), capacity); ++i) array[i] = convert(list[i]);
}

void WriteBounces(const std::vector<Impact>& bounces, vorhalt_bounce_list& out) {
  out.count = WriteList(bounces, out.impacts, out.capacity);
  WriteBeside(bounces, out.level_parts, out.capacity, LevelPartOf);
}

// What the lists' own structs have no room for.
void WriteBesideLists(const InterceptAnswer& answer, vorhalt_answer& out) {
  WriteBeside(answer.aims, out.aim_points, out.aim_capacity,
              [](const Aim& aim) { return To(aim.aim_point); });
  WriteBeside(answer.aims, out.blast_distances, out.aim_capacity,
              [](const Aim& aim) { return To(aim.blast_distance); });
  WriteBeside(answer.ruled_out, out.ruled_out_aim_points, out.ruled_out_capacity,
              [](const RuledOutAim& entry) { return To(entry.aim.aim_point); });
  WriteBeside(answer.ruled_out, out.ruled_out_blast_distances, out.ruled_out_capacity,
              [](const RuledOutAim& entry) { return To(entry.aim.blast_distance); });
  WriteBeside(answer.ruled_out, out.ruled_out_level_parts, out.ruled_out_capacity,
              [](const RuledOutAim& entry) { return LevelPartOf(entry.impact); });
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
  CheckArray("trajectory.bounces.impacts", out.bounces.impacts, out.bounces.capacity, check);
  return out;
}

vorhalt_bounce_answer Open(const vorhalt_bounce_answer* answer, FirstError& check) {
  const auto out = Load("answer", answer, &vorhalt_bounce_answer::shot, check);
  CheckArray("answer.bounces.impacts", out.bounces.impacts, out.bounces.capacity, check);
  return out;
}

vorhalt_chance_answer Open(const vorhalt_chance_answer* answer, FirstError& check) {
  return Load("answer", answer, &vorhalt_chance_answer::shot, check);
}

void Write(const InterceptAnswer& answer, vorhalt_answer& out) {
  out.outcome = static_cast<vorhalt_outcome>(answer.outcome);
  const Aim first = answer.aims.empty() ? Aim{} : answer.aims.front();
  out.aim = To(first);
  out.aim_point = To(first.aim_point);
  out.blast_distance = To(first.blast_distance);
  out.incomplete = answer.incomplete;
  out.max_muzzle_speed = 0;
  out.has_near_miss = answer.near_miss.has_value();
  out.near_miss = To(answer.near_miss.value_or(NearMiss{}));
  out.near_miss_aim_point = To(answer.near_miss ? answer.near_miss->aim.aim_point : std::nullopt);
  out.aim_count = WriteList(answer.aims, out.aims, out.aim_capacity);
  out.ruled_out_count = WriteList(answer.ruled_out, out.ruled_out, out.ruled_out_capacity);
  WriteBesideLists(answer, out);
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
  WriteBounces(trajectory.bounces, out.bounces);
}

void Write(const BounceAnswer& answer, vorhalt_bounce_answer& out) {
  out.outcome = static_cast<vorhalt_outcome>(answer.outcome);
  out.shot = FullAimOf(answer.aim);
  out.hit_chance = answer.hit_chance;
  WriteBounces(answer.bounces, out.bounces);
  out.has_closest = answer.closest.has_value();
  out.closest = FullAimOf(answer.closest);
  out.closest_distance = answer.closest_distance;
}

void Write(const HitChanceAnswer& answer, vorhalt_chance_answer& out) {
  out.outcome = static_cast<vorhalt_outcome>(answer.outcome);
  out.shot = FullAimOf(answer.aim);
  out.hit_chance = answer.hit_chance;
  out.standard_error = answer.standard_error;
  out.intercept_hit_chance = answer.intercept_hit_chance;
  out.motion_basis = static_cast<vorhalt_motion_basis>(answer.motion_basis);
  out.aim_error_degrees = answer.aim_error_degrees;
  out.best_shot = FullAimOf(answer.best_aim);
  out.best_hit_chance = answer.best_hit_chance;
}

}  // namespace vorhalt::internal::c
