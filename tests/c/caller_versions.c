// Callers that are older or newer than the library.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "caller.h"

// The bytes after each shorter struct are not its own: they must be neither read nor written.
void ServesAnOlderCaller(void) {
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

void ServesANewerCaller(void) {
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
void StepsThroughObstaclesOfAnySize(size_t size) {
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
  EXPECT(vorhalt_world_create(&def, &world, &last_error) == VORHALT_OK);
  free(array);

  vorhalt_ruled_out_aim low = {.hindrance = 0};
  vorhalt_answer answer = {sizeof answer, .ruled_out = &low, .ruled_out_capacity = 1};
  EXPECT(vorhalt_solve_intercept(world, NULL, &kBow, &kTarget, NULL, &answer, NULL) == VORHALT_OK);
  EXPECT(Near(answer.aim.launch_velocity, 15, 20, 0) && answer.ruled_out_count == 1);
  EXPECT(low.hindrance == VORHALT_HINDRANCE_OBSTACLE && low.impact.obstacle.value == 1);
  vorhalt_world_destroy(world);
}

// Compiled callers depend on these: the sizes of the structs in arrays, and in each struct that may
// grow, the place of the last field that the first release had.
void KeepsItsLayout(void) {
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
