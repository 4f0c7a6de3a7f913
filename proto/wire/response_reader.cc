#include "proto/wire/response_reader.h"

#include <optional>
#include <vector>

namespace vorhalt::wire {
namespace {

Vec3 ReadPart(const v1::Vec3& m) { return {m.x(), m.y(), m.z()}; }
Angles ReadPart(const v1::Angles& m) { return {m.elevation_degrees(), m.yaw_degrees()}; }

Aim ReadPart(const v1::Aim& m) {
  return {
      .direction = ReadPart(m.direction()),
      .angles = ReadPart(m.angles()),
      .launch_position = ReadPart(m.launch_position()),
      .launch_velocity = ReadPart(m.launch_velocity()),
      .flight_time = m.flight_time(),
      .hit_position = ReadPart(m.hit_position()),
      .muzzle_speed = m.muzzle_speed(),
      .launch_time = m.launch_time(),
      .hull_angles = ReadPart(m.hull_angles()),
      .aim_point = m.has_aim_point() ? std::optional(m.aim_point()) : std::nullopt,
      .blast_distance = m.has_blast_distance() ? std::optional(m.blast_distance()) : std::nullopt};
}

Impact ReadPart(const v1::Impact& m) {
  Impact impact = {.time = m.time(), .point = ReadPart(m.point()), .normal = ReadPart(m.normal())};
  if (m.has_obstacle()) impact.obstacle = m.obstacle();
  if (m.has_level_mesh()) impact.level_mesh = m.level_mesh();
  if (m.has_triangle()) impact.triangle = m.triangle();
  if (m.has_level_obstacle()) impact.level_obstacle = m.level_obstacle();
  return impact;
}

RuledOutAim ReadPart(const v1::RuledOutAim& m) {
  RuledOutAim aim = {.aim = ReadPart(m.aim()), .hindrance = static_cast<Hindrance>(m.hindrance())};
  if (m.has_impact()) aim.impact = ReadPart(m.impact());
  return aim;
}

NearMiss ReadPart(const v1::SolveInterceptResponse::NearMiss& m) {
  NearMiss miss = {.aim = ReadPart(m.aim()), .distance = m.distance()};
  if (m.has_required_muzzle_speed()) miss.required_muzzle_speed = m.required_muzzle_speed();
  return miss;
}

FlightState ReadPart(const v1::FlightState& m) {
  return {.time = m.time(), .position = ReadPart(m.position()), .velocity = ReadPart(m.velocity())};
}

ClosestApproach ReadPart(const v1::ClosestApproach& m) {
  return {.projectile = ReadPart(m.projectile()),
          .target_position = ReadPart(m.target_position()),
          .distance = m.distance()};
}

template <typename M>
auto ReadParts(const google::protobuf::RepeatedPtrField<M>& messages) {
  std::vector<decltype(ReadPart(messages[0]))> parts;
  parts.reserve(messages.size());
  for (const M& message : messages) parts.push_back(ReadPart(message));
  return parts;
}

}  // namespace

InterceptAnswer Read(const v1::SolveInterceptResponse& message) {
  InterceptAnswer answer = {.outcome = static_cast<Outcome>(message.outcome()),
                            .aims = ReadParts(message.aims()),
                            .incomplete = message.incomplete(),
                            .ruled_out = ReadParts(message.ruled_out())};
  if (message.has_near_miss()) answer.near_miss = ReadPart(message.near_miss());
  return answer;
}

Trajectory Read(const v1::SimulateTrajectoryResponse& message) {
  Trajectory trajectory = {.samples = ReadParts(message.samples()),
                           .ended_by = static_cast<FlightEnd>(message.ended_by()),
                           .end = ReadPart(message.end()),
                           .apex = ReadPart(message.apex()),
                           .bounces = ReadParts(message.bounces())};
  if (message.has_closest_approach()) {
    trajectory.closest_approach = ReadPart(message.closest_approach());
  }
  if (message.has_impact()) trajectory.impact = ReadPart(message.impact());
  return trajectory;
}

LobAnswer Read(const v1::SolveLobResponse& message) {
  LobAnswer answer = {.outcome = static_cast<Outcome>(message.outcome()),
                      .ruled_out = ReadParts(message.ruled_out()),
                      .max_muzzle_speed = message.max_muzzle_speed()};
  if (message.has_aim()) answer.aim = ReadPart(message.aim());
  return answer;
}

BounceAnswer Read(const v1::SolveBounceResponse& message) {
  BounceAnswer answer = {.outcome = static_cast<Outcome>(message.outcome()),
                         .bounces = ReadParts(message.bounces()),
                         .hit_chance = message.hit_chance(),
                         .closest_distance = message.closest_distance()};
  if (message.has_aim()) answer.aim = ReadPart(message.aim());
  if (message.has_closest()) answer.closest = ReadPart(message.closest());
  return answer;
}

HitChanceAnswer Read(const v1::MaximizeHitChanceResponse& message) {
  HitChanceAnswer answer = {.outcome = static_cast<Outcome>(message.outcome()),
                            .hit_chance = message.hit_chance(),
                            .standard_error = message.standard_error(),
                            .intercept_hit_chance = message.intercept_hit_chance(),
                            .motion_basis = static_cast<MotionBasis>(message.motion_basis()),
                            .aim_error_degrees = message.aim_error_degrees(),
                            .best_hit_chance = message.best_hit_chance()};
  if (message.has_aim()) answer.aim = ReadPart(message.aim());
  if (message.has_best_aim()) answer.best_aim = ReadPart(message.best_aim());
  return answer;
}

}  // namespace vorhalt::wire
