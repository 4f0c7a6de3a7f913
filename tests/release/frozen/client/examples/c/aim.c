// Aims one shot, and then a batch, through the C interface.
#include <stdio.h>
#include <vorhalt/vorhalt.h>

static vorhalt_status aim_one(const vorhalt_world* world, const vorhalt_weapon* bow,
                              vorhalt_error* error) {
  vorhalt_target target = {.struct_size = sizeof target, .position = {60, 0, 0}, .velocity.z = 4};
  vorhalt_answer answer = {.struct_size = sizeof answer};
  vorhalt_status status = vorhalt_solve_intercept(world, NULL, bow, &target, NULL, &answer, error);
  if (status == VORHALT_OK && answer.outcome == VORHALT_OUTCOME_HIT) {
    vorhalt_vec3 velocity = answer.aim.launch_velocity;
    printf("launch at %.4f, %.4f, %.4f\n", velocity.x, velocity.y, velocity.z);
  }
  return status;
}

static vorhalt_status aim_many(const vorhalt_world* world, const vorhalt_weapon* bow,
                               vorhalt_error* error) {
  const double positions[] = {60, 0, 0, 200, 0, 0};
  vorhalt_shot_group group = {
      .struct_size = sizeof group, .rows = 2, .target_positions = positions};
  vorhalt_outcome outcomes[2];
  double directions[2 * 3], flight_times[2];
  vorhalt_aim_columns aims = {.struct_size = sizeof aims,
                              .outcomes = outcomes,
                              .directions = directions,
                              .flight_times = flight_times};
  vorhalt_status status = vorhalt_solve_intercept_batch(world, bow, &group, &aims, error);
  for (size_t row = 0; status == VORHALT_OK && row < group.rows; ++row) {
    if (outcomes[row] == VORHALT_OUTCOME_HIT) {
      printf("shot %zu hits after %.4f s\n", row, flight_times[row]);
    } else {
      printf("shot %zu has no aim\n", row);
    }
  }
  return status;
}

int main(void) {
  vorhalt_world_def def = {.struct_size = sizeof def, .gravity = {0, -9.81, 0}};
  vorhalt_weapon bow = {.struct_size = sizeof bow, .muzzle_speed = 30};
  vorhalt_world* world;
  vorhalt_error error;
  vorhalt_status status = vorhalt_world_create(&def, &world, &error);
  if (status == VORHALT_OK) status = aim_one(world, &bow, &error);
  if (status == VORHALT_OK) status = aim_many(world, &bow, &error);
  if (status != VORHALT_OK) fprintf(stderr, "%s\n", error.message);
  vorhalt_world_destroy(world);
  return status != VORHALT_OK;
}
