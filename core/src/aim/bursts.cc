#include "aim/bursts.h"

#include <algorithm>
#include <cmath>

#include "aim/burst_sites.h"
#include "aim/nearest_approach.h"
#include "collide/blast.h"
#include "collide/sweep.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// From the target's centre.
double ReachOf(const Shot& shot) {
  return shot.target.radius + shot.weapon.projectile.blast_radius;
}

// Flies the launch to its end, and returns it if it bursts there as a hit.
std::optional<Candidate> BurstOf(const Shot& shot, const Launch& launch, Budget& budget) {
  const Ending ending = Sweep(shot, launch, TargetIs::kSolid, shot.model.max_time, budget);
  const bool bursts = ending.by == FlightEnd::kTime
                          ? shot.model.ends_by_fuse
                          : ending.by == FlightEnd::kTarget || !shot.weapon.projectile.bounce;
  if (!bursts || budget.spent()) return std::nullopt;
  const Burst burst = BurstAt(shot, launch, ending, budget);
  const Vec3 center = shot.TrackOf({}, launch.time).PositionAt(ending.time);
  const std::optional<double> distance = BlastDistance(shot, burst, center, budget);
  if (!distance || ReachesShooter(shot, burst) || budget.spent()) return std::nullopt;
  Candidate candidate(launch, ending.time);
  candidate.offset = burst.position - center;
  candidate.blast_distance = distance;
  return candidate;
}

// An arc that cover stops short may still burst within reach, unless it has to keep clear of cover.
bool MayBurstInReach(const Shot& shot, const Candidate& candidate) {
  if (!candidate.impact) return candidate.usable();
  const double time = candidate.launch.time;
  const Vec3 center = shot.InWorld(shot.TrackOf({}, time).PositionAt(candidate.impact->time), time);
  return shot.weapon.clearance == 0 &&
         Length(candidate.impact->point - center) <= ReachOf(shot) + shot.weapon.projectile.radius;
}

// The shots of all aims at the end of the fuse form a surface. This is a point of it.
struct FusePoint {
  Vec3 direction = {};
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
               ? Unit(direction + turn / std::max(1.0, Length(turn) / kLargestTurn))
               : direction;
  }
};

FusePoint FusePointOf(const Shot& shot, const Launch& launch, Budget& budget) {
  constexpr double kTurn = 1e-4;
  const auto end_of = [&](const Vec3& direction) {
    Flight flight = FlightOf(shot, {direction, launch.speed, launch.time}, budget);
    const Vec3 end = flight.SkipTo(shot.model.max_time).position;
    budget.Spend(flight.work());
    return end;
  };
  const Vec3 end = end_of(launch.direction);
  const Matrix axes = AxesAbout(launch.direction);
  const Vec3 x = (end_of(Unit(axes.z + axes.x * kTurn)) - end) / kTurn;
  const Vec3 y = (end_of(Unit(axes.z + axes.y * kTurn)) - end) / kTurn;
  return {launch.direction,
          shot.TrackOf({}, launch.time).PositionAt(shot.model.max_time) - end,
          axes,
          {x, y, Unit(Cross(x, y))}};
}

Vec3 InPlaneOf(const Shot& shot, const Vec3& direction) {
  return shot.scene.planar() ? Unit({direction.x, direction.y, 0}) : direction;
}

// The Gauss-Newton method for the point of that surface that is nearest the target. A turret's
// launch time follows the aim.
FusePoint NearestFusePoint(const Shot& shot, const Mount& mount, Budget& budget) {
  constexpr int kMaxSteps = 16;
  const double delay = shot.weapon.fire_delay;
  const double fuse = shot.model.max_time;
  const Vec3 dropped =
      Motion{{}, shot.LauncherAt(delay).inherited, shot.model.gravity}.PositionAt(fuse);
  Launch launch = {Unit(shot.TrackOf({}, delay).PositionAt(fuse) - dropped),
                   MuzzleSpeedOf(shot.weapon), delay};
  FusePoint point;
  for (int step = 0; step < kMaxSteps && !budget.spent(); ++step) {
    launch.time = mount.LaunchToward({launch.direction, launch.speed, delay}).value_or(launch).time;
    point = FusePointOf(shot, launch, budget);
    if (Length(Across(point.miss, point.slopes.z)) < 0.01 * ReachOf(shot)) break;
    // The surface bends away from a target that is ahead of it.
    const double ahead = std::max(0.0, Dot(point.miss, point.slopes.z));
    launch.direction = InPlaneOf(
        shot, point.AimFor(point.miss, 1 / (1 + ahead / (Length(point.slopes.x) + kTiny))));
  }
  return point;
}

}  // namespace

std::optional<Candidate> FindBurstOnSurface(const Shot& shot, const Candidate* direct,
                                            std::size_t rank, double speed,
                                            const RankingSolver& solve, Budget& budget) {
  if (!shot.scene.has_cover() || shot.weapon.projectile.bounce) return std::nullopt;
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
  for (const BurstSite& site : FindBurstSites(shot, launch, time, budget)) {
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

// Tries the nearest point of the surface, and then rings about it.
std::optional<Candidate> FindBurstInAir(const Shot& shot, Budget& budget) {
  if (!shot.model.ends_by_fuse) return std::nullopt;
  const double delay = shot.weapon.fire_delay;
  const Mount mount(shot, delay);
  const FusePoint nearest = NearestFusePoint(shot, mount, budget);
  const double room_squared = Square(ReachOf(shot)) - Square(Dot(nearest.miss, nearest.slopes.z));
  if (!(room_squared >= 0)) return std::nullopt;
  const Matrix plane = AxesAbout(nearest.slopes.z);
  for (const double share : {0.0, 0.3, 0.6, 0.8, 0.95}) {
    const int points = share == 0 ? 1 : static_cast<int>(40 * share);
    for (int i = 0; i < points && !budget.spent(); ++i) {
      const SinCos way = SinCosDegrees(360.0 * i / points);
      const Vec3 shift =
          nearest.miss + plane.Times({way.cos, way.sin, 0}) * (share * std::sqrt(room_squared));
      const std::optional<Launch> launch = mount.LaunchToward(
          {InPlaneOf(shot, nearest.AimFor(shift, 1)), MuzzleSpeedOf(shot.weapon), delay});
      const std::optional<Candidate> burst = launch ? BurstOf(shot, *launch, budget) : std::nullopt;
      const bool keeps_clear =
          burst && (shot.weapon.clearance == 0 ||
                    !SweepAim(shot, burst->launch, burst->flight_time, budget).impact);
      if (keeps_clear && !budget.spent()) return burst;
    }
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
