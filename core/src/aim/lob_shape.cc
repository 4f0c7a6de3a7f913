#include "aim/lob_shape.h"

#include <algorithm>
#include <cmath>

#include "collide/sweep.h"
#include "dynamics/landmarks.h"
#include "math/elementary.h"

namespace vorhalt::internal {

bool MayHaveShape(const Shot& shot, const ArcProblem& problem, const LobShape& shape) {
  // Far more than the tolerance of a shape, in radians or as a share of the throw's size.
  constexpr double kSpare = 1e-3;
  const Vec3& up = shot.scene.compass().up();
  if (const auto* elevation = std::get_if<LobElevation>(&shape)) {
    const bool is_top_down = shot.scene.planar() && up.x == 0 && up.y == 0;
    return !is_top_down || std::abs(elevation->degrees) * kRadiansPerDegree <= kSpare;
  }
  const auto* apex = std::get_if<LobApexHeight>(&shape);
  if (apex == nullptr || problem.target.curve != nullptr) return true;
  // No hit is higher than the apex.
  const Motion& target = problem.target.start;
  const double highest = apex->height + kSpare * (apex->height + Length(target.position));
  return !target.Along(up).Minus(highest).IsPositiveUntil(shot.model.max_time);
}

ShapeFit::ShapeFit(const LobShape& shape, const ThrowSolver& solver)
    : shape_(shape), solver_(solver), tolerance_(solver.flown() ? 2e-6 : 1e-11) {
  // The answer gets the very time that was asked for, so this offset adds to its miss.
  if (std::holds_alternative<LobFlightTime>(shape)) tolerance_ /= 4;
}

bool ShapeFit::HasShape(const Arc& arc) const {
  const Fit fit = FitOf(arc);
  return std::abs(fit.offset) <= tolerance_ && fit.valid;
}

ShapeFit::Fit ShapeFit::FitOf(const Arc& arc) const {
  const Compass& compass = solver_.shot().scene.compass();
  if (const auto* time = std::get_if<LobFlightTime>(&shape_)) {
    return {arc.flight_time / time->seconds - 1};
  }
  if (const auto* elevation = std::get_if<LobElevation>(&shape_)) {
    const double degrees = compass.AnglesOf(arc.direction).elevation_degrees;
    return {(degrees - elevation->degrees) * kRadiansPerDegree};
  }
  if (const auto* level = std::get_if<LobHorizontalSpeed>(&shape_)) {
    const double speed = arc.speed * Length(Across(arc.direction, compass.up()));
    return {(speed - level->speed) / (std::abs(arc.speed) + level->speed + kTiny)};
  }
  return FitOfApex(arc, std::get<LobApexHeight>(shape_).height);
}

// A throw that is still rising at the hit gets the apex that gravity alone would give it, which is
// v^2 / 2g higher. That joins it smoothly to the throws that have passed theirs.
ShapeFit::Fit ShapeFit::FitOfApex(const Arc& arc, double wanted) const {
  const Shot& shot = solver_.shot();
  const Vec3& up = shot.scene.compass().up();
  const Launcher& launcher = solver_.problem().launcher;
  Flight flight(shot.model, launcher, arc.direction, arc.speed, solver_.budget());
  const double highest = HighestPoint(flight, up, arc.flight_time).y;
  const FlightState end = flight.SkipTo(arc.flight_time);
  const double size = wanted + Length(solver_.problem().target.start.position);
  // Lift or an updraught may raise it again after its apex.
  const bool was_higher = highest > Dot(end.position, up) + tolerance_ * size;
  const double rising = was_higher ? 0 : std::max(0.0, Dot(end.velocity, up));
  solver_.budget().Spend(flight.work());
  double to_come = rising * rising / (-2 * Dot(shot.model.gravity, up));
  // A stepped velocity may still point up in the step that ends at the apex.
  if (shot.model.rule) to_come = std::max(0.0, to_come - rising * shot.model.rule->step);
  return {(highest + to_come - wanted) / size, to_come <= tolerance_ * size};
}

}  // namespace vorhalt::internal
