#include "collide/tracer.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// The work of testing one piece against the ground and the target.
constexpr int kTestWork = 2;

}  // namespace

Tracer::Tracer(const Shot& shot, const Launch& launch, Budget& budget)
    : shot_(shot), launch_(launch), budget_(budget), target_(shot.TargetAt(launch.time)) {}

SweptSphere Tracer::SphereOf(Motion motion, double time, double duration, double radius) const {
  motion.position = motion.position + shot_.shooter.velocity * launch_.time;
  return {.origin = shot_.shooter.position,
          .motion = motion,
          .clock = launch_.time + time,
          .duration = duration,
          .radius = radius,
          .shooter_obstacle = shot_.shooter.own_obstacle.value_or(kGroundIndex),
          .target_obstacle = shot_.target.own_obstacle.value_or(kGroundIndex)};
}

Parabola Tracer::ToleranceOn(const Flight& flight) const {
  if (!flight.model().is_parabola()) {
    return {kFlightTolerance * flight.path(), kFlightTolerance * flight.path_rate()};
  }
  const Motion& motion = flight.piece().motion;
  // A parabola has no measured path, so the distance and the speed of the launch stand in for it.
  if (launch_.on_limit) {
    return {kFlightTolerance * Length(target_.position),
            kFlightTolerance * Length(motion.velocity)};
  }
  const double rounding = 1e-15 * (SumOfSizes(motion.velocity) + SumOfSizes(target_.velocity));
  return {kVacuumTolerance * Length(target_.position), kVacuumTolerance * launch_.speed + rounding};
}

double Tracer::ToleranceAt(const Flight& flight, double time) const {
  return ToleranceOn(flight).At(time - flight.piece().start);
}

std::optional<double> Tracer::TouchOfTarget(const Flight& flight, double from, double until) const {
  const Piece& piece = flight.piece();
  const double skipped = std::max(0.0, from - piece.start);
  const double duration = std::max(0.0, std::min(until - piece.start, piece.duration) - skipped);
  const Parabola tolerance = ToleranceOn(flight).From(skipped);
  Motion apart = piece.motion.RelativeTo(target_.From(piece.start));
  if (skipped > 0) apart = apart.From(skipped);
  const double radii = shot_.target.radius + shot_.weapon.projectile.radius;
  const double square = Dot(apart.position, apart.position);
  if (square > Square(radii + tolerance.At(duration) + apart.MostTravel(duration))) {
    return std::nullopt;
  }
  const double radius = radii + tolerance.value;
  const double skin = 1e-14 * (std::sqrt(square) + radius) + kTiny;
  if (std::sqrt(square) <= radius + skin) return piece.start + skipped;
  const auto touch = FindTimeOfImpact({.radius = radius, .growth = tolerance.slope}, apart,
                                      duration, skin, budget_);
  if (!touch) return std::nullopt;
  return piece.start + skipped + touch->time;
}

TraceEvent Tracer::Trace(Flight& flight, const SweptBody& body, double from, double until,
                         bool with_target) const {
  do {
    const Piece& piece = flight.piece();
    budget_.Spend(flight.piece_work() + kTestWork);
    const double skipped = std::max(0.0, from - piece.start);
    const double start = piece.start + skipped;
    std::optional<Contact> contact;
    if (shot_.scene.has_cover() && !budget_.spent()) {
      Motion motion = skipped > 0 ? piece.motion.From(skipped) : piece.motion;
      motion.position = motion.position + body.offset;
      const double duration = std::max(0.0, std::min(until - start, piece.duration - skipped));
      contact = shot_.scene.FirstContact(SphereOf(motion, start, duration, body.radius), budget_);
    }
    if (budget_.spent()) return {start};
    const double end = contact ? start + contact->time : until;
    if (const auto touch = with_target ? TouchOfTarget(flight, from, end) : std::nullopt) {
      return {*touch, true};
    }
    if (contact) return {end, false, contact, piece.motion.PositionAt(skipped + contact->time)};
  } while (flight.Advance(until));
  return {until};
}

Separation Tracer::NearestSurface(const Motion& point, double time, double reach,
                                  double slack) const {
  return shot_.scene.NearestSurface(SphereOf(point, time, 0, reach), slack, budget_);
}

bool Tracer::IsLineClear(const Vec3& from, const Vec3& to, double time) const {
  // So short that no obstacle moves meanwhile.
  constexpr double kInstant = 1e-12;
  return !shot_.scene.FirstContact(SphereOf({from, (to - from) / kInstant}, time, kInstant, 0),
                                   budget_);
}

}  // namespace vorhalt::internal
