// As read.h, for worlds and levels. Their arrays are copied.
#ifndef VORHALT_C_READ_WORLD_H_
#define VORHALT_C_READ_WORLD_H_

#include "c/first_error.h"
#include "vorhalt/level.h"
#include "vorhalt/vorhalt.h"
#include "vorhalt/world.h"

namespace vorhalt::internal::c {

World Read(const vorhalt_world_def* def, FirstError& check);
Level Read(const vorhalt_level_def* def, FirstError& check);

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_READ_WORLD_H_
