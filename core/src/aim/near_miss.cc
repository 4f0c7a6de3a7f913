#include "aim/near_miss.h"

#include <algorithm>

#include "aim/cheaper_model.h"
#include "aim/choice.h"
#include "aim/closest_shot.h"
#include "aim/landing.h"
#include "aim/required_speed.h"
#include "collide/sweep.h"
#include "math/roots.h"
#include "solve/general/shooting.h"

namespace vorhalt::internal {
namespace {

// In the open, the closest shot is where the target is nearest the boundary of the reachable set.
// If a limit, cover or the turret stands in the way of that shot, a search over directions takes
// over.

constexpr int kMaxQueries = 400;
// Newton steps on the direction, at one flight time.
constexpr int kMaxSteerings = 20;

// Conservative advancement, with steps that cannot hide a gap below the least so far.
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
  for (int count = 0; count < kMaxQueries && last.time < model.max_time; ++count) {
    if (last.gap_rate >= 0 && last.time + last.safe_step > model.max_time) break;
    const Proximity next = read(std::min(last.time + last.safe_step, model.max_time));
    if (next.side != Proximity::Side::kOutside) break;
    if (last.gap_rate < 0 && next.gap_rate > 0) {
      FindZero([&](double time) { return time > 0 ? read(time).gap_rate : last.gap_rate; },
               {last.time, last.gap_rate}, {next.time, next.gap_rate},
               (model.is_linear() ? 1e-10 : 1e-5) * next.time);
    }
    last = next;
  }
  budget.Spend(shooting.work());
  return best;
}

TriedShot FindClosestShot(const Shot& shot, Budget& call_budget) {
  Budget budget(call_budget, kMaxWork);
  const double speed = MuzzleSpeedOf(shot.weapon);
  const double delay = shot.weapon.fire_delay;
  const ArcProblem problem = ArcProblemOf(shot, speed, delay);
  const bool has_ground = LandingSearch::Applies(shot);
  std::optional<FlightModel> cheaper = has_ground ? CheaperModel(shot) : std::nullopt;
  Proximity nearest = NearestApproach(cheaper ? *cheaper : shot.model, problem, budget);
  if (cheaper && !IsCheaperModelClose(shot, {nearest.direction, speed}, nearest.time)) {
    cheaper.reset();
    nearest = NearestApproach(shot.model, problem, budget);
  }
  LandingSearch landing(shot, cheaper ? *cheaper : shot.model, budget);
  ClosestShotSearch search(shot, has_ground ? &landing : nullptr, call_budget);
  const bool only_ground = has_ground && shot.features.Within(kOpenGround);
  const Launch ideal = {nearest.direction, speed, delay};
  if (only_ground && landing.LandingTime(ideal) < nearest.time) {
    return search.FlyToImpact(landing.BestDirection(ideal));
  }

  if (cheaper) nearest = NearestApproach(shot.model, problem, budget);
  const TriedShot tried = search.Fly(nearest.direction);
  const double slack = 1e-6 * nearest.gap + kFlightTolerance * speed * nearest.time;
  if (tried.launch.time == delay && tried.closest.y <= nearest.gap + slack) return tried;
  if (!only_ground) return search.Search(tried);
  const TriedShot landed = search.FlyToImpact(landing.BestDirection(tried.launch));
  return landed.closest.y < tried.closest.y ? landed : tried;
}

}  // namespace

std::optional<NearMiss> FindNearMiss(const Shot& shot, double top_speed, Budget& budget) {
  const TriedShot tried = FindClosestShot(shot, budget);
  // The limits of a planar world's weapon may permit no direction in its plane.
  if (tried.closest.y == kInfinity) return std::nullopt;
  NearMiss miss = {AimOf(shot, {tried.launch, tried.closest.x}), tried.closest.y};
  const Vec3 position = FlightOf(shot, tried.launch, budget).SkipTo(tried.closest.x).position;
  miss.aim.hit_position = shot.InWorld(position, tried.launch.time);
  miss.required_muzzle_speed = FindRequiredSpeed(shot, top_speed, budget);
  return miss;
}

}  // namespace vorhalt::internal
