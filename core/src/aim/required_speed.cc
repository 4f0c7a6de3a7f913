#include "aim/required_speed.h"

#include <algorithm>
#include <cmath>

#include "aim/cheaper_model.h"
#include "aim/find_arcs.h"
#include "aim/intercept.h"
#include "aim/lobs.h"
#include "aim/minimum_speed.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// The least speed only grazes the target, so that a solve at that very speed could go either way.
// It is raised by this share, which outweighs the tolerance.
double SpareFor(const FlightModel& model) { return model.is_parabola() ? 1e-10 : 2e-5; }

// The throw of least speed in the shot's own model, from that in a cheaper one.
std::optional<Arc> Polish(const Shot& shot, const Arc& rough, bool is_close, double top_speed,
                          Budget& budget) {
  // With more steps than this, the two flight times agree so well that the speed is within 1e-5.
  constexpr double kManySteps = 1000;
  constexpr int kMaxMoves = 4;
  ThrowSolver solver(shot, ArcProblemOf(shot, top_speed, shot.weapon.fire_delay), budget);
  std::optional<Throw> best = solver.At(rough.flight_time, solver.ThrowOf(rough));
  if (!best || !solver.CanGive(*best)) return std::nullopt;
  if (is_close && best->time() > kManySteps * shot.model.rule.value_or(StepRule{}).step)
    return best->arc;

  const auto speed_at = [&](double when) {
    const std::optional<Throw> thrown =
        when <= shot.model.max_time ? solver.At(when, *best) : std::nullopt;
    if (!thrown || !solver.CanGive(*thrown)) return kInfinity;
    if (thrown->arc.speed < best->arc.speed) best = thrown;
    return thrown->arc.speed;
  };
  // The vertex of the parabola through three throws, in units of their spacing.
  constexpr double kSpacing = 0.03;
  for (int move = 0; move < kMaxMoves; ++move) {
    const Arc middle = best->arc;
    const double before = speed_at(middle.flight_time * (1 - kSpacing));
    const double after = speed_at(middle.flight_time * (1 + kSpacing));
    const double vertex = (before - after) / (2 * (before + after - 2 * middle.speed));
    if (!(std::abs(vertex) < 10)) break;
    speed_at(middle.flight_time * (1 + kSpacing * vertex));
    if (std::abs(vertex) >= 1) continue;
    if (!is_close && solver.IsHeldByCap(best->arc)) break;
    return best->arc;
  }
  return std::nullopt;
}

// For the usual case: the ground is all the cover, and does not hinder the slowest throw.
std::optional<double> OverOpenGround(const Shot& shot, double top_speed, Budget& budget) {
  const double delay = shot.weapon.fire_delay;
  const std::optional<FlightModel> cheaper =
      shot.scene.has_cover() ? CheaperModel(shot) : std::nullopt;
  const FlightModel& model = cheaper ? *cheaper : shot.model;
  const Shot rough = shot.With(model, shot.features.Without({Feature::kSteps}) | model.features);
  const MinimumSpeed minimum = FindMinimumSpeed(rough, delay, top_speed, budget);
  if (!minimum.usable || !minimum.of_all || minimum.usable->speed > minimum.of_all->speed ||
      minimum.unfinished) {
    return std::nullopt;
  }
  const Arc& arc = *minimum.usable;
  const bool is_close =
      !cheaper || IsCheaperModelClose(shot, {arc.direction, arc.speed, delay}, arc.flight_time);
  if (is_close && (!cheaper || model.is_linear())) return arc.speed;
  const std::optional<Arc> real = Polish(shot, arc, is_close, top_speed, budget);
  if (!real) return std::nullopt;
  if (!is_close) {
    const std::optional<Candidate> verdict = Judge(shot, Mount(shot, delay), *real, delay, budget);
    if (!verdict || !verdict->usable()) return std::nullopt;
  }
  return real->speed;
}

// Every curve of throws ends in an arc at the top speed (throw_survey.cc).
bool MayHaveThrows(const Shot& shot, double top_speed, Budget& budget) {
  const Arcs arcs =
      FindArcs(shot, ArcProblemOf(shot, top_speed, shot.weapon.fire_delay), Wanted::kFirst, budget);
  return arcs.count > 0 || arcs.rest != Arcs::Rest::kNone;
}

bool HitsAt(double speed, const Shot& shot, Budget& budget) {
  Weapon weapon = shot.weapon;
  weapon.charge = 1;
  weapon.muzzle_speed = speed;
  const Shot stronger = shot.With(weapon, shot.features.Without({Feature::kLaterArcs}));
  return SolveShot(stronger, Selection::kEarliest, budget).outcome == Outcome::kHit;
}

// A turret also waits for a target to come nearer, and one part of a target may be nearer than the
// best. So less than `enough` may do. This bisects from there down to `slow`, which is too little.
double LeastBelow(const Shot& shot, double enough, double slow, Budget& budget) {
  constexpr double kPrecision = 1e-3;
  double fast = enough * (1 - 3 * kPrecision);
  if (fast <= slow || !HitsAt(fast, shot, budget)) return enough;
  while (fast > slow * (1 + kPrecision) && !budget.spent()) {
    const double middle = std::sqrt(slow * fast);
    (HitsAt(middle, shot, budget) ? fast : slow) = middle;
  }
  // At `fast` itself the chance may be so brief that rounding loses it.
  const double safe = fast * (1 + kPrecision);
  return HitsAt(safe, shot, budget) ? safe : enough;
}

// A rocket has no lobs, so this raises the speed until it hits. Limits and cover may leave only a
// band of speeds, so with those the first steps are small.
std::optional<double> ForRocket(const Shot& shot, double top_speed, Budget& budget) {
  const VaryingForces& forces = shot.model.varying;
  double slow = MuzzleSpeedOf(shot.weapon);
  // A small part of what the motor adds.
  const double least = forces.thrust * std::min(forces.burn_time, 1.0) / 16;
  const double small_steps_until = shot.features.Within(kOpenGround) ? 0 : 4 * slow;
  while (slow < top_speed && !budget.spent()) {
    const double factor = slow < small_steps_until ? 1.1 : 2;
    const double fast = std::min(std::max(factor * slow, least), top_speed);
    if (HitsAt(fast, shot, budget))
      return LeastBelow(shot, fast, std::max(slow, fast / 1000), budget);
    slow = fast;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> FindRequiredSpeed(const Shot& shot, double top_speed, Budget& call_budget) {
  Budget budget(call_budget, shot.features.Has(Feature::kTurnRate) ? 2 * kMaxWork : kMaxWork);
  if (shot.model.varying.thrust > 0) return ForRocket(shot, top_speed, budget);
  const auto raised = [&](double speed, double spare) {
    return std::clamp(speed * (1 + spare), kMinMuzzleSpeed, std::max(top_speed, kMinMuzzleSpeed));
  };
  if (shot.features.Within(kOpenGround)) {
    if (const auto speed = OverOpenGround(shot, top_speed, budget)) {
      // Where the cap clips the launch, a faster throw need not fly any farther.
      const double cap = shot.model.cap();
      const bool clipped =
          cap > 0 &&
          *speed + Length(shot.LauncherAt(shot.weapon.fire_delay).inherited) > 0.99 * cap;
      const double least = raised(*speed, SpareFor(shot.model));
      if (!clipped || HitsAt(least, shot, budget)) return least;
    } else if (!MayHaveThrows(shot, top_speed, budget)) {
      return std::nullopt;
    }
  }
  // Limits, a curve or the mount seldom change that throw, but a solve has to confirm it.
  if (!shot.features.Within(kOpenGround) && shot.features.Within(kOpenGroundIfPermitted) &&
      !shot.features.HasAny({Feature::kTurnRate, Feature::kTargetParts})) {
    if (const auto speed = OverOpenGround(shot, top_speed, budget)) {
      const double least = raised(*speed, SpareFor(shot.model));
      if (HitsAt(least, shot, budget)) return least;
    }
  }
  const std::optional<double> least = LeastLobSpeed(shot, top_speed, budget);
  if (!least) return std::nullopt;

  // That throw only just passes a limit or cover, or only just suits the turret, so a solve has to
  // confirm the speed. The small shares are for limits that leave no room, and the large ones give
  // a turret a chance that is long enough.
  for (const double spare : {SpareFor(shot.model), 1e-6, 0.0, 1e-4, 1e-3, 1e-2, 0.1}) {
    const double speed = raised(*least, spare);
    if (HitsAt(speed, shot, budget)) {
      return shot.features.HasAny({Feature::kTurnRate, Feature::kTargetParts, Feature::kBlast})
                 ? LeastBelow(shot, speed, MuzzleSpeedOf(shot.weapon), budget)
                 : speed;
    }
    if (budget.spent()) break;
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
