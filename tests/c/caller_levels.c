// Levels through the C interface.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "caller.h"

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
  EXPECT(vorhalt_level_create(&def, &level, &last_error) == VORHALT_OK);
  free(array);
  return level;
}

static vorhalt_world* CreateWorld(const vorhalt_level* level, const vorhalt_obstacle* door) {
  const vorhalt_world_def def = {sizeof def, .gravity = {0, -10, 0}, .obstacles = door,
                                 .obstacle_count = door != NULL, .level = level};
  vorhalt_world* world;
  EXPECT(vorhalt_world_create(&def, &world, &last_error) == VORHALT_OK);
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
#define SOLVE(world) \
  vorhalt_solve_intercept(world, NULL, &kBow, &kTarget, NULL, &answer, &last_error)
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
#define FLY() vorhalt_simulate_trajectory(world, NULL, NULL, NULL, &flight, &path, &last_error)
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
#define BATCH() vorhalt_solve_intercept_batch(world, &bow, &group, &aims, &last_error)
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
#define CREATE_LEVEL() vorhalt_level_create(&def, &level, &last_error)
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
  EXPECT_REFUSED(vorhalt_level_create(NULL, &level, &last_error), "level");
  EXPECT_REFUSED(vorhalt_level_create(&def, NULL, &last_error), "level");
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

void UsesLevels(void) {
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
