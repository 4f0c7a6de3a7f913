#include "proto/wire/message_writer.h"

namespace vorhalt::wire {

void Write(const Vec3& vector, v1::Vec3* message) {
  message->set_x(vector.x);
  message->set_y(vector.y);
  message->set_z(vector.z);
}

void Write(const Angles& angles, v1::Angles* message) {
  message->set_elevation_degrees(angles.elevation_degrees);
  message->set_yaw_degrees(angles.yaw_degrees);
}

namespace {

// The overloads below would otherwise hide the public ones.
using wire::Write;

void Write(const Aim& aim, v1::Aim* message) {
  Write(aim.direction, message->mutable_direction());
  Write(aim.angles, message->mutable_angles());
  Write(aim.launch_position, message->mutable_launch_position());
  Write(aim.launch_velocity, message->mutable_launch_velocity());
  message->set_flight_time(aim.flight_time);
  Write(aim.hit_position, message->mutable_hit_position());
  message->set_muzzle_speed(aim.muzzle_speed);
  message->set_launch_time(aim.launch_time);
  Write(aim.hull_angles, message->mutable_hull_angles());
  if (aim.aim_point) message->set_aim_point(*aim.aim_point);
  if (aim.blast_distance) message->set_blast_distance(*aim.blast_distance);
}

void Write(const Impact& impact, v1::Impact* message) {
  message->set_time(impact.time);
  Write(impact.point, message->mutable_point());
  Write(impact.normal, message->mutable_normal());
  if (impact.obstacle) message->set_obstacle(*impact.obstacle);
  if (impact.level_mesh) message->set_level_mesh(*impact.level_mesh);
  if (impact.triangle) message->set_triangle(*impact.triangle);
  if (impact.level_obstacle) message->set_level_obstacle(*impact.level_obstacle);
}

void Write(const RuledOutAim& ruled_out, v1::RuledOutAim* message) {
  Write(ruled_out.aim, message->mutable_aim());
  message->set_hindrance(static_cast<v1::Hindrance>(ruled_out.hindrance));
  if (ruled_out.impact) Write(*ruled_out.impact, message->mutable_impact());
}

void Write(const NearMiss& miss, v1::SolveInterceptResponse::NearMiss* message) {
  Write(miss.aim, message->mutable_aim());
  message->set_distance(miss.distance);
  if (miss.required_muzzle_speed) message->set_required_muzzle_speed(*miss.required_muzzle_speed);
}

void Write(const FlightState& state, v1::FlightState* message) {
  message->set_time(state.time);
  Write(state.position, message->mutable_position());
  Write(state.velocity, message->mutable_velocity());
}

void Write(const ClosestApproach& approach, v1::ClosestApproach* message) {
  Write(approach.projectile, message->mutable_projectile());
  Write(approach.target_position, message->mutable_target_position());
  message->set_distance(approach.distance);
}

}  // namespace

void Write(const InterceptAnswer& answer, v1::SolveInterceptResponse* message) {
  message->set_outcome(static_cast<v1::Outcome>(answer.outcome));
  for (const Aim& aim : answer.aims) Write(aim, message->add_aims());
  if (answer.near_miss) Write(*answer.near_miss, message->mutable_near_miss());
  message->set_incomplete(answer.incomplete);
  for (const RuledOutAim& aim : answer.ruled_out) Write(aim, message->add_ruled_out());
}

void Write(const Trajectory& trajectory, v1::SimulateTrajectoryResponse* message) {
  message->mutable_samples()->Reserve(static_cast<int>(trajectory.samples.size()));
  for (const FlightState& sample : trajectory.samples) Write(sample, message->add_samples());
  message->set_ended_by(static_cast<v1::FlightEnd>(trajectory.ended_by));
  Write(trajectory.end, message->mutable_end());
  Write(trajectory.apex, message->mutable_apex());
  if (trajectory.closest_approach) {
    Write(*trajectory.closest_approach, message->mutable_closest_approach());
  }
  if (trajectory.impact) Write(*trajectory.impact, message->mutable_impact());
  for (const Impact& bounce : trajectory.bounces) Write(bounce, message->add_bounces());
}

void Write(const LobAnswer& answer, v1::SolveLobResponse* message) {
  message->set_outcome(static_cast<v1::Outcome>(answer.outcome));
  if (answer.aim) Write(*answer.aim, message->mutable_aim());
  for (const RuledOutAim& aim : answer.ruled_out) Write(aim, message->add_ruled_out());
  message->set_max_muzzle_speed(answer.max_muzzle_speed);
}

void Write(const BounceAnswer& answer, v1::SolveBounceResponse* message) {
  message->set_outcome(static_cast<v1::Outcome>(answer.outcome));
  if (answer.aim) Write(*answer.aim, message->mutable_aim());
  for (const Impact& bounce : answer.bounces) Write(bounce, message->add_bounces());
  message->set_hit_chance(answer.hit_chance);
  if (answer.closest) Write(*answer.closest, message->mutable_closest());
  message->set_closest_distance(answer.closest_distance);
}

void Write(const HitChanceAnswer& answer, v1::MaximizeHitChanceResponse* message) {
  message->set_outcome(static_cast<v1::Outcome>(answer.outcome));
  if (answer.aim) Write(*answer.aim, message->mutable_aim());
  message->set_hit_chance(answer.hit_chance);
  message->set_standard_error(answer.standard_error);
  message->set_intercept_hit_chance(answer.intercept_hit_chance);
  message->set_motion_basis(static_cast<v1::MotionBasis>(answer.motion_basis));
  message->set_aim_error_degrees(answer.aim_error_degrees);
  if (answer.best_aim) Write(*answer.best_aim, message->mutable_best_aim());
  message->set_best_hit_chance(answer.best_hit_chance);
}

}  // namespace vorhalt::wire
