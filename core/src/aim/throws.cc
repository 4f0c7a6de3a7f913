#include "aim/throws.h"

#include <algorithm>
#include <cmath>

#include "dynamics/trial_flight.h"
#include "solve/general/reachable_set.h"
#include "solve/general/shooting.h"

namespace vorhalt::internal {
namespace {

// Throws are still solved this share above the top speed, so that none at its edge is lost.
constexpr double kOverspeed = 1e-3;
constexpr int kMaxNewtonSteps = 60;
constexpr std::size_t kMaxThrowsInRange = 2000;
// For a closed form or a Newton step, and for a look at the throw.
constexpr int kThrowWork = 30;

}  // namespace

ThrowSolver::ThrowSolver(const Shot& shot, const ArcProblem& problem, Budget& budget)
    : shot_(shot),
      model_(shot.model),
      problem_(problem),
      sphere_until_(SphereUntil(shot.model, problem)),
      budget_(budget) {}

bool ThrowSolver::CanGive(const Throw& thrown) const {
  return thrown.arc.speed >= 0 && thrown.arc.speed <= problem_.speed;
}

Throw ThrowSolver::OnSphere(double time) const {
  const SphereView view = ViewFromSphere(model_, problem_, time);
  const double speed = (Length(view.position) - problem_.launcher.barrel) / view.linear.glide;
  return {{time, Unit(view.position), speed}, view.position, view.velocity};
}

Throw ThrowSolver::ThrowOf(const Arc& arc) const {
  return {arc, arc.direction * (arc.speed * arc.flight_time + problem_.launcher.barrel)};
}

std::optional<Throw> ThrowSolver::At(double time, const Throw& near) {
  budget_.Spend(kThrowWork);
  if (budget_.spent()) return std::nullopt;
  std::optional<Throw> thrown;
  if (!model_.is_linear()) {
    thrown = Shoot(time, near.line + near.line_rate * (time - near.time()));
  } else {
    thrown = OnSphere(time);
    const Vec3 velocity = thrown->arc.direction * thrown->arc.speed + problem_.launcher.inherited;
    if (time > sphere_until_ && time > model_.TimeBelowCap(Length(velocity))) {
      thrown = Shoot(time, ThrowOf(thrown->arc).line);
    }
  }
  if (!thrown || thrown->arc.speed > problem_.speed * (1 + kOverspeed)) return std::nullopt;
  // A speed that is none, or the top one, but for rounding is just that.
  if (thrown->arc.speed < 0 && -thrown->arc.speed * time <= 1e-13 * problem_.launcher.barrel) {
    thrown->arc.speed = 0;
  }
  if (thrown->arc.speed <= problem_.speed * (1 + 1e-13)) {
    thrown->arc.speed = std::min(thrown->arc.speed, problem_.speed);
  }
  return thrown;
}

std::optional<Throw> ThrowSolver::At(double time) {
  ArcProblem guess = problem_;
  guess.speed = std::min(guess.speed, std::abs(OnSphere(time).arc.speed));
  const SphereView view = GuessViewFromSphere(model_, guess, time);
  return At(time, {{time}, view.position * (time / view.linear.glide)});
}

// Newton's method on line = direction (barrel + speed time), in which the end of a flight without
// drag is all but linear, also where the speed is small beside the barrel.
std::optional<Throw> ThrowSolver::Shoot(double time, const Vec3& first_line) {
  const double barrel = problem_.launcher.barrel;
  const double longest = barrel + problem_.speed * (1 + kOverspeed / 2) * time;
  const Motion target = problem_.target.From(time);
  const auto throw_of = [&](const Vec3& line) {
    return Throw{{time, Unit(line), (Length(line) - barrel) / time}, line};
  };
  const double first_change = model_.rule ? Length(model_.gravity) * model_.rule->push : 0;
  Vec3 line = first_line;
  for (int step = 0; step < kMaxNewtonSteps && !budget_.spent(); ++step) {
    const bool at_top = Length(line) >= longest;
    if (at_top) line = Unit(line) * longest;
    const Arc arc = throw_of(line).arc;
    TrialFlight trial = {arc.direction * std::max(arc.speed, 0.0) + problem_.launcher.inherited,
                         time};
    FlyTrial(model_, trial, budget_);
    budget_.Spend(kThrowWork + trial.work);
    if (trial.work > kMaxTrialWork) break;

    if (arc.speed < 0) {
      // No weapon has such a speed, so the line is just that from a dropped shot. Flown backwards
      // from the muzzle, drag would leave a hole about that shot which no throw reaches.
      line = target.position - trial.position;
      if (Length(line) > barrel) continue;
      return Throw{throw_of(line).arc, line, target.velocity - trial.velocity};
    }

    const double length = Length(line) + kTiny;
    const auto effect = [&](const Vec3& change) {
      const Vec3 turn = Across(change, arc.direction) * (barrel / length);
      return trial.jacobian.Times(change - turn) / time + turn;
    };
    const Matrix axes;
    const Matrix jacobian = {effect(axes.x), effect(axes.y), effect(axes.z)};
    const Matrix inverse = Regularized(jacobian).InverseTransposed();
    const Vec3 miss = target.position - trial.position - arc.direction * barrel;
    const Vec3 change = inverse.TransposedTimes(miss);
    const double bending = Nonlinearity(model_, trial) / time + barrel / Square(length);
    const double tolerance = kShootingTolerance * trial.reach;
    const double neglected =
        Length(miss - jacobian.Times(change)) + jacobian.Trace() * Dot(change, change) * bending;
    const bool settles = neglected <= tolerance / 16 && !trial.capped;
    // Where the cap takes the launch's first step, more speed has no effect. That is a top too.
    const bool at_cap = trial.capped && Isotropy(trial.jacobian) < 0.01 &&
                        Length(trial.launch_velocity) + first_change >= model_.cap();
    if (settles || Length(miss) <= tolerance / (at_cap ? 1 : 4)) {
      Throw thrown = throw_of(settles ? line + change : line);
      thrown.line_rate =
          inverse.TransposedTimes(target.velocity - trial.velocity +
                                  trial.jacobian.Times(arc.direction) * (arc.speed / time));
      return thrown;
    }
    const Vec3 faster = at_cap && !at_top ? Unit(trial.launch_velocity) : arc.direction;
    const double outward = Dot(change, faster);
    const double sideways = Length(Across(change, faster));
    if ((at_top || at_cap) && outward > 0 &&
        sideways * (sideways / length + sideways * bending) < outward / 4) {
      return std::nullopt;
    }
    line = line + change / std::max(1.0, Length(change) * bending / 0.7);
  }
  unfinished_ = true;
  return std::nullopt;
}

// Each step at most doubles the time, and changes the line by about a quarter.
ThrowRange ThrowSolver::Walk(const Arc& from, double until) {
  ThrowRange range = {ThrowOf(from)};
  const double width = until - from.flight_time;
  double step = 1e-3 * std::min(from.flight_time, width);
  while (range.back().time() + step < until - 1e-3 * width) {
    const std::optional<Throw> thrown = At(range.back().time() + step, range.back());
    // Too fast: this is the gap between two stretches.
    if (!thrown) return range;
    range.push_back(*thrown);
    const double time = thrown->time();
    const double slow = Length(thrown->line) / (4 * Length(thrown->line_rate) + kTiny);
    step = std::min({time, std::max(slow, 1e-4 * time), width / 4});
    if (range.size() == kMaxThrowsInRange) {
      unfinished_ = true;
      return range;
    }
  }
  for (const double time : {until - 1e-3 * width, until}) {
    if (time <= range.back().time()) continue;
    if (const std::optional<Throw> thrown = At(time, range.back())) range.push_back(*thrown);
  }
  return range;
}

// The top speed's arcs are the flight times at which a stretch begins or ends.
std::vector<ThrowRange> ThrowSolver::Survey() {
  if (budget_.spent()) return {};
  const Arcs arcs = FindArcs(shot_, problem_, Wanted::kAll, budget_);
  budget_.Spend(kThrowWork);
  unfinished_ = unfinished_ || arcs.rest != Arcs::Rest::kNone;
  std::vector<ThrowRange> ranges;
  for (int i = 0; i < arcs.count; ++i) {
    const bool last = i + 1 == arcs.count;
    ThrowRange range = Walk(arcs.arcs[i], last ? model_.max_time : arcs.arcs[i + 1].flight_time);
    const auto within = [&](const Throw& thrown) { return thrown.arc.speed < problem_.speed; };
    if (std::none_of(range.begin(), range.end(), within)) {
      range.resize(1);
    } else if (!last) {
      if (range.back().time() == arcs.arcs[i + 1].flight_time) range.pop_back();
      range.push_back(ThrowOf(arcs.arcs[i + 1]));
    }
    const bool known = !ranges.empty() && ranges.back().back().time() == range.back().time();
    if (!known) ranges.push_back(std::move(range));
  }
  return ranges;
}

}  // namespace vorhalt::internal
