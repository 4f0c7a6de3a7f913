#include "solve/general/arcs.h"

#include <array>
#include <optional>
#include <utility>

#include "solve/fast/kernels.h"
#include "solve/general/advancement.h"
#include "solve/general/shooting.h"

namespace vorhalt::internal {
namespace {

// With kMaxTrialWork, this bounds the work on one engagement. A plain shot takes about five.
constexpr int kMaxReadings = 600;
// The cost of a reading, in steps of a rule.
constexpr std::int64_t kReadingWork = 10;
// What a quick search costs, less a step rule's flights.
constexpr std::int64_t kQuickWork = 50;
// A crossing this soon after a known one, as a share of its time, is the same one met again.
constexpr double kSameCrossing = 1e-3;

bool IsOpen(const Arcs& arcs, Wanted wanted) {
  return arcs.rest == Arcs::Rest::kUnknown || (wanted == Wanted::kAll && arcs.count > 0);
}

// One engagement's complete march, which pauses whenever it needs a trial flight. It goes on from
// the first arc if `arcs` holds that already.
class Search {
 public:
  Search(const FlightModel& model, const ArcProblem& problem, Wanted wanted, Arcs& arcs)
      : shooting_(model, problem),
        advancement_(model.max_time, arcs.count > 0 ? arcs.arcs[0].flight_time : 0),
        speed_(problem.speed),
        wanted_(wanted),
        arcs_(arcs),
        earlier_work_(arcs.work),
        known_until_(advancement_.query().time * (1 + kSameCrossing)) {
    arcs.rest = Arcs::Rest::kNone;
    if (arcs.count > 0) shooting_.Suggest(arcs.arcs[0].direction);
  }

  // Returns the probe to fly before the next call, or null when the search is over.
  TrialFlight* Resume() {
    if (flying_ && !Read()) return nullptr;
    do {
      TrialFlight* trial = shooting_.Prepare(advancement_.query().time, /*allow_coarse=*/true);
      flying_ = trial != nullptr;
      if (flying_) return trial;
    } while (Read());
    return nullptr;
  }

 private:
  // Says whether the search goes on.
  bool Read() {
    const Proximity proximity = shooting_.Read(advancement_.query());
    if (advancement_.Take(proximity) && proximity.time > std::exchange(known_until_, 0)) {
      arcs_.Add({proximity.time, proximity.direction, speed_});
    }
    if (wanted_ == Wanted::kFirst && arcs_.count > 0) {
      arcs_.rest = Arcs::Rest::kUnwanted;
    } else if (!advancement_.done() && (++readings_ == kMaxReadings || shooting_.exhausted())) {
      arcs_.rest = Arcs::Rest::kUnknown;
    }
    arcs_.work = earlier_work_ + shooting_.work() + kReadingWork * readings_;
    return !advancement_.done() && arcs_.rest == Arcs::Rest::kNone;
  }

  ShootingSolver shooting_;
  ConservativeAdvancement advancement_;
  double speed_;
  Wanted wanted_;
  Arcs& arcs_;
  std::int64_t earlier_work_;
  double known_until_;
  int readings_ = 0;
  bool flying_ = false;
};

// Finishes what FindFirstArcs has left open.
template <int kShots>
void SearchOn(const FlightModel& model, std::span<const ArcProblem> problems, Wanted wanted,
              std::span<Arcs> arcs) {
  std::array<std::optional<Search>, kShots> searches;
  std::array<Search*, kShots> busy = {};
  std::array<TrialFlight*, kShots> trials = {};
  std::size_t count = 0;
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (!IsOpen(arcs[i], wanted)) continue;
    busy[count++] = &searches[i].emplace(model, problems[i], wanted, arcs[i]);
  }
  while (count > 0) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      trials[kept] = busy[i]->Resume();
      if (trials[kept] != nullptr) busy[kept++] = busy[i];
    }
    count = kept;
    if (count > 0) FlyTrials(model, std::span(trials).first(count));
  }
}

}  // namespace

void FindArcs(const FlightModel& model, std::span<const ArcProblem> problems, Wanted wanted,
              std::span<Arcs> arcs) {
  if (model.is_parabola() && wanted == Wanted::kAll)
    return FindAllVacuumArcs(model, problems, arcs);
  FindFirstArcs(model, problems, arcs);
  if (model.is_parabola()) return;

  const double work_a_second = model.rule && model.drag > 0 ? 1 / model.rule->step : 0;
  bool open = false;
  for (Arcs& each : arcs) {
    const double flown = each.count > 0 ? each.arcs[0].flight_time : 0;
    each.work = kQuickWork + static_cast<std::int64_t>(flown * work_a_second);
    open = open || IsOpen(each, wanted);
  }
  if (!open) return;
  if (problems.size() == 1) {
    SearchOn<1>(model, problems, wanted, arcs);
  } else {
    SearchOn<kBlockSize>(model, problems, wanted, arcs);
  }
}

}  // namespace vorhalt::internal
