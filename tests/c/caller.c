// The C interface as a C program sees it: answers worked out by hand, mistakes, and callers that
// are older or newer than the library.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vorhalt/vorhalt.h>

static int failures = 0;
static vorhalt_error error;

static void Expect(int holds, const char* text, int line) {
  if (holds) return;
  printf("line %d: %s (last error: '%s')\n", line, text, error.message);
  ++failures;
}

#define EXPECT(condition) Expect(condition, #condition, __LINE__)
#define EXPECT_REFUSED(call, name) \
  EXPECT((call) == VORHALT_INVALID_ARGUMENT && strcmp(error.field, name) == 0)

static int Near(vorhalt_vec3 v, double x, double y, double z) {
  return fabs(v.x - x) + fabs(v.y - y) + fabs(v.z - z) < 1e-6;
}

// Under a gravity of 10, a throw at (20, 15) comes down 60 away after 3 s, and one at (15, 20)
// after 4 s. Both have the speed 25.
static const vorhalt_world_def kField = {sizeof kField, .gravity = {0, -10, 0}};
static const vorhalt_weapon kBow = {sizeof kBow, .muzzle_speed = 25};
static const vorhalt_target kTarget = {sizeof kTarget, .position = {60, 0, 0}};
static vorhalt_world* field;

static vorhalt_status Solve(const void* weapon, const void* target, void* answer) {
  return vorhalt_solve_intercept(field, NULL, weapon, target, NULL, answer, &error);
}

static void SolvesIntercepts(void) {
  const vorhalt_intercept_options all = {sizeof all, .selection = VORHALT_SELECTION_ALL};
  vorhalt_aim aims[2] = {{.flight_time = -1}, {.flight_time = -1}};
  vorhalt_answer answer = {sizeof answer, .aims = aims, .aim_capacity = 1};
  EXPECT(vorhalt_solve_intercept(field, NULL, &kBow, &kTarget, &all, &answer, NULL) == VORHALT_OK);
  EXPECT(answer.outcome == VORHALT_OUTCOME_HIT && Near(answer.aim.launch_velocity, 20, 15, 0));
  EXPECT(answer.aim_count == 2 && aims[1].flight_time == -1);
  answer.aim_capacity = 2;
  EXPECT(vorhalt_solve_intercept(field, NULL, &kBow, &kTarget, &all, &answer, NULL) == VORHALT_OK);
  EXPECT(Near(aims[1].launch_velocity, 15, 20, 0));

  // The range is 62.5, and 90 takes a speed of 30. Nothing is left of the last answer.
  const vorhalt_target far = {sizeof far, .position = {90, 0, 0}};
  EXPECT(Solve(&kBow, &far, &answer) == VORHALT_OK && error.message[0] == 0 && error.row == -1);
  EXPECT(answer.outcome == VORHALT_OUTCOME_OUT_OF_REACH && answer.aim_count == 0);
  EXPECT(Near(answer.aim.direction, 0, 0, 0) && answer.has_near_miss);
  EXPECT(fabs(answer.near_miss.required_muzzle_speed.value - 30) < 1e-3);
}

static void SolvesBatches(void) {
  const double targets[] = {60, 0, 0, 0, NAN, 0, 90, 0, 0};
  vorhalt_outcome outcomes[3];
  double directions[9], times[3];
  vorhalt_shot_group group = {sizeof group, .rows = 3, .target_positions = targets};
  vorhalt_aim_columns aims = {sizeof aims, .outcomes = outcomes, .directions = directions,
                              .flight_times = times};
  EXPECT(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &error) ==
         VORHALT_INVALID_ROWS);
  EXPECT(error.row == 1 && strcmp(error.field, "target_positions[4]") == 0);
  EXPECT(outcomes[0] == VORHALT_OUTCOME_HIT && fabs(times[0] - 3) < 1e-9);
  EXPECT(outcomes[1] == VORHALT_OUTCOME_INVALID && outcomes[2] == VORHALT_OUTCOME_OUT_OF_REACH);

  aims.directions = NULL;
  EXPECT_REFUSED(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &error),
                 "aims.directions");
  group.target_positions = NULL;
  EXPECT_REFUSED(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &error),
                 "target_positions");
  group.rows = SIZE_MAX;
  EXPECT_REFUSED(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &error), "rows");
  group.rows = 0;
  EXPECT(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &error) == VORHALT_OK);
}

static void LobsAndSimulates(void) {
  vorhalt_lob lob = {sizeof lob, .shape = VORHALT_LOB_SHAPE_FLIGHT_TIME, .value = 4};
  vorhalt_answer answer = {.struct_size = sizeof answer};
  EXPECT(vorhalt_solve_lob(field, NULL, NULL, &kTarget, &lob, &answer, &error) == VORHALT_OK);
  EXPECT(Near(answer.aim.launch_velocity, 15, 20, 0));
  lob.shape = VORHALT_LOB_SHAPE_LEAST_SPEED;
  EXPECT_REFUSED(vorhalt_solve_lob(field, NULL, NULL, &kTarget, &lob, &answer, &error), "value");
  lob.shape = 6;
  EXPECT_REFUSED(vorhalt_solve_lob(field, NULL, NULL, &kTarget, &lob, &answer, &error), "shape");

  vorhalt_simulation flight = {sizeof flight, .launch = VORHALT_LAUNCH_VELOCITY,
                               .launch_velocity = {15, 20, 0}, .sample_interval = {1, 1}};
  vorhalt_flight_state samples[2];
  vorhalt_trajectory path = {sizeof path, .samples = samples, .sample_capacity = 2};
#define SIMULATE() vorhalt_simulate_trajectory(field, NULL, NULL, NULL, &flight, &path, &error)
  EXPECT(SIMULATE() == VORHALT_OK && path.ended_by == VORHALT_FLIGHT_END_TIME);
  EXPECT(Near(path.apex.position, 30, 20, 0) && Near(samples[1].position, 15, 15, 0));
  EXPECT(path.sample_count == 301);
  path.samples = NULL;
  EXPECT_REFUSED(SIMULATE(), "trajectory.samples");
  flight.sample_count = (vorhalt_optional_int){5, 1};
  EXPECT_REFUSED(SIMULATE(), "sample_interval");
  flight.angles.yaw_degrees = 90;
  EXPECT_REFUSED(SIMULATE(), "angles");
  flight.launch = 0;
  EXPECT_REFUSED(SIMULATE(), "launch");
}

// Dropped from 5 up, it lands after 1 s at a speed of 10, and is back down 1 s later.
static void Bounces(void) {
  const vorhalt_world_def def = {sizeof def, .gravity = {0, -10, 0}, .ground_height = {-5, 1}};
  const vorhalt_weapon grenade = {sizeof grenade, .muzzle_speed = 12, .bounce = {0.5},
                                  .fuse_time = {2.25, 1}, .blast_radius = 2};
  const vorhalt_simulation toss = {sizeof toss, .launch = VORHALT_LAUNCH_VELOCITY,
                                   .launch_velocity = {3, 0, 0}};
  vorhalt_world* yard;
  EXPECT(vorhalt_world_create(&def, &yard, &error) == VORHALT_OK);
  vorhalt_impact impacts[8];
  vorhalt_trajectory path = {sizeof path, .bounces = {impacts, 8}};
  EXPECT(vorhalt_simulate_trajectory(yard, NULL, &grenade, NULL, &toss, &path, &error) ==
         VORHALT_OK);
  EXPECT(path.ended_by == VORHALT_FLIGHT_END_FUSE && path.bounces.count == 2);
  EXPECT(Near(impacts[1].point, 6, -5, 0) && Near(path.end.position, 6.75, -4.6875, 0));

  const vorhalt_target target = {sizeof target, .position = {20, -4, 0}};
  const vorhalt_bounce_options options = {sizeof options, .min_charge = {0.5, 1}};
  vorhalt_bounce_answer answer = {sizeof answer, .bounces = {impacts, 8}};
  vorhalt_status status =
      vorhalt_solve_bounce(yard, NULL, &grenade, &target, &options, &answer, &error);
  EXPECT(status == VORHALT_OK && answer.outcome == VORHALT_OUTCOME_HIT);
  EXPECT(fabs(answer.shot.aim.hit_position.x - 20) <= 2);
  vorhalt_world_destroy(yard);
}

// The target goes one of two ways, which no one shot covers.
static void WeighsChances(void) {
  const vorhalt_target target = {sizeof target, .position = {30, 0, 0}, .radius = 1};
  const vorhalt_vec3 left = {30, 0, -20}, right = {30, 0, 20};
  const vorhalt_weighted_path paths[] = {{&left, 1, .speed = {5, 1}, .weight = {3, 1}},
                                         {&right, 1, .speed = {5, 1}}};
  const vorhalt_chance_options options = {sizeof options, .motion = VORHALT_MOTION_WEIGHTED_PATHS,
                                          .weighted_paths = {paths, 2}};
  vorhalt_chance_answer answer = {.struct_size = sizeof answer};
  EXPECT(vorhalt_maximize_hit_chance(field, NULL, &kBow, &target, &options, &answer, &error) ==
         VORHALT_OK);
  EXPECT(fabs(answer.hit_chance - 0.75) < 0.03 && answer.shot.aim.direction.z < 0);
}

static void RefusesMistakes(void) {
  vorhalt_answer answer = {sizeof answer, .outcome = 99};
  vorhalt_weapon weapon = kBow;
  weapon.projectile.mass = -1;
  EXPECT_REFUSED(Solve(&weapon, &kTarget, &answer), "weapon.projectile.mass");
  EXPECT(strstr(error.message, "weapon.projectile.mass is -1; it must be") == error.message);
  weapon.charge.value = 0.5;
  EXPECT_REFUSED(Solve(&weapon, &kTarget, &answer), "weapon.charge");
  weapon.reserved = 1;
  EXPECT_REFUSED(Solve(&weapon, &kTarget, &answer), "weapon.reserved");
  const uint32_t sizes[] = {0, sizeof(void*), sizeof weapon - 1, 0xCCCCCCC0};
  for (int i = 0; i < 4; ++i) {
    weapon.struct_size = sizes[i];
    EXPECT_REFUSED(Solve(&weapon, &kTarget, &answer), "weapon.struct_size");
  }
  EXPECT_REFUSED(Solve(NULL, &kTarget, &answer), "weapon.muzzle_speed");
  EXPECT_REFUSED(Solve(&kBow, NULL, &answer), "target");
  EXPECT_REFUSED(Solve(&kBow, &kTarget, NULL), "answer");
  EXPECT_REFUSED(vorhalt_solve_intercept(NULL, NULL, &kBow, &kTarget, NULL, &answer, &error),
                 "world");
  EXPECT(answer.outcome == 99);
}

static void RefusesBadWorlds(void) {
  const vorhalt_obstacle ball = {sizeof ball, .shape = VORHALT_SHAPE_SPHERE, .sphere.radius = 1};
  vorhalt_obstacle obstacles[] = {ball, ball};
  vorhalt_world_def def = {sizeof def, .stepping.steps_per_frame = 2};
  vorhalt_world* world = field;
#define CREATE() vorhalt_world_create(&def, &world, &error)
  EXPECT_REFUSED(CREATE(), "world.stepping.integrator");
  EXPECT(world == NULL);
  def.obstacle_count = 2;
  EXPECT_REFUSED(CREATE(), "world.obstacles");
  def.obstacles = obstacles;
  obstacles[1].shape = VORHALT_SHAPE_BOX;
  EXPECT_REFUSED(CREATE(), "world.obstacles[1].sphere");
  obstacles[1].shape = 0;
  EXPECT_REFUSED(CREATE(), "world.obstacles[1].shape");
  obstacles[1] = (vorhalt_obstacle){sizeof ball, .shape = VORHALT_SHAPE_HEIGHT_FIELD,
                                    .height_field.heights = &ball.sphere.radius,
                                    .height_field.height_count = SIZE_MAX};
  EXPECT_REFUSED(CREATE(), "world.obstacles[1].height_field.heights");
  obstacles[1].struct_size -= 8;
  EXPECT_REFUSED(CREATE(), "world.obstacles[1].struct_size");
  def.obstacle_count = SIZE_MAX;
  EXPECT_REFUSED(CREATE(), "world.obstacles");
  EXPECT_REFUSED(vorhalt_world_create(NULL, &world, &error), "world");
  EXPECT_REFUSED(vorhalt_world_create(&kField, NULL, &error), "world");
  vorhalt_world_destroy(NULL);
}

// The bytes after each shorter struct are not its own: they must be neither read nor written.
static void ServesAnOlderCaller(void) {
  vorhalt_weapon weapon;
  vorhalt_answer answer, before;
  memset(&weapon, 0xFF, sizeof weapon);
  memcpy(&weapon, &kBow, offsetof(vorhalt_weapon, projectile));
  weapon.struct_size = offsetof(vorhalt_weapon, projectile);
  memset(&answer, 0xFF, sizeof answer);
  const size_t size = answer.struct_size = offsetof(vorhalt_answer, incomplete);
  before = answer;
  EXPECT(Solve(&weapon, &kTarget, &answer) == VORHALT_OK);
  EXPECT(answer.struct_size == size && Near(answer.aim.launch_velocity, 20, 15, 0));
  EXPECT(memcmp((char*)&answer + size, (char*)&before + size, sizeof answer - size) == 0);
}

static void ServesANewerCaller(void) {
  struct {
    vorhalt_weapon known;
    double spin;
  } weapon = {kBow, 0};
  struct {
    vorhalt_answer known;
    double energy;
  } answer = {{.struct_size = sizeof answer}, 0};
  weapon.known.struct_size = sizeof weapon;
  EXPECT(Solve(&weapon, &kTarget, &answer) == VORHALT_OK);
  EXPECT(Near(answer.known.aim.launch_velocity, 20, 15, 0));
  EXPECT(answer.known.struct_size == sizeof answer && answer.energy == 0);
  weapon.spin = 1;
  EXPECT_REFUSED(Solve(&weapon, &kTarget, &answer), "weapon");
}

// The second of two balls sits on the apex of the low arc.
static void StepsThroughObstaclesOfAnySize(size_t size) {
  char* array = calloc(2, size);
  for (int i = 0; i < 2; ++i) {
    const vorhalt_obstacle ball = {size, .shape = VORHALT_SHAPE_SPHERE,
                                   .sphere = {{30, i == 0 ? 50 : 11.25, 0}, 1}};
    memcpy(array + i * size, &ball, size < sizeof ball ? size : sizeof ball);
  }
  vorhalt_world_def def = kField;
  def.obstacles = (const void*)array;
  def.obstacle_count = 2;
  vorhalt_world* world;
  EXPECT(vorhalt_world_create(&def, &world, &error) == VORHALT_OK);
  free(array);

  vorhalt_ruled_out_aim low = {.hindrance = 0};
  vorhalt_answer answer = {sizeof answer, .ruled_out = &low, .ruled_out_capacity = 1};
  EXPECT(vorhalt_solve_intercept(world, NULL, &kBow, &kTarget, NULL, &answer, NULL) == VORHALT_OK);
  EXPECT(Near(answer.aim.launch_velocity, 15, 20, 0) && answer.ruled_out_count == 1);
  EXPECT(low.hindrance == VORHALT_HINDRANCE_OBSTACLE && low.impact.obstacle.value == 1);
  vorhalt_world_destroy(world);
}

// A wall 19 high. Halfway the two arcs are 11.25 and 20 high, so the low one meets its second
// triangle.
static const float kVertices[] = {0, 0, -5, 0, 0, 5, 0, 19, 5, 0, 19, -5};
static const uint32_t kTriangles[] = {0, 1, 2, 0, 2, 3};

static vorhalt_mesh Wall(void) {
  const vorhalt_mesh wall = {sizeof wall,         .vertices = kVertices,
                             .vertex_count = 4,   .triangles = kTriangles,
                             .triangle_count = 2, .origin = {30, 0, 0}};
  return wall;
}

// A plateau 2 high, from 70 to 10 behind the shooter.
static vorhalt_obstacle Plateau(void) {
  static const float kHeights[] = {2, 2, 2, 2};
  const vorhalt_obstacle plateau = {
      sizeof plateau, .shape = VORHALT_SHAPE_HEIGHT_FIELD, .float_heights = kHeights,
      .height_field = {{-70, 0, -5}, {60, 0, 0}, {0, 0, 10}, 2, .height_count = 4}};
  return plateau;
}

// The wall is its mesh 1, after an empty one. The caller's meshes have this size.
static vorhalt_level* CreateLevel(size_t mesh_size) {
  vorhalt_mesh meshes[] = {{.struct_size = 0}, Wall()};
  char* array = calloc(2, mesh_size);
  for (int i = 0; i < 2; ++i) {
    meshes[i].struct_size = mesh_size;
    memcpy(array + i * mesh_size, &meshes[i], sizeof meshes[i]);
  }
  const vorhalt_obstacle plateau = Plateau();
  const vorhalt_level_def def = {sizeof def,          .meshes = (const void*)array,
                                 .mesh_count = 2,     .obstacles = &plateau,
                                 .obstacle_count = 1, .up = {0, 1, 0}};
  vorhalt_level* level;
  EXPECT(vorhalt_level_create(&def, &level, &error) == VORHALT_OK);
  free(array);
  return level;
}

static vorhalt_world* CreateWorld(const vorhalt_level* level, const vorhalt_obstacle* door) {
  const vorhalt_world_def def = {sizeof def, .gravity = {0, -10, 0}, .obstacles = door,
                                 .obstacle_count = door != NULL, .level = level};
  vorhalt_world* world;
  EXPECT(vorhalt_world_create(&def, &world, &error) == VORHALT_OK);
  return world;
}

static int Is(vorhalt_optional_int index, int value) {
  return index.is_set && index.value == value;
}

static void WorldsShareALevelAndOutliveIt(size_t mesh_size) {
  const vorhalt_obstacle door = {sizeof door, .shape = VORHALT_SHAPE_SPHERE,
                                 .sphere = {{30, 20, 0}, 0.5}};
  vorhalt_level* level = CreateLevel(mesh_size);
  vorhalt_world* open = CreateWorld(level, NULL);
  vorhalt_world* shut = CreateWorld(level, &door);
  vorhalt_level_destroy(level);

  vorhalt_ruled_out_aim aims[2];
  vorhalt_level_part parts[2] = {{.mesh = {7, 1}}, {.mesh = {7, 1}}};
  vorhalt_answer answer = {sizeof answer, .ruled_out = aims, .ruled_out_capacity = 1,
                           .ruled_out_level_parts = parts};
#define SOLVE(world) vorhalt_solve_intercept(world, NULL, &kBow, &kTarget, NULL, &answer, &error)
  EXPECT(SOLVE(open) == VORHALT_OK && Near(answer.aim.launch_velocity, 15, 20, 0));
  EXPECT(aims[0].hindrance == VORHALT_HINDRANCE_LEVEL && !aims[0].impact.obstacle.is_set);
  EXPECT(Near(aims[0].impact.point, 30, 11.25, 0));
  EXPECT(Is(parts[0].mesh, 1) && Is(parts[0].triangle, 1) && !parts[0].obstacle.is_set);
  vorhalt_world_destroy(open);

  EXPECT(SOLVE(shut) == VORHALT_OK && answer.outcome == VORHALT_OUTCOME_BLOCKED);
  EXPECT(answer.ruled_out_count == 2 && Is(parts[1].mesh, 7));
  answer.ruled_out_capacity = 2;
  EXPECT(SOLVE(shut) == VORHALT_OK && Is(aims[1].impact.obstacle, 0) && !parts[1].mesh.is_set);
  vorhalt_world_destroy(shut);
}

static void NamesWhatAFlightStruck(const vorhalt_world* world) {
  vorhalt_simulation flight = {sizeof flight, .launch = VORHALT_LAUNCH_VELOCITY,
                               .launch_velocity = {20, 10, 0}};
  vorhalt_trajectory path = {.struct_size = sizeof path};
#define FLY() vorhalt_simulate_trajectory(world, NULL, NULL, NULL, &flight, &path, &error)
  EXPECT(FLY() == VORHALT_OK && path.ended_by == VORHALT_FLIGHT_END_LEVEL);
  EXPECT(Is(path.level_part.mesh, 1) && Is(path.level_part.triangle, 0));
  // 11 t - 5 t^2 comes down to 2 at t = 2.
  flight.launch_velocity = (vorhalt_vec3){-20, 11, 0};
  EXPECT(FLY() == VORHALT_OK && Near(path.impact.point, -40, 2, 0));
  EXPECT(Is(path.level_part.obstacle, 0) && !path.level_part.mesh.is_set);
}

static void GivesTheDetailsOfABatch(const vorhalt_world* world) {
  vorhalt_outcome outcome;
  vorhalt_hindrance hindrance;
  vorhalt_angles angles;
  vorhalt_vec3 direction, hit;
  double time;
  vorhalt_weapon bow = kBow;
  const vorhalt_shot_group group = {sizeof group, .rows = 1,
                                    .target_positions = &kTarget.position.x};
  const vorhalt_aim_columns aims = {sizeof aims,
                                    .outcomes = &outcome,
                                    .directions = &direction.x,
                                    .flight_times = &time,
                                    .hull_angles = &angles.elevation_degrees,
                                    .hit_positions = &hit.x,
                                    .hindrances = &hindrance};
#define BATCH() vorhalt_solve_intercept_batch(world, &bow, &group, &aims, &error)
  // The high arc passes 1 over the wall.
  bow.clearance = 0.9;
  EXPECT(BATCH() == VORHALT_OK && hindrance == 0 && Near(hit, 60, 0, 0));
  EXPECT(fabs(angles.elevation_degrees - 53.130102) < 1e-6 && fabs(angles.yaw_degrees - 90) < 1e-6);
  bow.clearance = 1.1;
  EXPECT(BATCH() == VORHALT_OK && outcome == VORHALT_OUTCOME_BLOCKED);
  EXPECT(hindrance == VORHALT_HINDRANCE_LEVEL);

  // With four times the gravity and twice the speed, the same arc takes half the time.
  bow = (vorhalt_weapon){sizeof bow, .muzzle_speed = 50, .gravity_scale = {4, 1}};
  EXPECT(BATCH() == VORHALT_OK && Near(direction, 0.6, 0.8, 0) && fabs(time - 2) < 1e-9);
  bow.gravity_scale.is_set = 0;
  EXPECT_REFUSED(BATCH(), "weapon.projectile.gravity_scale");
}

static void RefusesBadMeshes(vorhalt_level* level) {
  vorhalt_mesh meshes[] = {Wall(), Wall()};
  vorhalt_level_def def = {sizeof def, .mesh_count = 2};
#define CREATE_LEVEL() vorhalt_level_create(&def, &level, &error)
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes");
  EXPECT(level == NULL);
  def.meshes = meshes;
  meshes[1].vertex_count = 3;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes[1].triangles[5]");
  meshes[1].triangle_count = SIZE_MAX / 3 + 1;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes[1].triangles");
  meshes[1].vertices = NULL;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes[1].vertices");
  meshes[1].reserved = 1;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes[1].reserved");
  meshes[1].struct_size += 8;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes[1].struct_size");
  def.mesh_count = SIZE_MAX;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.meshes");
  EXPECT_REFUSED(vorhalt_level_create(NULL, &level, &error), "level");
  EXPECT_REFUSED(vorhalt_level_create(&def, NULL, &error), "level");
  vorhalt_level_destroy(NULL);
}

static void RefusesBadObstacles(void) {
  vorhalt_obstacle obstacle = Plateau();
  vorhalt_level_def def = {sizeof def, .obstacles = &obstacle, .obstacle_count = 1};
  vorhalt_level* level;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.up");
  obstacle.velocity.x = 1;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.obstacles[0].velocity");
  obstacle.height_field.height_count = SIZE_MAX;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.obstacles[0].float_heights");
  obstacle = Plateau();
  obstacle.height_field.heights = &kTarget.position.x;
  EXPECT_REFUSED(CREATE_LEVEL(), "level.obstacles[0].float_heights");
  obstacle = (vorhalt_obstacle){sizeof obstacle, .shape = VORHALT_SHAPE_SPHERE,
                                .float_heights = kVertices};
  EXPECT_REFUSED(CREATE_LEVEL(), "level.obstacles[0].float_heights");
}

static void UsesLevels(void) {
  WorldsShareALevelAndOutliveIt(sizeof(vorhalt_mesh));
  WorldsShareALevelAndOutliveIt(sizeof(vorhalt_mesh) + 16);
  vorhalt_level* level = CreateLevel(sizeof(vorhalt_mesh));
  vorhalt_world* world = CreateWorld(level, NULL);
  NamesWhatAFlightStruck(world);
  GivesTheDetailsOfABatch(world);
  RefusesBadMeshes(level);
  RefusesBadObstacles();
  vorhalt_world_destroy(world);
  vorhalt_level_destroy(level);
}

// Compiled callers depend on these: the sizes of the structs in arrays, and in each struct that may
// grow, the place of the last field that the first release had.
static void KeepsItsLayout(void) {
  if (sizeof(void*) != 8) return;
  EXPECT(sizeof(vorhalt_error) == 512 && sizeof(vorhalt_aim) == 152);
  EXPECT(sizeof(vorhalt_ruled_out_aim) == 224 && sizeof(vorhalt_flight_state) == 56);
  EXPECT(offsetof(vorhalt_obstacle, height_field.height_count) == 288);
  EXPECT(offsetof(vorhalt_world_def, obstacle_count) == 128);
  EXPECT(offsetof(vorhalt_shooter, present_aim) == 96);
  EXPECT(offsetof(vorhalt_target, own_obstacle) == 88);
  EXPECT(offsetof(vorhalt_weapon, yaw_degrees_per_second) == 216);
  EXPECT(offsetof(vorhalt_answer, ruled_out_count) == 384);
  EXPECT(offsetof(vorhalt_intercept_options, skip_near_miss) == 8);
  EXPECT(offsetof(vorhalt_lob, selection) == 16);
  EXPECT(offsetof(vorhalt_shot_group, present_aims) == 104);
  EXPECT(offsetof(vorhalt_aim_columns, launch_times) == 48);
  EXPECT(offsetof(vorhalt_simulation, sample_interval) == 80);
  EXPECT(offsetof(vorhalt_trajectory, sample_count) == 288);
}

int main(void) {
  EXPECT(strcmp(vorhalt_version(), EXPECTED_VERSION) == 0);
  EXPECT(vorhalt_world_create(&kField, &field, &error) == VORHALT_OK);
  SolvesIntercepts();
  SolvesBatches();
  LobsAndSimulates();
  Bounces();
  WeighsChances();
  RefusesMistakes();
  RefusesBadWorlds();
  ServesAnOlderCaller();
  ServesANewerCaller();
  StepsThroughObstaclesOfAnySize(offsetof(vorhalt_obstacle, box));
  StepsThroughObstaclesOfAnySize(sizeof(vorhalt_obstacle) + 16);
  UsesLevels();
  KeepsItsLayout();
  vorhalt_world_destroy(field);
  return failures > 0;
}
