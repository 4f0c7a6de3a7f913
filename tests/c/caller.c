// The C interface as a C program sees it. The checks are in the other caller_*.c files.
#include "caller.h"

#include <math.h>
#include <stdio.h>

static int failures = 0;
vorhalt_error last_error;

void Expect(int holds, const char* text, const char* file, int line) {
  if (holds) return;
  printf("%s:%d: %s (last error: '%s')\n", file, line, text, last_error.message);
  ++failures;
}

int Near(vorhalt_vec3 v, double x, double y, double z) {
  return fabs(v.x - x) + fabs(v.y - y) + fabs(v.z - z) < 1e-6;
}

const vorhalt_world_def kField = {sizeof kField, .gravity = {0, -10, 0}};
const vorhalt_weapon kBow = {sizeof kBow, .muzzle_speed = 25};
const vorhalt_target kTarget = {sizeof kTarget, .position = {60, 0, 0}};
vorhalt_world* field;

vorhalt_status Solve(const void* weapon, const void* target, void* answer) {
  return vorhalt_solve_intercept(field, NULL, weapon, target, NULL, answer, &last_error);
}

int main(void) {
  EXPECT(strcmp(vorhalt_version(), EXPECTED_VERSION) == 0);
  EXPECT(vorhalt_world_create(&kField, &field, &last_error) == VORHALT_OK);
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
