#include "aim/throws.h"

#include <algorithm>
#include <cmath>

#include "dynamics/dense_flight.h"
#include "solve/general/reachable_set.h"
#include "solve/general/shooting.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// Throws are still solved this share above the top speed, so that none at its edge is lost.
constexpr double kOverspeed = 1e-3;
constexpr int kMaxNewtonSteps = 60;
// TryAt gives up after so many steps that have not halved the miss.
constexpr int kMaxPoorSteps = 4;
// For a closed form or a Newton step, and for a look at the throw.
constexpr int kThrowWork = 30;
// A launch at the cap is kept this share below it, where a faster one still has an effect.
constexpr double kBelowCap = 1e-9;

}  // namespace

double LikelySpeed(const FlightModel& model, const ArcProblem& problem) {
  const Motion apart =
      problem.target.start.RelativeTo({{}, problem.launcher.inherited, model.gravity});
  const double distance = Length(apart.position);
  return std::sqrt(2 * distance * Length(apart.acceleration)) + Length(apart.velocity) +
         distance / model.max_time + kMinMuzzleSpeed;
}

ThrowSolver::ThrowSolver(const Shot& shot, const ArcProblem& problem, Budget& budget)
    : shot_(shot),
      problem_(problem),
      sphere_until_(SphereUntil(shot.model, problem)),
      budget_(budget) {}

bool ThrowSolver::CanGive(const Throw& thrown) const {
  // Along the hull's up, an aim has no yaw to say on which side a barrel with an offset is.
  const Launcher& launcher = problem_.launcher;
  if (launcher.has_offset() && Length(Cross(thrown.arc.direction, launcher.hull_up)) < 1e-6)
    return false;
  return thrown.possible && thrown.arc.speed >= 0 && thrown.arc.speed <= problem_.speed;
}

Throw ThrowSolver::ThrowOf(const Arc& arc) const {
  return {arc, arc.direction * (arc.speed * arc.flight_time + problem_.launcher.barrel)};
}

double ThrowSolver::LongestStepFrom(const Throw& thrown) const {
  const double step =
      std::max(Length(thrown.line) / (4 * Length(thrown.line_rate) + kTiny), 1e-4 * thrown.time());
  const TargetTrack& target = problem_.target;
  if (target.curve == nullptr) return step;
  // On a turn, the target strays from its parabola by only a small share of `line`.
  const double left = target.PieceFrom(thrown.time(), 1e-3 * Length(thrown.line)).duration;
  const PiecewiseCurve* pieces = target.curve->piecewise();
  if (pieces == nullptr) return std::min(step, left);
  const Piece piece = pieces->PieceOf(pieces->IndexAt(target.launch_time + thrown.time()));
  return std::min(step, left > 0.6 * piece.duration ? left / 2 : left);
}

std::size_t ThrowSolver::max_throws() const {
  // On a curve, each corner and each bend adds some.
  return 2000 + (problem_.target.curve != nullptr ? std::size_t{3} * kMaxPathPoints : 0);
}

TrialFlight ThrowSolver::Fly(const Arc& arc, const TrialFlight* nearby) {
  TrialFlight trial = {problem_.launcher.Velocity(arc.direction * std::max(arc.speed, 0.0)),
                       arc.flight_time};
  if (model().varies()) {
    trial = FlyVaryingTrial(model(), problem_.launcher, arc.direction, std::max(arc.speed, 0.0),
                            arc.flight_time, nearby);
  } else {
    FlyTrial(model(), trial, budget_);
  }
  budget_.Spend(kThrowWork + trial.work);
  return trial;
}

// Before the cap acts.
Vec3 ThrowSolver::AfterFirstStep(const Vec3& muzzle_velocity) const {
  const StepRule rule = model().rule.value_or(StepRule{});
  const Vec3 launch = problem_.launcher.Velocity(muzzle_velocity);
  if (!model().varies())
    return launch * rule.keep + scalar::VelocityChange(model(), launch, rule.push);
  const Vec3 direction = Unit(muzzle_velocity);
  const ShotForces forces(model(), model().varying, direction, problem_.launcher.height);
  return launch * rule.keep +
         forces.Push({}, problem_.launcher.Muzzle(direction), launch) * rule.push;
}

double ThrowSolver::SpeedOverCap(const Arc& arc) const {
  return Length(AfterFirstStep(arc.direction * arc.speed)) - model().cap();
}

std::optional<Vec3> ThrowSolver::ExcessOverCap(const Vec3& muzzle_velocity) const {
  const std::optional<StepRule>& rule = model().rule;
  if (!rule || rule->cap == 0) return std::nullopt;
  const Vec3 next = AfterFirstStep(muzzle_velocity);
  const double excess = Length(next) - rule->cap * (1 - kBelowCap);
  if (excess <= 0) return std::nullopt;
  return Unit(next) * (excess / rule->keep);
}

bool ThrowSolver::IsHeldByCap(const Arc& arc) {
  if (model().cap() == 0 || arc.flight_time <= sphere_until_) return false;
  if (ExcessOverCap(arc.direction * (arc.speed * (1 + kOverspeed)))) return true;
  const Vec3 launch = problem_.launcher.Velocity(arc.direction * arc.speed);
  if (model().is_linear() &&
      StaysBelowCap(model(), launch, LinearFlightAt(model(), arc.flight_time))) {
    return false;
  }
  const TrialFlight trial = Fly(arc);
  return trial.capped && Isotropy(trial.jacobian) < 0.3;
}

std::optional<Throw> ThrowSolver::At(double place, const Throw& near) {
  if (!near.by_speed) return AtTime(place, near);
  std::optional<Throw> thrown = AtSpeed(place, near);
  if (!thrown) unfinished_ = true;
  return thrown;
}

std::optional<Throw> ThrowSolver::TryAt(double time, const std::optional<Throw>& near) {
  trying_ = true;
  const std::optional<Throw> thrown = near ? AtTime(time, *near) : AtTime(time);
  trying_ = false;
  return thrown;
}

std::optional<Throw> ThrowSolver::AtTime(double time, const Throw& near) {
  budget_.Spend(kThrowWork);
  if (budget_.spent()) return std::nullopt;
  const double barrel = problem_.launcher.barrel;
  std::optional<Throw> thrown;
  if (model().is_linear()) {
    // The reachable set is a sphere, so the aim is the line from its centre.
    const SphereView view = ViewFromSphere(model(), problem_, time);
    const Launcher::Line line = problem_.launcher.LineThrough(view.position);
    const double speed = (line.length - barrel) / view.linear.glide;
    thrown = {.arc = {time, line.direction, speed},
              .line = view.position,
              .line_rate = view.velocity,
              .possible = line.possible};
    const Vec3 launch = problem_.launcher.Velocity(thrown->arc.direction * std::max(speed, 0.0));
    if (time > sphere_until_ && !StaysBelowCap(model(), launch, view.linear)) {
      const bool near_is_better = std::abs(time - near.time()) < 0.05 * time && near.arc.speed > 0;
      thrown = Shoot(time, ThrowOf(near_is_better ? Arc{time, near.arc.direction, near.arc.speed}
                                                  : thrown->arc)
                               .line);
    }
  } else {
    thrown = Shoot(time, near.line + near.line_rate * (time - near.time()));
  }
  if (!thrown || thrown->arc.speed > problem_.speed * (1 + kOverspeed)) return std::nullopt;
  // A speed that is zero or the top one, but for rounding, is taken as just that.
  if (thrown->arc.speed < 0 && -thrown->arc.speed * time <= 1e-13 * barrel) thrown->arc.speed = 0;
  if (thrown->arc.speed <= problem_.speed * (1 + (flown() ? kShootingTolerance : 1e-13))) {
    thrown->arc.speed = std::min(thrown->arc.speed, problem_.speed);
  }
  return thrown;
}

std::optional<Throw> ThrowSolver::AtTime(double time) {
  const SphereView plain = ViewFromSphere(model(), problem_, time);
  ArcProblem guess = problem_;
  guess.speed = std::min(guess.speed, std::abs(Length(plain.position) - problem_.launcher.barrel) /
                                          plain.linear.glide);
  const SphereView view = GuessViewFromSphere(model(), guess, time);
  return AtTime(time, {{time}, view.position * (time / view.linear.glide)});
}

// Newton's method on Throw::line. The end of a flight without drag is all but linear in that, also
// where the speed is small beside the barrel. Each iterate is kept within the top speed and the
// cap. There is no throw if the steps keep pointing out through one of those two bounds.
std::optional<Throw> ThrowSolver::Shoot(double time, const Vec3& first_line) {
  const double barrel = problem_.launcher.barrel;
  const double longest = barrel + problem_.speed * (1 + kOverspeed / 2) * time;
  const Motion target = problem_.target.From(time);
  const Launcher& launcher = problem_.launcher;
  const auto throw_of = [&](const Vec3& line) {
    return Throw{{time, Unit(line), (Length(line) - barrel) / time}, line};
  };
  Vec3 line = first_line;
  double least_miss = kInfinity;
  int poor_steps = 0;
  // The last trial, while steps are short and each cuts the miss tenfold.
  std::optional<TrialFlight> nearby;
  for (int step = 0; step < kMaxNewtonSteps && !budget_.spent(); ++step) {
    Arc arc = throw_of(line).arc;
    bool at_cap = false;
    // Drag in the first step makes the excess a little nonlinear.
    for (int pass = 0; pass < 3 && arc.speed > 0; ++pass) {
      const std::optional<Vec3> excess = ExcessOverCap(arc.direction * arc.speed);
      if (!excess) break;
      const Vec3 velocity = arc.direction * arc.speed - *excess;
      arc = {time, Unit(velocity), Length(velocity)};
      line = ThrowOf(arc).line;
      at_cap = true;
    }
    const bool at_top = Length(line) >= longest;
    if (at_top) {
      line = Unit(line) * longest;
      arc = throw_of(line).arc;
    }
    const TrialFlight trial = Fly(arc, nearby ? &*nearby : nullptr);
    nearby.reset();
    if (trial.work > kMaxTrialWork) break;
    if (arc.speed < 0) {
      // No weapon has such a speed, so the line is just that from a dropped shot. Flown backwards
      // from the muzzle, drag would leave a hole about that shot which no throw reaches.
      line = target.position - trial.position;
      if (launcher.has_offset()) {
        const Launcher::Line through = launcher.LineThrough(line);
        line = through.direction * through.length;
      }
      if (Length(line) > barrel) continue;
      return Throw{throw_of(line).arc, line, target.velocity - trial.velocity};
    }

    // A change of the line turns the barrel, and the rest of it changes the muzzle velocity.
    const double length = Length(line) + kTiny;
    const double reach = barrel + arc.speed * trial.jacobian.Trace() / 3;
    const auto effect = [&](const Vec3& change) {
      const Vec3 turn = Across(change, arc.direction) * (barrel / length);
      return trial.jacobian.Times(change - turn) / time + turn +
             launcher.OffsetChange(arc.direction, Across(change, arc.direction) / length, reach);
    };
    const Matrix axes;
    const Matrix jacobian = {effect(axes.x), effect(axes.y), effect(axes.z)};
    // Spin makes a sound Jacobian look nearly singular, most of all near the vertical.
    const bool as_it_is = model().varies() && !trial.capped && jacobian.Determinant() != 0;
    const Matrix inverse = (as_it_is ? jacobian : Regularized(jacobian)).InverseTransposed();
    const Vec3 miss = target.position - trial.position - launcher.Muzzle(arc.direction);
    const Vec3 change = inverse.TransposedTimes(miss);
    // The second derivative over the first, per unit of the line's length.
    const double bending = Nonlinearity(model(), trial) / time +
                           (barrel + std::sqrt(launcher.offset_squared())) / Square(length);
    const double tolerance = kShootingTolerance * trial.reach;
    const double neglected =
        Length(miss - jacobian.Times(change)) + jacobian.Trace() * Dot(change, change) * bending;
    const Arc next = throw_of(line + change).arc;
    // The last step needs no flight to confirm it, if its second-order term is small. A linear
    // model comes here only near its cap, which no such term shows. Nor does it show varying
    // forces.
    const bool settles = neglected <= tolerance / 16 && !trial.capped && !model().is_linear() &&
                         !model().varies() && !launcher.has_offset() &&
                         !ExcessOverCap(next.direction * next.speed);
    if (settles || Length(miss) <= tolerance / (at_cap ? 1 : 4)) {
      Throw thrown = throw_of(settles ? line + change : line);
      thrown.line_rate =
          inverse.TransposedTimes(target.velocity - trial.velocity +
                                  trial.jacobian.Times(arc.direction) * (arc.speed / time));
      return thrown;
    }
    const auto points_out = [&](const Vec3& outward) {
      const double sideways = Length(Across(change, outward));
      return sideways * (sideways / length + sideways * bending) < Dot(change, outward) / 4;
    };
    if ((at_top && points_out(arc.direction)) ||
        (at_cap && points_out(Unit(trial.launch_velocity)))) {
      return std::nullopt;
    }
    if (as_it_is && Length(change) < 0.03 * length && Length(miss) < least_miss / 10)
      nearby = trial;
    poor_steps += Length(miss) > least_miss / 2 ? 1 : 0;
    least_miss = std::min(least_miss, Length(miss));
    if (trying_ && poor_steps == kMaxPoorSteps) break;
    const double curvature = as_it_is ? std::max(bending, 1 / length) : bending;
    line = line + change / std::max(1.0, Length(change) * curvature / 0.7);
  }
  if (!trying_) unfinished_ = true;
  return std::nullopt;
}

// Newton's method on two turns of the aim and on the flight time.
std::optional<Throw> ThrowSolver::AtSpeed(double speed, const Throw& near) {
  // A stepped flight is exact, so it can be solved far below the tolerance. That keeps a shape
  // smooth in the speed, even where the speed has little effect on it.
  constexpr double kTolerance = 1e-10;
  constexpr int kMaxStalls = 3;
  constexpr double kLargestStep = 0.2;
  const Vec3& inherited = problem_.launcher.inherited;
  Arc arc = {near.time(), near.arc.direction, speed};
  // Clipped launches along one line fly alike, so the first guess keeps that line.
  const Vec3 line = Unit(problem_.launcher.Velocity(near.arc.direction * near.arc.speed));
  const double forward_squared = speed * speed - Square(Length(Across(inherited, line)));
  if (forward_squared > 0 && Dot(near.arc.direction, line) > 0) {
    arc.direction = Unit(line * std::sqrt(forward_squared) - Across(inherited, line));
  }
  std::optional<Throw> best;
  double least_miss = kInfinity;
  for (int stalls = 0; stalls < kMaxStalls && least_miss > kTolerance && !budget_.spent();) {
    const TrialFlight trial = Fly(arc);
    if (trial.work > kMaxTrialWork) break;
    const Motion target = problem_.target.From(arc.flight_time);
    const Vec3 miss = target.position - trial.position - problem_.launcher.Muzzle(arc.direction);
    const Matrix axes = AxesAbout(arc.direction);
    const auto effect = [&](const Vec3& turn) {
      return trial.jacobian.Times(turn) * speed + turn * problem_.launcher.barrel +
             problem_.launcher.OffsetChange(arc.direction, turn, trial.reach);
    };
    const Matrix jacobian = {effect(axes.x), effect(axes.y), trial.velocity - target.velocity};
    const double share = Length(miss) / (trial.reach + kTiny);
    stalls += share < 0.7 * least_miss ? 0 : 1;
    if (share < least_miss) {
      least_miss = share;
      best = ThrowOf(arc);
      best->by_speed = true;
      best->leaving = jacobian.Determinant() < 0;
    }
    Vec3 step = jacobian.InverseTransposed().TransposedTimes(miss);
    const double size = Length({step.x, step.y, step.z / arc.flight_time});
    if (!(size < kInfinity)) break;
    step = step / std::max(1.0, size / kLargestStep);
    arc.direction = Unit(axes.Times({step.x, step.y, 1}));
    arc.flight_time = std::min(arc.flight_time + step.z, model().max_time);
  }
  if (!best || least_miss > kShootingTolerance) return std::nullopt;
  if (near.by_speed && best->leaving != near.leaving) return std::nullopt;
  return best;
}

}  // namespace vorhalt::internal
