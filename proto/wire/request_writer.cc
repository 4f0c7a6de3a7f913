#include "proto/wire/request_writer.h"

#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <variant>

#include "proto/wire/message_writer.h"

namespace vorhalt::wire {
namespace {

// The overloads below would otherwise hide the public ones.
using wire::Write;

template <typename T>
void WriteColumn(std::span<const T> column, google::protobuf::RepeatedField<T>* field) {
  field->Add(column.data(), column.data() + column.size());
}

void Write(const Quaternion& rotation, v1::Quaternion* message) {
  message->set_x(rotation.x);
  message->set_y(rotation.y);
  message->set_z(rotation.z);
  message->set_w(rotation.w);
}

void Write(const Stepping& stepping, v1::Stepping* message) {
  message->set_integrator(static_cast<v1::Integrator>(stepping.integrator));
  if (stepping.frame_time) message->set_frame_time(*stepping.frame_time);
  if (stepping.steps_per_frame) message->set_steps_per_frame(*stepping.steps_per_frame);
}

void WriteShape(std::monostate, v1::Obstacle*) {}

void WriteShape(const Sphere& sphere, v1::Obstacle* obstacle) {
  Write(sphere.center, obstacle->mutable_sphere()->mutable_center());
  obstacle->mutable_sphere()->set_radius(sphere.radius);
}

void WriteShape(const Box& box, v1::Obstacle* obstacle) {
  v1::Obstacle::Box* message = obstacle->mutable_box();
  Write(box.center, message->mutable_center());
  Write(box.half_extents, message->mutable_half_extents());
  Write(box.rotation, message->mutable_rotation());
}

void WriteShape(const Capsule& capsule, v1::Obstacle* obstacle) {
  v1::Obstacle::Capsule* message = obstacle->mutable_capsule();
  Write(capsule.start, message->mutable_start());
  Write(capsule.end, message->mutable_end());
  message->set_radius(capsule.radius);
}

void WriteShape(const HeightField& field, v1::Obstacle* obstacle) {
  v1::Obstacle::HeightField* message = obstacle->mutable_height_field();
  Write(field.origin, message->mutable_origin());
  Write(field.column_step, message->mutable_column_step());
  Write(field.row_step, message->mutable_row_step());
  message->set_columns(field.columns);
  WriteColumn<double>(field.heights, message->mutable_heights());
  message->set_flip_diagonals(field.flip_diagonals);
  WriteColumn<float>(field.float_heights, message->mutable_float_heights());
}

void Write(const Obstacle& obstacle, v1::Obstacle* message) {
  std::visit([&](const auto& shape) { WriteShape(shape, message); }, obstacle.shape);
  Write(obstacle.velocity, message->mutable_velocity());
}

void Write(const Shooter& shooter, v1::Shooter* message) {
  Write(shooter.position, message->mutable_position());
  Write(shooter.velocity, message->mutable_velocity());
  if (shooter.own_obstacle) message->set_own_obstacle(*shooter.own_obstacle);
  Write(shooter.hull_orientation, message->mutable_hull_orientation());
  Write(shooter.present_aim, message->mutable_present_aim());
  // What a server of an earlier release does not know is written only where it is set.
  if (const Vec3& v = shooter.acceleration; v != Vec3{}) Write(v, message->mutable_acceleration());
  if (const Vec3& v = shooter.hull_degrees_per_second; v != Vec3{})
    Write(v, message->mutable_hull_degrees_per_second());
  if (const Vec3& v = shooter.mount_offset; v != Vec3{}) Write(v, message->mutable_mount_offset());
}

void Write(const Target& target, v1::Target* message) {
  Write(target.position, message->mutable_position());
  Write(target.velocity, message->mutable_velocity());
  Write(target.acceleration, message->mutable_acceleration());
  message->set_radius(target.radius);
  if (target.own_obstacle) message->set_own_obstacle(*target.own_obstacle);
  if (target.path) Write(*target.path, message->mutable_path());
  if (const Vec3& v = target.turn_degrees_per_second; v != Vec3{})
    Write(v, message->mutable_turn_degrees_per_second());
  if (target.standing_height) message->set_standing_height(*target.standing_height);
  for (const Vec3& point : target.aim_points) Write(point, message->add_aim_points());
  message->set_any_part(target.any_part);
}

void Write(const Motor& motor, v1::Motor* message) {
  message->set_acceleration(motor.acceleration);
  if (motor.burn_time) message->set_burn_time(*motor.burn_time);
  message->set_along_velocity(motor.along_velocity);
  message->set_ignores_gravity(motor.ignores_gravity);
}

void Write(const DragCurve& curve, v1::DragCurve* message) {
  WriteColumn<double>(curve.airspeeds, message->mutable_airspeeds());
  WriteColumn<double>(curve.factors, message->mutable_factors());
}

void Write(const Spin& spin, v1::Spin* message) {
  message->set_backspin(spin.backspin);
  message->set_sidespin(spin.sidespin);
  message->set_decay(spin.decay);
}

void Write(const Bounce& bounce, v1::Bounce* message) {
  message->set_restitution(bounce.restitution);
  message->set_friction(bounce.friction);
  message->set_model(static_cast<v1::BounceModel>(bounce.model));
  if (bounce.stop_speed) message->set_stop_speed(*bounce.stop_speed);
  if (bounce.max_bounces) message->set_max_bounces(*bounce.max_bounces);
  message->set_drop_rest_of_step(bounce.drop_rest_of_step);
}

void Write(const AirLayer& layer, v1::AirLayer* message) {
  message->set_height(layer.height);
  message->set_density(layer.density);
  Write(layer.wind, message->mutable_wind());
}

void Write(const Projectile& projectile, v1::Projectile* message) {
  message->set_mass(projectile.mass);
  message->set_drag_factor(projectile.drag_factor);
  if (projectile.linear_damping) message->set_linear_damping(*projectile.linear_damping);
  if (projectile.max_speed) message->set_max_speed(*projectile.max_speed);
  message->set_radius(projectile.radius);
  message->set_max_flight_time(projectile.max_flight_time);
  // These are left out at their defaults, so that a server of an earlier release still takes the
  // request.
  if (projectile.gravity_scale != 1) message->set_gravity_scale(projectile.gravity_scale);
  if (projectile.motor) Write(*projectile.motor, message->mutable_motor());
  if (const DragCurve& v = projectile.drag_curve; v != DragCurve{})
    Write(v, message->mutable_drag_curve());
  if (projectile.spin != Spin{}) Write(projectile.spin, message->mutable_spin());
  if (projectile.bounce) Write(*projectile.bounce, message->mutable_bounce());
  if (projectile.fuse_time) message->set_fuse_time(*projectile.fuse_time);
  message->set_blast_radius(projectile.blast_radius);
}

void Write(const Weapon& weapon, v1::Weapon* message) {
  message->set_muzzle_speed(weapon.muzzle_speed);
  Write(weapon.projectile, message->mutable_projectile());
  message->set_charge(weapon.charge);
  message->set_velocity_inheritance(weapon.velocity_inheritance);
  message->set_barrel_length(weapon.barrel_length);
  message->set_fire_delay(weapon.fire_delay);
  message->set_spread_degrees(weapon.spread_degrees);
  message->set_clearance(weapon.clearance);
  message->set_solid_barrel(weapon.solid_barrel);
  message->set_barrel_side_offset(weapon.barrel_side_offset);
  message->set_barrel_up_offset(weapon.barrel_up_offset);
  if (const auto& v = weapon.min_elevation_degrees) message->set_min_elevation_degrees(*v);
  if (const auto& v = weapon.max_elevation_degrees) message->set_max_elevation_degrees(*v);
  if (const auto& v = weapon.min_yaw_degrees) message->set_min_yaw_degrees(*v);
  if (const auto& v = weapon.max_yaw_degrees) message->set_max_yaw_degrees(*v);
  if (const auto& v = weapon.elevation_degrees_per_second) {
    message->set_elevation_degrees_per_second(*v);
  }
  if (const auto& v = weapon.yaw_degrees_per_second) message->set_yaw_degrees_per_second(*v);
}

void WriteMotion(std::monostate, v1::MaximizeHitChanceRequest*) {}

void WriteMotion(const RandomAcceleration& motion, v1::MaximizeHitChanceRequest* request) {
  v1::RandomAcceleration* message = request->mutable_random_acceleration();
  message->set_max_acceleration(motion.max_acceleration);
  message->set_max_speed(motion.max_speed);
  message->set_hold_time(motion.hold_time);
  message->set_airborne(motion.airborne);
}

void WriteMotion(const SteadyTurn& turn, v1::MaximizeHitChanceRequest* request) {
  v1::SteadyTurn* message = request->mutable_steady_turn();
  message->set_degrees_per_second(turn.degrees_per_second);
  message->set_deviation_degrees_per_second(turn.deviation_degrees_per_second);
  if (turn.axis) Write(*turn.axis, message->mutable_axis());
}

void WriteMotion(const WeightedPaths& motion, v1::MaximizeHitChanceRequest* request) {
  v1::WeightedPaths* message = request->mutable_weighted_paths();
  for (const Path& path : motion.paths) {
    v1::WeightedPaths::Path* written = message->add_paths();
    for (const Vec3& waypoint : path.waypoints) Write(waypoint, written->add_waypoints());
    if (path.speed) written->set_speed(*path.speed);
    written->set_weight(path.weight);
  }
}

// The part that all single calls share.
template <typename Request, typename M>
void WriteScene(const Request& request, M* message) {
  Write(request.world, message->mutable_world());
  Write(request.shooter, message->mutable_shooter());
  Write(request.weapon, message->mutable_weapon());
  if constexpr (std::is_same_v<Request, TrajectoryRequest>) {
    if (request.target) Write(*request.target, message->mutable_target());
  } else {
    Write(request.target, message->mutable_target());
  }
}

}  // namespace

void Write(const World& world, v1::World* message) {
  if (world.gravity) Write(*world.gravity, message->mutable_gravity());
  Write(world.wind, message->mutable_wind());
  if (world.up) Write(*world.up, message->mutable_up());
  if (world.stepping) Write(*world.stepping, message->mutable_stepping());
  if (world.ground_height) message->set_ground_height(*world.ground_height);
  for (const Obstacle& obstacle : world.obstacles) Write(obstacle, message->add_obstacles());
  message->set_planar(world.planar);
  if (world.level) message->mutable_level()->set_id(world.level->serialized().id);
  for (const AirLayer& layer : world.air) Write(layer, message->add_air());
}

void Write(const Level& level, v1::Level* message) {
  for (const Mesh& mesh : level.meshes) {
    v1::Mesh* written = message->add_meshes();
    WriteColumn<float>(mesh.vertices, written->mutable_vertices());
    WriteColumn<std::uint32_t>(mesh.triangles, written->mutable_triangles());
    Write(mesh.origin, written->mutable_origin());
  }
  for (const Obstacle& obstacle : level.obstacles) Write(obstacle, message->add_obstacles());
  if (level.up) Write(*level.up, message->mutable_up());
}

void Write(const InterceptRequest& request, v1::SolveInterceptRequest* message) {
  WriteScene(request, message);
  message->set_selection(static_cast<v1::Selection>(request.selection));
  message->set_skip_near_miss(request.skip_near_miss);
}

void Write(const TrajectoryRequest& request, v1::SimulateTrajectoryRequest* message) {
  WriteScene(request, message);
  if (const auto* v = std::get_if<LaunchDirection>(&request.launch)) {
    Write(v->direction, message->mutable_direction());
  }
  if (const auto* v = std::get_if<Angles>(&request.launch)) Write(*v, message->mutable_angles());
  if (const auto* v = std::get_if<LaunchVelocity>(&request.launch)) {
    Write(v->velocity, message->mutable_launch_velocity());
  }
  if (const auto* v = std::get_if<SampleCount>(&request.sampling)) {
    message->set_sample_count(v->count);
  }
  if (const auto* v = std::get_if<SampleInterval>(&request.sampling)) {
    message->set_sample_interval(v->seconds);
  }
}

void Write(const LobRequest& request, v1::SolveLobRequest* message) {
  WriteScene(request, message);
  const LobShape* shape = &request.shape;
  if (const auto* v = std::get_if<LobFlightTime>(shape)) message->set_flight_time(v->seconds);
  if (const auto* v = std::get_if<LobApexHeight>(shape)) message->set_apex_height(v->height);
  if (const auto* v = std::get_if<LobElevation>(shape)) message->set_elevation_degrees(v->degrees);
  if (const auto* v = std::get_if<LobHorizontalSpeed>(shape)) {
    message->set_horizontal_speed(v->speed);
  }
  if (std::holds_alternative<LobLeastSpeed>(*shape)) message->mutable_least_speed();
  message->set_selection(static_cast<v1::Selection>(request.selection));
}

void Write(const BounceRequest& request, v1::SolveBounceRequest* message) {
  WriteScene(request, message);
  if (request.min_charge) message->set_min_charge(*request.min_charge);
  message->set_min_bounces(request.min_bounces);
}

void Write(const HitChanceRequest& request, v1::MaximizeHitChanceRequest* message) {
  WriteScene(request, message);
  for (const Observation& observation : request.history) {
    v1::MaximizeHitChanceRequest::Observation* written = message->add_history();
    written->set_time(observation.time);
    Write(observation.position, written->mutable_position());
  }
  std::visit([&](const auto& motion) { WriteMotion(motion, message); }, request.motion);
  message->set_seed(request.seed);
  message->set_sample_count(request.sample_count);
  if (request.wanted_hit_chance) message->set_wanted_hit_chance(*request.wanted_hit_chance);
  message->set_velocity_known(request.velocity_known);
}

void Write(const TimedPath& path, v1::TimedPath* message) {
  WriteColumn<double>(path.times, message->mutable_times());
  WriteColumn<double>(path.positions, message->mutable_positions());
  WriteColumn<double>(path.accelerations, message->mutable_accelerations());
}

void Write(const ShotGroup& group, v1::ShotGroup* message) {
  Write(group.weapon, message->mutable_weapon());
  message->set_selection(static_cast<v1::Selection>(group.selection));
  WriteColumn(group.shooter_positions, message->mutable_shooter_positions());
  WriteColumn(group.shooter_velocities, message->mutable_shooter_velocities());
  WriteColumn(group.target_positions, message->mutable_target_positions());
  WriteColumn(group.target_velocities, message->mutable_target_velocities());
  WriteColumn(group.target_accelerations, message->mutable_target_accelerations());
  WriteColumn(group.charges, message->mutable_charges());
  WriteColumn(group.fire_delays, message->mutable_fire_delays());
  message->set_target_radius(group.target_radius);
  WriteColumn(group.shooter_own_obstacles, message->mutable_shooter_own_obstacles());
  WriteColumn(group.target_own_obstacles, message->mutable_target_own_obstacles());
  WriteColumn(group.hull_orientations, message->mutable_hull_orientations());
  WriteColumn(group.present_aims, message->mutable_present_aims());
  WriteColumn(group.target_paths, message->mutable_target_paths());
  WriteColumn(group.target_turns, message->mutable_target_turns());
  WriteColumn(group.shooter_accelerations, message->mutable_shooter_accelerations());
  WriteColumn(group.hull_turns, message->mutable_hull_turns());
  WriteColumn(group.mount_offsets, message->mutable_mount_offsets());
  if (const auto& v = group.target_standing_height) message->set_target_standing_height(*v);
  for (const Vec3& point : group.target_aim_points) Write(point, message->add_target_aim_points());
  message->set_target_any_part(group.target_any_part);
}

}  // namespace vorhalt::wire
