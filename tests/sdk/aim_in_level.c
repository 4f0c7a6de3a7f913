// Reads house.level, and aims through its window. Fails unless the wall beside that blocks a shot.
#include <stdio.h>
#include <vorhalt/vorhalt.h>

static vorhalt_error error;

static vorhalt_outcome AimAt(const vorhalt_world* world, double z) {
  const vorhalt_shooter archer = {sizeof archer, .position = {0, 1.5, 0}};
  const vorhalt_weapon bow = {sizeof bow, .muzzle_speed = 30};
  const vorhalt_target target = {sizeof target, .position = {25, 1, z}};
  vorhalt_answer answer = {.struct_size = sizeof answer};
  vorhalt_solve_intercept(world, &archer, &bow, &target, NULL, &answer, &error);
  return answer.outcome;
}

int main(void) {
  char bytes[4096];
  FILE* file = fopen("house.level", "rb");
  if (file == NULL) return 1;
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  vorhalt_level* level;
  vorhalt_status status = vorhalt_level_create_from_bytes(bytes, size, &level, &error);
  const vorhalt_world_def def = {sizeof def, .gravity = {0, -9.81, 0}, .level = level};
  vorhalt_world* world = NULL;
  if (status == VORHALT_OK) status = vorhalt_world_create(&def, &world, &error);
  const int right = status == VORHALT_OK && AimAt(world, 0) == VORHALT_OUTCOME_HIT &&
                    AimAt(world, 3) == VORHALT_OUTCOME_BLOCKED;
  puts(right ? "It hits through the window, and not through the wall." : error.message);
  vorhalt_world_destroy(world);
  vorhalt_level_destroy(level);
  return !right;
}
