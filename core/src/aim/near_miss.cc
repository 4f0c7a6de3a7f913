// The closest possible shot is where the target is nearest the front. If a limit, cover or the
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
Proximity NearestApproach(const FlightModel& model, const ArcProblem& problem) {
  ShootingSolver front(model, problem);
  Proximity best = front.Read({});
  const auto read = [&](double time) {
    Proximity proximity;
    for (int steering = 0; steering < kMaxSteerings && !front.exhausted(); ++steering) {
      if (TrialFlight* trial = front.Prepare(time)) FlyTrial(model, *trial);
      proximity = front.Read({.time = time, .margin = best.gap});
      if (proximity.place != Proximity::Place::kUnsure && proximity.direction_error < 1e-5) break;
    }
    // A direction that has not converged makes the gap look smaller than it is.
    const bool sound =
        proximity.place == Proximity::Place::kOutside && proximity.direction_error < 1e-2;
    if (sound && proximity.gap < best.gap) best = proximity;
    return proximity;
  };

  Proximity last = front.Read({.margin = best.gap});
  for (int count = 0; count < kMaxReadings && last.time < model.max_time; ++count) {
    if (last.gap_rate >= 0 && last.time + last.safe_step > model.max_time) break;
    const Proximity next = read(std::min(last.time + last.safe_step, model.max_time));
    if (next.place != Proximity::Place::kOutside) break;
    if (last.gap_rate < 0 && next.gap_rate > 0) {
      FindZero([&](double time) { return time > 0 ? read(time).gap_rate : last.gap_rate; },
               {last.time, last.gap_rate}, {next.time, next.gap_rate},
               (model.drag > 0 ? 1e-6 : 1e-10) * next.time);
    }
    last = next;
  }
  return best;
}

}  // namespace

std::optional<NearMiss> FindNearMiss(const Shot& shot, double speed, double top_speed,
                                     double fire_delay) {
  const Proximity nearest = NearestApproach(shot.model, ArcProblemOf(shot, speed, fire_delay));
  ClosestShotSearch search(shot, speed, fire_delay);
  TriedShot tried = search.Fly(nearest.direction);
  const double slack = 1e-6 * nearest.gap + kFlightTolerance * speed * nearest.time;
  const bool as_good = tried.launch.time == fire_delay && tried.closest.y <= nearest.gap + slack;
  if (!as_good) tried = search.Search(tried);
  // The limits of a planar world's weapon may permit no direction in its plane.
  if (tried.closest.y == kInfinity) return std::nullopt;

  NearMiss miss = {AimOf(shot, {tried.launch, tried.closest.x}), tried.closest.y};
  const Vec3 position = FlightOf(shot, tried.launch).SkipTo(tried.closest.x).position;
  miss.aim.hit_position = shot.InWorld(position, tried.launch.time);
  Budget budget;
  const Choice minimum =
      ChooseLob(shot, LobLeastSpeed{}, Selection::kEarliest, top_speed, fire_delay, budget);
  if (const Candidate* chosen = minimum.chosen()) {
    const double spare = shot.model.is_parabola() ? kSpareSpeedInVacuum : kSpareSpeed;
    miss.required_muzzle_speed = std::min(chosen->launch.speed * (1 + spare), top_speed);
  }
  return miss;
}

}  // namespace vorhalt::internal
