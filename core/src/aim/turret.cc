#include "aim/turret.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "aim/launch_search.h"

namespace vorhalt::internal {
namespace {

// Whether an earlier arc is ready no later than `candidate`, although its flight is longer. The
// scene has then changed so much meanwhile that `candidate` would pass for the direct shot, and a
// turret would wait for it instead of firing.
bool IsOvertaken(const Candidate& candidate, const std::vector<Candidate>& earlier_arcs) {
  return std::any_of(earlier_arcs.begin(), earlier_arcs.end(), [&](const Candidate& earlier) {
    return earlier.usable() && earlier.launch.time <= candidate.launch.time &&
           earlier.flight_time > candidate.flight_time;
  });
}

// A pair of arcs appears where the target keeps pace with the boundary of the reachable set. This
// says whether the boundary is far too fast for that, for as long as `candidate` flies. It moves at
// about the shot's speed along the aim.
bool OutrunsTheCurve(const Shot& shot, const Candidate& candidate) {
  const FlightModel& model = shot.model;
  if (!model.features.Within({Feature::kDrag, Feature::kDamping, Feature::kSteps})) return false;
  const Launch& launch = candidate.launch;
  const double time = candidate.flight_time;
  const double kept = std::max(0.0, 1 - model.braking() * time) /
                      (1 + model.drag * model.Airspeed(shot.Velocity(launch)) * time);
  const double slowest = launch.speed * kept +
                         std::min(0.0, Dot(model.gravity, launch.direction)) * time -
                         Length(shot.LauncherAt(launch.time).inherited) - Length(model.wind);
  return slowest > 1.5 * shot.curve->TopSpeedUntil(launch.time + time);
}

// Which arcs are followed.
struct Scope {
  int ranks = 0;
  // Only the shortest usable flight is wanted. Once an arc is usable, a later one matters only if
  // it is ready sooner: otherwise it is either longer or overtaken.
  bool earliest_only = false;
  // Whether the samples of the first arc may be trusted to show such a rival.
  bool trusts_first_arc = true;
};

// Adds each arc that matters at its first chance, or else as it is at the first launch. Returns
// whether each of those that was seen had a chance.
bool AddCandidates(const Shot& shot, const Scope& scope, double fire_delay, LaunchSearch& search,
                   Budget& budget, std::vector<Candidate>& candidates) {
  bool all_had_chances = true;
  double until = kInfinity;
  for (int rank = 0; rank < scope.ranks && (rank == 0 || search.HasSeen(rank - 1)); ++rank) {
    const std::optional<Chance> chance = search.FirstChance(rank, until);
    if (budget.spent()) break;
    if (chance) {
      const auto candidate = Judge(shot, search.mount().At(chance->launch_time), chance->arc,
                                   chance->launch_time, budget);
      if (!candidate) break;
      if (!IsOvertaken(*candidate, candidates)) candidates.push_back(*candidate);
      if (!scope.earliest_only || !candidate->usable()) continue;
      if (rank == 0 && scope.trusts_first_arc && !search.MayHaveRival(*chance)) break;
      until = std::min(until, chance->launch_time);
      continue;
    }
    if (until < kInfinity) continue;
    all_had_chances = all_had_chances && !search.HasSeen(rank);
    const Arcs& now = search.ArcsAt(fire_delay, rank == 0 ? Wanted::kFirst : Wanted::kAll);
    if (rank >= now.count) continue;
    const Arc& arc = now.arcs[rank];
    const Hindrance limit = search.mount().LimitBrokenBy(arc.direction);
    candidates.push_back({{arc.direction, arc.speed, fire_delay},
                          arc.flight_time,
                          limit == Hindrance::kUnspecified ? Hindrance::kTurnRate : limit});
  }
  return all_had_chances;
}

}  // namespace

void ChooseWithTurret(const Shot& shot, Selection selection, const ArcsOverTime& arcs,
                      double fire_delay, Budget& budget, Choice& choice) {
  Scope scope = {
      .ranks = selection == Selection::kLatest ? std::numeric_limits<int>::max() : shot.arcs_wanted,
      .earliest_only = selection != Selection::kLatest && selection != Selection::kAll};
  if (arcs.is_single) scope.ranks = 1;
  LaunchSearch search(shot, arcs, fire_delay, budget);
  std::vector<Candidate>& candidates = choice.others;
  choice.Clear();
  const bool settled = AddCandidates(shot, scope, fire_delay, search, budget, candidates);
  const auto usable = [](const Candidate& candidate) { return candidate.usable(); };
  const auto found = std::ranges::find_if(candidates, usable);
  if (found == candidates.end()) {
    // A "no" has to be certain.
    if (!settled && !arcs.is_single && !budget.spent() && search.RefineGrid()) {
      candidates.clear();
      AddCandidates(shot, scope, fire_delay, search, budget, candidates);
    }
  } else if (shot.curve != nullptr && found->launch.time > fire_delay + kShortestChance) {
    // Each bend of a curve can bring arcs that last only a moment, and one may be ready sooner.
    const Arcs& then = search.ArcsAt(found->launch.time, Wanted::kFirst);
    const bool stays_first = then.count > 0 && then.arcs[0].flight_time == found->flight_time &&
                             OutrunsTheCurve(shot, *found);
    if (!(stays_first && scope.earliest_only && candidates.size() == 1) && !budget.spent()) {
      search.RefineGridUntil(found->launch.time, stays_first ? 1 : 0);
      candidates.clear();
      scope.trusts_first_arc = false;
      AddCandidates(shot, scope, fire_delay, search, budget, candidates);
    }
  }
  std::stable_sort(
      candidates.begin(), candidates.end(),
      [](const Candidate& a, const Candidate& b) { return a.flight_time < b.flight_time; });
  choice.Conclude(selection, search.unfinished());
}

}  // namespace vorhalt::internal
