// A bounding volume hierarchy (BVH) over the obstacles of one kind. Its boxes may move.
#ifndef VORHALT_COLLIDE_BVH_H_
#define VORHALT_COLLIDE_BVH_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "base/budget.h"
#include "collide/swept_sphere.h"

namespace vorhalt::internal {

class Bvh {
 public:
  // Bounds are widened by this share of their coordinates, to outweigh all rounding.
  static constexpr double kPadding = 1e-11;

  // Along one axis, at the time t, everything lies from low + low_rate t to high + high_rate t.
  struct Extent {
    double low = 0;
    double high = 0;
    double low_rate = 0;
    double high_rate = 0;
  };
  using Bounds = std::array<Extent, 3>;

  struct Leaf {
    // Leaves with near centres share a branch.
    Vec3 center = {};
    Bounds bounds = {};
  };

  Bvh() = default;
  explicit Bvh(const std::vector<Leaf>& leaves);

  std::size_t memory_bytes() const {
    return order_.size() * sizeof(int) + nodes_.size() * sizeof(Bounds);
  }

  // Calls collide(i) for each leaves[i] whose box the sphere may reach no later than `first`.
  // `collide` may make `first` earlier. `motion` is that of the sphere, from the world's origin and
  // along the axes of the tree.
  template <typename Collide>
  void Search(const SweptSphere& swept, const Motion& motion, const Contact& first, Budget& budget,
              const Collide& collide) const;

 private:
  void Build(const std::vector<Leaf>& leaves, int node, int begin, int end);

  // The leaves' indices. The node over [begin, end) of these is followed by the nodes over their
  // first half, and then by those over the second.
  std::vector<int> order_;
  std::vector<Bounds> nodes_;
};

template <typename Collide>
void Bvh::Search(const SweptSphere& swept, const Motion& motion, const Contact& first,
                 Budget& budget, const Collide& collide) const {
  if (order_.empty()) return;
  const std::array<Parabola, 3> path = {motion.AlongAxis(0), motion.AlongAxis(1),
                                        motion.AlongAxis(2)};
  const double reach =
      swept.radius + kPadding * (SumOfSizes(swept.origin) + SumOfSizes(swept.motion.position) +
                                 motion.MostTravel(swept.duration));
  const auto overlaps = [&](const Bounds& bounds, Span& span) {
    for (int axis = 0; axis < 3; ++axis) {
      const Extent& extent = bounds[axis];
      const double high = extent.high + extent.high_rate * swept.clock + reach;
      const double low = extent.low + extent.low_rate * swept.clock - reach;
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
  // A search needs one entry more than the tree is deep, which is 19 for kMaxLevelObstacles.
  std::array<Visit, 32> stack;
  int waiting = 0;
  stack[waiting++] = {0, 0, static_cast<int>(order_.size()), 0, swept.duration};
  while (waiting > 0 && !budget.spent()) {
    budget.Spend(1);
    const Visit visit = stack[--waiting];
    Span span = {visit.from, std::min(visit.to, first.time)};
    if (span.from > span.to || !overlaps(nodes_[visit.node], span)) continue;
    const int half = (visit.end - visit.begin) / 2;
    if (half == 0) {
      collide(order_[visit.begin]);
      continue;
    }
    stack[waiting++] = {visit.node + 2 * half, visit.begin + half, visit.end, span.from, span.to};
    stack[waiting++] = {visit.node + 1, visit.begin, visit.begin + half, span.from, span.to};
  }
}

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_BVH_H_
