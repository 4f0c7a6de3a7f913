#include "solve/general/general_solver.h"

#include <array>
#include <optional>
#include <utility>

#include "solve/general/advancement.h"
#include "solve/general/horizon.h"
#include "solve/general/shooting.h"

namespace vorhalt::internal {
namespace {

// With kMaxTrialWork, this bounds the work on one problem. A plain shot takes about five.
constexpr int kMaxQueries = 600;
// A target on a curve may need one or two for each of its corners.
constexpr int kMaxQueriesOnCurve = 3 * kMaxPathPoints;
// The work of one query, apart from its trial flight.
constexpr std::int64_t kQueryWork = 10;
// A crossing this soon after a known one, as a share of its time, is the same one met again.
constexpr double kSameCrossing = 1e-3;

// The search for one problem. It pauses whenever it needs a trial flight, so that the flights of
// many problems can share SIMD vectors.
class Search {
 public:
  Search(const FlightModel& model, const ArcProblem& problem, Wanted wanted, Arcs& arcs)
      : shooting_(model, problem),
        advancement_(HorizonOf(model, problem),
                     arcs.count > 0 ? arcs.found().back().flight_time : 0, model.rule.has_value()),
        speed_(problem.speed),
        max_queries_(problem.target.curve != nullptr ? kMaxQueriesOnCurve : kMaxQueries),
        sphere_tolerance_(model.is_parabola() ? kVacuumTolerance / 4 : kSphereTolerance),
        wanted_(wanted),
        arcs_(arcs),
        earlier_work_(arcs.work),
        known_until_(advancement_.query().time * (1 + kSameCrossing)) {
    arcs.rest = Arcs::Rest::kNone;
    if (arcs.count > 0) shooting_.Suggest(arcs.found().back().direction);
  }

  // Returns the trial to fly before the next call, or null when the search is over.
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
    ProximityQuery query = advancement_.query();
    query.sphere_tolerance = sphere_tolerance_;
    const Proximity proximity = shooting_.Read(query);
    if (advancement_.Take(proximity) && proximity.time > std::exchange(known_until_, 0) &&
        proximity.has_aim) {
      arcs_.Add({proximity.time, proximity.direction, speed_});
    }
    if (wanted_ == Wanted::kFirst && arcs_.count > 0) {
      arcs_.rest = Arcs::Rest::kUnwanted;
    } else if (!advancement_.done() && (++queries_ == max_queries_ || shooting_.exhausted())) {
      arcs_.rest = Arcs::Rest::kUnknown;
    }
    arcs_.work = earlier_work_ + shooting_.work() + kQueryWork * queries_;
    return !advancement_.done() && arcs_.rest == Arcs::Rest::kNone;
  }

  ShootingSolver shooting_;
  ConservativeAdvancement advancement_;
  double speed_;
  int max_queries_;
  double sphere_tolerance_;
  Wanted wanted_;
  Arcs& arcs_;
  std::int64_t earlier_work_;
  double known_until_;
  int queries_ = 0;
  bool flying_ = false;
};

// Keeps up to kShots searches on the stack.
template <int kShots>
void SearchOn(const FlightModel& model, std::span<const ArcProblem> problems, Wanted wanted,
              std::span<Arcs> arcs, const Budget& budget) {
  std::array<std::optional<Search>, kShots> searches;
  std::array<Search*, kShots> busy = {};
  std::array<TrialFlight*, kShots> trials = {};
  std::size_t count = 0;
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (!IsIncomplete(arcs[i], wanted)) continue;
    busy[count++] = &searches[i].emplace(model, problems[i], wanted, arcs[i]);
  }
  while (count > 0) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      trials[kept] = busy[i]->Resume();
      if (trials[kept] != nullptr) busy[kept++] = busy[i];
    }
    count = kept;
    if (count > 0) FlyTrials(model, std::span(trials).first(count), budget);
  }
}

}  // namespace

void CompleteArcs(const FlightModel& model, std::span<const ArcProblem> problems, Wanted wanted,
                  std::span<Arcs> arcs, const Budget& budget) {
  if (problems.size() == 1) {
    SearchOn<1>(model, problems, wanted, arcs, budget);
  } else {
    SearchOn<kBlockSize>(model, problems, wanted, arcs, budget);
  }
}

}  // namespace vorhalt::internal
