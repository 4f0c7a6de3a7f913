#include "aim/nearest_approach.h"

#include <algorithm>

#include "dynamics/trial_flight.h"
#include "math/roots.h"
#include "solve/general/horizon.h"
#include "solve/general/shooting.h"
#include "solve/varying/nearest_shot.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxQueries = 400;
// Newton steps on the direction, at one flight time.
constexpr int kMaxSteerings = 20;
// Radians. The gap is off by the square of this, as a share of the path.
constexpr double kDirectionError = 1e-4;

}  // namespace

// Conservative advancement, with steps that cannot hide a gap below the least so far.
Proximity NearestApproach(const FlightModel& model, const ArcProblem& problem, Budget& budget) {
  if (model.varies()) return FindNearestShot(model, problem, budget);
  ShootingSolver shooting(model, problem);
  Proximity best = shooting.Read({});
  // On a curve the gap may dip between any two queries, so they are set closer.
  const bool on_curve = problem.target.curve != nullptr;
  const double least_spare = on_curve ? 0.01 : ProximityQuery().least_spare;
  const int max_queries = on_curve ? 10 * kMaxQueries : kMaxQueries;
  const auto read = [&](double time) {
    Proximity proximity;
    for (int steering = 0; steering < kMaxSteerings && !shooting.exhausted(); ++steering) {
      if (TrialFlight* trial = shooting.Prepare(time)) FlyTrial(model, *trial, budget);
      proximity = shooting.Read({.time = time, .margin = best.gap, .least_spare = least_spare});
      if (proximity.side != Proximity::Side::kUnsure && proximity.direction_error < kDirectionError)
        break;
    }
    // A direction that has not converged makes the gap look smaller than it is.
    const bool sound =
        proximity.side == Proximity::Side::kOutside && proximity.direction_error < 1e-2;
    if (sound && proximity.gap < best.gap) best = proximity;
    return proximity;
  };

  Proximity last = shooting.Read({.margin = best.gap, .least_spare = least_spare});
  const double exact_until = SphereUntil(model, problem);
  for (int count = 0; count < max_queries; ++count) {
    const double horizon = HorizonOf(model, problem, best.gap);
    if (last.time >= horizon || (last.gap_rate >= 0 && last.time + last.safe_step > horizon)) break;
    const Proximity next = read(std::min(last.time + last.safe_step, horizon));
    if (next.side != Proximity::Side::kOutside) break;
    if (last.gap_rate < 0 && next.gap_rate > 0) {
      FindZero([&](double time) { return time > 0 ? read(time).gap_rate : last.gap_rate; },
               {last.time, last.gap_rate}, {next.time, next.gap_rate},
               (next.time <= exact_until ? 1e-10 : 1e-4) * next.time);
    }
    last = next;
  }
  budget.Spend(shooting.work());
  return best;
}

}  // namespace vorhalt::internal
