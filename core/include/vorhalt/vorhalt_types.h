// The structs and constants of the C interface. Include vorhalt.h, which has the rules for them.
#ifndef VORHALT_VORHALT_TYPES_H_
#define VORHALT_VORHALT_TYPES_H_

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C.

// ---- Values

typedef struct vorhalt_vec3 {
  double x, y, z;
} vorhalt_vec3;

// Of unit length. All zeros: no rotation.
typedef struct vorhalt_quaternion {
  double x, y, z, w;
} vorhalt_quaternion;

typedef struct vorhalt_angles {
  double elevation_degrees, yaw_degrees;
} vorhalt_angles;

// For a field whose default is not 0. Set it as {value, 1}. A value without `is_set` is refused.
typedef struct vorhalt_optional_double {
  double value;
  uint64_t is_set;
} vorhalt_optional_double;

typedef struct vorhalt_optional_int {
  int32_t value;
  uint32_t is_set;
} vorhalt_optional_int;

// ---- Errors

// A shot that cannot be made is an outcome, and its status is VORHALT_OK.
typedef uint32_t vorhalt_status;
enum {
  VORHALT_OK = 0,
  // The call was refused, and its answer was not written.
  VORHALT_INVALID_ARGUMENT = 1,
  // Batches only: some rows have VORHALT_OUTCOME_INVALID, and all others have their answers.
  VORHALT_INVALID_ROWS = 2,
  VORHALT_OUT_OF_MEMORY = 3,
  // A fault in the library.
  VORHALT_INTERNAL_ERROR = 4
};

// Every call takes one, or NULL. Its texts are ASCII, end in a NUL, and are empty for VORHALT_OK.
typedef struct vorhalt_error {
  // The first invalid row of a batch, or -1.
  int32_t row;
  // "weapon.projectile.mass"
  char field[124];
  // "weapon.projectile.mass is -1; it must be from 0 to 1e+12"
  char message[384];
} vorhalt_error;

// ---- The world

typedef uint32_t vorhalt_integrator;
enum {
  // No stepping: the exact, continuous flight.
  VORHALT_INTEGRATOR_NONE = 0,
  VORHALT_INTEGRATOR_SEMI_IMPLICIT_EULER = 1,
  VORHALT_INTEGRATOR_EXPLICIT_EULER = 2,
  VORHALT_INTEGRATOR_UNREAL = 3,
  VORHALT_INTEGRATOR_PHYSX = 4,
  VORHALT_INTEGRATOR_JOLT = 5,
  VORHALT_INTEGRATOR_BULLET = 6,
  VORHALT_INTEGRATOR_GODOT = 7,
  VORHALT_INTEGRATOR_BOX2D_V2 = 8,
  VORHALT_INTEGRATOR_BOX2D_V3 = 9,
  VORHALT_INTEGRATOR_RAPIER = 10,
  VORHALT_INTEGRATOR_HAVOK = 11,
  VORHALT_INTEGRATOR_GODOT_JOLT = 12,
  VORHALT_INTEGRATOR_CHAOS = 13,
  VORHALT_INTEGRATOR_UNITY_2D = 14
};

typedef struct vorhalt_stepping {
  vorhalt_integrator integrator;
  // 0: the engine's default.
  int32_t steps_per_frame;
  // Unset: the engine's default.
  vorhalt_optional_double frame_time;
} vorhalt_stepping;

typedef struct vorhalt_sphere {
  vorhalt_vec3 center;
  double radius;
} vorhalt_sphere;

typedef struct vorhalt_box {
  vorhalt_vec3 center, half_extents;
  vorhalt_quaternion rotation;
} vorhalt_box;

typedef struct vorhalt_capsule {
  vorhalt_vec3 start, end;
  double radius;
} vorhalt_capsule;

// The sample in column c of row r is
//   origin + c * column_step + r * row_step + heights[r * columns + c] * up.
typedef struct vorhalt_height_field {
  vorhalt_vec3 origin, column_step, row_step;
  int32_t columns;
  uint32_t flip_diagonals;
  const double* heights;
  size_t height_count;
} vorhalt_height_field;

typedef uint32_t vorhalt_shape;
enum {
  VORHALT_SHAPE_SPHERE = 1,
  VORHALT_SHAPE_BOX = 2,
  VORHALT_SHAPE_CAPSULE = 3,
  VORHALT_SHAPE_HEIGHT_FIELD = 4
};

typedef struct vorhalt_obstacle {
  // The same in every element of an array.
  uint32_t struct_size;
  // Names one of the four shapes below. The others stay zero.
  vorhalt_shape shape;
  vorhalt_vec3 velocity;
  vorhalt_sphere sphere;
  vorhalt_box box;
  vorhalt_capsule capsule;
  vorhalt_height_field height_field;
  // In place of height_field.heights, at half the size. height_field.height_count counts them.
  const float* float_heights;
} vorhalt_obstacle;

// A soup of triangles. They may overlap, leave holes and be wound either way.
typedef struct vorhalt_mesh {
  // The same in every element of an array.
  uint32_t struct_size;
  // Must be 0, here and in every struct that has it.
  uint32_t reserved;
  // x, y, z for each vertex, measured from `origin`.
  const float* vertices;
  size_t vertex_count;
  // Three indices of vertices for each triangle.
  const uint32_t* triangles;
  size_t triangle_count;
  vorhalt_vec3 origin;
} vorhalt_mesh;

// The geometry of a game that never moves.
typedef struct vorhalt_level_def {
  uint32_t struct_size;
  uint32_t reserved;
  const vorhalt_mesh* meshes;
  size_t mesh_count;
  // None may have a velocity.
  const vorhalt_obstacle* obstacles;
  size_t obstacle_count;
  // Required with a height field. Unless it is zeros, a world with this level must have the same.
  vorhalt_vec3 up;
} vorhalt_level_def;

// A checked and indexed copy of a vorhalt_level_def. It never changes, and worlds share it.
typedef struct vorhalt_level vorhalt_level;

// The air at one height along `up`.
typedef struct vorhalt_air_layer {
  double height;
  // A factor on drag and lift. Unset: 1.
  vorhalt_optional_double density;
  // Added to the world's wind.
  vorhalt_vec3 wind;
} vorhalt_air_layer;

typedef struct vorhalt_world_def {
  uint32_t struct_size;
  // Not 0: a 2D game, in which every z is 0.
  uint32_t planar;
  // Zeros: none.
  vorhalt_vec3 gravity;
  // Acts through drag and spin alone.
  vorhalt_vec3 wind;
  // Zeros: against gravity, or +Y without gravity.
  vorhalt_vec3 up;
  vorhalt_stepping stepping;
  // Unset: no ground.
  vorhalt_optional_double ground_height;
  const vorhalt_obstacle* obstacles;
  size_t obstacle_count;
  // NULL: none. With a level, `obstacles` need hold only what moves.
  const vorhalt_level* level;
  // By rising height. The air changes linearly between layers, and not at all beyond the ends.
  const vorhalt_air_layer* air;
  size_t air_count;
} vorhalt_world_def;

// A checked and indexed copy of a vorhalt_world_def. It never changes.
typedef struct vorhalt_world vorhalt_world;

// ---- The shot

// A call takes NULL for a shooter at rest at the origin.
typedef struct vorhalt_shooter {
  uint32_t struct_size;
  uint32_t reserved;
  // The weapon's pivot, unless there is a mount_offset.
  vorhalt_vec3 position;
  vorhalt_vec3 velocity;
  // The index of the obstacle that is the shooter's own body.
  vorhalt_optional_int own_obstacle;
  vorhalt_quaternion hull_orientation;
  // Where the barrel points now, relative to the hull.
  vorhalt_angles present_aim;
  vorhalt_vec3 acceleration;
  // The hull turns right-handedly about this vector in world space, at a rate of its length.
  vorhalt_vec3 hull_degrees_per_second;
  // From `position` to the pivot, on the level hull that faces yaw 0.
  vorhalt_vec3 mount_offset;
} vorhalt_shooter;

// The way from a target's position now to each point in turn. The target stops at the last.
typedef struct vorhalt_timed_path {
  // From the state in the request: above 0, and rising.
  const double* times;
  // x, y, z for each time, in world space.
  const double* positions;
  // x, y, z for each time: the constant acceleration on the way there. NULL: zeros.
  const double* accelerations;
  size_t point_count;
} vorhalt_timed_path;

typedef struct vorhalt_target {
  uint32_t struct_size;
  uint32_t reserved;
  vorhalt_vec3 position, velocity, acceleration;
  double radius;
  // The index of the obstacle that is the target's own body.
  vorhalt_optional_int own_obstacle;
  // Takes the place of `velocity`. Zeros: none.
  vorhalt_timed_path path;
  // The velocity turns right-handedly about this vector, at a rate of its length.
  vorhalt_vec3 turn_degrees_per_second;
  // Set: a body whose centre stands this high over its floor. It falls, lands and stops at walls.
  vorhalt_optional_double standing_height;
  // Offsets from the centre in world space, best first, that aims go for in place of the centre.
  const vorhalt_vec3* aim_points;
  size_t aim_point_count;
  // Not 0: where the centre is hidden or just out of reach, any point within `radius` will do.
  uint64_t any_part;
} vorhalt_target;

typedef struct vorhalt_projectile {
  double mass;
  // Drag force = drag_factor * airspeed^2.
  double drag_factor;
  // Unset: the engine's defaults.
  vorhalt_optional_double linear_damping, max_speed;
  double radius;
  // Unset: 300 s.
  vorhalt_optional_double max_flight_time;
} vorhalt_projectile;

// An unguided rocket's. With one, the weapon's muzzle_speed may be 0.
typedef struct vorhalt_motor {
  double acceleration;
  // Unset: it never burns out.
  vorhalt_optional_double burn_time;
  // Not 0: it pushes along the velocity, and not along the direction in which it was aimed.
  uint32_t along_velocity;
  // Not 0: no gravity acts while it burns.
  uint32_t ignores_gravity;
} vorhalt_motor;

// A factor on the drag, by airspeed: linear between the points, and constant beyond the ends.
typedef struct vorhalt_drag_curve {
  // Rising.
  const double* airspeeds;
  const double* factors;
  size_t point_count;
} vorhalt_drag_curve;

// The Magnus force as games add it.
typedef struct vorhalt_spin {
  // In radians a second, they turn the velocity upwards, and right-handedly about `up`.
  double backspin, sidespin;
  // Per second.
  double decay;
} vorhalt_spin;

typedef uint32_t vorhalt_bounce_model;
enum {
  // As SCRIPTED.
  VORHALT_BOUNCE_MODEL_DEFAULT = 0,
  // v' = (1 - friction) vt - restitution vn, for the parts across and along the normal.
  VORHALT_BOUNCE_MODEL_SCRIPTED = 1,
  // A solid sphere with Coulomb friction, which picks up spin and rolls.
  VORHALT_BOUNCE_MODEL_RIGID_BALL = 2
};

// All zeros: no bounces. For a restitution and a friction of 0, name the model.
typedef struct vorhalt_bounce {
  double restitution, friction;
  vorhalt_bounce_model model;
  // Not 0: it stays at the point of impact for the rest of that step. Needs stepping.
  uint32_t drop_rest_of_step;
  // It comes to rest on a floor once it is slower than this. docs/bounces.md has the default.
  vorhalt_optional_double stop_speed;
  // The next strike after this many ends the flight. Unset: no such end.
  vorhalt_optional_int max_bounces;
} vorhalt_bounce;

typedef struct vorhalt_weapon {
  uint32_t struct_size;
  uint32_t reserved;
  double muzzle_speed;
  vorhalt_projectile projectile;
  // Unset: 1.
  vorhalt_optional_double charge, velocity_inheritance;
  double barrel_length;
  double fire_delay;
  // Relative to the hull. Unset: no limit.
  vorhalt_optional_double min_elevation_degrees, max_elevation_degrees;
  vorhalt_optional_double min_yaw_degrees, max_yaw_degrees;
  vorhalt_optional_double elevation_degrees_per_second, yaw_degrees_per_second;
  // Aims pass cover by this much more than the projectile's radius.
  double clearance;
  // A factor on the world's gravity. Errors call it weapon.projectile.gravity_scale. Unset: 1.
  vorhalt_optional_double gravity_scale;
  // Not 0: cover between the pivot and the muzzle blocks the shot.
  uint64_t solid_barrel;
  // The muzzle is this far along side = unit(direction x the hull's up), and along side x
  // direction.
  double barrel_side_offset, barrel_up_offset;
  // The standard deviation of the shot's direction on each axis across the aim, for hit chances.
  double spread_degrees;
  // The rest are the projectile's, and errors call them weapon.projectile.motor and so on. Zeros:
  // none.
  vorhalt_motor motor;
  vorhalt_drag_curve drag_curve;
  vorhalt_spin spin;
  // For simulations and vorhalt_solve_bounce. The other calls aim shots that strike nothing first.
  vorhalt_bounce bounce;
  // From the launch to the burst, which ends the flight. Unset: it bursts where it ends.
  vorhalt_optional_double fuse_time;
  // A burst within this of the target's surface, and in its sight, is a hit.
  double blast_radius;
} vorhalt_weapon;

typedef uint32_t vorhalt_selection;
enum {
  // The earliest.
  VORHALT_SELECTION_DEFAULT = 0,
  VORHALT_SELECTION_EARLIEST = 1,
  VORHALT_SELECTION_LATEST = 2,
  // Not for batches or lobs.
  VORHALT_SELECTION_ALL = 3
};

// ---- Answers

typedef uint32_t vorhalt_outcome;
enum {
  VORHALT_OUTCOME_HIT = 1,
  VORHALT_OUTCOME_OUT_OF_REACH = 2,
  VORHALT_OUTCOME_BLOCKED = 3,
  VORHALT_OUTCOME_OUTSIDE_LIMITS = 4,
  VORHALT_OUTCOME_POINT_BLANK = 5,
  VORHALT_OUTCOME_UNDECIDED = 6,
  VORHALT_OUTCOME_INVALID = 7
};

typedef struct vorhalt_aim {
  vorhalt_vec3 direction;
  vorhalt_angles angles;
  // What the game gives to the projectile that it spawns.
  vorhalt_vec3 launch_position, launch_velocity;
  double flight_time;
  vorhalt_vec3 hit_position;
  double muzzle_speed;
  double launch_time;
  vorhalt_angles hull_angles;
} vorhalt_aim;

// Zeros where nothing was struck.
typedef struct vorhalt_impact {
  double time;
  vorhalt_vec3 point, normal;
  // An index in the world's obstacles. Unset: the ground or the level.
  vorhalt_optional_int obstacle;
} vorhalt_impact;

// Which part of the level an impact struck. Zeros where it struck none.
typedef struct vorhalt_level_part {
  // An index in the level's meshes, and the number of the triangle in that mesh.
  vorhalt_optional_int mesh, triangle;
  // An index in the level's obstacles.
  vorhalt_optional_int obstacle;
} vorhalt_level_part;

typedef uint32_t vorhalt_hindrance;
enum {
  VORHALT_HINDRANCE_MIN_ELEVATION = 1,
  VORHALT_HINDRANCE_MAX_ELEVATION = 2,
  VORHALT_HINDRANCE_MIN_YAW = 3,
  VORHALT_HINDRANCE_MAX_YAW = 4,
  VORHALT_HINDRANCE_TURN_RATE = 5,
  VORHALT_HINDRANCE_GROUND = 6,
  VORHALT_HINDRANCE_OBSTACLE = 7,
  VORHALT_HINDRANCE_LEVEL = 8,
  // The burst would reach the shooter.
  VORHALT_HINDRANCE_OWN_BLAST = 9
};

typedef struct vorhalt_ruled_out_aim {
  vorhalt_aim aim;
  vorhalt_hindrance hindrance;
  uint32_t reserved;
  vorhalt_impact impact;
} vorhalt_ruled_out_aim;

typedef struct vorhalt_near_miss {
  vorhalt_aim aim;
  double distance;
  vorhalt_optional_double required_muzzle_speed;
} vorhalt_near_miss;

// What an intercept or a lob comes to.
typedef struct vorhalt_answer {
  uint32_t struct_size;
  vorhalt_outcome outcome;
  // The first aim. Zeros unless the outcome is HIT or POINT_BLANK.
  vorhalt_aim aim;
  // For VORHALT_SELECTION_ALL: the work limit ran out, so there may be more aims.
  uint32_t incomplete;
  uint32_t has_near_miss;
  vorhalt_near_miss near_miss;
  // A list is optional. The caller sets its array and capacity, and the call sets its count. That
  // is the full count, even where fewer fit.
  vorhalt_aim* aims;
  size_t aim_capacity, aim_count;
  vorhalt_ruled_out_aim* ruled_out;
  size_t ruled_out_capacity, ruled_out_count;
  // For a lob: no faster throw was considered. Otherwise 0.
  double max_muzzle_speed;
  // NULL, or room for ruled_out_capacity: what each entry of `ruled_out` struck.
  vorhalt_level_part* ruled_out_level_parts;
  // The index in the target's aim_points of the point that `aim` goes for, and the near miss.
  vorhalt_optional_int aim_point, near_miss_aim_point;
  // NULL, or room for aim_capacity and ruled_out_capacity: the same for each entry of those lists.
  vorhalt_optional_int* aim_points;
  vorhalt_optional_int* ruled_out_aim_points;
  // Set where the hit of `aim` is a burst: from its hit_position to the target's surface.
  vorhalt_optional_double blast_distance;
  // NULL, or room for aim_capacity and ruled_out_capacity: the same for each entry of those lists.
  vorhalt_optional_double* blast_distances;
  vorhalt_optional_double* ruled_out_blast_distances;
} vorhalt_answer;

// ---- What each call adds

typedef struct vorhalt_intercept_options {
  uint32_t struct_size;
  vorhalt_selection selection;
  // Not 0: leaves out the near miss, which costs many times as much as the verdict.
  uint32_t skip_near_miss;
  uint32_t reserved;
} vorhalt_intercept_options;

typedef uint32_t vorhalt_lob_shape;
enum {
  VORHALT_LOB_SHAPE_FLIGHT_TIME = 1,
  VORHALT_LOB_SHAPE_APEX_HEIGHT = 2,
  VORHALT_LOB_SHAPE_ELEVATION_DEGREES = 3,
  VORHALT_LOB_SHAPE_HORIZONTAL_SPEED = 4,
  VORHALT_LOB_SHAPE_LEAST_SPEED = 5
};

typedef struct vorhalt_lob {
  uint32_t struct_size;
  vorhalt_lob_shape shape;
  // The figure that the shape names. 0 for LEAST_SPEED.
  double value;
  vorhalt_selection selection;
  uint32_t reserved;
} vorhalt_lob;

// A column holds its figures for each row in turn. All but target_positions may be NULL.
typedef struct vorhalt_shot_group {
  uint32_t struct_size;
  vorhalt_selection selection;
  double target_radius;
  size_t rows;
  // x, y, z.
  const double* target_positions;
  const double* target_velocities;
  const double* target_accelerations;
  const double* shooter_positions;
  const double* shooter_velocities;
  // One a row. NULL: the weapon's.
  const double* charges;
  const double* fire_delays;
  // One a row: the index of an obstacle, or -1.
  const int32_t* shooter_own_obstacles;
  const int32_t* target_own_obstacles;
  // x, y, z, w.
  const double* hull_orientations;
  // Elevation and yaw.
  const double* present_aims;
  // One a row: an index into `paths`, or -1. Rows may share a path.
  const int32_t* target_paths;
  const vorhalt_timed_path* paths;
  size_t path_count;
  // x, y, z: each target's turn_degrees_per_second.
  const double* target_turns;
  // These hold for every target of the group, as in vorhalt_target.
  vorhalt_optional_double target_standing_height;
  const vorhalt_vec3* target_aim_points;
  size_t target_aim_point_count;
  uint64_t target_any_part;
  // x, y, z: each shooter's acceleration, hull_degrees_per_second and mount_offset.
  const double* shooter_accelerations;
  const double* hull_turns;
  const double* mount_offsets;
} vorhalt_shot_group;

// The caller's arrays, with room for every row. A row without an aim gets zeros.
typedef struct vorhalt_aim_columns {
  uint32_t struct_size;
  uint32_t reserved;
  vorhalt_outcome* outcomes;
  // x, y, z.
  double* directions;
  double* flight_times;
  // Each of these may be NULL.
  double* launch_positions;
  double* launch_velocities;
  double* launch_times;
  // Elevation and yaw.
  double* hull_angles;
  double* hit_positions;
  // For a row without an aim: what ruled out the one that the selection preferred. Otherwise 0.
  vorhalt_hindrance* hindrances;
  // An index into target_aim_points, or -1.
  int32_t* aim_points;
} vorhalt_aim_columns;

typedef uint32_t vorhalt_launch;
enum {
  VORHALT_LAUNCH_DIRECTION = 1,
  VORHALT_LAUNCH_ANGLES = 2,
  // A shot already in flight, at the shooter's position.
  VORHALT_LAUNCH_VELOCITY = 3
};

typedef struct vorhalt_simulation {
  uint32_t struct_size;
  // Names one of the next three fields. The others stay zero.
  vorhalt_launch launch;
  vorhalt_vec3 direction;
  vorhalt_angles angles;
  vorhalt_vec3 launch_velocity;
  // At most one of the two. Neither: 33 samples.
  vorhalt_optional_int sample_count;
  vorhalt_optional_double sample_interval;
} vorhalt_simulation;

typedef uint32_t vorhalt_flight_end;
enum {
  VORHALT_FLIGHT_END_TIME = 1,
  VORHALT_FLIGHT_END_GROUND = 2,
  VORHALT_FLIGHT_END_OBSTACLE = 3,
  VORHALT_FLIGHT_END_TARGET = 4,
  VORHALT_FLIGHT_END_LEVEL = 5,
  VORHALT_FLIGHT_END_FUSE = 6,
  // A bouncing projectile has come to rest.
  VORHALT_FLIGHT_END_REST = 7
};

typedef struct vorhalt_flight_state {
  double time;
  vorhalt_vec3 position, velocity;
} vorhalt_flight_state;

typedef struct vorhalt_closest_approach {
  vorhalt_flight_state projectile;
  vorhalt_vec3 target_position;
  double distance;
} vorhalt_closest_approach;

// The strikes that a flight went on from, in order. A list, as in vorhalt_answer.
typedef struct vorhalt_bounce_list {
  vorhalt_impact* impacts;
  size_t capacity, count;
  // NULL, or room for `capacity`: what each entry of `impacts` struck.
  vorhalt_level_part* level_parts;
} vorhalt_bounce_list;

typedef struct vorhalt_trajectory {
  uint32_t struct_size;
  vorhalt_flight_end ended_by;
  vorhalt_flight_state end, apex;
  // Zeros where the call had no target.
  vorhalt_closest_approach closest_approach;
  vorhalt_impact impact;
  // A list, as in vorhalt_answer.
  vorhalt_flight_state* samples;
  size_t sample_capacity, sample_count;
  // Of `impact`.
  vorhalt_level_part level_part;
  vorhalt_bounce_list bounces;
} vorhalt_trajectory;

// ---- Throws that bounce

// An aim with the fields that vorhalt_aim could not gain. Zeros where there is none.
typedef struct vorhalt_full_aim {
  vorhalt_aim aim;
  // The index in the target's aim_points of the point that it goes for.
  vorhalt_optional_int aim_point;
  // Set where the hit is a burst: from hit_position to the target's surface.
  vorhalt_optional_double blast_distance;
} vorhalt_full_aim;

typedef struct vorhalt_bounce_options {
  uint32_t struct_size;
  // For bank shots: the hit comes after at least this many bounces.
  int32_t min_bounces;
  // The throw may have any charge from this up to the weapon's. Unset: the weapon's alone.
  vorhalt_optional_double min_charge;
} vorhalt_bounce_options;

typedef struct vorhalt_bounce_answer {
  uint32_t struct_size;
  // HIT, or UNDECIDED where the search found none. Any other outcome is certain.
  vorhalt_outcome outcome;
  // Its hit_position and flight_time are those of the burst or the contact.
  vorhalt_full_aim shot;
  // The share of throws that still hit under the weapon's spread, or half a degree if that is more.
  double hit_chance;
  vorhalt_bounce_list bounces;
  // Without a hit: the throw that came closest, and by how much it missed.
  uint64_t has_closest;
  vorhalt_full_aim closest;
  double closest_distance;
} vorhalt_bounce_answer;

// ---- Hit chances

typedef struct vorhalt_observation {
  // Relative to the state in the request, so at most 0.
  double time;
  vorhalt_vec3 position;
} vorhalt_observation;

// Every hold_time the target draws an acceleration, and adds it to its own.
typedef struct vorhalt_random_acceleration {
  double max_acceleration;
  // Required.
  double max_speed;
  // Unset: 0.25 s.
  vorhalt_optional_double hold_time;
  // 0: the draws and the speed limit lie across `up`.
  uint64_t airborne;
} vorhalt_random_acceleration;

// The target's velocity turns right-handedly about the axis.
typedef struct vorhalt_steady_turn {
  double degrees_per_second;
  // The standard deviation of that rate, where it is not known exactly.
  double deviation_degrees_per_second;
  // Zeros: `up`, or +Z in a planar world whose `up` lies in the plane.
  vorhalt_vec3 axis;
} vorhalt_steady_turn;

// From the target's position straight to each waypoint in turn. The target stops at the last.
typedef struct vorhalt_weighted_path {
  const vorhalt_vec3* waypoints;
  size_t waypoint_count;
  // Unset: the target's present speed.
  vorhalt_optional_double speed;
  // The path's probability is its share of all the weights. Unset: 1.
  vorhalt_optional_double weight;
} vorhalt_weighted_path;

// The target takes one of these.
typedef struct vorhalt_weighted_paths {
  const vorhalt_weighted_path* paths;
  size_t path_count;
} vorhalt_weighted_paths;

typedef uint32_t vorhalt_motion;
enum {
  VORHALT_MOTION_PRESENT_COURSE = 0,
  VORHALT_MOTION_RANDOM_ACCELERATION = 1,
  VORHALT_MOTION_STEADY_TURN = 2,
  VORHALT_MOTION_WEIGHTED_PATHS = 3
};

typedef struct vorhalt_chance_options {
  uint32_t struct_size;
  // Names at most one of the next three fields, which holds where the history is too short to learn
  // from. The others stay zero.
  vorhalt_motion motion;
  vorhalt_random_acceleration random_acceleration;
  vorhalt_steady_turn steady_turn;
  vorhalt_weighted_paths weighted_paths;
  // The target's past, oldest first and at any spacing. Its habits are learnt from this.
  const vorhalt_observation* history;
  size_t history_count;
  // Not 0: the target's velocity is the true one, even if it is zero, and overrules the history.
  uint64_t velocity_known;
  // One seed gives one answer.
  int64_t seed;
  // The futures on which each chance is estimated. Unset: 2,500.
  vorhalt_optional_int sample_count;
  // Set: the aim gets a random error of the size that yields this chance. Vary the seed.
  vorhalt_optional_double wanted_hit_chance;
} vorhalt_chance_options;

// Where the target's futures came from. The last three are learnt from the history.
typedef uint32_t vorhalt_motion_basis;
enum {
  VORHALT_MOTION_BASIS_PRESENT_COURSE = 1,
  VORHALT_MOTION_BASIS_STATED = 2,
  VORHALT_MOTION_BASIS_STRAIGHT = 3,
  VORHALT_MOTION_BASIS_PERIODIC = 4,
  VORHALT_MOTION_BASIS_IRREGULAR = 5
};

typedef struct vorhalt_chance_answer {
  uint32_t struct_size;
  // HIT: there is an aim, however small its chance.
  vorhalt_outcome outcome;
  // What to fire, for HIT and POINT_BLANK. The game adds the weapon's spread.
  vorhalt_full_aim shot;
  double hit_chance;
  // Of hit_chance, from sampling alone.
  double standard_error;
  // That of vorhalt_solve_intercept's aim, on the same futures. 0 where it has none.
  double intercept_hit_chance;
  vorhalt_motion_basis motion_basis;
  uint32_t reserved;
  // For a wanted chance: the standard deviation of the aim error on each axis.
  double aim_error_degrees;
  // Without the aim error.
  vorhalt_full_aim best_shot;
  double best_hit_chance;
} vorhalt_chance_answer;

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#endif  // VORHALT_VORHALT_TYPES_H_
