#include "aim/throw_survey.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "aim/find_arcs.h"
#include "aim/throw_curves.h"
#include "math/roots.h"

namespace vorhalt::internal {
namespace {

// The arcs at the top speed are the ends of the curves of slower throws. From each, the survey
// follows the curve by speed for as long as the cap holds it, and then by flight time to the next.

// The curve has a corner where the cap begins to clip the launch, and a shape may have its extreme
// there. Empty if that is not between the two.
std::optional<Throw> CornerBetween(ThrowSolver& solver, const Throw& slow, const Throw& fast) {
  const Point from = {slow.arc.speed, solver.SpeedOverCap(slow.arc)};
  const Point to = {fast.arc.speed, solver.SpeedOverCap(fast.arc)};
  if ((from.y < 0) == (to.y < 0)) return std::nullopt;
  const auto over_cap = [&](double speed) {
    const std::optional<Throw> thrown = solver.AtSpeed(speed, fast);
    return thrown ? solver.SpeedOverCap(thrown->arc) : from.y;
  };
  const double speed = FindZero(over_cap, from, to, 1e-7 * to.x).x;
  if (speed <= from.x || speed >= to.x) return std::nullopt;
  return solver.AtSpeed(speed, fast);
}

// Adds a throw just inside each end, so that an extreme of a shape next to an end shows as a dip.
void SampleNearEnds(ThrowSolver& solver, ThrowRange& range) {
  if (range.size() < 2) return;
  const auto near = [&](const Throw& end, const Throw& next) {
    return solver.AtSpeed(end.arc.speed + (next.arc.speed - end.arc.speed) / 50, end);
  };
  if (const auto thrown = near(range[0], range[1])) range.insert(range.begin() + 1, *thrown);
  if (const auto thrown = near(range.back(), range.end()[-2]))
    range.insert(range.end() - 1, *thrown);
}

// From an arc at the top speed down to a throw that the cap does not hold, or to the slowest on
// this part of the curve. The slowest comes first.
ThrowRange WalkBySpeed(ThrowSolver& solver, const Arc& top) {
  // Of the speed: how closely the slowest throw is found.
  constexpr double kPrecision = 1e-7;
  const std::optional<Throw> start = solver.AtSpeed(top.speed, solver.ThrowOf(top));
  if (!start || std::abs(start->time() - top.flight_time) > 0.01 * top.flight_time) return {};
  ThrowRange range = {*start};
  double step = std::max(Length(solver.problem().launcher.inherited) / 8, 0.02 * top.speed);
  while (step > kPrecision * top.speed && !solver.budget().spent()) {
    const Throw& last = range.back();
    const std::optional<Throw> next =
        step < last.arc.speed ? solver.AtSpeed(last.arc.speed - step, last) : std::nullopt;
    if (!next || std::abs(next->time() - last.time()) > 0.1 * last.time() ||
        Length(next->arc.direction - last.arc.direction) > 0.2) {
      step /= 2;
      continue;
    }
    if (const auto corner = CornerBetween(solver, *next, last)) range.push_back(*corner);
    range.push_back(*next);
    if (!solver.IsHeldByCap(next->arc)) break;
    if (range.size() >= solver.max_throws()) {
      solver.SetUnfinished();
      break;
    }
  }
  std::reverse(range.begin(), range.end());
  SampleNearEnds(solver, range);
  return range;
}

// Extends `range`. Each step at most doubles the time.
ThrowRange WalkByTime(ThrowSolver& solver, ThrowRange range, double until) {
  const double from = range.back().time();
  const double width = until - from;
  double step = 1e-3 * std::min(from, width);
  while (width > 0 && range.back().time() + step < until - 1e-3 * width) {
    const std::optional<Throw> thrown = solver.At(range.back().time() + step, range.back());
    // Too fast: this is the gap between two curves.
    if (!thrown) return range;
    range.push_back(*thrown);
    step = std::min({thrown->time(), width / 4, solver.LongestStepFrom(*thrown)});
    if (range.size() == solver.max_throws()) {
      solver.SetUnfinished();
      return range;
    }
  }
  for (const double time : {until - 1e-3 * width, until}) {
    if (time <= range.back().time()) continue;
    if (const std::optional<Throw> thrown = solver.At(time, range.back())) range.push_back(*thrown);
  }
  return range;
}

}  // namespace

std::vector<ThrowRange> SurveyThrows(ThrowSolver& solver) {
  if (solver.budget().spent()) return {};
  const Arcs arcs = FindArcs(solver.shot(), solver.problem(), Wanted::kAll, solver.budget());
  if (arcs.rest != Arcs::Rest::kNone) solver.SetUnfinished();

  std::vector<ThrowRange> ranges;
  std::vector<CurveEnd> ends;
  for (const Arc& arc : arcs.found()) {
    ThrowRange held = solver.IsHeldByCap(arc) ? WalkBySpeed(solver, arc) : ThrowRange{};
    ends.push_back(held.empty() ? CurveEnd{arc}
                                : CurveEnd{held.front().arc, true, held.front().leaving});
    if (!held.empty()) ranges.push_back(std::move(held));
  }

  if (solver.model().varies()) {
    std::ranges::move(FollowCurves(solver, ends), std::back_inserter(ranges));
    return ranges;
  }

  // Under constant forces the curves follow each other in time.
  double covered = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (ends[i].is_last) continue;
    const bool open = i + 1 == ends.size();
    const double until = open ? solver.model().max_time : ends[i + 1].arc.flight_time;
    ThrowRange range = WalkByTime(solver, {solver.ThrowOf(ends[i].arc)}, until);
    const auto slower = [&](const Throw& thrown) {
      return thrown.arc.speed < solver.problem().speed;
    };
    if (std::none_of(range.begin() + 1, range.end(), slower)) {
      range.resize(1);
    } else if (!open) {
      if (range.back().time() == until) range.pop_back();
      range.push_back(solver.ThrowOf(ends[i + 1].arc));
    }
    if (range.back().time() == covered) continue;
    covered = range.back().time();
    ranges.push_back(std::move(range));
  }
  return ranges;
}

}  // namespace vorhalt::internal
