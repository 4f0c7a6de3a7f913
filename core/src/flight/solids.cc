#include "flight/solids.h"

#include <algorithm>
#include <cmath>
#include <variant>

namespace vorhalt::internal {
namespace {

// Bounds are widened by this share of their coordinates, to outweigh all rounding.
constexpr double kPadding = 1e-11;

}  // namespace

Solids::Solids(const World& world) {
  for (int index = 0; index < static_cast<int>(world.obstacles.size()); ++index) {
    const Obstacle& obstacle = world.obstacles[index];
    Solid solid = {.obstacle = index, .velocity = obstacle.velocity};
    if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
      solid.center = sphere->center;
      solid.body.radius = sphere->radius;
    } else if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
      solid.center = box->center;
      solid.axes = RotationOf(box->rotation);
      solid.body.half_extents = box->half_extents;
      // A rectangle has an inside only if its nearest face is never along z.
      if (world.planar) solid.body.half_extents.z = SumOfSizes(box->half_extents);
    } else if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
      const Vec3 half = (capsule->end - capsule->start) / 2;
      solid.center = capsule->start + half;
      solid.axes = AxesAbout(Unit(half));
      solid.body = {.half_extents = {0, 0, Length(half)}, .radius = capsule->radius};
    } else {
      continue;
    }
    solids_.push_back(solid);
  }
  if (solids_.empty()) return;
  nodes_.resize(2 * solids_.size() - 1);
  Build(0, 0, static_cast<int>(solids_.size()));
}

Solids::Node Solids::BoundsOf(const Solid& solid) {
  const Vec3& half = solid.body.half_extents;
  const double padding =
      kPadding * (SumOfSizes(solid.center) + SumOfSizes(half) + solid.body.radius);
  Node node;
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = std::abs(Component(solid.axes.x, axis)) * half.x +
                         std::abs(Component(solid.axes.y, axis)) * half.y +
                         std::abs(Component(solid.axes.z, axis)) * half.z + solid.body.radius +
                         padding;
    const double center = Component(solid.center, axis);
    const double rate = Component(solid.velocity, axis);
    node[axis] = {center - reach, center + reach, rate, rate};
  }
  return node;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count.
void Solids::Build(int node, int begin, int end) {
  if (end - begin == 1) {
    nodes_[node] = BoundsOf(solids_[begin]);
    return;
  }
  const auto from = solids_.begin() + begin;
  const auto to = solids_.begin() + end;
  Vec3 low = from->center;
  Vec3 high = low;
  std::for_each(from, to, [&](const Solid& solid) {
    const Vec3& c = solid.center;
    low = {std::min(low.x, c.x), std::min(low.y, c.y), std::min(low.z, c.z)};
    high = {std::max(high.x, c.x), std::max(high.y, c.y), std::max(high.z, c.z)};
  });
  const Vec3 spread = high - low;
  int widest = spread.y > spread.x ? 1 : 0;
  if (spread.z > Component(spread, widest)) widest = 2;

  const int half = (end - begin) / 2;
  std::nth_element(from, from + half, to, [widest](const Solid& a, const Solid& b) {
    return Component(a.center, widest) < Component(b.center, widest);
  });
  Build(node + 1, begin, begin + half);
  Build(node + 2 * half, begin + half, end);
  for (int axis = 0; axis < 3; ++axis) {
    const Extent& a = nodes_[node + 1][axis];
    const Extent& b = nodes_[node + 2 * half][axis];
    nodes_[node][axis] = {std::min(a.low, b.low), std::max(a.high, b.high),
                          std::min(a.low_rate, b.low_rate), std::max(a.high_rate, b.high_rate)};
  }
}

void Solids::MeetSolid(const Solid& solid, const Passage& passage, Contact& first) {
  if (passage.Spares(solid.obstacle)) return;
  const Vec3 center = (solid.center - passage.origin) + solid.velocity * passage.clock;
  RoundedBox body = solid.body;
  body.radius += passage.radius;
  const double skin = SkinFor(SumOfSizes(center) + SumOfSizes(passage.motion.position) +
                                  SumOfSizes(body.half_extents) + body.radius,
                              SumOfSizes(passage.origin));
  const Motion local = passage.motion.RelativeTo({center, solid.velocity}).Along(solid.axes);
  if (const auto touch = FirstTouch(body, local, passage.duration, skin)) {
    first.KeepFirst({touch->time, solid.obstacle, solid.axes.Times(touch->normal), passage.radius,
                     solid.velocity});
  }
}

void Solids::Meet(const Passage& passage, Contact& first) const {
  if (empty()) return;
  Motion motion = passage.motion;
  motion.position = motion.position + passage.origin;
  const std::array<Parabola, 3> path = {motion.AlongAxis(0), motion.AlongAxis(1),
                                        motion.AlongAxis(2)};
  const double reach = passage.radius + kPadding * (SumOfSizes(passage.origin) +
                                                    SumOfSizes(passage.motion.position) +
                                                    motion.MostTravel(passage.duration));
  const auto overlaps = [&](const Node& node, Span& span) {
    for (int axis = 0; axis < 3; ++axis) {
      const Extent& extent = node[axis];
      const double high = extent.high + extent.high_rate * passage.clock + reach;
      const double low = extent.low + extent.low_rate * passage.clock - reach;
      if (!span.KeepWhereNotAbove(path[axis].Minus(high, extent.high_rate)) ||
          !span.KeepWhereNotAbove(path[axis].Minus(low, extent.low_rate).Negated())) {
        return false;
      }
    }
    return true;
  };

  struct Visit {
    int node;
    int begin;
    int end;
    double from;
    double to;
  };
  // One more than the depth of a tree over kMaxObstacles, and then some.
  std::array<Visit, 32> stack;
  int waiting = 0;
  stack[waiting++] = {0, 0, static_cast<int>(solids_.size()), 0, passage.duration};
  while (waiting > 0) {
    const Visit visit = stack[--waiting];
    Span span = {visit.from, std::min(visit.to, first.time)};
    if (span.from > span.to || !overlaps(nodes_[visit.node], span)) continue;
    const int half = (visit.end - visit.begin) / 2;
    if (half == 0) {
      MeetSolid(solids_[visit.begin], passage, first);
      continue;
    }
    stack[waiting++] = {visit.node + 2 * half, visit.begin + half, visit.end, span.from, span.to};
    stack[waiting++] = {visit.node + 1, visit.begin, visit.begin + half, span.from, span.to};
  }
}

}  // namespace vorhalt::internal
