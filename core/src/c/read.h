// From the C structs to the core's types. These refuse only what the core cannot see: sizes,
// pointers, and a field that is set but would not count. The values are the core's to check.
#ifndef VORHALT_C_READ_H_
#define VORHALT_C_READ_H_

#include <cstddef>
#include <vector>

#include "c/first_error.h"
#include "vorhalt/batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::internal::c {

Shooter Read(const vorhalt_shooter* shooter, FirstError& check);
Weapon Read(const vorhalt_weapon* weapon, FirstError& check);
Target Read(const vorhalt_target* target, FirstError& check);
// All but the weapon. The columns point into the caller's memory, and the paths into `paths`.
ShotGroup Read(const vorhalt_shot_group* group, std::vector<TimedPath>& paths, FirstError& check);
AimColumns Read(const vorhalt_aim_columns* aims, std::size_t rows, FirstError& check);

// Each sets the part of the request that is the call's own.
void Read(const vorhalt_intercept_options* options, InterceptRequest& request, FirstError& check);
void Read(const vorhalt_lob* lob, LobRequest& request, FirstError& check);
void Read(const vorhalt_bounce_options* options, BounceRequest& request, FirstError& check);
void Read(const vorhalt_simulation* simulation, TrajectoryRequest& request, FirstError& check);

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_READ_H_
