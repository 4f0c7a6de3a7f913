#include "collide/tracer.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// The work of testing one piece against the ground and the target.
constexpr int kTestWork = 2;

}  // namespace

Tracer::Tracer(const Shot& shot, const Launch& launch, Budget& budget)
    : shot_(shot),
      launch_(launch),
      budget_(budget),
      pivot_(shot.PivotAt(launch.time).position),
      target_(shot.aim_offset == Vec3{} ? shot.TargetAt(launch.time)
                                        : shot.TrackOf({}, launch.time)) {}

SweptSphere Tracer::SphereOf(Motion motion, double time, double duration, double radius) const {
  motion.position = motion.position + pivot_;
  return {.origin = shot_.shooter.position,
          .motion = motion,
          .clock = launch_.time + time,
          .duration = duration,
          .radius = radius,
          .shooter_obstacle = shot_.shooter.own_obstacle.value_or(kGroundIndex),
          .target_obstacle = shot_.target.own_obstacle.value_or(kGroundIndex),
          .planar = shot_.scene.planar()};
}

SweptSphere Tracer::SphereAround(const CoarsePiece& piece, double radius) const {
  const Motion& motion = piece.motion;
  const double rounding = 1e-9 * (SumOfSizes(shot_.shooter.position) + SumOfSizes(pivot_) +
                                  SumOfSizes(motion.position) + motion.MostTravel(piece.duration));
  return SphereOf(motion, piece.start, piece.duration, radius + piece.error + rounding);
}

Parabola Tracer::ToleranceOn(const Flight& flight) const {
  if (!flight.model().is_parabola()) {
    return {kFlightTolerance * flight.path(), kFlightTolerance * flight.path_rate()};
  }
  const Motion& motion = flight.piece().motion;
  // A parabola has no measured path, so the distance and the speed of the launch stand in for it.
  if (launch_.on_limit) {
    return {kFlightTolerance * Length(target_.start.position),
            kFlightTolerance * Length(motion.velocity)};
  }
  const double rounding =
      1e-15 * (SumOfSizes(motion.velocity) + SumOfSizes(target_.start.velocity));
  return {kVacuumTolerance * Length(target_.start.position),
          kVacuumTolerance * launch_.speed + rounding};
}

double Tracer::ToleranceAt(const Flight& flight, double time) const {
  return ToleranceOn(flight).At(time - flight.piece().start);
}

double Tracer::MostTolerance(double path, double time) const {
  const Motion& target = target_.start;
  const double length = path + SumOfSizes(target.position);
  if (!shot_.model.is_parabola() || launch_.on_limit) return kFlightTolerance * length;
  return kVacuumTolerance * (length + (launch_.speed + SumOfSizes(target.velocity)) * time);
}

Vec3 Tracer::NearestPartOfTarget(const Vec3& position, double time) const {
  const Vec3 center = target_.PositionAt(time);
  Vec3 nearest = center;
  double least = Length(center - position) - shot_.target.radius;
  for (const Vec3& offset : shot_.target.aim_points) {
    const double distance = Length(center + offset - position);
    if (distance >= least) continue;
    least = distance;
    nearest = center + offset;
  }
  return nearest;
}

// It takes the target's pieces in turn. Those of a turn are not exact, so the sphere is widened by
// their error, which shrinks with the gap that is left.
std::optional<double> Tracer::TouchOfPart(const Flight& flight, const Vec3& offset, double radius,
                                          const Span& span) const {
  const Piece& piece = flight.piece();
  const Parabola tolerance_on_piece = ToleranceOn(flight);
  const double radii = radius + shot_.weapon.projectile.radius;
  for (double time = span.from; !budget_.spent(); budget_.Spend(kTestWork)) {
    const double since = time - piece.start;
    const Parabola tolerance = tolerance_on_piece.From(since);
    Motion shot = since > 0 ? piece.motion.From(since) : piece.motion;
    shot.position = shot.position - offset;
    const double gap =
        target_.is_piecewise() ? 0 : Length(shot.position - target_.PositionAt(time)) - radii;
    const double error = gap > 2 * tolerance.value ? gap / 16 : 0;
    const Piece target = target_.PieceFrom(time, std::max(error, tolerance.value / 8));
    const double duration = std::max(0.0, std::min(span.to - time, target.duration));
    const Motion apart = shot.RelativeTo(target.motion);
    const double square = Dot(apart.position, apart.position);
    std::optional<TimeOfImpact> touch;
    if (square <= Square(radii + error + tolerance.At(duration) + apart.MostTravel(duration))) {
      const double reach = radii + error + tolerance.value;
      const double skin = 1e-14 * (std::sqrt(square) + reach) + kTiny;
      if (std::sqrt(square) <= reach + skin) return time;
      touch = FindTimeOfImpact({.radius = reach, .growth = tolerance.slope}, apart, duration, skin,
                               budget_);
    }
    if (touch && (error == 0 || time + touch->time == time)) return time + touch->time;
    if (!touch && target.end() >= span.to) break;
    time = touch ? time + touch->time : target.end();
  }
  return std::nullopt;
}

std::optional<double> Tracer::TouchOfTarget(const Flight& flight, double from, double until) const {
  const Piece& piece = flight.piece();
  Span span = {std::max(from, piece.start), std::min(until, piece.end())};
  const double radius = shot_.target.radius;
  std::optional<double> first = TouchOfPart(flight, {}, radius, span);
  for (const Vec3& offset : shot_.target.aim_points) {
    if (Dot(offset, offset) < Square(radius)) continue;
    span.to = first.value_or(span.to);
    if (const auto touch = TouchOfPart(flight, offset, 0, span)) first = touch;
  }
  return first;
}

// All parts of the target lie in one sphere. On a curve, that is widened by a share of the gap, for
// as long as this makes up for the bends.
double Tracer::TimeClearOfTarget(const CoarsePiece& fit, double tolerance) const {
  double size = shot_.target.radius;
  for (const Vec3& offset : shot_.target.aim_points) size = std::max(size, Length(offset));
  const double reach = size + shot_.weapon.projectile.radius + fit.error + 2 * tolerance;
  const Motion apart = fit.motion.RelativeTo(target_.From(fit.start));
  const double gap = Length(apart.position) - reach;
  if (!(gap > tolerance)) return fit.start;
  const double stray = target_.curve != nullptr ? gap / 4 : 0;
  const double within = target_.TimeWithin(fit.start, stray, fit.duration);
  if (const auto touch =
          FindTimeOfImpact({.radius = reach + stray}, apart, within, gap / 64, budget_))
    return fit.start + touch->time;
  return within < fit.duration ? fit.start + within : kInfinity;
}

// Sweeps a sphere along a fit to the next pieces, which is large enough to hold the body on each of
// them.
Tracer::LookAhead Tracer::LookAheadFrom(Flight& flight, const SweptBody& body, const Span& span,
                                        bool with_target) const {
  CoarsePiece fit = FitAhead(flight, span.from, span.to, budget_);
  LookAhead ahead = {kInfinity, kInfinity, fit.end()};
  if (with_target)
    ahead.clear_of_target_until = TimeClearOfTarget(fit, ToleranceAt(flight, fit.end()));
  if (!shot_.scene.has_cover() || fit.end() < body.clear_until) return ahead;
  fit.motion.position = fit.motion.position + body.offset;
  SweptSphere sphere = SphereAround(fit, body.radius);
  sphere.ground_margin = body.ground_margin + (sphere.radius - body.radius);
  if (const std::optional<Contact> contact = shot_.scene.FirstContact(sphere, budget_))
    ahead.clear_of_cover_until = std::max(body.clear_until, span.from + contact->time);
  return ahead;
}

TraceEvent Tracer::Trace(Flight& flight, const SweptBody& body, double from, double until,
                         bool with_target) const {
  const bool looks_ahead = !flight.model().is_parabola() && !flight.model().rough &&
                           !shot_.features.Has(Feature::kGeneralSolverOnly);
  LookAhead ahead = {.clear_of_cover_until = body.clear_until};
  do {
    const Piece& piece = flight.piece();
    const double skipped = std::max(0.0, from - piece.start);
    const double start = piece.start + skipped;
    const double duration = std::max(0.0, std::min(until - start, piece.duration - skipped));
    if (looks_ahead && duration > 0 && start + duration / 2 > ahead.end) {
      Flight further = flight;
      ahead = LookAheadFrom(further, body, {start, until}, with_target);
      if (budget_.spent()) return {start};
      if (std::min(ahead.clear_of_cover_until, ahead.clear_of_target_until) == kInfinity) {
        flight = further;
        continue;
      }
    }
    budget_.Spend(flight.piece_work() + kTestWork);
    const auto may_meet = [&](double clear_until) {
      return piece.end() >= clear_until || (looks_ahead && duration == 0);
    };
    std::optional<Contact> contact;
    if (shot_.scene.has_cover() && may_meet(ahead.clear_of_cover_until) && !budget_.spent()) {
      Motion motion = skipped > 0 ? piece.motion.From(skipped) : piece.motion;
      motion.position = motion.position + body.offset;
      SweptSphere sphere = SphereOf(motion, start, duration, body.radius);
      sphere.ground_margin = body.ground_margin;
      sphere.lifts = body.lifts;
      contact = shot_.scene.FirstContact(sphere, budget_);
    }
    if (budget_.spent()) return {start};
    const double end = contact ? start + contact->time : until;
    if (with_target && may_meet(ahead.clear_of_target_until)) {
      if (const auto touch = TouchOfTarget(flight, from, end)) return {*touch, true};
    }
    if (contact) return {end, false, contact, piece.motion.PositionAt(skipped + contact->time)};
  } while (flight.Advance(until));
  return {until};
}

Separation Tracer::NearestSurface(const Motion& point, double time, double reach,
                                  double slack) const {
  return shot_.scene.NearestSurface(SphereOf(point, time, 0, reach), slack, budget_);
}

std::optional<Contact> Tracer::CoverOnLine(const Vec3& from, const Vec3& to, double time,
                                           bool with_ground) const {
  // So short that no obstacle moves meanwhile.
  constexpr double kInstant = 1e-12;
  SweptSphere line = SphereOf({from, (to - from) / kInstant}, time, kInstant, 0);
  if (!with_ground) line.ground_margin.reset();
  std::optional<Contact> contact = shot_.scene.FirstContact(line, budget_);
  if (contact) contact->time /= kInstant;
  return contact;
}

}  // namespace vorhalt::internal
