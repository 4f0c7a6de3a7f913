#include "proto/wire/message_reader.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/unknown_field_set.h>

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "vorhalt/version.h"

namespace vorhalt::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The first unknown field in or under `message`, whose own path is `prefix`.
std::optional<Error> FindUnknownField(const Message& message, const std::string& prefix) {
  if (std::optional<Error> error = CheckOwnFields(message)) {
    error->field.insert(0, prefix);
    return error;
  }
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    const bool repeated = field->is_repeated();
    const int count = repeated ? reflection.FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      const Message& child = repeated ? reflection.GetRepeatedMessage(message, field, i)
                                      : reflection.GetMessage(message, field);
      const std::string index = repeated ? absl::StrCat("[", i, "]") : "";
      if (auto error = FindUnknownField(child, absl::StrCat(prefix, field->name(), index, "."))) {
        return error;
      }
    }
  }
  return std::nullopt;
}

template <typename T>
std::optional<T> If(bool present, T value) {
  return present ? std::optional<T>(std::move(value)) : std::nullopt;
}

template <typename T>
std::span<const T> Column(const google::protobuf::RepeatedField<T>& field) {
  return {field.data(), static_cast<std::size_t>(field.size())};
}

// Converts a message and notes on the way whether any part of it has unknown fields. That costs a
// few nanoseconds a part; the walk by reflection that names the field runs only for a refusal.
class Reader {
 public:
  template <typename M>
  static auto ReadWhole(const M& message, const RequestLevels& levels, const char* prefix = "") {
    Reader reader(levels);
    auto value = reader.Read(message);
    using Converted = Result<decltype(value)>;
    if (reader.met_unknown_field_) {
      if (auto error = FindUnknownField(message, prefix)) return Converted(*std::move(error));
    }
    if (std::optional<Error>& error = reader.level_error_) {
      error->field.insert(0, "world.");
      return Converted(*std::move(error));
    }
    return Converted(std::move(value));
  }

 private:
  explicit Reader(const RequestLevels& levels) : levels_(levels) {}

  template <typename M>
  auto Read(const M& message) {
    static const google::protobuf::Reflection* const kReflection = M::GetReflection();
    met_unknown_field_ |= !kReflection->GetUnknownFields(message).empty();
    return Convert(message);
  }

  template <typename M, typename T>
  void ReadAll(const google::protobuf::RepeatedPtrField<M>& messages, std::vector<T>& values) {
    values.reserve(messages.size());
    for (const M& message : messages) values.push_back(Read(message));
  }

  static Vec3 Convert(const v1::Vec3& m) { return {m.x(), m.y(), m.z()}; }
  static Quaternion Convert(const v1::Quaternion& m) { return {m.x(), m.y(), m.z(), m.w()}; }
  static Angles Convert(const v1::Angles& m) { return {m.elevation_degrees(), m.yaw_degrees()}; }
  static LobLeastSpeed Convert(const v1::SolveLobRequest::LeastSpeed&) { return {}; }

  static Stepping Convert(const v1::Stepping& m) {
    return {.integrator = static_cast<Integrator>(m.integrator()),
            .frame_time = If(m.has_frame_time(), m.frame_time()),
            .steps_per_frame = If(m.has_steps_per_frame(), m.steps_per_frame())};
  }

  Sphere Convert(const v1::Obstacle::Sphere& m) {
    return {.center = Read(m.center()), .radius = m.radius()};
  }

  Box Convert(const v1::Obstacle::Box& m) {
    return {.center = Read(m.center()),
            .half_extents = Read(m.half_extents()),
            .rotation = m.has_rotation() ? Read(m.rotation()) : Quaternion{}};
  }

  Capsule Convert(const v1::Obstacle::Capsule& m) {
    return {.start = Read(m.start()), .end = Read(m.end()), .radius = m.radius()};
  }

  HeightField Convert(const v1::Obstacle::HeightField& m) {
    return {.origin = Read(m.origin()),
            .column_step = Read(m.column_step()),
            .row_step = Read(m.row_step()),
            .columns = m.columns(),
            .heights = {m.heights().begin(), m.heights().end()},
            .flip_diagonals = m.flip_diagonals(),
            .float_heights = {m.float_heights().begin(), m.float_heights().end()}};
  }

  Obstacle Convert(const v1::Obstacle& m) {
    Obstacle obstacle = {.velocity = Read(m.velocity())};
    if (m.has_sphere()) obstacle.shape = Read(m.sphere());
    if (m.has_box()) obstacle.shape = Read(m.box());
    if (m.has_capsule()) obstacle.shape = Read(m.capsule());
    if (m.has_height_field()) obstacle.shape = Read(m.height_field());
    return obstacle;
  }

  Mesh Convert(const v1::Mesh& m) {
    return {.vertices = {m.vertices().begin(), m.vertices().end()},
            .triangles = {m.triangles().begin(), m.triangles().end()},
            .origin = Read(m.origin())};
  }

  Level Convert(const v1::Level& m) {
    Level level = {.up = If(m.has_up(), Read(m.up()))};
    ReadAll(m.meshes(), level.meshes);
    ReadAll(m.obstacles(), level.obstacles);
    return level;
  }

  std::optional<PreparedLevel> Convert(const v1::LevelReference& m) {
    Result<PreparedLevel> level = levels_.Find(m);
    if (level.ok()) return *std::move(level);
    level_error_ = level.error();
    return std::nullopt;
  }

  AirLayer Convert(const v1::AirLayer& m) {
    return {
        .height = m.height(), .density = m.has_density() ? m.density() : 1, .wind = Read(m.wind())};
  }

  World Convert(const v1::World& m) {
    World world = {.gravity = If(m.has_gravity(), Read(m.gravity())),
                   .wind = Read(m.wind()),
                   .up = If(m.has_up(), Read(m.up())),
                   .stepping = If(m.has_stepping(), Read(m.stepping())),
                   .ground_height = If(m.has_ground_height(), m.ground_height()),
                   .planar = m.planar()};
    ReadAll(m.obstacles(), world.obstacles);
    ReadAll(m.air(), world.air);
    if (m.has_level()) world.level = Read(m.level());
    return world;
  }

  Shooter Convert(const v1::Shooter& m) {
    return {
        .position = Read(m.position()),
        .velocity = Read(m.velocity()),
        .own_obstacle = If(m.has_own_obstacle(), m.own_obstacle()),
        .hull_orientation = m.has_hull_orientation() ? Read(m.hull_orientation()) : Quaternion{},
        .present_aim = Read(m.present_aim()),
        .acceleration = Read(m.acceleration()),
        .hull_degrees_per_second = Read(m.hull_degrees_per_second()),
        .mount_offset = Read(m.mount_offset())};
  }

  static TimedPath Convert(const v1::TimedPath& m) {
    return {.times = {m.times().begin(), m.times().end()},
            .positions = {m.positions().begin(), m.positions().end()},
            .accelerations = {m.accelerations().begin(), m.accelerations().end()}};
  }

  Target Convert(const v1::Target& m) {
    Target target = {.position = Read(m.position()),
                     .velocity = Read(m.velocity()),
                     .acceleration = Read(m.acceleration()),
                     .radius = m.radius(),
                     .own_obstacle = If(m.has_own_obstacle(), m.own_obstacle()),
                     .turn_degrees_per_second = Read(m.turn_degrees_per_second()),
                     .standing_height = If(m.has_standing_height(), m.standing_height()),
                     .any_part = m.any_part()};
    if (m.has_path()) target.path = Read(m.path());
    ReadAll(m.aim_points(), target.aim_points);
    return target;
  }

  static Motor Convert(const v1::Motor& m) {
    return {.acceleration = m.acceleration(),
            .burn_time = If(m.has_burn_time(), m.burn_time()),
            .along_velocity = m.along_velocity(),
            .ignores_gravity = m.ignores_gravity()};
  }

  static DragCurve Convert(const v1::DragCurve& m) {
    return {.airspeeds = {m.airspeeds().begin(), m.airspeeds().end()},
            .factors = {m.factors().begin(), m.factors().end()}};
  }

  static Spin Convert(const v1::Spin& m) { return {m.backspin(), m.sidespin(), m.decay()}; }

  static Bounce Convert(const v1::Bounce& m) {
    return {.restitution = m.restitution(),
            .friction = m.friction(),
            .model = static_cast<BounceModel>(m.model()),
            .stop_speed = If(m.has_stop_speed(), m.stop_speed()),
            .max_bounces = If(m.has_max_bounces(), m.max_bounces()),
            .drop_rest_of_step = m.drop_rest_of_step()};
  }

  Projectile Convert(const v1::Projectile& m) {
    Projectile projectile = {.mass = m.mass(),
                             .drag_factor = m.drag_factor(),
                             .linear_damping = If(m.has_linear_damping(), m.linear_damping()),
                             .max_speed = If(m.has_max_speed(), m.max_speed()),
                             .radius = m.radius(),
                             .fuse_time = If(m.has_fuse_time(), m.fuse_time()),
                             .blast_radius = m.blast_radius()};
    if (m.has_max_flight_time()) projectile.max_flight_time = m.max_flight_time();
    if (m.has_gravity_scale()) projectile.gravity_scale = m.gravity_scale();
    if (m.has_motor()) projectile.motor = Read(m.motor());
    if (m.has_drag_curve()) projectile.drag_curve = Read(m.drag_curve());
    if (m.has_spin()) projectile.spin = Read(m.spin());
    if (m.has_bounce()) projectile.bounce = Read(m.bounce());
    return projectile;
  }

  Weapon Convert(const v1::Weapon& m) {
    Weapon weapon = {
        .muzzle_speed = m.muzzle_speed(),
        .projectile = Read(m.projectile()),
        .barrel_length = m.barrel_length(),
        .fire_delay = m.fire_delay(),
        .spread_degrees = m.spread_degrees(),
        .min_elevation_degrees = If(m.has_min_elevation_degrees(), m.min_elevation_degrees()),
        .max_elevation_degrees = If(m.has_max_elevation_degrees(), m.max_elevation_degrees()),
        .min_yaw_degrees = If(m.has_min_yaw_degrees(), m.min_yaw_degrees()),
        .max_yaw_degrees = If(m.has_max_yaw_degrees(), m.max_yaw_degrees()),
        .elevation_degrees_per_second =
            If(m.has_elevation_degrees_per_second(), m.elevation_degrees_per_second()),
        .yaw_degrees_per_second = If(m.has_yaw_degrees_per_second(), m.yaw_degrees_per_second()),
        .clearance = m.clearance(),
        .solid_barrel = m.solid_barrel(),
        .barrel_side_offset = m.barrel_side_offset(),
        .barrel_up_offset = m.barrel_up_offset()};
    if (m.has_charge()) weapon.charge = m.charge();
    if (m.has_velocity_inheritance()) weapon.velocity_inheritance = m.velocity_inheritance();
    return weapon;
  }

  // The part that all single calls share.
  template <typename Request, typename M>
  Request ReadScene(const M& m) {
    Request request = {
        .world = Read(m.world()), .shooter = Read(m.shooter()), .weapon = Read(m.weapon())};
    if (m.has_target()) request.target = Read(m.target());
    return request;
  }

  InterceptRequest Convert(const v1::SolveInterceptRequest& m) {
    auto request = ReadScene<InterceptRequest>(m);
    request.selection = static_cast<Selection>(m.selection());
    request.skip_near_miss = m.skip_near_miss();
    return request;
  }

  TrajectoryRequest Convert(const v1::SimulateTrajectoryRequest& m) {
    auto request = ReadScene<TrajectoryRequest>(m);
    if (m.has_direction()) request.launch = LaunchDirection{Read(m.direction())};
    if (m.has_angles()) request.launch = Read(m.angles());
    if (m.has_launch_velocity()) request.launch = LaunchVelocity{Read(m.launch_velocity())};
    if (m.has_sample_count()) request.sampling = SampleCount{m.sample_count()};
    if (m.has_sample_interval()) request.sampling = SampleInterval{m.sample_interval()};
    return request;
  }

  LobRequest Convert(const v1::SolveLobRequest& m) {
    auto request = ReadScene<LobRequest>(m);
    if (m.has_flight_time()) request.shape = LobFlightTime{m.flight_time()};
    if (m.has_apex_height()) request.shape = LobApexHeight{m.apex_height()};
    if (m.has_elevation_degrees()) request.shape = LobElevation{m.elevation_degrees()};
    if (m.has_horizontal_speed()) request.shape = LobHorizontalSpeed{m.horizontal_speed()};
    if (m.has_least_speed()) request.shape = Read(m.least_speed());
    request.selection = static_cast<Selection>(m.selection());
    return request;
  }

  BounceRequest Convert(const v1::SolveBounceRequest& m) {
    auto request = ReadScene<BounceRequest>(m);
    request.min_charge = If(m.has_min_charge(), m.min_charge());
    request.min_bounces = m.min_bounces();
    return request;
  }

  Observation Convert(const v1::MaximizeHitChanceRequest::Observation& m) {
    return {.time = m.time(), .position = Read(m.position())};
  }

  static RandomAcceleration Convert(const v1::RandomAcceleration& m) {
    return {.max_acceleration = m.max_acceleration(),
            .max_speed = m.max_speed(),
            .hold_time = m.has_hold_time() ? m.hold_time() : kDefaultHoldTime,
            .airborne = m.airborne()};
  }

  SteadyTurn Convert(const v1::SteadyTurn& m) {
    return {.degrees_per_second = m.degrees_per_second(),
            .deviation_degrees_per_second = m.deviation_degrees_per_second(),
            .axis = If(m.has_axis(), Read(m.axis()))};
  }

  Path Convert(const v1::WeightedPaths::Path& m) {
    Path path = {.speed = If(m.has_speed(), m.speed())};
    ReadAll(m.waypoints(), path.waypoints);
    if (m.has_weight()) path.weight = m.weight();
    return path;
  }

  WeightedPaths Convert(const v1::WeightedPaths& m) {
    WeightedPaths motion;
    ReadAll(m.paths(), motion.paths);
    return motion;
  }

  HitChanceRequest Convert(const v1::MaximizeHitChanceRequest& m) {
    auto request = ReadScene<HitChanceRequest>(m);
    ReadAll(m.history(), request.history);
    if (m.has_random_acceleration()) request.motion = Read(m.random_acceleration());
    if (m.has_steady_turn()) request.motion = Read(m.steady_turn());
    if (m.has_weighted_paths()) request.motion = Read(m.weighted_paths());
    request.seed = m.seed();
    if (m.has_sample_count()) request.sample_count = m.sample_count();
    request.wanted_hit_chance = If(m.has_wanted_hit_chance(), m.wanted_hit_chance());
    request.velocity_known = m.velocity_known();
    return request;
  }

  ShotGroup Convert(const v1::ShotGroup& m) {
    ShotGroup group = {
        .weapon = Read(m.weapon()),
        .selection = static_cast<Selection>(m.selection()),
        .shooter_positions = Column(m.shooter_positions()),
        .shooter_velocities = Column(m.shooter_velocities()),
        .target_positions = Column(m.target_positions()),
        .target_velocities = Column(m.target_velocities()),
        .target_accelerations = Column(m.target_accelerations()),
        .charges = Column(m.charges()),
        .fire_delays = Column(m.fire_delays()),
        .target_radius = m.target_radius(),
        .shooter_own_obstacles = Column(m.shooter_own_obstacles()),
        .target_own_obstacles = Column(m.target_own_obstacles()),
        .hull_orientations = Column(m.hull_orientations()),
        .present_aims = Column(m.present_aims()),
        .target_paths = Column(m.target_paths()),
        .target_turns = Column(m.target_turns()),
        .target_standing_height = If(m.has_target_standing_height(), m.target_standing_height()),
        .target_any_part = m.target_any_part(),
        .shooter_accelerations = Column(m.shooter_accelerations()),
        .hull_turns = Column(m.hull_turns()),
        .mount_offsets = Column(m.mount_offsets())};
    ReadAll(m.target_aim_points(), group.target_aim_points);
    return group;
  }

  const RequestLevels& levels_;
  bool met_unknown_field_ = false;
  std::optional<Error> level_error_;
};

template <typename M>
auto ReadWithTarget(const M& message, const RequestLevels& levels) {
  auto request = Reader::ReadWhole(message, levels);
  if (request.ok() && !message.has_target())
    request = Error{"target", "is missing; give at least its position"};
  return request;
}

}  // namespace

Result<InterceptRequest> Read(const v1::SolveInterceptRequest& message,
                              const RequestLevels& levels) {
  return ReadWithTarget(message, levels);
}

Result<TrajectoryRequest> Read(const v1::SimulateTrajectoryRequest& message,
                               const RequestLevels& levels) {
  return Reader::ReadWhole(message, levels);
}

Result<LobRequest> Read(const v1::SolveLobRequest& message, const RequestLevels& levels) {
  return ReadWithTarget(message, levels);
}

Result<BounceRequest> Read(const v1::SolveBounceRequest& message, const RequestLevels& levels) {
  return ReadWithTarget(message, levels);
}

Result<HitChanceRequest> Read(const v1::MaximizeHitChanceRequest& message,
                              const RequestLevels& levels) {
  return ReadWithTarget(message, levels);
}

Result<World> Read(const v1::World& message, const RequestLevels& levels) {
  return Reader::ReadWhole(message, levels, "world.");
}

Result<Level> Read(const v1::Level& message) { return Reader::ReadWhole(message, {}, "level."); }

Result<TimedPath> Read(const v1::TimedPath& message) { return Reader::ReadWhole(message, {}); }

Result<ShotGroup> Read(const v1::ShotGroup& message) { return Reader::ReadWhole(message, {}); }

std::optional<Error> CheckOwnFields(const Message& message) {
  const auto& unknown = message.GetReflection()->GetUnknownFields(message);
  if (unknown.empty()) return std::nullopt;
  const int number = unknown.field(0).number();
  // Protobuf also files a known number under the unknown ones when it comes as another type.
  if (const FieldDescriptor* field = message.GetDescriptor()->FindFieldByNumber(number)) {
    return Error{std::string(field->name()),
                 absl::StrCat("was sent as another type; it must be a ", field->type_name())};
  }
  return Error{absl::StrCat("#", number),
               absl::StrCat("is not a field of ", message.GetDescriptor()->full_name(),
                            " in vorhalt ", Version(), "; leave it out or use a newer server")};
}

}  // namespace vorhalt::wire
