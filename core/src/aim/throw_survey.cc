#include "aim/throw_survey.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aim/find_arcs.h"
#include "math/roots.h"

namespace vorhalt::internal {
namespace {

// The arcs at the top speed are the ends of the curves of slower throws. From each, the survey
// follows the curve by speed for as long as the cap holds it, and then by flight time to the next.

constexpr std::size_t kMaxThrowsInRange = 2000;
// On a curve, each corner and each bend adds some.
constexpr std::size_t kMaxThrowsOnCurve = kMaxThrowsInRange + std::size_t{3} * kMaxPathPoints;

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
    if (range.size() >= kMaxThrowsInRange) {
      solver.SetUnfinished();
      break;
    }
  }
  std::reverse(range.begin(), range.end());
  SampleNearEnds(solver, range);
  return range;
}

// The longest step that leaves a sample on each corner of the target's curve, and one between two
// corners. On a turn, the target strays from its parabola by only a small share of `line`.
double StepOnCurve(const TargetTrack& target, const Throw& thrown) {
  if (target.curve == nullptr) return kInfinity;
  const double left = target.PieceFrom(thrown.time(), 1e-3 * Length(thrown.line)).duration;
  const PiecewiseCurve* pieces = target.curve->piecewise();
  if (pieces == nullptr) return left;
  const Piece piece = pieces->PieceOf(pieces->IndexAt(target.launch_time + thrown.time()));
  return left > 0.6 * piece.duration ? left / 2 : left;
}

// Extends `range`. Each step at most doubles the time, and changes the line by about a quarter.
ThrowRange WalkByTime(ThrowSolver& solver, ThrowRange range, double until) {
  const double from = range.back().time();
  const TargetTrack& target = solver.problem().target;
  const double width = until - from;
  double step = 1e-3 * std::min(from, width);
  while (width > 0 && range.back().time() + step < until - 1e-3 * width) {
    const std::optional<Throw> thrown = solver.At(range.back().time() + step, range.back());
    // Near the vertical, spin twists the curve. While the speed falls, the curve cannot have ended.
    const bool falling = range.size() > 1 && range.back().arc.speed < range.end()[-2].arc.speed;
    if (!thrown && falling && solver.model().varying.most_turn > 0 && !solver.budget().spent()) {
      step /= 2;
      if (step > 1e-4 * range.back().time()) continue;
      solver.SetUnfinished();
    }
    // Too fast: this is the gap between two curves.
    if (!thrown) return range;
    range.push_back(*thrown);
    const double time = thrown->time();
    const double slow = Length(thrown->line) / (4 * Length(thrown->line_rate) + kTiny);
    step = std::min({time, std::max(slow, 1e-4 * time), width / 4, StepOnCurve(target, *thrown)});
    if (range.size() == (target.curve != nullptr ? kMaxThrowsOnCurve : kMaxThrowsInRange)) {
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

// Where the part by flight time of a curve begins or ends.
struct End {
  Arc arc = {};
  // Whether it is known to end there.
  bool is_last = false;
};

}  // namespace

std::vector<ThrowRange> SurveyThrows(ThrowSolver& solver) {
  if (solver.budget().spent()) return {};
  const Arcs arcs = FindArcs(solver.shot(), solver.problem(), Wanted::kAll, solver.budget());
  if (arcs.rest != Arcs::Rest::kNone) solver.SetUnfinished();

  std::vector<ThrowRange> ranges;
  std::vector<End> ends;
  for (const Arc& arc : arcs.found()) {
    ThrowRange held = solver.IsHeldByCap(arc) ? WalkBySpeed(solver, arc) : ThrowRange{};
    ends.push_back(held.empty() ? End{arc} : End{held.front().arc, held.front().leaving});
    if (!held.empty()) ranges.push_back(std::move(held));
  }

  double covered = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (ends[i].is_last) continue;
    bool open = i + 1 == ends.size();
    const double until = open ? solver.model().max_time : ends[i + 1].arc.flight_time;
    ThrowRange range = WalkByTime(solver, {solver.ThrowOf(ends[i].arc)}, until);
    // With spin, curves overlap in time, so the next arc may be the end of another one.
    if (!open && solver.model().varying.most_turn > 0 && range.back().time() == until &&
        Length(range.back().arc.direction - ends[i + 1].arc.direction) > 0.01) {
      open = true;
      range = WalkByTime(solver, std::move(range), solver.model().max_time);
    }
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
