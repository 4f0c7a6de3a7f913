// The time of impact of a moving point with a plane or a convex body.
#ifndef VORHALT_COLLIDE_TIME_OF_IMPACT_H_
#define VORHALT_COLLIDE_TIME_OF_IMPACT_H_

#include <optional>

#include "base/budget.h"
#include "motion/motion.h"

namespace vorhalt::internal {

// `skin` is the rounding error of the scene: a gap no larger than that counts as contact. A point
// that starts in contact may leave the surface or slide along it. One that starts deeper inside has
// its impact at time 0.

// The first time up to `duration` at which `height` above a plane comes down to zero.
std::optional<double> FindTimeOfImpact(const Parabola& height, double duration, double skin);

// All points within `radius` of a box that is centred on the origin and aligned with the axes.
// That covers a sphere, a capsule and a box, each also widened by the projectile's radius.
struct RoundedBox {
  Vec3 half_extents = {};
  double radius = 0;
  // The radius grows by this much a second.
  double growth = 0;
};

struct TimeOfImpact {
  double time = 0;
  Vec3 normal = {};
};

std::optional<TimeOfImpact> FindTimeOfImpact(const RoundedBox& body, const Motion& point,
                                             double duration, double skin, Budget& budget);

// The skin for positions of size `local` that were computed from world coordinates of size `world`.
inline double SkinFor(double local, double world) { return 1e-12 * local + 1e-15 * world + kTiny; }

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_TIME_OF_IMPACT_H_
