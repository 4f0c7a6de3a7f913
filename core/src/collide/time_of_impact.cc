#include "collide/time_of_impact.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {

Separation SeparationOf(const Vec3& half, const Motion& point, double skin) {
  const Vec3& p = point.position;
  const Vec3 outside = {p.x - std::clamp(p.x, -half.x, half.x),
                        p.y - std::clamp(p.y, -half.y, half.y),
                        p.z - std::clamp(p.z, -half.z, half.z)};
  const double distance = Length(outside);
  if (distance > skin) return {distance, outside / distance};

  // On or in the box: the nearest face. At an edge, or in a box without thickness, several are
  // as near, and the point belongs to the one that it leaves fastest.
  const double nearest =
      std::max({std::abs(p.x) - half.x, std::abs(p.y) - half.y, std::abs(p.z) - half.z});
  Separation best;
  double fastest = -kInfinity;
  const Matrix axes;
  for (const Vec3& normal : {axes.x, -axes.x, axes.y, -axes.y, axes.z, -axes.z}) {
    const double height = Dot(normal, p) - std::abs(Dot(normal, half));
    const double speed = Dot(normal, point.velocity);
    if (height >= nearest - skin && speed > fastest) {
      fastest = speed;
      best = {height, normal};
    }
  }
  return best;
}

std::optional<double> FindTimeOfImpact(const Parabola& height, double duration, double skin) {
  if (height.value < -skin) return 0.0;
  const Parabola lifted = {std::max(height.value, 0.0), height.slope, height.bend};
  const double time = lifted.FirstFall();
  if (height.value <= skin) {
    // Sinking by less than the rounding error is sliding.
    if (lifted.Minus(-skin / 2).FirstFall() > duration) return std::nullopt;
    return time;
  }
  if (time <= duration) return time;
  // An arrival just at the end counts now. In the next piece it would look like a start in contact,
  // which may slide.
  if (height.At(duration) <= skin) return duration;
  return std::nullopt;
}

std::optional<TimeOfImpact> FindTimeOfImpact(const RoundedBox& body, const Motion& point,
                                             double duration, double skin, Budget& budget) {
  const auto separation_of = [&](const Motion& now) {
    return SeparationOf(body.half_extents, now, skin);
  };
  return AdvanceToImpact(separation_of, {body.radius, body.growth}, point, duration, skin, budget);
}

}  // namespace vorhalt::internal
