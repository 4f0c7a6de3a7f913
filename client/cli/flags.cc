#include "client/cli/flags.h"

#include <absl/strings/str_cat.h>

namespace vorhalt::cli {
namespace {

constexpr unsigned kAiming = kSolve | kLob | kChance | kBounce;
constexpr unsigned kShots = kAiming | kSimulate;
constexpr unsigned kSolving = kShots | kBatch;
constexpr unsigned kCalls = kSolving | kHealth;

constexpr char kVector[] = "X,Y[,Z]";

constexpr Flag kWorldFlags[] = {
    {"--gravity", kVector, "world.gravity", kShots, "Required; 0,0,0 for none"},
    {"--wind", kVector, "world.wind", kShots, "Acts through drag and spin alone"},
    {"--air_layer", "HEIGHT,DENSITY[,WX,WY,WZ]", "world.air+", kShots,
     "Adds a layer of air, and its own wind. Lowest first"},
    {"--up", kVector, "world.up", kShots, "Default: against gravity, or +Y without it"},
    {"--planar", "", "world.planar", kShots, "A 2D game: every z is 0"},
    {"--integrator", "NAME", "world.stepping.integrator", kShots,
     "The engine that flies the shot. Default: the exact curve"},
    {"--frame_time", "SECONDS", "world.stepping.frame_time", kShots, "Default: the engine's"},
    {"--steps_per_frame", "N", "world.stepping.steps_per_frame", kShots, "Default: the engine's"},
};

constexpr Flag kCoverFlags[] = {
    {"--level", "FILE", &Options::level_file, kShots, "A .level file, as `vorhalt level` makes it"},
    {"--ground_height", "HEIGHT", "world.ground_height", kShots, "A level ground. Default: none"},
    {"--sphere", "X,Y,Z,RADIUS", "world.obstacles+.sphere", kShots, "Adds a sphere"},
    {"--box", "X,Y,Z,HX,HY,HZ[,QX,QY,QZ,QW]", "world.obstacles+.box", kShots,
     "Adds a box: centre, half extents and rotation"},
    {"--capsule", "X,Y,Z,X,Y,Z,RADIUS", "world.obstacles+.capsule", kShots,
     "Adds a capsule: start, end and radius"},
    {"--obstacle_velocity", kVector, "world.obstacles.velocity", kShots,
     "Moves the obstacle before this flag"},
};

constexpr Flag kShooterFlags[] = {
    {"--shooter", kVector, "shooter.position", kShots,
     "The pivot, less any mount offset. Default: the origin"},
    {"--shooter_velocity", kVector, "shooter.velocity", kShots, "Default: at rest"},
    {"--shooter_acceleration", kVector, "shooter.acceleration", kShots,
     "It counts until the launch"},
    {"--shooter_own_obstacle", "INDEX", "shooter.own_obstacle", kShots,
     "The obstacle that is the shooter's body"},
    {"--hull_orientation", "QX,QY,QZ,QW", "shooter.hull_orientation", kShots,
     "The limits and the offsets turn with it. Default: level"},
    {"--hull_degrees_per_second", "X,Y,Z", "shooter.hull_degrees_per_second", kShots,
     "The hull turns right-handedly about this vector"},
    {"--mount_offset", kVector, "shooter.mount_offset", kShots,
     "From --shooter to the pivot, on the level hull"},
    {"--present_aim", "ELEVATION,YAW", "shooter.present_aim", kAiming,
     "Where the barrel points now, on the hull"},
};

constexpr Flag kTargetFlags[] = {
    {"--target", kVector, "target.position", kShots, "Its centre"},
    {"--target_velocity", kVector, "target.velocity", kShots, "Default: at rest"},
    {"--target_acceleration", kVector, "target.acceleration", kShots, "Gravity is not added to it"},
    {"--target_radius", "LENGTH", "target.radius", kShots, "Where the flight ends. Default 0"},
    {"--target_own_obstacle", "INDEX", "target.own_obstacle", kShots,
     "The obstacle that is the target's body"},
    {"--target_path", "FILE", &Options::path_file, kShots,
     "Its way: lines of TIME,X,Y[,Z], or - for stdin"},
    {"--target_path_point", "TIME,X,Y[,Z[,AX,AY,AZ]]", "target.path+", kShots,
     "Adds a point, and the acceleration on the way there"},
    {"--target_turn_degrees_per_second", "X,Y,Z", "target.turn_degrees_per_second", kShots,
     "Its velocity turns right-handedly about this vector"},
    {"--standing_height", "HEIGHT", "target.standing_height", kShots,
     "Of its centre: it falls, lands and stops at walls"},
    {"--aim_point", kVector, "target.aim_points+", kShots,
     "Adds an offset from the centre to aim at, best first"},
    {"--any_part", "", "target.any_part", kAiming,
     "If the centre is hidden, any point within the radius"},
};

constexpr Flag kWeaponFlags[] = {
    {"--muzzle_speed", "SPEED", "weapon.muzzle_speed", kShots & ~kLob, "At full charge"},
    {"--muzzle_speed", "SPEED", "weapon.muzzle_speed", kLob,
     "The most that it can give. Default: no limit"},
    {"--charge", "FACTOR", "weapon.charge", kShots, "Multiplies the muzzle speed. Default 1"},
    {"--velocity_inheritance", "SHARE", "weapon.velocity_inheritance", kShots,
     "Of the shooter's velocity, 0 to 1. Default 1"},
    {"--barrel_length", "LENGTH", "weapon.barrel_length", kShots, "From the pivot to the muzzle"},
    {"--barrel_side_offset", "LENGTH", "weapon.barrel_side_offset", kShots,
     "Of the muzzle, along aim x the hull's up"},
    {"--barrel_up_offset", "LENGTH", "weapon.barrel_up_offset", kShots,
     "Of the muzzle, above the line of the aim"},
    {"--solid_barrel", "", "weapon.solid_barrel", kShots,
     "Cover between pivot and muzzle blocks the shot"},
    {"--fire_delay", "SECONDS", "weapon.fire_delay", kShots, "From now to the launch"},
    {"--spread_degrees", "ANGLE", "weapon.spread_degrees", kChance | kBounce,
     "The standard deviation on each axis across the aim"},
    {"--min_elevation_degrees", "ANGLE", "weapon.min_elevation_degrees", kAiming, "Default -90"},
    {"--max_elevation_degrees", "ANGLE", "weapon.max_elevation_degrees", kAiming, "Default 90"},
    {"--min_yaw_degrees", "ANGLE", "weapon.min_yaw_degrees", kAiming, "Default -180"},
    {"--max_yaw_degrees", "ANGLE", "weapon.max_yaw_degrees", kAiming, "Default 180"},
    {"--elevation_degrees_per_second", "RATE", "weapon.elevation_degrees_per_second", kAiming,
     "Default: it takes no time"},
    {"--yaw_degrees_per_second", "RATE", "weapon.yaw_degrees_per_second", kAiming,
     "Default: it takes no time"},
    {"--clearance", "LENGTH", "weapon.clearance", kAiming,
     "Pass cover by this much more than the radius"},
};

constexpr Flag kProjectileFlags[] = {
    {"--mass", "MASS", "weapon.projectile.mass", kShots, "Required with --drag_factor"},
    {"--drag_factor", "FACTOR", "weapon.projectile.drag_factor", kShots,
     "Drag force = FACTOR * airspeed^2"},
    {"--linear_damping", "RATE", "weapon.projectile.linear_damping", kShots,
     "Per second. Default: the engine's"},
    {"--max_speed", "SPEED", "weapon.projectile.max_speed", kShots,
     "The engine's speed cap; 0 for none"},
    {"--projectile_radius", "LENGTH", "weapon.projectile.radius", kShots, "Default 0"},
    {"--max_flight_time", "SECONDS", "weapon.projectile.max_flight_time", kShots, "Default 300"},
    {"--gravity_scale", "FACTOR", "weapon.projectile.gravity_scale", kShots,
     "On the gravity, for this projectile. Default 1"},
    {"--drag_curve", "AIRSPEED,FACTOR", "weapon.projectile.drag_curve+", kShots,
     "Adds a factor on the drag. Slowest first"},
    {"--backspin", "RATE", "weapon.projectile.spin.backspin", kShots,
     "Turns the velocity up, in radians a second"},
    {"--sidespin", "RATE", "weapon.projectile.spin.sidespin", kShots,
     "Turns it right-handedly about up"},
    {"--spin_decay", "RATE", "weapon.projectile.spin.decay", kShots, "Per second"},
    {"--fuse_time", "SECONDS", "weapon.projectile.fuse_time", kShots,
     "From the launch to the burst"},
    {"--blast_radius", "LENGTH", "weapon.projectile.blast_radius", kShots,
     "A burst this near the target is a hit"},
};

constexpr Flag kMotorFlags[] = {
    {"--motor_acceleration", "ACCELERATION", "weapon.projectile.motor.acceleration", kShots,
     "Required for a motor"},
    {"--burn_time", "SECONDS", "weapon.projectile.motor.burn_time", kShots,
     "Default: it never burns out"},
    {"--along_velocity", "", "weapon.projectile.motor.along_velocity", kShots,
     "It pushes along the velocity, not the aim"},
    {"--ignores_gravity", "", "weapon.projectile.motor.ignores_gravity", kShots,
     "No gravity while it burns"},
};

constexpr Flag kBounceFlags[] = {
    {"--restitution", "SHARE", "weapon.projectile.bounce.restitution", kShots,
     "Of the speed along the normal, 0 to 1"},
    {"--friction", "FACTOR", "weapon.projectile.bounce.friction", kShots, "Default 0"},
    {"--bounce_model", "NAME", "weapon.projectile.bounce.model", kShots,
     "scripted (the default) or rigid_ball"},
    {"--stop_speed", "SPEED", "weapon.projectile.bounce.stop_speed", kShots,
     "Slower than this, it rests on a floor"},
    {"--max_bounces", "N", "weapon.projectile.bounce.max_bounces", kShots,
     "The next strike ends the flight"},
    {"--drop_rest_of_step", "", "weapon.projectile.bounce.drop_rest_of_step", kShots,
     "It waits out the step in which it strikes"},
    {"--min_charge", "FACTOR", "min_charge", kBounce,
     "Any charge from this up to --charge will do"},
    {"--min_bounces", "N", "min_bounces", kBounce, "Before the hit. Default 0"},
};

constexpr Flag kLaunchFlags[] = {
    {"--direction", kVector, "direction", kSimulate, "Of any length"},
    {"--angles", "ELEVATION,YAW", "angles", kSimulate, "With Y up, yaw 0 is +Z and yaw 90 is +X"},
    {"--launch_velocity", kVector, "launch_velocity", kSimulate, "A shot already in flight"},
};

constexpr Flag kShapeFlags[] = {
    {"--flight_time", "SECONDS", "flight_time", kLob, "From the launch to the hit"},
    {"--apex_height", "HEIGHT", "apex_height", kLob, "Above the pivot"},
    {"--elevation_degrees", "ANGLE", "elevation_degrees", kLob, "Above the horizontal"},
    {"--horizontal_speed", "SPEED", "horizontal_speed", kLob, "The speed across up"},
    {"--least_speed", "", "least_speed", kLob, "The slowest throw that is clear and permitted"},
};

constexpr Flag kHistoryFlags[] = {
    {"--history", "FILE", &Options::history_file, kChance,
     "Lines of TIME,X,Y[,Z], oldest first, or - for stdin"},
    {"--observation", "TIME,X,Y[,Z]", "history+", kChance, "Adds one such line"},
    {"--history_now", "TIME", &Options::history_now, kChance,
     "The present on the history's clock. Default 0"},
    {"--velocity_known", "", "velocity_known", kChance,
     "--target_velocity is true, and overrules the history"},
};

constexpr Flag kMotionFlags[] = {
    {"--target_max_acceleration", "ACCELERATION", "random_acceleration.max_acceleration", kChance,
     "Random: the largest that it draws"},
    {"--target_max_speed", "SPEED", "random_acceleration.max_speed", kChance, "Random: required"},
    {"--hold_time", "SECONDS", "random_acceleration.hold_time", kChance,
     "Random: from one draw to the next. Default 0.25"},
    {"--airborne", "", "random_acceleration.airborne", kChance, "Random: also up and down"},
    {"--turn_degrees_per_second", "RATE", "steady_turn.degrees_per_second", kChance,
     "Turn: right-handed about the axis"},
    {"--turn_deviation_degrees_per_second", "RATE", "steady_turn.deviation_degrees_per_second",
     kChance, "Turn: the standard deviation of that rate"},
    {"--turn_axis", "X,Y,Z", "steady_turn.axis", kChance, "Turn: its axis. Default: up"},
    {"--path", kVector, "weighted_paths.paths+.waypoints+", kChance,
     "Paths: adds one, from the target to this waypoint"},
    {"--waypoint", kVector, "weighted_paths.paths.waypoints+", kChance,
     "Paths: leads the one before this flag further"},
    {"--path_speed", "SPEED", "weighted_paths.paths.speed", kChance,
     "Paths: on that one. Default: the target's"},
    {"--path_weight", "WEIGHT", "weighted_paths.paths.weight", kChance,
     "Paths: how likely that one is. Default 1"},
};

constexpr Flag kAnswerFlags[] = {
    {"--selection", "WHICH", "selection", kSolve, "earliest (the default), latest or all"},
    {"--selection", "WHICH", "selection", kLob, "earliest (the default) or latest"},
    {"--skip_near_miss", "", "skip_near_miss", kSolve, "For a target out of reach, say only that"},
    {"--sample_count", "N", "sample_count", kSimulate, "Evenly spaced in time. Default 33"},
    {"--sample_interval", "SECONDS", "sample_interval", kSimulate, "Instead of a count"},
    {"--sample_count", "N", "sample_count", kChance, "Futures for each chance. Default 2500"},
    {"--seed", "N", "seed", kChance, "One seed gives one answer. Default 0"},
    {"--wanted_hit_chance", "CHANCE", "wanted_hit_chance", kChance,
     "Adds the aim error that yields it, from 0.01 to 1"},
    {"--json", "", &Options::json, kCalls, "Print the response as JSON, with every digit"},
    {"--plot", "FILE.svg", &Options::plot_file, kShots, "Draw it from the side and from above"},
    {"--json", "", &Options::json, kFit, "Print the settings as JSON, for --request"},
    {"--plot", "FILE.svg", &Options::plot_file, kFit, "Draw the log, the fit and the residuals"},
};

constexpr Flag kCallFlags[] = {
    {"--request", "FILE", &Options::request_file, kShots,
     "A request in JSON, or - for stdin. Flags override it"},
    {"--request", "FILE", &Options::request_file, kBatch, "The same as giving FILE"},
    {"--level", "FILE", &Options::level_file, kBatch, "A .level file, for every world in it"},
    {"--local", "", &Options::local, kSolving, "Solve in this process, with no server"},
    {"--service", "NAME", "service", kHealth, "Default: the server as a whole"},
};

constexpr Flag kConnectionFlags[] = {
    {"--server", "HOST:PORT", &Options::server, kCalls, "Default 127.0.0.1:50051"},
    {"--timeout", "SECONDS", &Options::timeout, kCalls, "Default 10"},
    {"--tls", "", &Options::tls, kCalls, "Use TLS. Each --tls_ flag implies it"},
    {"--tls_ca_file", "FILE", &Options::tls_ca_file, kCalls,
     "Who may vouch for the server. Default: the system's list"},
    {"--tls_cert_file", "FILE", &Options::tls_cert_file, kCalls,
     "For mutual TLS: this client's certificate chain"},
    {"--tls_key_file", "FILE", &Options::tls_key_file, kCalls, "The key of that certificate"},
    {"--tls_server_name", "NAME", &Options::tls_server_name, kCalls,
     "On the server's certificate. Default: its host"},
    {"--token_file", "FILE", &Options::token_file, kCalls,
     "Holds a bearer token. Needs TLS, except on this machine"},
};

constexpr Flag kLevelFlags[] = {
    {"-o,--output", "FILE.level", &Options::output_file, kLevel,
     "Default: only describe the level"},
    {"--list", "", &Options::list, kLevel, "Also print each mesh's number, bounds and name"},
    {"--up", "AXIS", &Options::up, kLevel, "The game's: y (the default) or z"},
};

constexpr Flag kModelFlags[] = {
    {"--file_up", "AXIS", &Options::file_up, kLevel, "The file's: y (the default) or z"},
    {"--mirror", "AXIS", &Options::mirror, kLevel,
     "For a left-handed game: x for Unity, y for Unreal"},
    {"--scale", "FACTOR", &Options::scale, kLevel,
     "The game's lengths in one of the file's. Default 1"},
};

constexpr Flag kHeightmapFlags[] = {
    {"--size", "WIDTH,LENGTH", &Options::size, kLevel, "From the first column and row to the last"},
    {"--spacing", "COLUMN,ROW", &Options::spacing, kLevel, "Instead: from one to the next"},
    {"--height_range", "LOW,HIGH", &Options::height_range, kLevel,
     "The heights of the samples 0 and 65535"},
    {"--unreal_z_scale", "SCALE", &Options::unreal_z_scale, kLevel,
     "Instead: the Z scale of an Unreal landscape"},
    {"--origin", "X,Y,Z", &Options::origin, kLevel, "The first sample, at height 0. Default 0,0,0"},
    {"--centered", "", &Options::centered, kLevel, "The origin is the map's middle"},
    {"--flip_rows", "", &Options::flip_rows, kLevel, "The file's last row comes first"},
    {"--flip_diagonals", "", &Options::flip_diagonals, kLevel, "Split each cell the other way"},
    {"--columns", "N", &Options::columns, kLevel, "Of a RAW file. Default: it is square"},
    {"--big_endian", "", &Options::big_endian, kLevel, "A RAW file with the high byte first"},
};

constexpr Flag kFitFlags[] = {
    {"--muzzle_speed", "SPEED", &Options::logged_speed, kFit, "At which every logged shot left"},
    {"--integrator", "NAME", "world.stepping.integrator", kFit, "Default: every one is tried"},
    {"--noise", "LENGTH", &Options::noise, kFit, "How far positions may be off, beyond rounding"},
};

constexpr FlagGroup kFlagGroups[] = {
    {"World", kWorldFlags},
    {"Cover (obstacles count from 0; a height field needs --level or --request)", kCoverFlags},
    {"Shooter", kShooterFlags},
    {"Target", kTargetFlags},
    {"Weapon", kWeaponFlags},
    {"Projectile", kProjectileFlags},
    {"Motor", kMotorFlags},
    {"Bounces (only bounce and simulate follow them)", kBounceFlags},
    {"Launch (give one)", kLaunchFlags},
    {"Shape (give one)", kShapeFlags},
    {"History, from which the target's habits are learnt", kHistoryFlags},
    {"Motion without enough history (give one kind, or it holds its course)", kMotionFlags},
    {"Level", kLevelFlags},
    {"Models: .obj, .gltf, .glb", kModelFlags},
    {"Heightmaps of 16 bits: .png, .raw, .r16", kHeightmapFlags},
    {"What you know beside the log", kFitFlags},
    {"Answer", kAnswerFlags},
    {"Call", kCallFlags},
    {"Connection", kConnectionFlags},
};

}  // namespace

std::span<const FlagGroup> FlagGroups() { return kFlagGroups; }

std::span<const Flag> ConnectionFlags() { return kConnectionFlags; }

absl::Status BadValue(const Argument& argument, absl::string_view expected) {
  return absl::InvalidArgumentError(
      absl::StrCat(argument.flag->name, " is '", argument.value, "'; it must be ", expected));
}

}  // namespace vorhalt::cli
