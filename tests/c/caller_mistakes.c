// What the C interface refuses, and the field that it names.
#include <string.h>

#include "caller.h"

void RefusesMistakes(void) {
  vorhalt_answer answer = {sizeof answer, .outcome = 99};
  vorhalt_weapon weapon = kBow;
  weapon.projectile.mass = -1;
  EXPECT_REFUSED(Solve(&weapon, &kTarget, &answer), "weapon.projectile.mass");
  EXPECT(strstr(last_error.message, "weapon.projectile.mass is -1; it must be") ==
         last_error.message);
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
  EXPECT_REFUSED(vorhalt_solve_intercept(NULL, NULL, &kBow, &kTarget, NULL, &answer, &last_error),
                 "world");
  EXPECT(answer.outcome == 99);
}

void RefusesBadWorlds(void) {
  const vorhalt_obstacle ball = {sizeof ball, .shape = VORHALT_SHAPE_SPHERE, .sphere.radius = 1};
  vorhalt_obstacle obstacles[] = {ball, ball};
  vorhalt_world_def def = {sizeof def, .stepping.steps_per_frame = 2};
  vorhalt_world* world = field;
#define CREATE() vorhalt_world_create(&def, &world, &last_error)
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
  EXPECT_REFUSED(vorhalt_world_create(NULL, &world, &last_error), "world");
  EXPECT_REFUSED(vorhalt_world_create(&kField, NULL, &last_error), "world");
  vorhalt_world_destroy(NULL);
}
