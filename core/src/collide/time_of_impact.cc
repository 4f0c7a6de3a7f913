#include "collide/time_of_impact.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// A path that hugs a surface for longer than this counts as touching it.
constexpr int kMaxAdvances = 2000;
constexpr int kAdvanceWork = 3;

// A plane with the whole box behind it, and how far in front of it the point is.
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
  // Left to the next piece, this arrival would pass for a start.
  if (height.At(duration) <= skin) return duration;
  return std::nullopt;
}

// The body lies behind each separating plane, so the point can be moved on to where it meets that
// plane. This never passes through anything, however thin, and ends like Newton's method.
std::optional<TimeOfImpact> FindTimeOfImpact(const RoundedBox& body, const Motion& point,
                                             double duration, double skin, Budget& budget) {
  TimeOfImpact touch;
  for (int advance = 0; advance < kMaxAdvances; ++advance) {
    budget.Spend(kAdvanceWork);
    const Motion now = point.From(touch.time);
    const Separation separation = SeparationOf(body.half_extents, now, skin);
    const double gap = separation.distance - (body.radius + body.growth * touch.time);
    if (advance > 0 && gap <= skin) {
      // On a bare box, the plane that the point came through is the face that it struck.
      if (separation.distance > skin) touch.normal = separation.normal;
      return touch;
    }
    touch.normal = separation.normal;
    const Parabola along = now.Along(separation.normal);
    const std::optional<double> wait =
        FindTimeOfImpact({gap, along.slope - body.growth, along.bend}, duration - touch.time, skin);
    if (!wait) return std::nullopt;
    touch.time += *wait;
  }
  return touch;
}

}  // namespace vorhalt::internal
