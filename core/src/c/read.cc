#include "c/read.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "c/read_projectile.h"
#include "c/read_value.h"
#include "c/sized.h"

namespace vorhalt::internal::c {
namespace {

TimedPath ReadPath(const std::string& field, const vorhalt_timed_path& path, FirstError& check) {
  const std::size_t count = path.point_count;
  if (!CheckCount(field + ".point_count", count, kMaxPathPoints, check) ||
      !CheckArray(field + ".times", path.times, count, check) ||
      !CheckArray(field + ".positions", path.positions, 3 * count, check)) {
    return {};
  }
  return {Copy(path.times, count), Copy(path.positions, 3 * count),
          Copy(path.accelerations, 3 * count)};
}

std::vector<TimedPath> ReadPaths(const vorhalt_shot_group& group, FirstError& check) {
  std::vector<TimedPath> paths;
  if (!CheckCount("path_count", group.path_count, kMaxBatchPaths, check) ||
      !CheckArray("paths", group.paths, group.path_count, check)) {
    return paths;
  }
  paths.reserve(group.path_count);
  for (std::size_t i = 0; i < group.path_count && check.ok(); ++i) {
    paths.push_back(ReadPath("paths[" + std::to_string(i) + "]", group.paths[i], check));
  }
  return paths;
}

}  // namespace

Shooter Read(const vorhalt_shooter* shooter, FirstError& check) {
  if (shooter == nullptr) return {};
  const auto in = Load("shooter", shooter, &vorhalt_shooter::position, check);
  return {From(in.position),
          From(in.velocity),
          From("shooter.own_obstacle", in.own_obstacle, check),
          From(in.hull_orientation),
          From(in.present_aim),
          From(in.acceleration),
          From(in.hull_degrees_per_second),
          From(in.mount_offset)};
}

Weapon Read(const vorhalt_weapon* weapon, FirstError& check) {
  if (weapon == nullptr) return {};
  const auto in = Load("weapon", weapon, &vorhalt_weapon::muzzle_speed, check);
  const Weapon defaults;
  return {
      .muzzle_speed = in.muzzle_speed,
      .projectile = ProjectileOf(in, check),
      .charge = From("weapon.charge", in.charge, check).value_or(defaults.charge),
      .velocity_inheritance = From("weapon.velocity_inheritance", in.velocity_inheritance, check)
                                  .value_or(defaults.velocity_inheritance),
      .barrel_length = in.barrel_length,
      .fire_delay = in.fire_delay,
      .spread_degrees = in.spread_degrees,
      .min_elevation_degrees =
          From("weapon.min_elevation_degrees", in.min_elevation_degrees, check),
      .max_elevation_degrees =
          From("weapon.max_elevation_degrees", in.max_elevation_degrees, check),
      .min_yaw_degrees = From("weapon.min_yaw_degrees", in.min_yaw_degrees, check),
      .max_yaw_degrees = From("weapon.max_yaw_degrees", in.max_yaw_degrees, check),
      .elevation_degrees_per_second =
          From("weapon.elevation_degrees_per_second", in.elevation_degrees_per_second, check),
      .yaw_degrees_per_second =
          From("weapon.yaw_degrees_per_second", in.yaw_degrees_per_second, check),
      .clearance = in.clearance,
      .solid_barrel = in.solid_barrel != 0,
      .barrel_side_offset = in.barrel_side_offset,
      .barrel_up_offset = in.barrel_up_offset,
  };
}

Target Read(const vorhalt_target* target, FirstError& check) {
  const auto in = Load("target", target, &vorhalt_target::position, check);
  Target out = {
      .position = From(in.position),
      .velocity = From(in.velocity),
      .acceleration = From(in.acceleration),
      .radius = in.radius,
      .own_obstacle = From("target.own_obstacle", in.own_obstacle, check),
      .turn_degrees_per_second = From(in.turn_degrees_per_second),
      .standing_height = From("target.standing_height", in.standing_height, check),
      .aim_points = From(CheckedArray("target.aim_points", in.aim_points, "target.aim_point_count",
                                      in.aim_point_count, kMaxAimPoints, check)),
      .any_part = in.any_part != 0};
  if (!AllZero(&in.path, sizeof(in.path))) out.path = ReadPath("target.path", in.path, check);
  return out;
}

ShotGroup Read(const vorhalt_shot_group* group, std::vector<TimedPath>& paths, FirstError& check) {
  const auto in = Load("group", group, &vorhalt_shot_group::target_positions, check);
  const std::size_t rows = in.rows;
  CheckCount("rows", rows, kMaxRows, check);
  if (!check.ok() || !CheckArray("target_positions", in.target_positions, 3 * rows, check)) {
    return {};
  }
  paths = ReadPaths(in, check);
  return {
      .selection = static_cast<Selection>(in.selection),
      .shooter_positions = Column(in.shooter_positions, 3 * rows),
      .shooter_velocities = Column(in.shooter_velocities, 3 * rows),
      .target_positions = Column(in.target_positions, 3 * rows),
      .target_velocities = Column(in.target_velocities, 3 * rows),
      .target_accelerations = Column(in.target_accelerations, 3 * rows),
      .charges = Column(in.charges, rows),
      .fire_delays = Column(in.fire_delays, rows),
      .target_radius = in.target_radius,
      .shooter_own_obstacles = Column(in.shooter_own_obstacles, rows),
      .target_own_obstacles = Column(in.target_own_obstacles, rows),
      .hull_orientations = Column(in.hull_orientations, 4 * rows),
      .present_aims = Column(in.present_aims, 2 * rows),
      .target_paths = Column(in.target_paths, rows),
      .paths = paths,
      .target_turns = Column(in.target_turns, 3 * rows),
      .target_standing_height = From("target_standing_height", in.target_standing_height, check),
      .target_aim_points =
          From(CheckedArray("target_aim_points", in.target_aim_points, "target_aim_point_count",
                            in.target_aim_point_count, kMaxAimPoints, check)),
      .target_any_part = in.target_any_part != 0,
      .shooter_accelerations = Column(in.shooter_accelerations, 3 * rows),
      .hull_turns = Column(in.hull_turns, 3 * rows),
      .mount_offsets = Column(in.mount_offsets, 3 * rows)};
}

AimColumns Read(const vorhalt_aim_columns* aims, std::size_t rows, FirstError& check) {
  const auto in = Load("aims", aims, &vorhalt_aim_columns::flight_times, check);
  CheckArray("aims.outcomes", in.outcomes, rows, check);
  CheckArray("aims.directions", in.directions, 3 * rows, check);
  CheckArray("aims.flight_times", in.flight_times, rows, check);
  static_assert(sizeof(Outcome) == sizeof(vorhalt_outcome));
  static_assert(sizeof(Hindrance) == sizeof(vorhalt_hindrance));
  return {Column(reinterpret_cast<Outcome*>(in.outcomes), rows),
          Column(in.directions, 3 * rows),
          Column(in.flight_times, rows),
          Column(in.launch_positions, 3 * rows),
          Column(in.launch_velocities, 3 * rows),
          Column(in.launch_times, rows),
          Column(in.hull_angles, 2 * rows),
          Column(in.hit_positions, 3 * rows),
          Column(reinterpret_cast<Hindrance*>(in.hindrances), rows),
          Column(in.aim_points, rows)};
}

void Read(const vorhalt_intercept_options* options, InterceptRequest& request, FirstError& check) {
  if (options == nullptr) return;
  const auto in = Load("options", options, &vorhalt_intercept_options::selection, check);
  request.selection = static_cast<Selection>(in.selection);
  request.skip_near_miss = in.skip_near_miss != 0;
}

void Read(const vorhalt_lob* lob, LobRequest& request, FirstError& check) {
  const auto in = Load("lob", lob, &vorhalt_lob::value, check);
  request.selection = static_cast<Selection>(in.selection);
  switch (in.shape) {
    case VORHALT_LOB_SHAPE_FLIGHT_TIME:
      request.shape = LobFlightTime{in.value};
      break;
    case VORHALT_LOB_SHAPE_APEX_HEIGHT:
      request.shape = LobApexHeight{in.value};
      break;
    case VORHALT_LOB_SHAPE_ELEVATION_DEGREES:
      request.shape = LobElevation{in.value};
      break;
    case VORHALT_LOB_SHAPE_HORIZONTAL_SPEED:
      request.shape = LobHorizontalSpeed{in.value};
      break;
    case VORHALT_LOB_SHAPE_LEAST_SPEED:
      request.shape = LobLeastSpeed{};
      if (in.value != 0)
        check.Fail("value", "is " + NumberText(in.value) + "; LEAST_SPEED takes none");
      break;
    default:
      FailTag("shape", in.shape, "VORHALT_LOB_SHAPE_", check);
  }
}

void Read(const vorhalt_bounce_options* options, BounceRequest& request, FirstError& check) {
  if (options == nullptr) return;
  const auto in = Load("options", options, &vorhalt_bounce_options::min_bounces, check);
  request.min_bounces = in.min_bounces;
  request.min_charge = From("min_charge", in.min_charge, check);
}

void Read(const vorhalt_simulation* simulation, TrajectoryRequest& request, FirstError& check) {
  const auto in = Load("simulation", simulation, &vorhalt_simulation::direction, check);
  if (in.launch < VORHALT_LAUNCH_DIRECTION || in.launch > VORHALT_LAUNCH_VELOCITY) {
    FailTag("launch", in.launch, "VORHALT_LAUNCH_", check);
  }
  const auto is = [&](vorhalt_launch launch, std::string_view field, const auto& member) {
    return Chosen(in.launch == launch, field, member, "launch", check);
  };
  if (is(VORHALT_LAUNCH_DIRECTION, "direction", in.direction)) {
    request.launch = LaunchDirection{From(in.direction)};
  }
  if (is(VORHALT_LAUNCH_ANGLES, "angles", in.angles)) request.launch = From(in.angles);
  if (is(VORHALT_LAUNCH_VELOCITY, "launch_velocity", in.launch_velocity)) {
    request.launch = LaunchVelocity{From(in.launch_velocity)};
  }
  const auto count = From("sample_count", in.sample_count, check);
  const auto interval = From("sample_interval", in.sample_interval, check);
  if (count && interval) check.Fail("sample_interval", "is set, and so is sample_count; give one");
  if (count) request.sampling = SampleCount{*count};
  if (interval) request.sampling = SampleInterval{*interval};
}

}  // namespace vorhalt::internal::c
