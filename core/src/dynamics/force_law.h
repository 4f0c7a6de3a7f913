// The forces on a projectile.
#ifndef VORHALT_DYNAMICS_FORCE_LAW_H_
#define VORHALT_DYNAMICS_FORCE_LAW_H_

#include <type_traits>

#include "math/scalar.h"

namespace vorhalt::internal {

struct ForceLaw {
  Vec3 gravity = {};
  // Zero without drag or spin.
  Vec3 wind = {};
  // drag_factor / mass, per unit of length.
  double drag = 0;
  // Per second.
  double damping = 0;
};

namespace scalar {
#include "dynamics/force_law.inc"
}  // namespace scalar

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_FORCE_LAW_H_
