// From the core's answers to the C structs.
#ifndef VORHALT_C_WRITE_H_
#define VORHALT_C_WRITE_H_

#include "c/first_error.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::internal::c {

// A full-sized copy of the caller's struct, for its size and its lists.
vorhalt_answer Open(const vorhalt_answer* answer, FirstError& check);
vorhalt_trajectory Open(const vorhalt_trajectory* trajectory, FirstError& check);
vorhalt_bounce_answer Open(const vorhalt_bounce_answer* answer, FirstError& check);
vorhalt_chance_answer Open(const vorhalt_chance_answer* answer, FirstError& check);

// Each overwrites every field that is the library's to set.
void Write(const InterceptAnswer& answer, vorhalt_answer& out);
void Write(const LobAnswer& answer, vorhalt_answer& out);
void Write(const Trajectory& trajectory, vorhalt_trajectory& out);
void Write(const BounceAnswer& answer, vorhalt_bounce_answer& out);
void Write(const HitChanceAnswer& answer, vorhalt_chance_answer& out);

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_WRITE_H_
