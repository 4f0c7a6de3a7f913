#include "collide/sweep.h"

#include <algorithm>
#include <cmath>

#include "collide/time_of_impact.h"

namespace vorhalt::internal {
namespace {

// A flat shot at a point on a surface may meet that surface well before it comes within tolerance
// of the point. It is a tie, which the target wins, if the flight reaches the target within this
// share of further time, and has by then sunk no deeper than the tolerance.
constexpr double kTieWindow = 0.01;
// The work of testing one piece against the ground and the target.
constexpr int kTestWork = 2;

// The solver's tolerance along the flight's present piece, as a line in time.
Parabola ToleranceOn(const Flight& flight, const Motion& target, double muzzle_speed) {
  if (!flight.model().is_parabola()) {
    return {kFlightTolerance * flight.path(), kFlightTolerance * flight.path_rate()};
  }
  const double rounding =
      1e-15 * (SumOfSizes(flight.piece().motion.velocity) + SumOfSizes(target.velocity));
  return {kVacuumTolerance * Length(target.position), kVacuumTolerance * muzzle_speed + rounding};
}

// From the start of the piece.
std::optional<double> TimeOfImpactWithTarget(const Piece& piece, double duration,
                                             const Motion& target, double radii,
                                             const Parabola& tolerance, Budget& budget) {
  const Motion apart = piece.motion.RelativeTo(target.From(piece.start));
  const double square = Dot(apart.position, apart.position);
  if (square > Square(radii + tolerance.At(duration) + apart.MostTravel(duration))) {
    return std::nullopt;
  }
  const double radius = radii + tolerance.value;
  const double skin = 1e-14 * (std::sqrt(square) + radius) + kTiny;
  if (std::sqrt(square) <= radius + skin) return 0.0;
  const auto touch = FindTimeOfImpact({.radius = radius, .growth = tolerance.slope}, apart,
                                      duration, skin, budget);
  if (!touch) return std::nullopt;
  return touch->time;
}

Ending EndingAt(const Shot& shot, const Launch& launch, const Contact& contact, double time,
                const Vec3& center) {
  Impact impact = {time, shot.InWorld(center - contact.normal * contact.standoff, launch.time),
                   contact.normal};
  if (contact.obstacle == kGroundIndex) return {FlightEnd::kGround, time, impact};
  impact.obstacle = contact.obstacle;
  return {FlightEnd::kObstacle, time, impact};
}

}  // namespace

Ending Sweep(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
             Budget& budget) {
  const Motion target = shot.TargetAt(launch.time);
  const double radii = shot.target.radius + shot.weapon.projectile.radius;
  const Vec3 pivot = shot.shooter.velocity * launch.time;
  SweptSphere swept = {.origin = shot.shooter.position,
                       .radius = shot.weapon.projectile.radius,
                       .shooter_obstacle = shot.shooter.own_obstacle.value_or(kGroundIndex),
                       .target_obstacle = shot.target.own_obstacle.value_or(kGroundIndex)};

  Ending ending = {FlightEnd::kTime, until};
  std::optional<Contact> contact;
  Vec3 center_at_contact;
  Flight flight = FlightOf(shot, launch, budget);
  do {
    const Piece& piece = flight.piece();
    budget.Spend(flight.piece_work() + kTestWork);
    if (budget.spent()) return {FlightEnd::kUnspecified, std::min(piece.start, ending.time)};
    if (!contact && shot.scene.has_cover()) {
      swept.motion = piece.motion;
      swept.motion.position = piece.motion.position + pivot;
      swept.clock = launch.time + piece.start;
      swept.duration = std::clamp(until - piece.start, 0.0, piece.duration);
      contact = shot.scene.FirstContact(swept, budget);
      if (budget.spent()) return {FlightEnd::kUnspecified, piece.start};
      if (contact) {
        center_at_contact = piece.motion.PositionAt(contact->time);
        ending = EndingAt(shot, launch, *contact, piece.start + contact->time, center_at_contact);
        if (target_is == TargetIs::kAbsent) break;
        until = std::min(until, ending.time * (1 + kTieWindow));
      }
    }
    if (target_is == TargetIs::kAbsent) continue;

    const Parabola tolerance = ToleranceOn(flight, target, launch.speed);
    const double duration = std::clamp(until - piece.start, 0.0, piece.duration);
    const auto touch = TimeOfImpactWithTarget(piece, duration, target, radii, tolerance, budget);
    if (!touch) continue;
    const double time = piece.start + *touch;
    if (contact && time > ending.time) {
      const Vec3 since = piece.motion.PositionAt(*touch) - center_at_contact -
                         contact->surface_velocity * (time - ending.time);
      const double rounding = SkinFor(0, SumOfSizes(swept.origin));
      if (std::abs(Dot(since, contact->normal)) > tolerance.At(*touch) + rounding) break;
    }
    return {FlightEnd::kTarget, time};
  } while (flight.Advance(until));
  return ending;
}

}  // namespace vorhalt::internal
