#include "chance/surrogate.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chance/surrogate.cc"
#include <hwy/foreach_target.h>
// The headers below are read once for each instruction set.
#include <hwy/highway.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// A lane for each launch, so that every sum runs in the samples' order whatever the vector's width.
void ScoreLaunches(std::span<const SampleAim> aims, std::span<ScoredLaunch> launches) {
  const AllLanes d;
  using V = hn::Vec<AllLanes>;
  for (std::size_t first = 0; first < launches.size(); first += hn::Lanes(d)) {
    const auto some = launches.subspan(first, std::min(hn::Lanes(d), launches.size() - first));
    Triple<LaneArray> lanes = {};
    for (std::size_t lane = 0; lane < some.size(); ++lane) {
      lanes.x[lane] = some[lane].launch.direction.x;
      lanes.y[lane] = some[lane].launch.direction.y;
      lanes.z[lane] = some[lane].launch.direction.z;
    }
    const Triple<V> direction = {hn::LoadU(d, lanes.x.data()), hn::LoadU(d, lanes.y.data()),
                                 hn::LoadU(d, lanes.z.data())};
    const V one = hn::Set(d, 1.0);
    V sum = hn::Zero(d);
    for (const SampleAim& aim : aims) {
      // As SampleAim::SquaredMiss.
      const Triple<V> exact = Broadcast(d, aim.launch.direction);
      const V x = Inner(Broadcast(d, aim.miss_gradient_x), direction - exact);
      const V y = Inner(Broadcast(d, aim.miss_gradient_y), direction - exact);
      const V square = x * x + y * y;
      const auto near = hn::And(square < hn::Set(d, 9.0), Inner(direction, exact) >= hn::Zero(d));
      sum = sum + hn::IfThenElseZero(near, one / (one + square * square * square));
    }
    const LaneArray scores = Spilled(d, sum);
    for (std::size_t lane = 0; lane < some.size(); ++lane) some[lane].score = scores[lane];
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(ScoreLaunches);

void ScoreBySurrogate(std::span<const SampleAim> aims, std::span<ScoredLaunch> launches) {
  HWY_DYNAMIC_DISPATCH(ScoreLaunches)(aims, launches);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
