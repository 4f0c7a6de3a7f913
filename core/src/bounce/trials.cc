#include "bounce/trials.h"

#include <algorithm>
#include <utility>

#include "bounce/clearance.h"
#include "collide/blast.h"
#include "dynamics/landmarks.h"

namespace vorhalt::internal {
namespace {

// A costlier throw counts as a miss, so that a search has at least some to choose from.
constexpr std::int64_t kMostTrialWork = kMaxWork / 32;
// Without a fuse: the bounces beyond min_bounces after which a throw is given up.
constexpr int kSpareBounces = 48;

// Without a fuse: the time after which a throw is given up. It allows for three flights straight
// up and down, and for twice the time in which a ball at half the speed would catch the target.
double HorizonOf(const Shot& shot) {
  constexpr double kLeastSeconds = 10;
  if (shot.weapon.projectile.fuse_time) return shot.model.max_time;
  const double speed = MuzzleSpeedOf(shot.weapon);
  const double pull = Length(shot.model.gravity);
  const Motion target = shot.TargetAt(shot.weapon.fire_delay).start;
  const double receding = std::max(0.0, Dot(target.velocity, Unit(target.position)));
  const double closing = std::max(speed / 2 - receding, speed / 50) + kTiny;
  return std::min(shot.model.max_time, std::max({kLeastSeconds, pull > 0 ? 6 * speed / pull : 0,
                                                 2 * Length(target.position) / closing}));
}

}  // namespace

Trials::Trials(const Shot& shot, int min_bounces)
    : shot_(shot),
      mount_(shot, shot.weapon.fire_delay),
      min_bounces_(min_bounces),
      horizon_(HorizonOf(shot)) {}

std::optional<Launch> Trials::Permitted(const Vec3& direction, double speed) const {
  std::optional<Launch> launch = mount_.LaunchToward({direction, speed, shot_.weapon.fire_delay});
  if (!launch) return std::nullopt;
  launch->direction = Unit(launch->direction);
  launch->on_limit = mount_.At(launch->time).IsOnLimit(launch->direction);
  return launch;
}

Trial Trials::Fly(const Launch& launch, std::optional<int> aim_point, Budget& budget) const {
  return Run({.launch = launch, .aim_point = aim_point}, false, budget);
}

Trial Trials::Confirm(const Trial& trial, Budget& budget) const {
  return Run({.launch = trial.launch, .aim_point = trial.aim_point}, true, budget);
}

// A flight that ends in any other way has not burst: its time is over, or it is crushed.
void Trials::JudgeBurst(const BouncedFlight& flown, Trial& trial, Budget& budget) const {
  const Ending& ending = flown.ending;
  const int bounces = static_cast<int>(flown.bounces.size());
  const bool bursts =
      ending.impact ? ending.time > 0 &&
                          shot_.weapon.projectile.bounce.value_or(Bounce{}).max_bounces == bounces
                    : ending.by == FlightEnd::kTime && shot_.model.ends_by_fuse;
  if (!bursts || bounces < min_bounces_) return;
  const Burst burst = {trial.launch, ending.time, flown.end.position,
                       ending.impact ? ending.impact->normal : Vec3{}};
  const Vec3 center = shot_.TargetAt(trial.launch.time).PositionAt(burst.time);
  trial.time = burst.time;
  trial.position = burst.position;
  trial.miss = burst.position - center;
  trial.distance = Length(trial.miss);
  trial.blast_distance = BlastDistance(shot_, burst, center, budget);
  trial.hits = trial.blast_distance.has_value();
}

Trial Trials::Run(Trial trial, bool confirms, Budget& whole) const {
  // For setting a flight up.
  constexpr int kTrialWork = 20;
  Budget budget(whole, confirms ? kMaxWork : kMostTrialWork);
  budget.Spend(kTrialWork);
  const Launch& launch = trial.launch;
  const TargetTrack goal = shot_.TrackOf(
      trial.aim_point ? shot_.target.aim_points[*trial.aim_point] : Vec3{}, launch.time);
  const bool checks_clearance = confirms && shot_.weapon.clearance > 0;
  bool is_clear = true;
  LegVisitor visit;
  if (checks_clearance || !has_fuse()) {
    visit = [&](const Leg& leg) {
      if (checks_clearance && is_clear) is_clear = KeepsClearance(shot_, launch, leg, budget);
      if (has_fuse() || leg.bounces < min_bounces_) return true;
      Leg copy = leg;
      const Point closest = ClosestPoint(copy.flight, goal, leg.until);
      budget.Spend(copy.flight.work() - leg.flight.work());
      if (closest.y < trial.distance) {
        trial.time = closest.x;
        trial.distance = closest.y;
        trial.position = Leg(leg).SkipTo(closest.x).position;
        trial.miss = trial.position - goal.PositionAt(closest.x);
      }
      return leg.bounces < min_bounces_ + kSpareBounces;
    };
  }
  BouncedFlight flown = FlyBouncing(shot_, launch, TargetIs::kSolid,
                                    confirms ? shot_.model.max_time : horizon_, visit, budget);
  if (has_fuse()) {
    JudgeBurst(flown, trial, budget);
  } else if (flown.ending.by == FlightEnd::kTarget && std::ssize(flown.bounces) >= min_bounces_) {
    const Motion there = goal.From(flown.end.time);
    trial.hits = true;
    trial.time = flown.end.time;
    trial.position = flown.end.position;
    trial.miss =
        Across(trial.position - there.position, Unit(flown.end.velocity - there.velocity, {}));
    trial.distance = Length(trial.miss);
  }
  trial.hurts_shooter =
      (has_fuse() || trial.hits) && ReachesShooter(shot_, {launch, trial.time, trial.position});
  trial.hits = trial.hits && is_clear && !trial.hurts_shooter && !budget.spent();
  trial.bounces = std::move(flown.bounces);
  std::erase_if(trial.bounces, [&](const Impact& impact) { return impact.time > trial.time; });
  return trial;
}

}  // namespace vorhalt::internal
