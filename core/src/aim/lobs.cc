#include "aim/lobs.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "aim/find_arcs.h"
#include "aim/lob_shape.h"
#include "aim/minimum_speed.h"
#include "aim/onto_limits.h"
#include "aim/parts.h"
#include "aim/throw_survey.h"
#include "aim/throw_zeros.h"
#include "aim/turret.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

struct LobArcs {
  Arcs arcs = {};
  // The arcs are no alternatives: the slowest of a range of throws comes first, and the best that
  // can be had last.
  bool by_merit = false;
  // Set where there is one arc, and it has already been judged usable.
  std::optional<Candidate> usable = {};
};

LobArcs ByMerit(const MinimumSpeed& minimum) {
  LobArcs lob = {.by_merit = true};
  if (minimum.of_all) lob.arcs.Add(*minimum.of_all);
  const std::optional<Arc>& best = minimum.best();
  if (best && minimum.of_all && best->speed != minimum.of_all->speed) lob.arcs.Add(*best);
  if (minimum.unfinished) lob.arcs.rest = Arcs::Rest::kUnknown;
  return lob;
}

// By flight time, and each once: two ranges share the throw at which they meet.
Arcs Sorted(std::vector<Arc> found) {
  std::stable_sort(found.begin(), found.end(), [](const Arc& a, const Arc& b) {
    return std::pair(a.flight_time, a.speed) < std::pair(b.flight_time, b.speed);
  });
  Arcs arcs;
  for (const Arc& arc : found) {
    const auto is_same = [&](const Arc& other) {
      return arc.flight_time - other.flight_time < 1e-5 * arc.flight_time &&
             Length(arc.direction * arc.speed - other.direction * other.speed) <= 1e-5 * arc.speed;
    };
    if (std::ranges::none_of(arcs.found(), is_same)) arcs.Add(arc);
  }
  return arcs;
}

// Under a cap, a stretch of throws can have the shape to within the tolerance while their
// directions differ. This gives those of them that lie on a limit and are permitted.
std::vector<Arc> ShapedOnLimits(ThrowSolver& solver, const ThrowRange& range, const ShapeFit& fit,
                                double launch_time) {
  const Mount mount(solver.shot(), launch_time);
  std::vector<Arc> arcs;
  for (const Throw& thrown : FindThrowsOnLimits(solver, range, mount)) {
    if (!solver.CanGive(thrown) || !fit.HasShape(thrown.arc)) continue;
    const Arc arc = OntoLimits(solver.shot(), mount, thrown.arc, launch_time, FlightTime::kKept,
                               solver.budget());
    if (mount.LimitBrokenBy(arc.direction) == Hindrance::kUnspecified) arcs.push_back(arc);
  }
  return arcs;
}

// Likewise, their muzzles differ. Where cover blocks the throw that has the shape exactly, one of
// the others may be clear.
Arc ClearAmongClipped(ThrowSolver& solver, ThrowRange range, const Throw& exact,
                      const std::function<bool(const Arc&)>& has_shape, double launch_time) {
  const Shot& shot = solver.shot();
  if (!exact.by_speed || !shot.scene.has_cover()) return exact.arc;
  const std::optional<Candidate> verdict =
      Judge(shot, Mount(shot, launch_time), exact.arc, launch_time, solver.budget());
  if (!verdict || !verdict->blocked()) return exact.arc;
  range.insert(std::ranges::upper_bound(range, exact.place(), {}, &Throw::place), exact);
  const std::function<bool(const Arc&)> is_alike = [&](const Arc& arc) {
    return std::abs(arc.flight_time - exact.time()) < 1e-4 * exact.time() && has_shape(arc);
  };
  return FindMinimumSpeed(solver, launch_time, {std::move(range)}, is_alike)
      .usable.value_or(exact.arc);
}

// Searches all throws for those of the shape.
LobArcs FindByShape(ThrowSolver& solver, const LobShape& shape, double launch_time) {
  const Shot& shot = solver.shot();
  const Mount mount(shot, launch_time);
  const ShapeFit fit(shape, solver);
  const std::function<double(const Arc&)> offset = [&](const Arc& arc) {
    return fit.OffsetOf(arc);
  };
  const std::function<bool(const Arc&)> has_shape = [&](const Arc& arc) {
    return fit.HasShape(arc);
  };
  const std::vector<ThrowRange> ranges = SurveyThrows(solver);
  std::vector<Arc> found;
  for (const ThrowRange& range : ranges) {
    ThrowZeros zeros = FindThrowZeros(solver, range, offset, fit.tolerance());
    for (ThrowRange& whole : zeros.whole) {
      if (!whole.front().by_speed) {
        return ByMerit(FindMinimumSpeed(solver, launch_time, ranges, has_shape));
      }
      // These all fly alike, so they count as one throw.
      const auto best = FindMinimumSpeed(solver, launch_time, {std::move(whole)}, has_shape).best();
      if (best) found.push_back(*best);
    }
    for (const Throw& thrown : zeros.single) {
      if (!solver.CanGive(thrown) || !fit.HasShape(thrown.arc)) continue;
      const Arc arc = ClearAmongClipped(solver, range, thrown, has_shape, launch_time);
      found.push_back(
          OntoLimits(shot, mount, arc, launch_time, FlightTime::kKept, solver.budget()));
    }
    const auto is_permitted = [&](const Arc& arc) {
      return mount.LimitBrokenBy(arc.direction) == Hindrance::kUnspecified;
    };
    if (shot.model.cap() > 0 && (found.empty() || !std::ranges::all_of(found, is_permitted))) {
      std::ranges::copy(ShapedOnLimits(solver, range, fit, launch_time), std::back_inserter(found));
    }
  }
  if (const auto* time = std::get_if<LobFlightTime>(&shape)) {
    for (Arc& arc : found) arc.flight_time = time->seconds;
  }
  LobArcs lob = {Sorted(std::move(found))};
  if (solver.unfinished()) lob.arcs.rest = Arcs::Rest::kUnknown;
  return lob;
}

LobArcs FindByFlightTime(const Shot& shot, const ArcProblem& problem, const LobFlightTime& time,
                         double launch_time, Budget& budget) {
  // No later time matters, but to a cap that clips the throws.
  FlightModel model = shot.model;
  model.max_time = model.cap() > 0 ? std::min(model.max_time, 2 * time.seconds) : time.seconds;
  const Shot until_then = shot.With(model, shot.features);
  const Mount mount(shot, launch_time);
  ThrowSolver direct(until_then, problem, budget);
  const std::optional<Throw> thrown = direct.AtTime(time.seconds);
  LobArcs lob;
  if (thrown && direct.CanGive(*thrown)) {
    lob.arcs.Add(OntoLimits(shot, mount, thrown->arc, launch_time, FlightTime::kKept, budget));
    // At the cap, faster throws of the same flight time may have a direction that can be used.
    const bool may_be_clipped =
        model.cap() > 0 && (problem.speed + Length(problem.launcher.inherited) > model.cap() ||
                            direct.IsHeldByCap(thrown->arc));
    if (!may_be_clipped) return lob;
    const std::optional<Candidate> verdict =
        Judge(shot, mount, lob.arcs.arcs[0], launch_time, budget);
    if (verdict && verdict->usable()) return {.arcs = lob.arcs, .usable = verdict};
  } else if (!direct.flown() || (thrown && model.cap() == 0)) {
    return lob;
  }
  // Newton's method may have failed from a poor guess. In a survey each throw is a good guess for
  // the next.
  ThrowSolver patient(until_then, problem, budget);
  const LobArcs surveyed = FindByShape(patient, time, launch_time);
  return surveyed.arcs.count > 0 || lob.arcs.count == 0 ? surveyed : lob;
}

LobArcs FindLobArcs(const Shot& shot, const LobShape& shape, double top_speed, double launch_time,
                    Budget& budget) {
  const ArcProblem problem = ArcProblemOf(shot, top_speed, launch_time);
  if (problem.point_blank() || !MayHaveShape(shot, problem, shape)) return {};
  if (const auto* time = std::get_if<LobFlightTime>(&shape)) {
    return FindByFlightTime(shot, problem, *time, launch_time, budget);
  }
  if (std::holds_alternative<LobLeastSpeed>(shape)) {
    return ByMerit(FindMinimumSpeed(shot, launch_time, top_speed, budget));
  }
  ThrowSolver solver(shot, problem, budget);
  return FindByShape(solver, shape, launch_time);
}

// The slowest usable throw among those that the barrel can turn to by `launch_time`.
Arcs SlowestInReachOfTurret(const Shot& shot, double top_speed, double launch_time,
                            Budget& budget) {
  Arcs arcs;
  const std::optional<Weapon> weapon =
      Mount(shot, launch_time).NarrowedTo(launch_time, shot.weapon);
  if (!weapon || ArcProblemOf(shot, top_speed, launch_time).point_blank()) return arcs;
  const Shot narrowed = shot.With(*weapon, shot.features | Features{Feature::kAimLimits});
  const MinimumSpeed minimum = FindMinimumSpeed(narrowed, launch_time, top_speed, budget);
  if (minimum.usable) arcs.Add(*minimum.usable);
  if (!minimum.usable && minimum.unfinished) arcs.rest = Arcs::Rest::kUnknown;
  return arcs;
}

Choice ChooseLobWithTurret(const Shot& shot, const LobShape& shape, Selection selection,
                           double top_speed, double fire_delay, Budget& budget) {
  const auto arcs_at = [&](double launch_time, Wanted /*wanted*/) {
    LobArcs lob = FindLobArcs(shot, shape, top_speed, launch_time, budget);
    if (lob.by_merit && lob.arcs.count > 1) lob.arcs.arcs[0] = lob.arcs.arcs[--lob.arcs.count];
    return lob.arcs;
  };
  const auto may_have_any = [&](double from, double to) {
    return MayHaveArcs(shot, top_speed, from, to, budget);
  };
  const bool is_slowest = std::holds_alternative<LobLeastSpeed>(shape);
  Choice choice;
  ChooseWithTurret(shot, selection, {arcs_at, may_have_any, is_slowest}, fire_delay, budget,
                   choice);
  const bool caught =
      choice.outcome != Outcome::kOutsideLimits && choice.outcome != Outcome::kOutOfReach;
  if (caught || !is_slowest) return choice;

  // The barrel never catches the slowest throw, but it may catch a faster one.
  const auto faster_at = [&](double launch_time, Wanted /*wanted*/) {
    return SlowestInReachOfTurret(shot, top_speed, launch_time, budget);
  };
  Choice faster;
  ChooseWithTurret(shot, selection, {faster_at, may_have_any, true}, fire_delay, budget, faster);
  if (faster.outcome == Outcome::kOutOfReach) return choice;
  faster.others = std::move(choice.others);
  return faster;
}

Choice ChooseLobAtPoint(const Shot& shot, const LobShape& shape, Selection selection,
                        double top_speed, double fire_delay, Budget& budget) {
  Choice choice;
  if (ArcProblemOf(shot, top_speed, fire_delay).point_blank()) {
    ChoosePointBlank(shot, MuzzleSpeedOf(shot.weapon), fire_delay, budget, choice);
    return choice;
  }
  if (shot.features.Has(Feature::kTurnRate)) {
    return ChooseLobWithTurret(shot, shape, selection, top_speed, fire_delay, budget);
  }
  const LobArcs lob = FindLobArcs(shot, shape, top_speed, fire_delay, budget);
  if (budget.spent()) return Choice(Outcome::kUndecided);
  if (lob.usable) {
    choice.outcome = Outcome::kHit;
    choice.chosen = lob.usable;
    return choice;
  }
  Choose(shot, lob.by_merit ? Selection::kEarliest : selection, lob.arcs, fire_delay, budget,
         choice);
  return choice;
}

}  // namespace

SpeedBounds SaneSpeedsOf(const Shot& shot) {
  const FlightModel& model = shot.model;
  if (model.drag == 0 && !model.varies()) return {};
  if (model.drag == 0) {
    // Spin bends a flight by the same angle at any speed, so a multiple of what vacuum takes will
    // do.
    const Motion target = shot.TargetAt(0).start;
    const double distance = Length(target.position);
    const double enough = std::sqrt(2 * distance * Length(model.gravity - target.acceleration)) +
                          Length(target.velocity) + model.Airspeed(shot.shooter.velocity) +
                          distance * model.varying.most_turn + distance / model.max_time;
    return {10 * enough + kMinMuzzleSpeed, 100 * enough + kMinMuzzleSpeed};
  }
  // The larger of the terminal airspeed and that at which drag takes a tenth of it in a second, and
  // on top of that whatever the throw has to make up for.
  const double natural = std::max(model.terminal_airspeed, 0.1 / model.drag) +
                         model.Airspeed(shot.LauncherAt(shot.weapon.fire_delay).inherited) +
                         Length(shot.TargetAt(0).start.velocity);
  // Beyond 27 / drag, one step of 1/60 s would take about half of the speed.
  const double most = std::max(2 * natural, std::min(30 * natural, 27 / model.drag));
  return {std::min(10 * natural, most), most};
}

Choice ChooseLob(const Shot& shot, const LobShape& shape, Selection selection, double top_speed,
                 double fire_delay, Budget& budget) {
  const auto solve = [&](const Shot& at_point) {
    return ChooseLobAtPoint(at_point, shape, selection, top_speed, fire_delay, budget);
  };
  if (!shot.features.HasAny(kOtherPoints)) return solve(shot);
  return ChooseAmongParts(shot, selection, top_speed, solve, budget);
}

std::optional<double> LeastLobSpeed(const Shot& shot, double top_speed, Budget& budget) {
  const double delay = shot.weapon.fire_delay;
  const std::optional<Candidate> preferred =
      ChooseLob(shot, LobLeastSpeed{}, Selection::kEarliest, top_speed, delay, budget).chosen;
  if (!preferred) return std::nullopt;
  double least = preferred->launch.speed;
  Shot at_point = shot;
  for (const Vec3& point : shot.target.aim_points) {
    // With a turret, each point would be a long search, and the speed is bisected anyway.
    if (point == preferred->offset || shot.features.Has(Feature::kTurnRate)) continue;
    at_point.aim_offset = point;
    const Choice other = ChooseLobAtPoint(at_point, LobLeastSpeed{}, Selection::kEarliest,
                                          std::max(least, kMinMuzzleSpeed), delay, budget);
    if (other.chosen) least = std::min(least, other.chosen->launch.speed);
  }
  return least;
}

}  // namespace vorhalt::internal
