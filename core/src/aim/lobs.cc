// A shape is one condition on the throws, which form a line by flight time. So a lob is a zero of
// the amount by which a throw is off its shape.
#include "aim/lobs.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "aim/minimum_speed.h"
#include "aim/throws.h"
#include "aim/turret.h"
#include "collide/sweep.h"
#include "dynamics/landmarks.h"
#include "math/elementary.h"
#include "math/roots.h"

namespace vorhalt::internal {
namespace {

// As a share of the flight time, the closest that a scan sets its throws.
constexpr double kFinestScan = 0.02;

struct LobArcs {
  Arcs arcs = {};
  // The arcs are no alternatives: the gentlest of a range of throws comes first, and the best that
  // can be had last.
  bool by_merit = false;
};

LobArcs ByMerit(const MinimumSpeed& minimum) {
  LobArcs lob = {.by_merit = true};
  for (const auto& arc : {minimum.of_all, minimum.usable ? minimum.usable : minimum.blocked}) {
    if (arc && (lob.arcs.count == 0 || arc->flight_time != lob.arcs.arcs[0].flight_time)) {
      lob.arcs.Add(*arc);
    }
  }
  if (minimum.unfinished) lob.arcs.rest = Arcs::Rest::kUnknown;
  return lob;
}

Arcs OfFlightTime(const Shot& shot, const ArcProblem& problem, double time, Budget& budget) {
  FlightModel model = shot.model;
  model.max_time = time;
  const Shot until_then = {shot.scene,   model,       shot.weapon,
                           shot.shooter, shot.target, shot.features};
  ThrowSolver direct(until_then, problem, budget);
  std::optional<Throw> thrown = direct.At(time);
  Arcs arcs;
  if (!thrown && direct.flown()) {
    // From the edge of what the top speed reaches, each throw is a good guess for the next.
    ThrowSolver patient(until_then, problem, budget);
    const std::vector<ThrowRange> ranges = patient.Survey();
    if (!ranges.empty() && ranges.back().back().time() == time) thrown = ranges.back().back();
    if (!thrown && patient.unfinished()) arcs.rest = Arcs::Rest::kUnknown;
  }
  if (thrown && direct.CanGive(*thrown)) arcs.Add(thrown->arc);
  return arcs;
}

class ShapeSearch {
 public:
  ShapeSearch(const Shot& shot, const LobShape& shape, ThrowSolver& solver)
      : shot_(shot), shape_(shape), solver_(solver), tolerance_(solver.flown() ? 2e-6 : 1e-11) {}

  bool HasShape(const Throw& thrown) const {
    const Fit fit = FitOf(thrown.arc);
    return std::abs(fit.off) <= tolerance_ && fit.valid;
  }

  // Adds the throws of the shape, unless a whole range of them has it. Says whether that is so.
  bool Scan(ThrowRange range, Arcs& arcs) {
    std::vector<Point> offs;
    for (const Throw& thrown : range) {
      if (solver_.budget().spent()) return false;
      offs.push_back({thrown.time(), FitOf(thrown.arc).off});
    }
    Refine(range, offs);
    const std::size_t count = offs.size();
    const auto is_zero = [&](std::size_t i) { return std::abs(offs[i].y) <= tolerance_; };
    for (std::size_t i = 0; i < count && !solver_.budget().spent(); ++i) {
      if (is_zero(i)) {
        std::size_t end = i + 1;
        while (end < count && is_zero(end)) ++end;
        if (offs[end - 1].x > 1.1 * offs[i].x) {
          // Ever faster throws creep up on a straight line's shape, and never have it.
          const bool creeps = i == 0 && end < count && std::abs(offs[end].y) < 100 * tolerance_;
          if (!creeps) return true;
        } else {
          Offer(range[i], arcs);
        }
        i = end - 1;
      } else if (i + 1 < count && !is_zero(i + 1)) {
        if ((offs[i].y < 0) != (offs[i + 1].y < 0)) {
          AddZero(range[i], offs[i], offs[i + 1], arcs);
        } else if (i > 0 && !is_zero(i - 1)) {
          AddZerosOfDip(range[i], offs[i - 1], offs[i], offs[i + 1], arcs);
        }
      }
    }
    return false;
  }

 private:
  struct Fit {
    // In radians, or as a share of the throw's own size.
    double off = 0;
    // False for an apex that would come only after the hit.
    bool valid = true;
  };

  Fit FitOf(const Arc& arc) const {
    const Vec3& up = shot_.scene.compass().up();
    if (const auto* elevation = std::get_if<LobElevation>(&shape_)) {
      const double degrees = shot_.scene.compass().AnglesOf(arc.direction).elevation_degrees;
      return {(degrees - elevation->degrees) * kRadiansPerDegree};
    }
    if (const auto* level = std::get_if<LobHorizontalSpeed>(&shape_)) {
      const double speed = arc.speed * Length(Across(arc.direction, up));
      return {(speed - level->speed) / (std::abs(arc.speed) + level->speed + kTiny)};
    }
    // A throw that is still rising gets the apex that gravity alone would give it, which joins it
    // smoothly to those that have passed theirs.
    Flight flight = FlightOf(shot_, {arc.direction, arc.speed}, solver_.budget());
    const double highest = HighestPoint(flight, up, arc.flight_time).y;
    const double rising = std::max(0.0, Dot(flight.SkipTo(arc.flight_time).velocity, up));
    const double to_come = rising * rising / (-2 * Dot(shot_.model.gravity, up));
    solver_.budget().Spend(flight.work());
    const double wanted = std::get<LobApexHeight>(shape_).height;
    const double size = wanted + Length(solver_.problem().target.position);
    const double step_rise = shot_.model.rule ? rising * shot_.model.rule->step : 0;
    return {(highest + (shot_.model.rule ? std::max(0.0, to_come - step_rise) : to_come) - wanted) /
                size,
            to_come <= step_rise + tolerance_ * size};
  }

  // Whether the offset could come down to zero between throws i and i + 1 and go back, at twice the
  // steepest slope that is seen around them.
  bool MayHideZeros(const std::vector<Point>& offs, std::size_t i) const {
    const Point& from = offs[i];
    const Point& to = offs[i + 1];
    if (to.x - from.x <= kFinestScan * to.x) return false;
    if (std::max(std::abs(from.y), std::abs(to.y)) <= 100 * tolerance_) return false;
    double steepest = 0;
    for (std::size_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j + 1 < offs.size(); ++j) {
      steepest =
          std::max(steepest, std::abs(offs[j + 1].y - offs[j].y) / (offs[j + 1].x - offs[j].x));
    }
    return std::abs(from.y) + std::abs(to.y) < 2 * steepest * (to.x - from.x);
  }

  // Halves each such gap. That also parts three zeros that look like one.
  void Refine(ThrowRange& range, std::vector<Point>& offs) {
    for (std::size_t i = 0; i + 1 < offs.size();) {
      const std::optional<Throw> middle =
          MayHideZeros(offs, i) ? solver_.At((offs[i].x + offs[i + 1].x) / 2, range[i])
                                : std::nullopt;
      if (!middle) {
        ++i;
        continue;
      }
      const auto at = static_cast<std::ptrdiff_t>(i + 1);
      range.insert(range.begin() + at, *middle);
      offs.insert(offs.begin() + at, {middle->time(), FitOf(middle->arc).off});
    }
  }

  // Infinite where there is no throw. `near` becomes that throw.
  double OffAt(double time, Throw& near) {
    const std::optional<Throw> thrown = solver_.At(time, near);
    if (!thrown) return kInfinity;
    near = *thrown;
    return FitOf(thrown->arc).off;
  }

  void Offer(const Throw& thrown, Arcs& arcs) const {
    if (solver_.CanGive(thrown) && HasShape(thrown)) arcs.Add(thrown.arc);
  }

  void OfferAt(double time, const Throw& near, Arcs& arcs) {
    if (const auto thrown = solver_.At(time, near)) Offer(*thrown, arcs);
  }

  void AddZero(Throw near, const Point& from, const Point& to, Arcs& arcs) {
    const double width = (solver_.flown() ? 1e-10 : 1e-15) * to.x;
    OfferAt(FindZero([&](double time) { return OffAt(time, near); }, from, to, width).x, near,
            arcs);
  }

  // Three throws that are off the same way may have two zeros between them, or a double one.
  void AddZerosOfDip(Throw near, const Point& before, const Point& at, const Point& after,
                     Arcs& arcs) {
    const double sign = at.y < 0 ? -1 : 1;
    const double depth = sign * at.y;
    if (sign * before.y < depth || sign * after.y <= depth) return;
    const double steepest = std::max((sign * before.y - depth) / (at.x - before.x),
                                     (sign * after.y - depth) / (after.x - at.x));
    if (depth > 2 * steepest * (after.x - before.x)) return;
    const Point lowest = FindMinimum([&](double time) { return sign * OffAt(time, near); },
                                     before.x, {at.x, depth}, after.x, tolerance_ * at.x / 100);
    if (lowest.y >= -tolerance_) {
      OfferAt(lowest.x, near, arcs);
      return;
    }
    AddZero(near, before, {lowest.x, sign * lowest.y}, arcs);
    AddZero(near, {lowest.x, sign * lowest.y}, after, arcs);
  }

  const Shot& shot_;
  const LobShape& shape_;
  ThrowSolver& solver_;
  double tolerance_;
};

LobArcs FindLobArcs(const Shot& shot, const LobShape& shape, double top_speed, double launch_time,
                    Budget& budget) {
  const ArcProblem problem = ArcProblemOf(shot, top_speed, launch_time);
  if (problem.point_blank()) return {};
  if (const auto* time = std::get_if<LobFlightTime>(&shape)) {
    return {OfFlightTime(shot, problem, time->seconds, budget)};
  }
  if (std::holds_alternative<LobLeastSpeed>(shape)) {
    return ByMerit(FindMinimumSpeed(shot, launch_time, top_speed, budget));
  }

  ThrowSolver solver(shot, problem, budget);
  ShapeSearch search(shot, shape, solver);
  const std::vector<ThrowRange> ranges = solver.Survey();
  LobArcs lob;
  for (const ThrowRange& range : ranges) {
    if (search.Scan(range, lob.arcs)) {
      return ByMerit(FindMinimumSpeed(shot, launch_time, solver, ranges, [&](const Throw& thrown) {
        return search.HasShape(thrown);
      }));
    }
  }
  if (solver.unfinished()) lob.arcs.rest = Arcs::Rest::kUnknown;
  return lob;
}

}  // namespace

Choice ChooseLob(const Shot& shot, const LobShape& shape, Selection selection, double top_speed,
                 double fire_delay, Budget& budget) {
  Choice choice;
  if (!shot.features.Has(Feature::kTurnRate)) {
    const LobArcs lob = FindLobArcs(shot, shape, top_speed, fire_delay, budget);
    if (budget.spent()) return Choice(Outcome::kUndecided);
    Choose(shot, lob.by_merit ? Selection::kEarliest : selection, lob.arcs, fire_delay, budget,
           choice);
    return choice;
  }
  const auto arcs_at = [&](double launch_time) {
    LobArcs lob = FindLobArcs(shot, shape, top_speed, launch_time, budget);
    if (lob.by_merit && lob.arcs.count > 1) lob.arcs.arcs[0] = lob.arcs.arcs[--lob.arcs.count];
    return lob.arcs;
  };
  ChooseWithTurret(shot, selection, arcs_at, fire_delay, budget, choice);
  return choice;
}

}  // namespace vorhalt::internal
