// As read.h, for the projectile, whose later fields stand at the end of the weapon.
#ifndef VORHALT_C_READ_PROJECTILE_H_
#define VORHALT_C_READ_PROJECTILE_H_

#include "c/first_error.h"
#include "vorhalt/shot.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::internal::c {

// `weapon` is a full-sized copy of the caller's.
Projectile ProjectileOf(const vorhalt_weapon& weapon, FirstError& check);

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_READ_PROJECTILE_H_
