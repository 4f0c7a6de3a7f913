#include "collide/time_of_impact.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// A path that hugs a surface for longer than this counts as touching it.
constexpr int kMaxAdvances = 2000;
constexpr int kAdvanceWork = 3;

// A separating plane: the whole box is behind it, and the point is `distance` in front of it.
struct Separation {
  double distance = 0;
  Vec3 normal = {};
};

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

}  // namespace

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

// Conservative advancement. The body lies behind each separating plane, so the point can safely be
// moved on to where it meets that plane. This never tunnels through a body, however thin, and near
// the impact it converges as Newton's method does.
std::optional<TimeOfImpact> FindTimeOfImpact(const RoundedBox& body, const Motion& point,
                                             double duration, double skin, Budget& budget) {
  TimeOfImpact impact;
  for (int advance = 0; advance < kMaxAdvances; ++advance) {
    budget.Spend(kAdvanceWork);
    const Motion now = point.From(impact.time);
    const Separation separation = SeparationOf(body.half_extents, now, skin);
    const double gap = separation.distance - (body.radius + body.growth * impact.time);
    if (advance > 0 && gap <= skin) {
      // On a bare box, the plane that the point came through is the face that it struck.
      if (separation.distance > skin) impact.normal = separation.normal;
      return impact;
    }
    impact.normal = separation.normal;
    const Parabola along = now.Along(separation.normal);
    const std::optional<double> wait = FindTimeOfImpact(
        {gap, along.slope - body.growth, along.bend}, duration - impact.time, skin);
    if (!wait) return std::nullopt;
    impact.time += *wait;
  }
  return impact;
}

}  // namespace vorhalt::internal
