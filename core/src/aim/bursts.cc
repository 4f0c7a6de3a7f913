#include "aim/bursts.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "aim/burst_sites.h"
#include "aim/near_miss.h"
#include "aim/nearest_approach.h"
#include "collide/blast.h"
#include "collide/sweep.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// On a disc as wide as the blast.
constexpr int kFanAims = 200;

// From the target's centre.
double ReachOf(const Shot& shot) {
  return shot.target.radius + shot.weapon.projectile.blast_radius;
}

// As an aim at a point target where the shot bursts has to.
bool KeepsClearance(const Shot& shot, const Burst& burst, Budget& budget) {
  if (shot.weapon.clearance == 0) return true;
  const Target point = {.position = shot.InWorld(burst.position, burst.launch.time),
                        .own_obstacle = shot.target.own_obstacle};
  return !SweepAim(shot.At(point), burst.launch, burst.time, budget).impact;
}

// Flies the launch to its end, and returns it if it bursts there as a hit.
std::optional<Candidate> BurstOf(const Shot& shot, const Launch& launch, Budget& budget) {
  const Ending ending = Sweep(shot, launch, TargetIs::kSolid, shot.model.max_time, budget);
  const bool bursts = ending.by == FlightEnd::kTime
                          ? shot.model.ends_by_fuse
                          : ending.by == FlightEnd::kTarget || !Bounces(shot.weapon.projectile);
  if (!bursts || budget.spent()) return std::nullopt;
  const Burst burst = BurstAt(shot, launch, ending, budget);
  const Vec3 center = shot.TrackOf({}, launch.time).PositionAt(ending.time);
  const std::optional<double> distance = BlastDistance(shot, burst, center, budget);
  if (!distance || ReachesShooter(shot, burst) || !KeepsClearance(shot, burst, budget) ||
      budget.spent()) {
    return std::nullopt;
  }
  Candidate candidate(launch, ending.time);
  candidate.offset = burst.position - center;
  candidate.blast_distance = distance;
  return candidate;
}

// An arc that cover stops short may still burst within reach.
bool MayBurstInReach(const Shot& shot, const Candidate& candidate) {
  if (!candidate.impact) return candidate.usable();
  const double time = candidate.launch.time;
  const Vec3 center = shot.InWorld(shot.TrackOf({}, time).PositionAt(candidate.impact->time), time);
  return Length(candidate.impact->point - center) <= ReachOf(shot) + shot.weapon.projectile.radius;
}

// The shots of all aims at one flight time form a surface, the wavefront. This is a point of it.
struct FrontPoint {
  Launch launch = {};
  Vec3 relative_velocity = {};
  // From the shot to the target's centre.
  Vec3 miss = {};
  // Columns x and y are how the shot moves for a radian of turn along these axes, and z is the unit
  // normal of the surface.
  Matrix axes = {};
  Matrix slopes = {};

  // The aim that moves the shot by about `shift` along the surface, or by `share` of that.
  Vec3 AimFor(const Vec3& shift, double share) const {
    constexpr double kLargestTurn = 0.4;
    const Vec3 step = slopes.InverseTransposed().TransposedTimes(shift) * share;
    const Vec3 turn = axes.Times({step.x, step.y, 0});
    return Length(turn) < kInfinity
               ? Unit(axes.z + turn / std::max(1.0, Length(turn) / kLargestTurn))
               : axes.z;
  }
};

FrontPoint FrontPointOf(const Shot& shot, const Launch& launch, double time, Budget& budget) {
  constexpr double kTurn = 1e-4;
  const auto end_of = [&](const Vec3& direction) {
    Flight flight = FlightOf(shot, {direction, launch.speed, launch.time}, budget);
    const FlightState end = flight.SkipTo(time);
    budget.Spend(flight.work());
    return end;
  };
  const FlightState end = end_of(launch.direction);
  const Matrix axes = AxesAbout(launch.direction);
  const Vec3 x = (end_of(Unit(axes.z + axes.x * kTurn)).position - end.position) / kTurn;
  const Vec3 y = (end_of(Unit(axes.z + axes.y * kTurn)).position - end.position) / kTurn;
  const Motion center = shot.TrackOf({}, launch.time).From(time);
  return {launch,
          end.velocity - center.velocity,
          center.position - end.position,
          axes,
          {x, y, Unit(Cross(x, y))}};
}

Vec3 InPlaneOf(const Shot& shot, const Vec3& direction) {
  return shot.scene.planar() ? Unit({direction.x, direction.y, 0}) : direction;
}

// The Gauss-Newton method for the point at the end of the fuse that is nearest the target. A
// turret's launch time follows the aim.
FrontPoint NearestFusePoint(const Shot& shot, const Vec3& first_aim, Budget& budget) {
  constexpr int kMaxSteps = 16;
  const double delay = shot.weapon.fire_delay;
  const Mount mount(shot, delay);
  const double fuse = shot.model.max_time;
  Launch launch = {first_aim, MuzzleSpeedOf(shot.weapon), delay};
  FrontPoint point;
  for (int step = 0; step < kMaxSteps && !budget.spent(); ++step) {
    launch.time = mount.LaunchToward({launch.direction, launch.speed, delay}).value_or(launch).time;
    point = FrontPointOf(shot, launch, fuse, budget);
    if (Length(Across(point.miss, point.slopes.z)) < 0.01 * ReachOf(shot)) break;
    // The surface bends away from a target that is ahead of it.
    const double ahead = std::max(0.0, Dot(point.miss, point.slopes.z));
    launch.direction = InPlaneOf(
        shot, point.AimFor(point.miss, 1 / (1 + ahead / (Length(point.slopes.x) + kTiny))));
  }
  return point;
}

// Where to start that. Varying forces may bend a shot anywhere, so with them the best few of a
// coarse spread of aims are tried too.
std::vector<Vec3> FirstFuseAims(const Shot& shot, Budget& budget) {
  constexpr int kSpread = 60;
  constexpr std::size_t kBest = 4;
  const double delay = shot.weapon.fire_delay;
  const double fuse = shot.model.max_time;
  const Vec3 target = shot.TrackOf({}, delay).PositionAt(fuse);
  const Vec3 dropped =
      Motion{{}, shot.LauncherAt(delay).inherited, shot.model.gravity}.PositionAt(fuse);
  std::vector<Vec3> aims = {Unit(target - dropped)};
  std::vector<std::pair<double, Vec3>> spread;
  for (int i = 0; i < kSpread && shot.model.varies() && !budget.spent(); ++i) {
    const Vec3 aim = SpreadDirection(i, kSpread, shot.scene.planar());
    Flight flight = FlightOf(shot, {aim, MuzzleSpeedOf(shot.weapon), delay}, budget);
    spread.emplace_back(Length(flight.SkipTo(fuse).position - target), aim);
    budget.Spend(flight.work());
  }
  std::ranges::stable_sort(spread, {}, &std::pair<double, Vec3>::first);
  for (std::size_t i = 0; i < std::min(kBest, spread.size()); ++i) aims.push_back(spread[i].second);
  return aims;
}

// Flies the aims that end on a disc about the target, from its middle outwards. They lie on a
// Fibonacci spiral, or on a line in a planar world. The disc is across the point's slopes.z.
std::optional<Candidate> SearchFan(const Shot& shot, const FrontPoint& point, double radius,
                                   int aims, Budget& budget) {
  const double delay = shot.weapon.fire_delay;
  const Mount mount(shot, delay);
  const Matrix disc = AxesAbout(point.slopes.z);
  for (int i = 0; i < aims && !budget.spent(); ++i) {
    const double share = static_cast<double>(i) / aims;
    const SinCos way = SinCosDegrees(i * (shot.scene.planar() ? 180 : kGoldenDegrees));
    const Vec3 shift = disc.Times({way.cos, way.sin, 0}) *
                       (radius * (shot.scene.planar() ? share : std::sqrt(share)));
    const std::optional<Launch> launch = mount.LaunchToward(
        {InPlaneOf(shot, point.AimFor(point.miss + shift, 1)), point.launch.speed, delay});
    const std::optional<Candidate> burst = launch ? BurstOf(shot, *launch, budget) : std::nullopt;
    if (burst && !budget.spent()) return burst;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Candidate> FindBurstOnSurface(const Shot& shot, const Candidate* direct,
                                            std::size_t rank, double speed,
                                            const RankingSolver& solve, Budget& budget) {
  if (!shot.scene.has_cover() || Bounces(shot.weapon.projectile)) return std::nullopt;
  Launch launch = {.speed = speed, .time = shot.weapon.fire_delay};
  double time = 0;
  if (direct != nullptr) {
    launch = direct->launch;
    time = direct->flight_time;
  } else if (const ArcProblem problem = ArcProblemOf(shot, speed, launch.time);
             !problem.point_blank()) {
    const Proximity nearest = NearestApproach(shot.model, problem, budget);
    if (!(nearest.gap <= ReachOf(shot))) return std::nullopt;
    time = nearest.time;
  }
  Target point = {.own_obstacle = shot.target.own_obstacle};
  const Shot plain = shot.At(point);
  const Shot at_point = plain.With(shot.weapon, plain.features.Without({Feature::kBlast}));
  std::vector<BurstSite> sites = FindBurstSites(shot, launch, time, budget);
  // Each may take a search for all arcs.
  constexpr std::size_t kMostSitesUnderVaryingForces = 8;
  if (shot.model.varies() && (rank > 0 || direct == nullptr))
    sites.resize(std::min(sites.size(), kMostSitesUnderVaryingForces));
  for (const BurstSite& site : sites) {
    if (budget.spent()) return std::nullopt;
    point.position = shot.InWorld(site.position, launch.time);
    const std::vector<Candidate> ranking =
        solve(at_point, direct != nullptr ? static_cast<int>(rank) + 1 : Arcs::kCapacity);
    for (std::size_t i = rank; i < ranking.size(); ++i) {
      if (!MayBurstInReach(shot, ranking[i])) continue;
      if (const auto burst = BurstOf(shot, ranking[i].launch, budget)) return burst;
    }
  }
  if (direct == nullptr || !direct->impact || !MayBurstInReach(shot, *direct)) return std::nullopt;
  return BurstOf(shot, direct->launch, budget);
}

std::optional<Candidate> FindBurstInFans(const Shot& shot, std::span<const Candidate> arcs,
                                         Budget& budget) {
  const double reach = ReachOf(shot);
  for (const Vec3& aim :
       shot.model.ends_by_fuse ? FirstFuseAims(shot, budget) : std::vector<Vec3>()) {
    const FrontPoint nearest = NearestFusePoint(shot, aim, budget);
    const double room = Square(reach) - Square(Dot(nearest.miss, nearest.slopes.z));
    if (room < 0) continue;
    if (const auto burst = SearchFan(shot, nearest, std::sqrt(room), kFanAims, budget))
      return burst;
  }
  if (!shot.scene.has_cover() || Bounces(shot.weapon.projectile)) return std::nullopt;
  for (const Candidate& arc : arcs) {
    if (arc.aim_point > 0 || arc.flight_time == 0) continue;
    // Every shot that comes within reach then crosses the disc.
    FrontPoint point = FrontPointOf(shot, arc.launch, arc.flight_time, budget);
    point.slopes.z = Unit(point.relative_velocity);
    if (const auto burst = SearchFan(shot, point, reach, 2 * kFanAims, budget)) return burst;
  }
  if (!arcs.empty()) return std::nullopt;
  const ArcProblem problem = ArcProblemOf(shot, MuzzleSpeedOf(shot.weapon), shot.weapon.fire_delay);
  const Proximity nearest = NearestApproach(shot.model, problem, budget);
  if (!(nearest.gap <= reach)) return std::nullopt;
  const Launch launch = {nearest.direction, problem.speed, shot.weapon.fire_delay};
  // These shots pass the target at a slant to the wavefront, and so over more of it.
  const FrontPoint point = FrontPointOf(shot, launch, nearest.time, budget);
  if (const auto burst = SearchFan(shot, point, 2 * reach, 4 * kFanAims, budget)) return burst;
  // They may all have landed long before that time.
  const TriedShot closest = FindClosestShot(shot, budget);
  return closest.closest.y <= reach ? BurstOf(shot, closest.launch, budget) : std::nullopt;
}

}  // namespace vorhalt::internal
