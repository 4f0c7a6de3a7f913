// What the parts of the C caller share.
#ifndef VORHALT_TESTS_C_CALLER_H_
#define VORHALT_TESTS_C_CALLER_H_

#include <stddef.h>
#include <string.h>
#include <vorhalt/vorhalt.h>

// Of the last call.
extern vorhalt_error last_error;

void Expect(int holds, const char* text, const char* file, int line);

#define EXPECT(condition) Expect(condition, #condition, __FILE__, __LINE__)
#define EXPECT_REFUSED(call, name) \
  EXPECT((call) == VORHALT_INVALID_ARGUMENT && strcmp(last_error.field, name) == 0)

int Near(vorhalt_vec3 v, double x, double y, double z);

// Under a gravity of 10, a throw at (20, 15) comes down 60 away after 3 s, and one at (15, 20)
// after 4 s. Both have the speed 25.
extern const vorhalt_world_def kField;
extern const vorhalt_weapon kBow;
extern const vorhalt_target kTarget;
extern vorhalt_world* field;

// In that field.
vorhalt_status Solve(const void* weapon, const void* target, void* answer);

// caller_answers.c
void SolvesIntercepts(void);
void SolvesBatches(void);
void LobsAndSimulates(void);
void Bounces(void);
void WeighsChances(void);

// caller_mistakes.c
void RefusesMistakes(void);
void RefusesBadWorlds(void);

// caller_versions.c
void ServesAnOlderCaller(void);
void ServesANewerCaller(void);
void StepsThroughObstaclesOfAnySize(size_t size);
void KeepsItsLayout(void);

// caller_levels.c
void UsesLevels(void);

#endif  // VORHALT_TESTS_C_CALLER_H_
