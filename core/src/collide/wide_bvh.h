// A bounding volume hierarchy (BVH) over millions of things that never move. Each node holds the
// boxes of eight children, in floats, so that they are tested together.
#ifndef VORHALT_COLLIDE_WIDE_BVH_H_
#define VORHALT_COLLIDE_WIDE_BVH_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "base/budget.h"
#include "math/parabola.h"
#include "motion/motion.h"

namespace vorhalt::internal {

// Aligned with the axes. By default it is empty.
struct FloatBox {
  static constexpr float kFar = std::numeric_limits<float>::infinity();

  std::array<float, 3> low = {kFar, kFar, kFar};
  std::array<float, 3> high = {-kFar, -kFar, -kFar};

  void Enclose(const FloatBox& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
};

class WideBvh {
 public:
  struct Item {
    FloatBox box = {};
    // The caller's, and different for each item.
    std::uint32_t id = 0;
  };

  WideBvh() = default;
  // Sorts `items` into the order of the leaves. The tree is worthless if `budget` is cancelled
  // afterwards.
  WideBvh(std::vector<Item>& items, const Budget& budget);

  std::size_t memory_bytes() const { return nodes_.capacity() * sizeof(Node); }

  // Calls visit(i, span) for each sorted items[i] whose box `path` may come within `reach` of, with
  // the times from 0 to `until` at which it may. Earlier ones tend to come first, and `visit` may
  // lower `until`.
  template <typename Visit>
  void Search(const Motion& path, double reach, const double& until, Budget& budget,
              const Visit& visit) const;

  // The same in no order, which is faster, until `visit` returns false.
  using AnyVisitor = std::function<bool(std::uint32_t, const Span&)>;
  void SearchAny(const Motion& path, double reach, double until, Budget& budget,
                 const AnyVisitor& visit) const;

  // The layout, which wide_bvh_any.cc reads with each instruction set.

  static constexpr int kWidth = 8;
  // No item is more splits than this away from the root.
  static constexpr int kMaxDepth = 64;
  // A child is (index << kCountBits | count): that many items from the index on, or with a count of
  // 0 the node of that index.
  static constexpr int kCountBits = 3;
  // From the time of one node against that of a step, in `./dev bench level`.
  static constexpr int kNodeWork = 2;

  using Lanes = std::array<float, kWidth>;

  // Aligned so that no load of eight lanes spans two cache lines.
  struct alignas(sizeof(Lanes)) Node {
    // By side (low, high), axis and child. A child that is not there has an empty box.
    std::array<std::array<Lanes, 3>, 2> planes = {};
    std::array<std::uint32_t, kWidth> children = {};
  };

 private:
  class Builder;

  // The shares of `span` at which the path may enter and leave each child's box.
  static void Clip(const Node& node, const std::array<Parabola, 3>& path, double reach,
                   const Span& span, Lanes& enter, Lanes& leave);

  std::vector<Node> nodes_;
};

// The slab test of a ray, on the chord of the path over `span`. Along each axis the path stays on
// one side of its chord, by at most bend duration^2 / 4, and the boxes are widened by that. The
// spans shrink on the way down the tree, and that error with their square.
inline void WideBvh::Clip(const Node& node, const std::array<Parabola, 3>& path, double reach,
                          const Span& span, Lanes& enter, Lanes& leave) {
  // Several roundings of a float, as a share of the coordinates.
  constexpr double kRounding = 0x1p-21;
  constexpr double kShortestChord = 1e-18;
  const double duration = span.to - span.from;
  std::array<float, 3> near_origin = {};
  std::array<float, 3> far_origin = {};
  std::array<float, 3> inverse = {};
  std::array<const float*, 3> near = {};
  std::array<const float*, 3> far = {};
  for (int axis = 0; axis < 3; ++axis) {
    const Parabola& along = path[axis];
    const double half_sag = along.bend * duration * duration / 8;
    const double start = along.At(span.from) - half_sag;
    const double chord = (along.slope + along.bend * (span.from + span.to)) * duration;
    const double length = std::max(std::abs(chord), kShortestChord);
    const double width = reach + std::abs(half_sag) + kShortestChord;
    const double margin =
        std::copysign(width + kRounding * (width + std::abs(start) + length), chord);
    const int side = std::signbit(chord) ? 1 : 0;
    near_origin[axis] = static_cast<float>(start + margin);
    far_origin[axis] = static_cast<float>(start - margin);
    inverse[axis] = 1 / static_cast<float>(std::copysign(length, chord));
    near[axis] = node.planes[side][axis].data();
    far[axis] = node.planes[1 - side][axis].data();
  }
  // Left as a loop, compilers turn this into vector instructions.
#pragma GCC unroll 1
  for (int i = 0; i < kWidth; ++i) {
    float first = 0;
    float last = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const float in = (near[axis][i] - near_origin[axis]) * inverse[axis];
      const float out = (far[axis][i] - far_origin[axis]) * inverse[axis];
      first = first > in ? first : in;
      last = last < out ? last : out;
    }
    enter[i] = first;
    leave[i] = last;
  }
}

template <typename Visit>
void WideBvh::Search(const Motion& path, double reach, const double& until, Budget& budget,
                     const Visit& visit) const {
  if (nodes_.empty()) return;
  const std::array<Parabola, 3> axes = {path.AlongAxis(0), path.AlongAxis(1), path.AlongAxis(2)};
  struct Waiting {
    std::uint32_t child;
    double from;
    double to;
  };
  std::array<Waiting, std::size_t{kWidth} * kMaxDepth> stack;
  int top = 0;
  stack[top++] = {0, 0, until};
  while (top > 0) {
    const Waiting next = stack[--top];
    const Span span = {next.from, std::min(next.to, until)};
    if (span.from > span.to) continue;
    if (budget.spent()) return;
    const std::uint32_t index = next.child >> kCountBits;
    if (const std::uint32_t count = next.child % (1U << kCountBits); count > 0) {
      for (std::uint32_t i = index; i < index + count; ++i) visit(i, span);
      continue;
    }
    budget.Spend(kNodeWork);
    const Node& node = nodes_[index];
    Lanes enter;
    Lanes leave;
    Clip(node, axes, reach, span, enter, leave);
    unsigned met = 0;
    for (int i = 0; i < kWidth; ++i) met |= static_cast<unsigned>(enter[i] <= leave[i]) << i;
    const double duration = span.to - span.from;
    for (const int bottom = top; met != 0; met &= met - 1) {
      const int i = std::countr_zero(met);
      const Waiting child = {node.children[i], span.from + enter[i] * duration,
                             leave[i] < 1 ? span.from + leave[i] * duration : span.to};
      // An insertion sort, which leaves the earliest on top.
      int place = top++;
      for (; place > bottom && stack[place - 1].from < child.from; --place) {
        stack[place] = stack[place - 1];
      }
      stack[place] = child;
    }
  }
}

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_WIDE_BVH_H_
