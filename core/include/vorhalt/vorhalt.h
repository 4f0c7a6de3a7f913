// The C interface of libvorhalt, for C99 and for any language that can call it.
//
// A field means what it means in the C++ headers and the protos, and has the same limits.
//
// - Start every struct as zeros: a field that is zero has its default.
// - Where a struct begins with `struct_size`, set that to its size. Such a struct may gain fields
//   at its end, and no other struct ever changes. What a caller's shorter struct lacks counts as
//   zero and is not written. A longer one is refused unless the unknown part is zero.
// - The caller owns all memory but a world's and a level's, and no pointer is kept after a call.
// - Any function may run on any number of threads at once. None throws or prints.
#ifndef VORHALT_VORHALT_H_
#define VORHALT_VORHALT_H_

#include "vorhalt_types.h"

#ifdef VORHALT_BUILDING_DLL
#define VORHALT_API __declspec(dllexport)
#else
#define VORHALT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming): this is C.

// The release, such as "0.1.0". The text is the library's: do not free it.
VORHALT_API const char* vorhalt_version(void);

// Sets *level, to NULL where it fails.
VORHALT_API vorhalt_status vorhalt_level_create(const vorhalt_level_def* def, vorhalt_level** level,
                                                vorhalt_error* error);

// The same from the content of a .level file, which `vorhalt level` makes from OBJ or glTF.
VORHALT_API vorhalt_status vorhalt_level_create_from_bytes(const void* data, size_t size,
                                                           vorhalt_level** level,
                                                           vorhalt_error* error);

// Worlds that were made with the level keep working, and the last of them frees its memory. It may
// be NULL.
VORHALT_API void vorhalt_level_destroy(vorhalt_level* level);

// Sets *world, to NULL where it fails.
VORHALT_API vorhalt_status vorhalt_world_create(const vorhalt_world_def* def, vorhalt_world** world,
                                                vorhalt_error* error);

// No call may still be using the world. It may be NULL.
VORHALT_API void vorhalt_world_destroy(vorhalt_world* world);

// Where to aim a weapon of fixed muzzle speed. `options` may be NULL.
VORHALT_API vorhalt_status vorhalt_solve_intercept(const vorhalt_world* world,
                                                   const vorhalt_shooter* shooter,
                                                   const vorhalt_weapon* weapon,
                                                   const vorhalt_target* target,
                                                   const vorhalt_intercept_options* options,
                                                   vorhalt_answer* answer, vorhalt_error* error);

// The same for many shots of one weapon, with the same bits and at a fraction of the cost.
VORHALT_API vorhalt_status vorhalt_solve_intercept_batch(const vorhalt_world* world,
                                                         const vorhalt_weapon* weapon,
                                                         const vorhalt_shot_group* group,
                                                         const vorhalt_aim_columns* aims,
                                                         vorhalt_error* error);

// Direction and speed for a throw of a given shape. The weapon's speed is the most that it can
// give; with a muzzle_speed of 0, or a NULL weapon, the answer states the limit.
VORHALT_API vorhalt_status vorhalt_solve_lob(const vorhalt_world* world,
                                             const vorhalt_shooter* shooter,
                                             const vorhalt_weapon* weapon,
                                             const vorhalt_target* target, const vorhalt_lob* lob,
                                             vorhalt_answer* answer, vorhalt_error* error);

// A throw that bounces to the target. The weapon needs `bounce`. `options` may be NULL.
VORHALT_API vorhalt_status vorhalt_solve_bounce(
    const vorhalt_world* world, const vorhalt_shooter* shooter, const vorhalt_weapon* weapon,
    const vorhalt_target* target, const vorhalt_bounce_options* options,
    vorhalt_bounce_answer* answer, vorhalt_error* error);

// The aim most likely to hit a target that does not hold its course. `options` may be NULL.
VORHALT_API vorhalt_status vorhalt_maximize_hit_chance(
    const vorhalt_world* world, const vorhalt_shooter* shooter, const vorhalt_weapon* weapon,
    const vorhalt_target* target, const vorhalt_chance_options* options,
    vorhalt_chance_answer* answer, vorhalt_error* error);

// Where a shot goes. `target` may be NULL, and so may `weapon` for VORHALT_LAUNCH_VELOCITY.
VORHALT_API vorhalt_status vorhalt_simulate_trajectory(
    const vorhalt_world* world, const vorhalt_shooter* shooter, const vorhalt_weapon* weapon,
    const vorhalt_target* target, const vorhalt_simulation* simulation,
    vorhalt_trajectory* trajectory, vorhalt_error* error);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif  // VORHALT_VORHALT_H_
