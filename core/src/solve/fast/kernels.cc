#include "solve/fast/kernels.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solve/fast/kernels.cc"
#include <hwy/foreach_target.h>
// The headers below are read once for each instruction set.
#include <hwy/highway.h>

#include "solve/fast/linear-inl.h"
#include "solve/fast/quartic-inl.h"
#include "solve/fast/stepped_drag-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {
namespace {

// The vectors take their steps in turn, so that one's square root and division overlap the next
// one's sums. A vector leaves the round when its last lane is done.
template <class Kernel, std::size_t kVectors>
HWY_INLINE void RunRounds(std::array<Kernel, kVectors>& vectors, std::size_t count) {
  std::array<Kernel*, kVectors> round;
  for (std::size_t i = 0; i < count; ++i) round[i] = &vectors[i];
  for (int step = 0; step < Kernel::kMaxRounds && count > 0; ++step) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      round[kept] = round[i];
      kept += round[i]->Step() ? 1 : 0;
    }
    count = kept;
  }
}

// Where a kernel has more to do after its rounds.
template <class Kernel>
HWY_INLINE void Finish(std::span<Kernel> vectors) {
  if constexpr (requires { &Kernel::Finish; }) Kernel::Finish(vectors);
}

template <class D, class Kernel>
HWY_INLINE void ReportArcs(D d, const Kernel& kernel, std::span<Arcs* const> out) {
  const LaneArray counts = Spilled(d, kernel.found);
  const LaneArray unfinished = Spilled(d, hn::IfThenElseZero(kernel.Unfinished(), hn::Set(d, 1.0)));
  const LaneArray speeds = Spilled(d, kernel.speed);
  for (std::size_t lane = 0; lane < out.size(); ++lane) {
    const bool stopped = Kernel::kMaxRoots == 1 && counts[lane] > 0;
    out[lane]->work = 0;
    out[lane]->count = static_cast<int>(counts[lane]);
    out[lane]->rest = stopped ? Arcs::Rest::kUnwanted : Arcs::Rest::kNone;
    if (unfinished[lane] != 0) out[lane]->rest = Arcs::Rest::kUnknown;
  }
  for (int i = 0; i < Kernel::kMaxRoots && !hn::AllFalse(d, kernel.found > hn::Set(d, i)); ++i) {
    const auto direction = kernel.Direction(i);
    const LaneArray times = Spilled(d, kernel.roots[i]);
    const Triple<LaneArray> aim = {Spilled(d, direction.x), Spilled(d, direction.y),
                                   Spilled(d, direction.z)};
    for (std::size_t lane = 0; lane < out.size(); ++lane) {
      out[lane]->arcs[i] = {times[lane], {aim.x[lane], aim.y[lane], aim.z[lane]}, speeds[lane]};
    }
  }
}

template <class D, class Kernel>
HWY_INLINE void ReportRows(D d, const Kernel& kernel, const AimColumns& aims, std::size_t first,
                           std::size_t count) {
  const auto hit = kernel.found > hn::Zero(d);
  const auto direction = Blend(hit, kernel.Direction(0), Broadcast(d, Vec3{}));
  if (count == hn::Lanes(d)) {
    hn::StoreInterleaved3(direction.x, direction.y, direction.z, d, &aims.directions[3 * first]);
    hn::StoreU(kernel.roots[0], d, &aims.flight_times[first]);
  } else {
    std::array<double, std::size_t{3} * kMaxLanes> padded;
    hn::StoreInterleaved3(direction.x, direction.y, direction.z, d, padded.data());
    std::copy_n(padded.begin(), 3 * count, &aims.directions[3 * first]);
    std::copy_n(Spilled(d, kernel.roots[0]).begin(), count, &aims.flight_times[first]);
  }
  static_assert(static_cast<int>(Outcome::kOutOfReach) == static_cast<int>(Outcome::kHit) + 1);
  const RowSet hits = BitsOf(d, hit);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const int is_hit = static_cast<int>(hits >> lane & 1);
    aims.outcomes[first + lane] =
        static_cast<Outcome>(static_cast<int>(Outcome::kOutOfReach) - is_hit);
  }
}

template <class Kernel>
HWY_INLINE void RunAlone(const FlightModel& model, const ArcProblem& problem, Kernel& kernel) {
  kernel.Start(model, LoadProblems(OneLane(), std::array{&problem}));
  for (int step = 0; step < Kernel::kMaxRounds && kernel.Step(); ++step) {
  }
  Finish(std::span<Kernel>(&kernel, 1));
}

template <class Kernel>
HWY_NOINLINE void SolveOne(const FlightModel& model, const ArcProblem& problem, Arcs& arcs) {
  Kernel kernel;
  RunAlone(model, problem, kernel);
  ReportArcs(OneLane(), kernel, std::array{&arcs});
}

template <class Kernel>
HWY_NOINLINE void SolveMany(const FlightModel& model, std::span<const ArcProblem> problems,
                            std::span<Arcs> arcs) {
  using D = AllLanes;
  constexpr std::size_t kLanes = hn::MaxLanes(D());
  std::array<Kernel, kBlockSize / kLanes> vectors;
  const std::size_t shots = problems.size();
  std::array<const ArcProblem*, kBlockSize> in;
  std::array<Arcs*, kBlockSize> out;
  for (std::size_t i = 0; i < shots; ++i) in[i] = &problems[i];
  // A vector takes as long as its longest flight, so like flights share one.
  if (model.rule && model.drag > 0) {
    std::sort(in.begin(), in.begin() + shots, [](const ArcProblem* a, const ArcProblem* b) {
      return Dot(a->target.position, a->target.position) <
             Dot(b->target.position, b->target.position);
    });
  }
  for (std::size_t i = 0; i < shots; ++i) out[i] = &arcs[in[i] - problems.data()];

  const std::size_t count = (shots + kLanes - 1) / kLanes;
  const auto part = [shots](const auto& all, std::size_t i) {
    return std::span(all).subspan(i * kLanes, std::min(shots - i * kLanes, +kLanes));
  };
  for (std::size_t i = 0; i < count; ++i) vectors[i].Start(model, LoadProblems(D(), part(in, i)));
  RunRounds(vectors, count);
  Finish(std::span(vectors).first(count));
  for (std::size_t i = 0; i < count; ++i) ReportArcs(D(), vectors[i], part(out, i));
}

template <class Kernel>
HWY_NOINLINE RowSet SolveRows(const FlightModel& model, const ColumnBlock& block) {
  const AllLanes d;
  constexpr std::size_t kLanes = hn::MaxLanes(AllLanes());
  std::array<Kernel, kBlockSize / kLanes> vectors;
  const std::size_t count = (block.count + kLanes - 1) / kLanes;
  RowSet done = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto lanes =
        LoadRows(d, block.group, block.planar, block.top_speed, block.first + i * kLanes,
                 std::min(kLanes, block.count - i * kLanes));
    done |= BitsOf(d, lanes.wanted) << (i * kLanes);
    vectors[i].Start(model, lanes);
  }
  RunRounds(vectors, count);
  for (std::size_t i = 0; i < count; ++i) {
    done &= ~(BitsOf(d, vectors[i].Unfinished()) << (i * kLanes));
    ReportRows(d, vectors[i], block.aims, block.first + i * kLanes,
               std::min(kLanes, block.count - i * kLanes));
  }
  return done;
}

template <template <class> class Kernel>
void SolveWith(const FlightModel& model, std::span<const ArcProblem> problems,
               std::span<Arcs> arcs) {
  if (problems.size() == 1) {
    SolveOne<Kernel<OneLane>>(model, problems[0], arcs[0]);
  } else {
    SolveMany<Kernel<AllLanes>>(model, problems, arcs);
  }
}

template <class D>
using FirstRoots = QuarticKernel<D, Wanted::kFirst>;
template <class D>
using AllRoots = QuarticKernel<D, Wanted::kAll>;

}  // namespace

void SolveFirstArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                    std::span<Arcs> arcs) {
  if (model.is_parabola()) return SolveWith<FirstRoots>(model, problems, arcs);
  if (model.drag == 0) return SolveWith<LinearKernel>(model, problems, arcs);
  if (!model.rule) return SolveWith<DragKernel>(model, problems, arcs);
  SolveWith<SteppedDragKernel>(model, problems, arcs);
}

void SolveAllRoots(const FlightModel& model, std::span<const ArcProblem> problems,
                   std::span<Arcs> arcs) {
  SolveWith<AllRoots>(model, problems, arcs);
}

FirstArc SolveFirstRoot(const FlightModel& model, const ArcProblem& problem) {
  FirstRoots<OneLane> kernel;
  RunAlone(model, problem, kernel);
  if (hn::GetLane(kernel.found) == 0) {
    const bool finished = hn::AllFalse(OneLane(), kernel.Unfinished());
    return {finished ? Outcome::kOutOfReach : Outcome::kUndecided};
  }
  const auto [x, y, z] = kernel.Direction(0);
  return {Outcome::kHit,
          hn::GetLane(kernel.roots[0]),
          {hn::GetLane(x), hn::GetLane(y), hn::GetLane(z)}};
}

RowSet SolveBlock(const FlightModel& model, const ColumnBlock& block) {
  if (model.is_parabola()) return SolveRows<FirstRoots<AllLanes>>(model, block);
  return SolveRows<LinearKernel<AllLanes>>(model, block);
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(SolveFirstArcs);
HWY_EXPORT(SolveAllRoots);
HWY_EXPORT(SolveFirstRoot);
HWY_EXPORT(SolveBlock);

void FindFirstArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                   std::span<Arcs> arcs) {
  HWY_DYNAMIC_DISPATCH(SolveFirstArcs)(model, problems, arcs);
}

void FindAllVacuumArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                       std::span<Arcs> arcs) {
  HWY_DYNAMIC_DISPATCH(SolveAllRoots)(model, problems, arcs);
}

FirstArc FindFirstVacuumArc(const FlightModel& model, const ArcProblem& problem) {
  return HWY_DYNAMIC_DISPATCH(SolveFirstRoot)(model, problem);
}

RowSet SolveColumns(const FlightModel& model, const ColumnBlock& block) {
  return HWY_DYNAMIC_DISPATCH(SolveBlock)(model, block);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
