#include "solve/fast/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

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

template <class Search>
HWY_INLINE void BeforeStep(Search& search) {
  if constexpr (requires { &Search::BeforeStep; }) search.BeforeStep();
}

// The vectors take their steps in turn, so that one's square root and division overlap the next
// one's sums. A vector leaves the round when its last lane is done.
template <class Search, std::size_t kVectors>
HWY_INLINE void RunRounds(std::array<Search, kVectors>& vectors, std::size_t count) {
  std::array<Search*, kVectors> round;
  for (std::size_t i = 0; i < count; ++i) round[i] = &vectors[i];
  for (int step = 0; step < Search::kMaxRounds && count > 0; ++step) {
    for (std::size_t i = 0; i < count; ++i) BeforeStep(*round[i]);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      round[kept] = round[i];
      kept += round[i]->Step() ? 1 : 0;
    }
    count = kept;
  }
}

// Where a kernel has more to do after its rounds.
template <class Search>
HWY_INLINE void Finish(std::span<Search> vectors, const Budget& budget) {
  if constexpr (requires { &Search::Finish; }) Search::Finish(vectors, budget);
}

template <class D, class Search>
HWY_INLINE void ReportArcs(D d, const Search& search, std::span<Arcs* const> out) {
  const LaneArray counts = Spilled(d, search.found);
  const LaneArray unfinished = Spilled(d, hn::IfThenElseZero(search.Unfinished(), hn::Set(d, 1.0)));
  const LaneArray speeds = Spilled(d, search.speed);
  for (std::size_t lane = 0; lane < out.size(); ++lane) {
    const bool stopped = Search::kMaxRoots == 1 && counts[lane] > 0;
    out[lane]->work = 0;
    out[lane]->by_kernel = stopped;
    out[lane]->count = static_cast<int>(counts[lane]);
    out[lane]->rest = stopped ? Arcs::Rest::kUnwanted : Arcs::Rest::kNone;
    if (unfinished[lane] != 0) out[lane]->rest = Arcs::Rest::kUnknown;
  }
  for (int i = 0; i < Search::kMaxRoots && !hn::AllFalse(d, search.found > hn::Set(d, i)); ++i) {
    const auto direction = search.Direction(i);
    const LaneArray times = Spilled(d, search.roots[i]);
    const Triple<LaneArray> aim = {Spilled(d, direction.x), Spilled(d, direction.y),
                                   Spilled(d, direction.z)};
    for (std::size_t lane = 0; lane < out.size(); ++lane) {
      out[lane]->arcs[i] = {times[lane], {aim.x[lane], aim.y[lane], aim.z[lane]}, speeds[lane]};
    }
  }
}

template <class D, class Search>
HWY_INLINE void ReportRows(D d, const Search& search, const AimColumns& aims,
                           const RowLanes& rows) {
  const auto hit = search.found > hn::Zero(d);
  const auto direction = Blend(hit, search.Direction(0), Broadcast(d, Vec3{}));
  if (rows.AreOneWholeVector(d)) {
    hn::StoreInterleaved3(direction.x, direction.y, direction.z, d,
                          &aims.directions[3 * rows.first]);
    hn::StoreU(search.roots[0], d, &aims.flight_times[rows.first]);
  } else {
    std::array<double, std::size_t{3} * kMaxLanes> padded;
    hn::StoreInterleaved3(direction.x, direction.y, direction.z, d, padded.data());
    const LaneArray times = Spilled(d, search.roots[0]);
    for (std::size_t lane = 0; lane < rows.count; ++lane) {
      std::copy_n(&padded[3 * lane], 3, &aims.directions[3 * rows.RowOf(lane)]);
      aims.flight_times[rows.RowOf(lane)] = times[lane];
    }
  }
  static_assert(static_cast<int>(Outcome::kOutOfReach) == static_cast<int>(Outcome::kHit) + 1);
  const RowSet hits = BitsOf(d, hit);
  for (std::size_t lane = 0; lane < rows.count; ++lane) {
    const int is_hit = static_cast<int>(hits >> lane & 1);
    aims.outcomes[rows.RowOf(lane)] =
        static_cast<Outcome>(static_cast<int>(Outcome::kOutOfReach) - is_hit);
  }
}

// A vector of flights through drag takes as long as its longest, so flights of similar length
// should share one.
template <class Search>
constexpr bool kSortsByLength = requires {
  &Search::StartExit;
};

using Order = std::array<std::uint8_t, kBlockSize>;

// The numbers below `count`, by line_of(number) from the shortest on.
template <class LineOf>
HWY_INLINE Order ByLength(std::size_t count, const LineOf& line_of) {
  // The bits of a float sort as its size does. The number in the last ones makes each key unique.
  std::array<std::int32_t, kBlockSize> keys;
  keys.fill(std::numeric_limits<std::int32_t>::max());
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 line = line_of(i);
    const auto square = static_cast<float>(std::min(1e30, Dot(line, line)));
    keys[i] = (std::bit_cast<std::int32_t>(square) & -kBlockSize) + static_cast<std::int32_t>(i);
  }
  // Counting the smaller keys has no branch to mispredict, and is several times as fast as a sort.
  Order order;
  for (std::size_t i = 0; i < count; ++i) {
    std::int32_t rank = 0;
    for (const std::int32_t key : keys) rank += key < keys[i] ? 1 : 0;
    order[rank] = static_cast<std::uint8_t>(i);
  }
  return order;
}

// Where a kernel can search for the exit, starts that from the first arc of each of `guesses`.
template <class D, class Search>
HWY_INLINE void StartExit(D d, Search& search, std::span<Arcs* const> guesses) {
  if constexpr (requires { &Search::StartExit; }) {
    const auto load = [&](auto of) HWY_ATTR {
      LaneArray lanes;
      for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
        lanes[lane] = of(guesses[std::min(lane, guesses.size() - 1)]->arcs[0]);
      }
      return hn::LoadU(d, lanes.data());
    };
    search.StartExit({load([](const Arc& arc) { return arc.direction.x; }),
                      load([](const Arc& arc) { return arc.direction.y; }),
                      load([](const Arc& arc) { return arc.direction.z; })},
                     load([](const Arc& arc) { return arc.flight_time; }));
  }
}

template <class Search>
HWY_NOINLINE void SolveOne(const FlightModel& model, const ArcProblem& problem, bool to_exit,
                           Arcs& arcs, const Budget& budget) {
  Search search;
  search.Start(model, LoadProblems(OneLane(), std::array{&problem}));
  if (to_exit) StartExit(OneLane(), search, std::array{&arcs});
  for (int step = 0; step < Search::kMaxRounds; ++step) {
    BeforeStep(search);
    if (!search.Step()) break;
  }
  Finish(std::span<Search>(&search, 1), budget);
  ReportArcs(OneLane(), search, std::array{&arcs});
}

template <class Search>
HWY_NOINLINE void SolveMany(const FlightModel& model, std::span<const ArcProblem> problems,
                            bool to_exit, std::span<Arcs> arcs, const Budget& budget) {
  using D = AllLanes;
  constexpr std::size_t kLanes = hn::MaxLanes(D());
  std::array<Search, kBlockSize / kLanes> vectors;
  const std::size_t shots = problems.size();
  std::array<const ArcProblem*, kBlockSize> in;
  std::array<Arcs*, kBlockSize> out;
  for (std::size_t i = 0; i < shots; ++i) in[i] = &problems[i];
  if constexpr (kSortsByLength<Search>) {
    const Order order =
        ByLength(shots, [&](std::size_t i) { return problems[i].target.start.position; });
    for (std::size_t i = 0; i < shots; ++i) in[i] = &problems[order[i]];
  }
  for (std::size_t i = 0; i < shots; ++i) out[i] = &arcs[in[i] - problems.data()];

  const std::size_t count = (shots + kLanes - 1) / kLanes;
  const auto part = [shots](const auto& all, std::size_t i) {
    return std::span(all).subspan(i * kLanes, std::min(shots - i * kLanes, +kLanes));
  };
  for (std::size_t i = 0; i < count; ++i) {
    vectors[i].Start(model, LoadProblems(D(), part(in, i)));
    if (to_exit) StartExit(D(), vectors[i], part(out, i));
  }
  RunRounds(vectors, count);
  Finish(std::span(vectors).first(count), budget);
  for (std::size_t i = 0; i < count; ++i) ReportArcs(D(), vectors[i], part(out, i));
}

template <class Search>
HWY_NOINLINE RowSet SolveRows(const FlightModel& model, const ColumnBlock& block,
                              const Budget& budget) {
  const AllLanes d;
  constexpr std::size_t kLanes = hn::MaxLanes(AllLanes());
  [[maybe_unused]] Order order;
  if constexpr (kSortsByLength<Search>) {
    order = ByLength(block.count, [&](std::size_t i) {
      const auto at = [row = block.first + i](std::span<const double> column) {
        return column.empty() ? Vec3{}
                              : Vec3{column[3 * row], column[3 * row + 1], column[3 * row + 2]};
      };
      return at(block.group.target_positions) - at(block.group.shooter_positions);
    });
  }
  const auto rows_of = [&](std::size_t i) -> RowLanes {
    const std::size_t count = std::min(+kLanes, block.count - i * kLanes);
    if constexpr (kSortsByLength<Search>) return {block.first, count, &order[i * kLanes]};
    return {block.first + i * kLanes, count};
  };

  std::array<Search, kBlockSize / kLanes> vectors;
  const std::size_t count = (block.count + kLanes - 1) / kLanes;
  // A bit for each lane, and not yet for each row.
  RowSet done = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto lanes = LoadRows(d, block.group, block.planar, block.top_speed, rows_of(i));
    done |= BitsOf(d, lanes.wanted) << (i * kLanes);
    vectors[i].Start(model, lanes);
  }
  RunRounds(vectors, count);
  Finish(std::span(vectors).first(count), budget);
  for (std::size_t i = 0; i < count; ++i) {
    done &= ~(BitsOf(d, vectors[i].Unfinished()) << (i * kLanes));
    ReportRows(d, vectors[i], block.aims, rows_of(i));
  }
  if constexpr (kSortsByLength<Search>) {
    const RowSet by_lane = std::exchange(done, 0);
    for (std::size_t i = 0; i < block.count; ++i) done |= (by_lane >> i & 1) << order[i];
  }
  return done;
}

template <template <class> class Search>
void SolveWith(const FlightModel& model, std::span<const ArcProblem> problems, std::span<Arcs> arcs,
               const Budget& budget, bool to_exit = false) {
  if (problems.size() == 1) {
    SolveOne<Search<OneLane>>(model, problems[0], to_exit, arcs[0], budget);
  } else {
    SolveMany<Search<AllLanes>>(model, problems, to_exit, arcs, budget);
  }
}

// A search costs a fixed amount, and `steps_a_second` for each second that it has flown in steps.
void CountWork(double steps_a_second, std::span<Arcs> arcs) {
  constexpr std::int64_t kSearchWork = 50;
  for (Arcs& each : arcs) {
    const double flown = each.count > 0 ? each.arcs[0].flight_time : 0;
    each.work = kSearchWork + static_cast<std::int64_t>(flown * steps_a_second);
  }
}

template <class D>
using FirstRoots = QuarticKernel<D, Wanted::kFirst>;
template <class D>
using AllRoots = QuarticKernel<D, Wanted::kAll>;

}  // namespace

void SolveProblems(Kernel::Id id, const FlightModel& model, std::span<const ArcProblem> problems,
                   Wanted wanted, std::span<Arcs> arcs, const Budget& budget) {
  switch (id) {
    case Kernel::Id::kQuartic:
      if (wanted == Wanted::kAll) return SolveWith<AllRoots>(model, problems, arcs, budget);
      return SolveWith<FirstRoots>(model, problems, arcs, budget);
    case Kernel::Id::kLinear:
      SolveWith<LinearKernel>(model, problems, arcs, budget);
      return CountWork(0, arcs);
    case Kernel::Id::kDrag:
      SolveWith<DragKernel>(model, problems, arcs, budget);
      return CountWork(0, arcs);
    case Kernel::Id::kSteppedDrag:
      SolveWith<SteppedDragKernel>(model, problems, arcs, budget);
      return CountWork(1 / model.rule->step, arcs);
  }
}

void SolveProblem(Kernel::Id id, const FlightModel& model, const ArcProblem& problem, Arcs& arcs,
                  const Budget& budget) {
  if (id == Kernel::Id::kQuartic)
    return SolveOne<FirstRoots<OneLane>>(model, problem, /*to_exit=*/false, arcs, budget);
  SolveProblems(id, model, {&problem, 1}, Wanted::kFirst, {&arcs, 1}, budget);
}

void SolveExits(const FlightModel& model, std::span<const ArcProblem> problems,
                std::span<Arcs> arcs, const Budget& budget) {
  if (model.rule) {
    SolveWith<SteppedDragKernel>(model, problems, arcs, budget, /*to_exit=*/true);
  } else {
    SolveWith<DragKernel>(model, problems, arcs, budget, /*to_exit=*/true);
  }
  CountWork(model.rule ? 1 / model.rule->step : 0, arcs);
}

RowSet SolveBlock(Kernel::Id id, const FlightModel& model, const ColumnBlock& block,
                  const Budget& budget) {
  switch (id) {
    case Kernel::Id::kQuartic:
      return SolveRows<FirstRoots<AllLanes>>(model, block, budget);
    case Kernel::Id::kLinear:
      return SolveRows<LinearKernel<AllLanes>>(model, block, budget);
    case Kernel::Id::kDrag:
      return SolveRows<DragKernel<AllLanes>>(model, block, budget);
    case Kernel::Id::kSteppedDrag:
      return SolveRows<SteppedDragKernel<AllLanes>>(model, block, budget);
  }
  return 0;
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vorhalt::internal {

HWY_EXPORT(SolveProblems);
HWY_EXPORT(SolveProblem);
HWY_EXPORT(SolveExits);
HWY_EXPORT(SolveBlock);

void RunKernel(const Kernel& kernel, const FlightModel& model, std::span<const ArcProblem> problems,
               Wanted wanted, std::span<Arcs> arcs, const Budget& budget) {
  HWY_DYNAMIC_DISPATCH(SolveProblems)(kernel.id, model, problems, wanted, arcs, budget);
}

void RunKernelOnce(const Kernel& kernel, const FlightModel& model, const ArcProblem& problem,
                   Arcs& arcs, const Budget& budget) {
  HWY_DYNAMIC_DISPATCH(SolveProblem)(kernel.id, model, problem, arcs, budget);
}

void RunKernelToExit(const FlightModel& model, std::span<const ArcProblem> problems,
                     std::span<Arcs> arcs, const Budget& budget) {
  HWY_DYNAMIC_DISPATCH(SolveExits)(model, problems, arcs, budget);
}

RowSet SolveColumns(const Kernel& kernel, const FlightModel& model, const ColumnBlock& block,
                    const Budget& budget) {
  return HWY_DYNAMIC_DISPATCH(SolveBlock)(kernel.id, model, block, budget);
}

}  // namespace vorhalt::internal
#endif  // HWY_ONCE
