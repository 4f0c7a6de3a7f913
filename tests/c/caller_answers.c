// Each call of the C interface, against answers that are worked out by hand.
#include <math.h>
#include <string.h>

#include "caller.h"

void SolvesIntercepts(void) {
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
  EXPECT(Solve(&kBow, &far, &answer) == VORHALT_OK && last_error.message[0] == 0 &&
         last_error.row == -1);
  EXPECT(answer.outcome == VORHALT_OUTCOME_OUT_OF_REACH && answer.aim_count == 0);
  EXPECT(Near(answer.aim.direction, 0, 0, 0) && answer.has_near_miss);
  EXPECT(fabs(answer.near_miss.required_muzzle_speed.value - 30) < 1e-3);
}

void SolvesBatches(void) {
  const double targets[] = {60, 0, 0, 0, NAN, 0, 90, 0, 0};
  vorhalt_outcome outcomes[3];
  double directions[9], times[3];
  vorhalt_shot_group group = {sizeof group, .rows = 3, .target_positions = targets};
  vorhalt_aim_columns aims = {sizeof aims, .outcomes = outcomes, .directions = directions,
                              .flight_times = times};
  EXPECT(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &last_error) ==
         VORHALT_INVALID_ROWS);
  EXPECT(last_error.row == 1 && strcmp(last_error.field, "target_positions[4]") == 0);
  EXPECT(outcomes[0] == VORHALT_OUTCOME_HIT && fabs(times[0] - 3) < 1e-9);
  EXPECT(outcomes[1] == VORHALT_OUTCOME_INVALID && outcomes[2] == VORHALT_OUTCOME_OUT_OF_REACH);

  aims.directions = NULL;
  EXPECT_REFUSED(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &last_error),
                 "aims.directions");
  group.target_positions = NULL;
  EXPECT_REFUSED(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &last_error),
                 "target_positions");
  group.rows = SIZE_MAX;
  EXPECT_REFUSED(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &last_error), "rows");
  group.rows = 0;
  EXPECT(vorhalt_solve_intercept_batch(field, &kBow, &group, &aims, &last_error) == VORHALT_OK);
}

void LobsAndSimulates(void) {
  vorhalt_lob lob = {sizeof lob, .shape = VORHALT_LOB_SHAPE_FLIGHT_TIME, .value = 4};
  vorhalt_answer answer = {.struct_size = sizeof answer};
  EXPECT(vorhalt_solve_lob(field, NULL, NULL, &kTarget, &lob, &answer, &last_error) == VORHALT_OK);
  EXPECT(Near(answer.aim.launch_velocity, 15, 20, 0));
  lob.shape = VORHALT_LOB_SHAPE_LEAST_SPEED;
  EXPECT_REFUSED(vorhalt_solve_lob(field, NULL, NULL, &kTarget, &lob, &answer, &last_error),
                 "value");
  lob.shape = 6;
  EXPECT_REFUSED(vorhalt_solve_lob(field, NULL, NULL, &kTarget, &lob, &answer, &last_error),
                 "shape");

  vorhalt_simulation flight = {sizeof flight, .launch = VORHALT_LAUNCH_VELOCITY,
                               .launch_velocity = {15, 20, 0}, .sample_interval = {1, 1}};
  vorhalt_flight_state samples[2];
  vorhalt_trajectory path = {sizeof path, .samples = samples, .sample_capacity = 2};
#define SIMULATE() vorhalt_simulate_trajectory(field, NULL, NULL, NULL, &flight, &path, &last_error)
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
void Bounces(void) {
  const vorhalt_world_def def = {sizeof def, .gravity = {0, -10, 0}, .ground_height = {-5, 1}};
  const vorhalt_weapon grenade = {sizeof grenade, .muzzle_speed = 12, .bounce = {0.5},
                                  .fuse_time = {2.25, 1}, .blast_radius = 2};
  const vorhalt_simulation toss = {sizeof toss, .launch = VORHALT_LAUNCH_VELOCITY,
                                   .launch_velocity = {3, 0, 0}};
  vorhalt_world* yard;
  EXPECT(vorhalt_world_create(&def, &yard, &last_error) == VORHALT_OK);
  vorhalt_impact impacts[8];
  vorhalt_trajectory path = {sizeof path, .bounces = {impacts, 8}};
  EXPECT(vorhalt_simulate_trajectory(yard, NULL, &grenade, NULL, &toss, &path, &last_error) ==
         VORHALT_OK);
  EXPECT(path.ended_by == VORHALT_FLIGHT_END_FUSE && path.bounces.count == 2);
  EXPECT(Near(impacts[1].point, 6, -5, 0) && Near(path.end.position, 6.75, -4.6875, 0));

  const vorhalt_target target = {sizeof target, .position = {20, -4, 0}};
  const vorhalt_bounce_options options = {sizeof options, .min_charge = {0.5, 1}};
  vorhalt_bounce_answer answer = {sizeof answer, .bounces = {impacts, 8}};
  vorhalt_status status =
      vorhalt_solve_bounce(yard, NULL, &grenade, &target, &options, &answer, &last_error);
  EXPECT(status == VORHALT_OK && answer.outcome == VORHALT_OUTCOME_HIT);
  EXPECT(fabs(answer.shot.aim.hit_position.x - 20) <= 2);
  vorhalt_world_destroy(yard);
}

// The target goes one of two ways, which no one shot covers.
void WeighsChances(void) {
  const vorhalt_target target = {sizeof target, .position = {30, 0, 0}, .radius = 1};
  const vorhalt_vec3 left = {30, 0, -20}, right = {30, 0, 20};
  const vorhalt_weighted_path paths[] = {{&left, 1, .speed = {5, 1}, .weight = {3, 1}},
                                         {&right, 1, .speed = {5, 1}}};
  const vorhalt_chance_options options = {sizeof options, .motion = VORHALT_MOTION_WEIGHTED_PATHS,
                                          .weighted_paths = {paths, 2}};
  vorhalt_chance_answer answer = {.struct_size = sizeof answer};
  EXPECT(vorhalt_maximize_hit_chance(field, NULL, &kBow, &target, &options, &answer, &last_error) ==
         VORHALT_OK);
  EXPECT(fabs(answer.hit_chance - 0.75) < 0.03 && answer.shot.aim.direction.z < 0);
}
