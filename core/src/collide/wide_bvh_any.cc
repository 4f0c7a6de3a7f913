// WideBvh::SearchAny. A node costs nothing but the work on its lanes: the path is taken as straight
// along two axes, where the slab test gives the times at which it is over a box. Along the axis of
// its largest bend, which is gravity's, its range over those times must then meet the box's.
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "collide/wide_bvh.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collide/wide_bvh_any.cc"
#include <hwy/foreach_target.h>
// Read once for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A path, widened by its reach. Times are shares of the whole.
class FatPath {
 public:
  HWY_INLINE FatPath(const Motion& path, double reach, double until) {
    // Several roundings of a float, as a share of the coordinates.
    constexpr double kRounding = 0x1p-20;
    constexpr double kShortestChord = 1e-18;
    const std::array axes = {path.AlongAxis(0), path.AlongAxis(1), path.AlongAxis(2)};
    bent_ = std::abs(axes[0].bend) > std::abs(axes[1].bend) ? 0 : 1;
    if (std::abs(axes[2].bend) > std::abs(axes[bent_].bend)) bent_ = 2;
    const double width = reach + kShortestChord +
                         kRounding * (reach + SumOfSizes(path.position) + path.MostTravel(until));
    for (int i = 0; i < 2; ++i) {
      const int axis = (bent_ + 1 + i) % 3;
      const Parabola& along = axes[axis];
      // As in WideBvh::Clip.
      const double half_sag = along.bend * until * until / 8;
      const double chord = (along.slope + along.bend * until) * until;
      const double margin = std::copysign(width + std::abs(half_sag), chord);
      const double length = std::copysign(std::max(std::abs(chord), kShortestChord), chord);
      slabs_[i] = {axis, std::signbit(chord) ? 1 : 0, Splat(along.value - half_sag + margin),
                   Splat(along.value - half_sag - margin), Splat(1 / length)};
    }
    const Parabola& along = axes[bent_];
    const double slope = along.slope * until;
    const double bend = along.bend * until * until;
    top_ = Splat(along.value + width);
    bottom_ = Splat(along.value - width);
    slope_ = Splat(slope);
    bend_ = Splat(bend);
    vertex_ = Splat(std::abs(slope) < 2 * std::abs(bend) ? slope / (-2 * bend) : 0);
  }

  // Returns a bit for each child that the path may meet, from enter[i] to leave[i].
  HWY_INLINE unsigned Clip(const WideBvh::Node& node, WideBvh::Lanes& enter,
                           WideBvh::Lanes& leave) const {
    unsigned met = 0;
    for (std::size_t i = 0; i < WideBvh::kWidth; i += hn::Lanes(D())) {
      V first = Splat(0);
      V last = Splat(1);
#pragma GCC unroll 2
      for (const Slab& slab : slabs_) {
        const V near = hn::LoadU(D(), &node.planes[slab.side][slab.axis][i]);
        const V far = hn::LoadU(D(), &node.planes[1 - slab.side][slab.axis][i]);
        first = hn::Max(first, (near - slab.near_origin) * slab.inverse);
        last = hn::Min(last, (far - slab.far_origin) * slab.inverse);
      }
      const V at_first = Rise(first);
      const V at_last = Rise(last);
      const V between = Rise(hn::Min(hn::Max(vertex_, first), last));
      const V highest = top_ + hn::Max(hn::Max(at_first, at_last), between);
      const V lowest = bottom_ + hn::Min(hn::Min(at_first, at_last), between);
      const auto meets =
          hn::And(first <= last, hn::And(highest >= hn::LoadU(D(), &node.planes[0][bent_][i]),
                                         lowest <= hn::LoadU(D(), &node.planes[1][bent_][i])));
      std::array<std::uint8_t, 8> bits = {};
      hn::StoreMaskBits(D(), meets, bits.data());
      met |= unsigned{bits[0]} << i;
      hn::StoreU(first, D(), &enter[i]);
      hn::StoreU(last, D(), &leave[i]);
    }
    return met;
  }

 private:
  using D = hn::CappedTag<float, WideBvh::kWidth>;
  using V = hn::Vec<D>;

  struct Slab {
    int axis;
    // 1 where the path runs from high to low.
    int side;
    V near_origin;
    V far_origin;
    V inverse;
  };

  static HWY_INLINE V Splat(double value) { return hn::Set(D(), static_cast<float>(value)); }
  HWY_INLINE V Rise(V time) const { return (slope_ + bend_ * time) * time; }

  std::array<Slab, 2> slabs_;
  V top_;
  V bottom_;
  V slope_;
  V bend_;
  V vertex_;
  int bent_;
};

// A level's tree outgrows a core's own cache.
HWY_INLINE void Prefetch(const WideBvh::Node& node) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t offset = 0; offset < sizeof node; offset += kCacheLine) {
    hwy::Prefetch(reinterpret_cast<const char*>(&node) + offset);
  }
}

}  // namespace

void SearchNodes(const WideBvh::Node* nodes, const Motion& path, double reach, double until,
                 Budget& budget, const WideBvh::AnyVisitor& visit) {
  const FatPath fat(path, reach, until);
  std::array<std::uint32_t, std::size_t{WideBvh::kWidth} * WideBvh::kMaxDepth> stack;
  int top = 0;
  stack[top++] = 0;
  while (top > 0 && !budget.spent()) {
    budget.Spend(WideBvh::kNodeWork);
    const WideBvh::Node& node = nodes[stack[--top]];
    WideBvh::Lanes enter;
    WideBvh::Lanes leave;
    for (unsigned met = fat.Clip(node, enter, leave); met != 0; met &= met - 1) {
      const int child = std::countr_zero(met);
      const std::uint32_t index = node.children[child] >> WideBvh::kCountBits;
      const std::uint32_t count = node.children[child] % (1U << WideBvh::kCountBits);
      if (count == 0) {
        stack[top++] = index;
        Prefetch(nodes[index]);
      }
      for (std::uint32_t i = index; i < index + count; ++i) {
        if (!visit(i, {enter[child] * until, leave[child] * until})) return;
      }
    }
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(SearchNodes);

void WideBvh::SearchAny(const Motion& path, double reach, double until, Budget& budget,
                        const AnyVisitor& visit) const {
  if (nodes_.empty()) return;
  HWY_DYNAMIC_DISPATCH(SearchNodes)(nodes_.data(), path, reach, until, budget, visit);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
