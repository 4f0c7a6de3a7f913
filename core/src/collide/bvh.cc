#include "collide/bvh.h"

#include <numeric>

namespace vorhalt::internal {

Bvh::Bvh(const std::vector<Leaf>& leaves) : order_(leaves.size()) {
  if (leaves.empty()) return;
  std::iota(order_.begin(), order_.end(), 0);
  nodes_.resize(2 * leaves.size() - 1);
  Build(leaves, 0, 0, static_cast<int>(leaves.size()));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count.
void Bvh::Build(const std::vector<Leaf>& leaves, int node, int begin, int end) {
  if (end - begin == 1) {
    nodes_[node] = leaves[order_[begin]].bounds;
    return;
  }
  const auto from = order_.begin() + begin;
  const auto to = order_.begin() + end;
  Vec3 low = leaves[*from].center;
  Vec3 high = low;
  std::for_each(from, to, [&](int leaf) {
    const Vec3& c = leaves[leaf].center;
    low = {std::min(low.x, c.x), std::min(low.y, c.y), std::min(low.z, c.z)};
    high = {std::max(high.x, c.x), std::max(high.y, c.y), std::max(high.z, c.z)};
  });
  const Vec3 extent = high - low;
  int widest = extent.y > extent.x ? 1 : 0;
  if (extent.z > Component(extent, widest)) widest = 2;

  // With no ties, every standard library makes the same tree, and so counts the same work.
  const int half = (end - begin) / 2;
  std::nth_element(from, from + half, to, [&](int a, int b) {
    const double first = Component(leaves[a].center, widest);
    const double second = Component(leaves[b].center, widest);
    return first < second || (first == second && a < b);
  });
  Build(leaves, node + 1, begin, begin + half);
  Build(leaves, node + 2 * half, begin + half, end);
  for (int axis = 0; axis < 3; ++axis) {
    const Extent& a = nodes_[node + 1][axis];
    const Extent& b = nodes_[node + 2 * half][axis];
    nodes_[node][axis] = {std::min(a.low, b.low), std::max(a.high, b.high),
                          std::min(a.low_rate, b.low_rate), std::max(a.high_rate, b.high_rate)};
  }
}

}  // namespace vorhalt::internal
