// As read.h, for what a hit chance adds to a shot. Its arrays are copied.
#ifndef VORHALT_C_READ_CHANCE_H_
#define VORHALT_C_READ_CHANCE_H_

#include "c/first_error.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::internal::c {

void Read(const vorhalt_chance_options* options, HitChanceRequest& request, FirstError& check);

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_READ_CHANCE_H_
