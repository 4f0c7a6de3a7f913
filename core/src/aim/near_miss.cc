// The closest possible shot is where the target is nearest the shooting. If a limit, cover or the
// turret stands in the way of that shot, a search over directions takes over.
#include "aim/near_miss.h"

#include <algorithm>

#include "aim/choice.h"
#include "aim/closest_shot.h"
#include "aim/lobs.h"
#include "collide/sweep.h"
#include "math/roots.h"
#include "solve/general/shooting.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxReadings = 400;
constexpr int kMaxSteerings = 20;
// The least speed only grazes the target, so that a solve at just that speed could go either way.
// It is raised by this share, which outweighs the tolerance.
constexpr double kSpareSpeedInVacuum = 1e-10;
constexpr double kSpareSpeed = 2e-5;

// Marches as the intercept does, with steps that cannot hide a gap below the least so far.
Proximity NearestApproach(const FlightModel& model, const ArcProblem& problem, Budget& budget) {
  ShootingSolver shooting(model, problem);
  Proximity best = shooting.Read({});
  const auto read = [&](double time) {
    Proximity proximity;
    for (int steering = 0; steering < kMaxSteerings && !shooting.exhausted(); ++steering) {
      if (TrialFlight* trial = shooting.Prepare(time)) FlyTrial(model, *trial, budget);
      proximity = shooting.Read({.time = time, .margin = best.gap});
      if (proximity.side != Proximity::Side::kUnsure && proximity.direction_error < 1e-5) break;
    }
    // A direction that has not converged makes the gap look smaller than it is.
    const bool sound =
        proximity.side == Proximity::Side::kOutside && proximity.direction_error < 1e-2;
    if (sound && proximity.gap < best.gap) best = proximity;
    return proximity;
  };

  Proximity last = shooting.Read({.margin = best.gap});
  for (int count = 0; count < kMaxReadings && last.time < model.max_time; ++count) {
    if (last.gap_rate >= 0 && last.time + last.safe_step > model.max_time) break;
    const Proximity next = read(std::min(last.time + last.safe_step, model.max_time));
    if (next.side != Proximity::Side::kOutside) break;
    if (last.gap_rate < 0 && next.gap_rate > 0) {
      FindZero([&](double time) { return time > 0 ? read(time).gap_rate : last.gap_rate; },
               {last.time, last.gap_rate}, {next.time, next.gap_rate},
               (!model.is_linear() ? 1e-6 : 1e-10) * next.time);
    }
    last = next;
  }
  budget.Spend(shooting.work());
  return best;
}

}  // namespace

std::optional<NearMiss> FindNearMiss(const Shot& shot, double speed, double top_speed,
                                     double fire_delay, Budget& budget) {
  const Proximity nearest =
      NearestApproach(shot.model, ArcProblemOf(shot, speed, fire_delay), budget);
  ClosestShotSearch search(shot, speed, fire_delay, budget);
  TriedShot tried = search.Fly(nearest.direction);
  const double slack = 1e-6 * nearest.gap + kFlightTolerance * speed * nearest.time;
  const bool as_good = tried.launch.time == fire_delay && tried.closest.y <= nearest.gap + slack;
  if (!as_good) tried = search.Search(tried);
  // The limits of a planar world's weapon may permit no direction in its plane.
  if (tried.closest.y == kInfinity) return std::nullopt;

  NearMiss miss = {AimOf(shot, {tried.launch, tried.closest.x}), tried.closest.y};
  const Vec3 position = FlightOf(shot, tried.launch, budget).SkipTo(tried.closest.x).position;
  miss.aim.hit_position = shot.InWorld(position, tried.launch.time);
  Budget for_speed(budget, kMaxWork);
  const Choice minimum =
      ChooseLob(shot, LobLeastSpeed{}, Selection::kEarliest, top_speed, fire_delay, for_speed);
  if (const auto& chosen = minimum.chosen) {
    const double spare = shot.model.is_parabola() ? kSpareSpeedInVacuum : kSpareSpeed;
    miss.required_muzzle_speed = std::min(chosen->launch.speed * (1 + spare), top_speed);
  }
  return miss;
}

}  // namespace vorhalt::internal
