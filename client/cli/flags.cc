#include "client/cli/flags.h"

namespace vorhalt::cli {
namespace {

constexpr unsigned kAiming = kSolve | kLob;
constexpr unsigned kShots = kAiming | kSimulate;
constexpr unsigned kAll = kShots | kHealth;

constexpr char kVector[] = "X,Y[,Z]";

constexpr Command kCommands[] = {
    {kSolve, "solve", "Where to aim a weapon so that it hits a moving target",
     "--gravity 0,-9.81,0 --muzzle_speed 30 --target 60,0,0 --target_velocity 0,0,4",
     "0 with an aim, 1 without"},
    {kSimulate, "simulate", "Where a shot goes",
     "--gravity 0,-9.81,0 --muzzle_speed 30 --angles 45,90 --ground_height 0",
     "0, or 1 if there is a target and the shot misses it"},
    {kLob, "lob", "Direction and speed for a throw of a given shape",
     "--gravity 0,-9.81,0 --target 20,0,0 --apex_height 6", "0 with an aim, 1 without"},
    {kHealth, "health", "Whether a server is serving", "--server 127.0.0.1:50051",
     "0 if it is serving, 1 if it says that it is not"},
};

constexpr Flag kWorldFlags[] = {
    {"gravity", kVector, "world.gravity", kShots, "Required; 0,0,0 for none"},
    {"wind", kVector, "world.wind", kShots, "Acts through drag alone"},
    {"up", kVector, "world.up", kShots, "Default: against gravity, or +Y without it"},
    {"planar", "", "world.planar", kShots, "A 2D game: every z is 0"},
    {"integrator", "NAME", "world.stepping.integrator", kShots,
     "The engine that flies the shot. Default: the exact curve"},
    {"frame_time", "SECONDS", "world.stepping.frame_time", kShots, "Default: the engine's"},
    {"steps_per_frame", "N", "world.stepping.steps_per_frame", kShots, "Default: the engine's"},
};

constexpr Flag kCoverFlags[] = {
    {"ground_height", "HEIGHT", "world.ground_height", kShots, "A level ground. Default: none"},
    {"sphere", "X,Y,Z,RADIUS", "world.obstacles+.sphere", kShots, "Adds a sphere"},
    {"box", "X,Y,Z,HX,HY,HZ[,QX,QY,QZ,QW]", "world.obstacles+.box", kShots,
     "Adds a box: centre, half extents and rotation"},
    {"capsule", "X,Y,Z,X,Y,Z,RADIUS", "world.obstacles+.capsule", kShots,
     "Adds a capsule: start, end and radius"},
    {"obstacle_velocity", kVector, "world.obstacles.velocity", kShots,
     "Moves the obstacle before this flag"},
};

constexpr Flag kShooterFlags[] = {
    {"shooter", kVector, "shooter.position", kShots, "The weapon's pivot. Default: the origin"},
    {"shooter_velocity", kVector, "shooter.velocity", kShots, "Default: at rest"},
    {"shooter_own_obstacle", "INDEX", "shooter.own_obstacle", kShots,
     "The obstacle that is the shooter's body"},
    {"hull_orientation", "QX,QY,QZ,QW", "shooter.hull_orientation", kAiming,
     "The limits turn with it. Default: level"},
    {"present_aim", "ELEVATION,YAW", "shooter.present_aim", kAiming,
     "Where the barrel points now, on the hull"},
};

constexpr Flag kTargetFlags[] = {
    {"target", kVector, "target.position", kShots, "Its centre"},
    {"target_velocity", kVector, "target.velocity", kShots, "Default: at rest"},
    {"target_acceleration", kVector, "target.acceleration", kShots, "Gravity is not added to it"},
    {"target_radius", "LENGTH", "target.radius", kShots, "Where the flight ends. Default 0"},
    {"target_own_obstacle", "INDEX", "target.own_obstacle", kShots,
     "The obstacle that is the target's body"},
};

constexpr Flag kWeaponFlags[] = {
    {"muzzle_speed", "SPEED", "weapon.muzzle_speed", kSolve | kSimulate, "At full charge"},
    {"muzzle_speed", "SPEED", "weapon.muzzle_speed", kLob,
     "The most that it can give. Default: no limit"},
    {"charge", "FACTOR", "weapon.charge", kShots, "Multiplies the muzzle speed. Default 1"},
    {"velocity_inheritance", "SHARE", "weapon.velocity_inheritance", kShots,
     "Of the shooter's velocity, 0 to 1. Default 1"},
    {"barrel_length", "LENGTH", "weapon.barrel_length", kShots, "From the pivot to the muzzle"},
    {"fire_delay", "SECONDS", "weapon.fire_delay", kShots, "From now to the launch"},
    {"min_elevation_degrees", "ANGLE", "weapon.min_elevation_degrees", kAiming, "Default -90"},
    {"max_elevation_degrees", "ANGLE", "weapon.max_elevation_degrees", kAiming, "Default 90"},
    {"min_yaw_degrees", "ANGLE", "weapon.min_yaw_degrees", kAiming, "Default -180"},
    {"max_yaw_degrees", "ANGLE", "weapon.max_yaw_degrees", kAiming, "Default 180"},
    {"elevation_degrees_per_second", "RATE", "weapon.elevation_degrees_per_second", kAiming,
     "Default: it takes no time"},
    {"yaw_degrees_per_second", "RATE", "weapon.yaw_degrees_per_second", kAiming,
     "Default: it takes no time"},
};

constexpr Flag kProjectileFlags[] = {
    {"mass", "MASS", "weapon.projectile.mass", kShots, "Required with --drag_factor"},
    {"drag_factor", "FACTOR", "weapon.projectile.drag_factor", kShots,
     "Drag force = FACTOR * airspeed^2"},
    {"linear_damping", "RATE", "weapon.projectile.linear_damping", kShots,
     "Per second. Default: the engine's"},
    {"max_speed", "SPEED", "weapon.projectile.max_speed", kShots,
     "The engine's speed cap; 0 for none"},
    {"projectile_radius", "LENGTH", "weapon.projectile.radius", kShots, "Default 0"},
    {"max_flight_time", "SECONDS", "weapon.projectile.max_flight_time", kShots, "Default 300"},
};

constexpr Flag kLaunchFlags[] = {
    {"direction", kVector, "direction", kSimulate, "Of any length"},
    {"angles", "ELEVATION,YAW", "angles", kSimulate, "With Y up, yaw 0 is +Z and yaw 90 is +X"},
    {"launch_velocity", kVector, "launch_velocity", kSimulate, "A shot already in flight"},
};

constexpr Flag kShapeFlags[] = {
    {"flight_time", "SECONDS", "flight_time", kLob, "From the launch to the hit"},
    {"apex_height", "HEIGHT", "apex_height", kLob, "Above the pivot"},
    {"elevation_degrees", "ANGLE", "elevation_degrees", kLob, "Above the horizontal"},
    {"horizontal_speed", "SPEED", "horizontal_speed", kLob, "The speed across up"},
    {"least_speed", "", "least_speed", kLob, "The gentlest throw that is clear and permitted"},
};

constexpr Flag kAnswerFlags[] = {
    {"selection", "WHICH", "selection", kSolve, "earliest (the default), latest or all"},
    {"selection", "WHICH", "selection", kLob, "earliest (the default) or latest"},
    {"skip_near_miss", "", "skip_near_miss", kSolve, "For a target out of reach, say only that"},
    {"sample_count", "N", "sample_count", kSimulate, "Evenly spaced in time. Default 33"},
    {"sample_interval", "SECONDS", "sample_interval", kSimulate, "Instead of a count"},
    {"json", "", "", kAll, "Print the response as JSON, with every digit"},
};

constexpr Flag kCallFlags[] = {
    {"request", "FILE", "", kShots, "A request in JSON, or - for stdin. Flags override it"},
    {"service", "NAME", "service", kHealth, "Default: the server as a whole"},
    {"server", "HOST:PORT", "", kAll, "Default 127.0.0.1:50051"},
    {"timeout", "SECONDS", "", kAll, "Default 10"},
};

constexpr FlagGroup kFlagGroups[] = {
    {"World", kWorldFlags},
    {"Cover (obstacles count from 0; a height field needs --request)", kCoverFlags},
    {"Shooter", kShooterFlags},
    {"Target", kTargetFlags},
    {"Weapon", kWeaponFlags},
    {"Projectile", kProjectileFlags},
    {"Launch (give one)", kLaunchFlags},
    {"Shape (give one)", kShapeFlags},
    {"Answer", kAnswerFlags},
    {"Call", kCallFlags},
};

}  // namespace

std::span<const Command> Commands() { return kCommands; }

std::span<const FlagGroup> FlagGroups() { return kFlagGroups; }

}  // namespace vorhalt::cli
