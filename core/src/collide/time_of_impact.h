// The time of impact of a moving point with a plane or a convex body.
#ifndef VORHALT_COLLIDE_TIME_OF_IMPACT_H_
#define VORHALT_COLLIDE_TIME_OF_IMPACT_H_

#include <algorithm>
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

// A plane that separates a point from a convex body, and touches that body.
struct Separation {
  // Of the point from the plane. Negative: it is inside the body.
  double distance = kInfinity;
  // Out of the body.
  Vec3 normal = {};

  void KeepNearer(const Separation& other) {
    if (other.distance < distance) *this = other;
  }
};

// From a box with these half extents. Within `skin` of several faces, the point belongs to the one
// that it leaves fastest.
Separation SeparationOf(const Vec3& half, const Motion& point, double skin);

struct TimeOfImpact {
  double time = 0;
  Vec3 normal = {};
  // How far inside the point is, where it starts inside.
  double depth = 0;
};

std::optional<TimeOfImpact> FindTimeOfImpact(const RoundedBox& body, const Motion& point,
                                             double duration, double skin, Budget& budget);

// The same for any convex body, widened by `radius` at each time. separation_of(motion) gives the
// Separation of motion.position from the bare body.
//
// This is conservative advancement. The body lies behind each separating plane, so the point can
// safely be moved on to where it meets that plane. It never tunnels through a body, however thin,
// and near the impact it converges as Newton's method does.
template <typename SeparationOfPoint>
std::optional<TimeOfImpact> AdvanceToImpact(const SeparationOfPoint& separation_of,
                                            const Parabola& radius, const Motion& point,
                                            double duration, double skin, Budget& budget) {
  // A path that hugs a surface for longer than this counts as touching it.
  constexpr int kMaxAdvances = 2000;
  constexpr int kAdvanceWork = 3;
  TimeOfImpact impact;
  for (int advance = 0; advance < kMaxAdvances; ++advance) {
    budget.Spend(kAdvanceWork);
    const Motion now = point.From(impact.time);
    const Separation separation = separation_of(now);
    const double gap = separation.distance - (radius.value + radius.slope * impact.time);
    if (advance > 0 && gap <= skin) {
      // On a bare body, the plane that the point came through is the face that it struck.
      if (separation.distance > skin) impact.normal = separation.normal;
      impact.depth = std::max(0.0, -gap);
      return impact;
    }
    impact.normal = separation.normal;
    const Parabola along = now.Along(separation.normal);
    const std::optional<double> wait = FindTimeOfImpact(
        {gap, along.slope - radius.slope, along.bend}, duration - impact.time, skin);
    if (!wait) return std::nullopt;
    impact.time += *wait;
  }
  return impact;
}

// The skin for positions of size `local` that were computed from world coordinates of size `world`.
inline double SkinFor(double local, double world) { return 1e-12 * local + 1e-15 * world + kTiny; }

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_TIME_OF_IMPACT_H_
