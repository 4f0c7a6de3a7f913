// The time of impact of a swept sphere with one convex body.
#ifndef VORHALT_COLLIDE_SPHERE_IMPACT_H_
#define VORHALT_COLLIDE_SPHERE_IMPACT_H_

#include <algorithm>
#include <optional>

#include "base/budget.h"
#include "collide/swept_sphere.h"
#include "collide/time_of_impact.h"
#include "math/matrix.h"

namespace vorhalt::internal {

// A swept sphere in the frame of one body.
struct LocalSweep {
  Motion motion = {};
  // Of that frame, in the world's.
  Matrix axes = {};
  // The body is all points within this of its bare shape.
  double body_radius = 0;
  double skin = 0;
  // No impact comes earlier.
  double from = 0;
};

// The time, the normal and the standoff of the sphere's contact with a body. separation_of(motion)
// gives the Separation of motion.position from the bare shape.
template <typename SeparationOfPoint>
std::optional<Contact> FindContact(const SeparationOfPoint& separation_of, const SweptSphere& swept,
                                   const LocalSweep& local, Budget& budget) {
  const auto advance = [&](const Motion& motion, double from) {
    auto impact = AdvanceToImpact(separation_of, {local.body_radius + swept.radius},
                                  from > 0 ? motion.From(from) : motion, swept.duration - from,
                                  local.skin, budget);
    if (impact) impact->time += from;
    return impact;
  };
  std::optional<TimeOfImpact> impact = advance(local.motion, local.from);
  if (!impact) return std::nullopt;
  double standoff = swept.radius;
  for (const Vec3& lift : swept.lifts) {
    Motion lifted = local.motion;
    lifted.position = lifted.position + local.axes.TransposedTimes(lift);
    const std::optional<TimeOfImpact> also = advance(lifted, impact->time);
    if (!also) return std::nullopt;
    if (also->time > impact->time) impact = advance(local.motion, also->time);
    if (!impact) return std::nullopt;
    // It overlaps the body only since it is still on its way out.
    if (Dot(local.motion.VelocityAt(impact->time), impact->normal) > 0) return std::nullopt;
    standoff = std::max(0.0, swept.radius - impact->depth);
  }
  return Contact{
      .time = impact->time, .normal = local.axes.Times(impact->normal), .standoff = standoff};
}

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SPHERE_IMPACT_H_
