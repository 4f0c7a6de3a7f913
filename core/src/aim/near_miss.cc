#include "aim/near_miss.h"

#include <algorithm>
#include <vector>

#include "aim/cheaper_model.h"
#include "aim/choice.h"
#include "aim/closest_shot.h"
#include "aim/landing.h"
#include "aim/nearest_approach.h"
#include "aim/required_speed.h"
#include "collide/sweep.h"
#include "math/roots.h"

namespace vorhalt::internal {
namespace {

// In the open, the closest shot is where the target is nearest the boundary of the reachable set.
// If a limit, cover or the turret stands in the way of that shot, a search over directions takes
// over.

bool IsIdeal(const Shot& shot, const TriedShot& tried, const Proximity& nearest) {
  const double slack = 1e-6 * nearest.gap + kFlightTolerance * tried.launch.speed * nearest.time;
  return tried.launch.time == shot.weapon.fire_delay && tried.closest.y <= nearest.gap + slack;
}

// A turret fires later, when the target may be nearer.
double LeastDistance(const Shot& shot, const Proximity& nearest) {
  return shot.features.Has(Feature::kTurnRate) ? 0 : nearest.gap;
}

// A motor or lift may keep a shot up for minutes, and nothing tells when it can come no nearer. So
// the flights end a good while after the open world's best.
TriedShot FindClosestVaryingShot(const Shot& shot, const Proximity& nearest, Budget& call_budget) {
  FlightModel model = shot.model;
  model.max_time = std::min(model.max_time, 4 * nearest.time + 1);
  const Shot shorter = shot.With(model, shot.features);
  ClosestShotSearch search(shorter, call_budget);
  const TriedShot tried = search.Fly(nearest.direction);
  return IsIdeal(shot, tried, nearest) ? tried : search.Search(tried, LeastDistance(shot, nearest));
}

// The search by landings takes a shot to come near the target just once. That holds for one on a
// curve, too, if it is slow beside the shot. From a pivot under the ground, most aims never fly.
bool MayUseLandings(const Shot& shot) {
  constexpr double kLeastSpeedRatio = 4;
  const double speed = MuzzleSpeedOf(shot.weapon);
  // A way that is worked out on demand is not followed beyond any likely landing.
  const double until = shot.weapon.fire_delay +
                       std::min(shot.model.max_time, 2 * speed / Length(shot.model.gravity));
  const Vec3 pivot = shot.InWorld({}, shot.weapon.fire_delay);
  const double depth =
      shot.scene.ground_height().value_or(0) - Dot(pivot, shot.scene.compass().up());
  return shot.features.Within(kOpenGroundIfPermitted) && depth <= 1e-6 * SumOfSizes(pivot) &&
         (shot.curve == nullptr || kLeastSpeedRatio * shot.curve->TopSpeedUntil(until) <= speed);
}

}  // namespace

TriedShot FindClosestShot(const Shot& shot, Budget& call_budget) {
  Budget budget(call_budget, kMaxWork);
  const double speed = MuzzleSpeedOf(shot.weapon);
  const double delay = shot.weapon.fire_delay;
  const ArcProblem problem = ArcProblemOf(shot, speed, delay);
  if (shot.model.varies()) {
    return FindClosestVaryingShot(shot, NearestApproach(shot.model, problem, budget), call_budget);
  }
  const bool has_ground = LandingSearch::Applies(shot);
  const bool only_ground = has_ground && MayUseLandings(shot);
  const std::optional<FlightModel> cheaper = has_ground ? CheaperModel(shot) : std::nullopt;
  const FlightModel& rough_model = cheaper ? *cheaper : shot.model;
  Proximity nearest = NearestApproach(rough_model, problem, budget);
  const Launch ideal = {nearest.direction, speed, delay};
  LandingSearch rough(shot, rough_model, budget);
  LandingSearch real(shot, shot.model, budget);
  const bool is_close = !cheaper || IsCheaperModelClose(shot, ideal, nearest.time);
  ClosestShotSearch search(shot, call_budget);
  // Empty if the weapon does not permit it.
  const auto best_landing = [&](Launch launch) -> std::optional<TriedShot> {
    const Mount mount(shot, delay);
    // A turret fires later, when the target is elsewhere.
    for (int pass = shot.features.Has(Feature::kTurnRate) ? 0 : 1; pass < 2; ++pass) {
      launch.direction = rough.BestDirection(launch);
      if (!is_close) launch.direction = real.BestDirectionNear(launch);
      const std::optional<Launch> possible = mount.LaunchToward({launch.direction, speed, delay});
      if (!possible) return std::nullopt;
      launch.time = possible->time;
    }
    if (mount.At(launch.time).LimitBrokenBy(launch.direction) != Hindrance::kUnspecified)
      return std::nullopt;
    return search.FlyToImpact(launch);
  };
  const bool lands_early = only_ground && rough.LandingTime(ideal) < nearest.time;
  if (const auto landed = lands_early ? best_landing(ideal) : std::nullopt) return *landed;

  if (cheaper) nearest = NearestApproach(shot.model, problem, budget);
  const TriedShot tried = search.Fly(nearest.direction);
  if (IsIdeal(shot, tried, nearest)) return tried;
  const bool is_free = only_ground && shot.features.Within(kOpenGround);
  const auto landed = is_free ? best_landing(tried.launch) : std::nullopt;
  if (!landed) return search.Search(tried, LeastDistance(shot, nearest));
  return landed->closest.y < tried.closest.y ? *landed : tried;
}

std::optional<NearMiss> FindNearMiss(const Shot& shot, double top_speed, Budget& budget) {
  const std::vector<Vec3>& points = shot.target.aim_points;
  Shot at_best = shot;
  if (!points.empty()) at_best.aim_offset = points.front();
  const TriedShot tried = FindClosestShot(at_best, budget);
  // The limits of a planar world's weapon may permit no direction in its plane.
  if (tried.closest.y == kInfinity) return std::nullopt;
  NearMiss miss = {AimOf(shot, {tried.launch, tried.closest.x}), tried.closest.y};
  const Vec3 position = FlightOf(shot, tried.launch, budget).SkipTo(tried.closest.x).position;
  miss.aim.hit_position = shot.InWorld(position, tried.launch.time);
  if (!points.empty()) miss.aim.aim_point = 0;
  miss.required_muzzle_speed = FindRequiredSpeed(shot, top_speed, budget);
  return miss;
}

}  // namespace vorhalt::internal
