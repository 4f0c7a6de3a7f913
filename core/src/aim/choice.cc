#include "aim/choice.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "collide/blast.h"
#include "collide/screen.h"
#include "collide/sweep.h"

namespace vorhalt::internal {
namespace {

void RuleOutBy(const Ending& ending, Candidate& candidate) {
  candidate.impact = ending.impact;
  if (ending.by == FlightEnd::kGround) candidate.hindrance = Hindrance::kGround;
  if (ending.by == FlightEnd::kObstacle) candidate.hindrance = Hindrance::kObstacle;
  if (ending.by == FlightEnd::kLevel) candidate.hindrance = Hindrance::kLevel;
}

// Where the ground is all the cover, most arcs need no sweep. Unless an updraft can carry it, a
// shot that has begun to sink never rises again, so it is lowest at one of its ends.
bool ClearsOpenGround(const Shot& shot, const Launch& launch, double flight_time) {
  constexpr Features kSupported = {
      Feature::kDrag,         Feature::kDamping,   Feature::kSteps,       Feature::kGround,
      Feature::kTargetCurve,  Feature::kAimLimits, Feature::kTargetParts, Feature::kMovingMount,
      Feature::kBarrelOffset, Feature::kTurnRate,  Feature::kLaterArcs,   Feature::kOwnObstacle,
      Feature::kHullPose};
  const std::optional<double>& ground = shot.scene.ground_height();
  if (!ground || !shot.features.Within(kSupported)) return false;
  const FlightModel& model = shot.model;
  const Vec3& up = shot.scene.compass().up();
  const double wind = Length(model.wind);
  const double airspeed = Length(shot.Velocity(launch)) + wind + model.terminal_airspeed;
  if (Dot(model.gravity, up) + 2 * model.drag * airspeed * std::max(0.0, Dot(model.wind, up)) > 0)
    return false;
  // The flight's end is within the tolerance of the target, and its path is no longer than this.
  const double path = (airspeed + wind + Length(model.gravity) * flight_time) * flight_time;
  const auto room_at = [&](const Vec3& point) {
    return Dot(shot.InWorld(point, launch.time), up) - *ground - shot.weapon.clearance -
           1e-12 * std::abs(*ground);
  };
  return room_at({}) > 0 && room_at(shot.Muzzle(launch)) > 0 &&
         room_at(shot.TargetAt(launch.time).PositionAt(flight_time)) > kFlightTolerance * path;
}

}  // namespace

std::optional<Candidate> Judge(const Shot& shot, const Mount& mount, const Arc& arc,
                               double launch_time, Budget& budget) {
  Candidate candidate = {
      {arc.direction, arc.speed, launch_time}, arc.flight_time, mount.LimitBrokenBy(arc.direction)};
  const bool blasts = shot.features.Has(Feature::kBlast);
  if (!candidate.usable() || !(shot.scene.has_cover() || blasts)) return candidate;
  candidate.launch.on_limit = mount.IsOnLimit(arc.direction);
  if (ClearsOpenGround(shot, candidate.launch, arc.flight_time)) return candidate;
  const auto [verdict, clear_until] =
      blasts ? Screening{} : ScreenAim(shot, candidate.launch, arc.flight_time, budget);
  if (verdict == Screening::Verdict::kBlockedByLevel) candidate.hindrance = Hindrance::kLevel;
  if (verdict != Screening::Verdict::kUnsure) return candidate;
  const Ending ending = SweepAim(shot, candidate.launch, arc.flight_time, budget, clear_until);
  if (ending.by == FlightEnd::kUnspecified) return std::nullopt;
  RuleOutBy(ending, candidate);
  if (blasts && candidate.usable() &&
      ReachesShooter(shot, BurstAt(shot, candidate.launch, ending, budget))) {
    candidate.hindrance = Hindrance::kOwnBlast;
  }
  return candidate;
}

void Choice::Conclude(Selection selection, bool unfinished) {
  const auto usable = [](const Candidate& candidate) { return candidate.usable(); };
  const bool any_usable = std::ranges::any_of(others, usable);
  incomplete = unfinished && selection == Selection::kAll;
  if (unfinished && (selection == Selection::kLatest || !any_usable)) {
    outcome = Outcome::kUndecided;
    std::erase_if(others, usable);
  } else if (any_usable) {
    outcome = Outcome::kHit;
    if (selection == Selection::kLatest) {
      others.erase(others.begin(), std::find_if(others.rbegin(), others.rend(), usable).base() - 1);
    } else if (selection != Selection::kAll) {
      others.erase(std::find_if(others.begin(), others.end(), usable) + 1, others.end());
    }
    const auto selected = std::ranges::find_if(others, usable);
    chosen = *selected;
    others.erase(selected);
  } else if (std::any_of(others.begin(), others.end(),
                         [](const Candidate& candidate) { return candidate.blocked(); })) {
    outcome = Outcome::kBlocked;
  } else {
    outcome = others.empty() ? Outcome::kOutOfReach : Outcome::kOutsideLimits;
  }
}

void Choose(const Shot& shot, Selection selection, const Arcs& arcs, double launch_time,
            Budget& budget, Choice& choice) {
  const Mount mount(shot, launch_time);
  const bool backwards = selection == Selection::kLatest;
  bool unfinished = arcs.rest != Arcs::Rest::kNone && (backwards || arcs.count < shot.arcs_wanted);
  // Under varying forces, the search for all arcs may turn up an earlier one.
  const bool resumes = std::exchange(choice.needs_later_arcs, false) && choice.others.size() == 1 &&
                       arcs.count > 0 && choice.others[0].flight_time == arcs.arcs[0].flight_time &&
                       choice.others[0].launch.direction == arcs.arcs[0].direction;
  if (!resumes) choice.Clear();
  for (auto i = static_cast<int>(choice.others.size()); i < std::min(arcs.count, shot.arcs_wanted);
       ++i) {
    const Arc& arc = arcs.arcs[backwards ? arcs.count - 1 - i : i];
    const std::optional<Candidate> candidate = Judge(shot, mount, arc, launch_time, budget);
    if (!candidate) {
      unfinished = true;
      break;
    }
    choice.others.push_back(*candidate);
    if (selection != Selection::kAll && candidate->usable()) break;
  }
  if (backwards) std::reverse(choice.others.begin(), choice.others.end());
  choice.Conclude(selection, unfinished);
}

void ChoosePointBlank(const Shot& shot, double speed, double launch_time, Budget& budget,
                      Choice& choice) {
  // In a planar world, yaw 0 may point out of the plane, and yaw 90 then lies in it.
  const Compass& compass = shot.scene.compass();
  const bool leaves_plane = shot.scene.planar() && compass.forward().z != 0;
  const Vec3 ahead = leaves_plane ? Cross(compass.up(), compass.forward()) : compass.forward();
  const Vec3 target = shot.TargetAt(launch_time).start.position;
  Candidate candidate = {{Unit(target, ahead), speed, launch_time}, 0};
  if (shot.weapon.solid_barrel) {
    // Up to the target's surface, and a little short of a wall that a point target is on.
    const double length = std::max(0.0, 0.999 * Length(target) - shot.target.radius);
    const auto ending =
        SweepBarrel(shot, candidate.launch, candidate.launch.direction * length, budget);
    if (ending) RuleOutBy(*ending, candidate);
  }
  choice.Clear();
  if (candidate.usable() && ReachesShooter(shot, {candidate.launch, 0, target})) {
    candidate.hindrance = Hindrance::kOwnBlast;
  }
  choice.outcome = candidate.blocked() ? Outcome::kBlocked : Outcome::kOutsideLimits;
  if (candidate.usable()) {
    choice.outcome = Outcome::kPointBlank;
    choice.chosen = candidate;
  } else {
    choice.others.push_back(candidate);
  }
}

Aim AimOf(const Shot& shot, const Candidate& candidate) {
  const Launch& launch = candidate.launch;
  const Compass& compass = shot.scene.compass();
  const bool level = shot.shooter.hull_orientation == Quaternion{} &&
                     shot.shooter.hull_degrees_per_second == Vec3{};
  const Angles angles = compass.AnglesOf(launch.direction);
  Vec3 hit = shot.TargetAt(launch.time).PositionAt(candidate.flight_time);
  if (shot.features.HasAny({Feature::kTargetParts, Feature::kBlast})) hit = hit + candidate.offset;
  return {.direction = launch.direction,
          .angles = angles,
          .launch_position = shot.InWorld(shot.Muzzle(launch), launch.time),
          .launch_velocity = shot.Velocity(launch),
          .flight_time = candidate.flight_time,
          .hit_position = shot.InWorld(hit, launch.time),
          .muzzle_speed = launch.speed,
          .launch_time = launch.time,
          .hull_angles = level ? angles : shot.HullAt(launch.time).AnglesOf(launch.direction),
          .aim_point = candidate.aim_point,
          .blast_distance = candidate.blast_distance};
}

std::vector<RuledOutAim> RuledOutOf(const Shot& shot, std::span<const Candidate> candidates) {
  std::vector<RuledOutAim> ruled_out;
  for (const Candidate& candidate : candidates) {
    if (candidate.usable()) continue;
    ruled_out.push_back({AimOf(shot, candidate), candidate.hindrance, candidate.impact});
  }
  return ruled_out;
}

}  // namespace vorhalt::internal
