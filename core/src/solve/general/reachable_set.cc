#include "solve/general/reachable_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

double StepLeft(const FlightModel& model, double time) {
  return model.rule && time > 0 ? model.rule->step - ClockAt(*model.rule, time).rest : 0;
}

// A lower bound on the first h at which |position + velocity h| + push h^2 / 2 reaches radius +
// growth h. With push h^2 / 2 moved to the right and both sides squared, that is a quartic in h. Up
// to some limit on h, its two highest terms are bounded by a multiple of h^2, which leaves a
// parabola. A short limit gives a tight bound but a short step, so a few limits are tried.
double FirstExit(const EnclosingSphere& e, double growth, double push, double depth,
                 double longest) {
  const double radius = e.radius;
  if (push > 0 || growth < 0) {
    longest = std::min(longest, Parabola{radius, growth, -push / 2}.FirstFall());
  }
  const Parabola room = {depth * (2 * radius - depth),
                         2 * (radius * growth - Dot(e.position, e.velocity)),
                         growth * growth - Dot(e.velocity, e.velocity) - radius * push};
  double best = 0;
  for (int trial = 0; trial < 4 && longest > best; ++trial) {
    const double lost = std::clamp(push * longest / 2, 0.0, std::max(growth, 0.0));
    const Parabola bound = {room.value, room.slope, room.bend - lost * (2 * growth - lost)};
    best = std::max(best, std::min(longest, bound.FirstFall()));
    longest = std::max(longest / 16, std::sqrt(best * longest));
  }
  return best;
}

// A barrel's offset lies across the aim, so it adds to the radius by Pythagoras.
struct Radius {
  Radius(const ArcProblem& problem, const LinearFlight& linear)
      : size(problem.launcher.barrel + problem.speed * linear.glide) {
    if (!problem.launcher.has_offset()) return;
    const double along =
        std::exchange(size, std::sqrt(size * size + problem.launcher.offset_squared()));
    share = along / size;
    bend = problem.launcher.offset_squared() * Square(problem.speed / size) / (2 * size);
  }

  double size;
  // It grows at this share of the rate without an offset, and gains on that by at most bend h^2.
  double share = 1;
  double bend = 0;
};

EnclosingSphere EnclosingSphereOf(const FlightModel& model, const ArcProblem& problem,
                                  const SphereView& view, const Vec3& target_acceleration) {
  const Radius radius(problem, view.linear);
  const LinearFlight& linear = view.linear;
  const Vec3 drift =
      problem.launcher.inherited * linear.glide_rate + model.gravity * linear.fall_rate;
  const Vec3 pull = model.Acceleration(drift);
  const double growth = problem.speed * linear.glide_rate * radius.share;
  const double braking = model.braking();
  const double own = Length(target_acceleration);
  const double now = Length(target_acceleration - pull);
  // Damping takes the acceleration of the centre from `pull` down to zero, so the target's relative
  // to it lies between `now` and `own`.
  return {.position = view.position,
          .velocity = view.velocity,
          .radius = radius.size,
          .growth = growth,
          .target_push = own,
          .push = braking > 0 ? std::max(own, now) + braking * growth : now,
          .force = Length(model.gravity) + braking * (Length(drift) + growth)};
}

// For a target that is outside the sphere by `lead`.
double SafeStepOutsideSphere(const FlightModel& model, const ArcProblem& problem,
                             const SphereView& view, const Motion& target,
                             const Proximity& proximity, double lead) {
  const auto step = [&](double share, double bend) {
    const Vec3 launch = problem.launcher.Velocity(proximity.direction * (problem.speed * share));
    const Vec3 velocity = launch * view.linear.glide_rate + model.gravity * view.linear.fall_rate;
    SupportPlane plane =
        SupportPlaneOf(model, target, proximity.direction, velocity, proximity.time);
    plane.lead.bend -= bend;
    plane.lead_in_step.bend -= bend;
    return SafeStepOutside(plane, lead);
  };
  const double safe = step(1, 0);
  if (!problem.launcher.has_offset() || !model.is_linear()) return safe;
  const Radius radius(problem, view.linear);
  return std::max(safe, step(radius.share, radius.bend));
}

}  // namespace

SupportPlane SupportPlaneOf(const FlightModel& model, const Motion& target, const Vec3& normal,
                            const Vec3& velocity, double time) {
  const Parabola target_advance = target.Along(normal);
  const Parabola advance = model.MostAdvance(normal, velocity);
  return {.lead = {0, target_advance.slope - advance.slope, target_advance.bend - advance.bend},
          .lead_in_step = {0, target_advance.slope - Dot(normal, velocity), target_advance.bend},
          .step_left = StepLeft(model, time)};
}

double SafeStepOutside(const SupportPlane& plane, double lead) {
  const auto step = [&](double value, double dent_bend) {
    const Parabola bent = {value, plane.lead.slope,
                           plane.lead.bend - dent_bend - plane.overtaking_bend};
    if (plane.overtaking_bend == 0) return bent.FirstFall();
    const Parabola sloped = {value, plane.lead.slope - plane.overtaking_slope,
                             plane.lead.bend - dent_bend};
    return std::max(bent.FirstFall(), sloped.FirstFall());
  };
  double safe = step(lead, plane.dent_bend);
  if (plane.dent_bend > 0 && lead > plane.dent_depth) {
    safe = std::max(safe, step(lead - plane.dent_depth, 0));
  }
  if (safe >= plane.step_left) return safe;
  const Parabola in_step = {lead, plane.lead_in_step.slope,
                            plane.lead_in_step.bend - plane.dent_bend - plane.overtaking_bend};
  return std::max(safe, std::min(plane.step_left, in_step.FirstFall()));
}

double SafeStepInside(const FlightModel& model, const EnclosingSphere& sphere, double depth,
                      double time) {
  const double jump = model.rule ? sphere.force * model.rule->cycle_time() : 0;
  const double safe =
      FirstExit(sphere, sphere.growth - jump, sphere.push, depth, 2 * model.max_time);
  const double step_left = StepLeft(model, time);
  if (safe >= step_left) return safe;
  return std::max(safe, FirstExit(sphere, sphere.growth, sphere.target_push, depth, step_left));
}

SphereView ViewFromSphere(const FlightModel& model, const ArcProblem& problem, double time) {
  const LinearFlight linear = time > 0 ? LinearFlightAt(model, time) : LinearFlight{};
  const Vec3& inherited = problem.launcher.inherited;
  const Motion target = problem.target.From(time);
  return {target.position - inherited * linear.glide - model.gravity * linear.fall,
          target.velocity - inherited * linear.glide_rate - model.gravity * linear.fall_rate,
          linear};
}

SphereView GuessViewFromSphere(const FlightModel& model, const ArcProblem& problem, double time) {
  SphereView view = ViewFromSphere(model, problem, time);
  if (model.is_linear()) return view;

  const Vec3& inherited = problem.launcher.inherited;
  const double airspeed = Length(Unit(view.position) * problem.speed + (inherited - model.wind));
  view.linear = SlowedByDrag(model, view.linear, airspeed);
  view.position =
      FromDroppedShot(model, view.linear, time, inherited, problem.target.PositionAt(time));
  return view;
}

Proximity ProximityToSphere(const FlightModel& model, const ArcProblem& problem,
                            const ProximityQuery& query) {
  const auto read = [&](const SphereView& view, double time) {
    const double distance = Length(view.position);
    const Vec3 direction = distance > kTiny ? view.position / distance : Vec3{0, 1, 0};
    const Radius radius(problem, view.linear);
    return Proximity{.time = time,
                     .gap = distance - radius.size,
                     .gap_rate = Dot(direction, view.velocity) -
                                 problem.speed * view.linear.glide_rate * radius.share,
                     .direction = direction};
  };
  SphereView view = ViewFromSphere(model, problem, query.time);
  Proximity proximity = read(view, query.time);
  const Vec3 launch_velocity = problem.launcher.Velocity(proximity.direction * problem.speed);
  const Vec3 flown = launch_velocity * view.linear.glide + model.gravity * view.linear.fall;
  const double tolerance = query.time > 0 ? query.sphere_tolerance * Length(flown) +
                                                1e-13 * Radius(problem, view.linear).size
                                          : 0;

  const bool on_boundary = query.time > 0 && std::abs(proximity.gap) <= tolerance;
  // One Newton step in time, kept if it shrinks the gap well. At a graze it does not.
  if (on_boundary && std::abs(proximity.gap) < query.leeway * std::abs(proximity.gap_rate)) {
    const double time = std::min(query.time - proximity.gap / proximity.gap_rate, model.max_time);
    const SphereView better = ViewFromSphere(model, problem, time);
    const Proximity closer = read(better, time);
    if (std::abs(closer.gap) < std::abs(proximity.gap) / 16) {
      view = better;
      proximity = closer;
    }
  }
  proximity.tolerance = tolerance;

  // On the boundary, the side that counts is the one that the target is moving to.
  const bool outside = on_boundary ? proximity.gap_rate > 0 : proximity.gap > 0 || query.time == 0;
  const Motion target = problem.target.From(proximity.time);
  double gap = -proximity.gap;
  if (outside) gap = SpareLead(std::max(proximity.gap, 1e-16 * problem.launcher.barrel), query);
  if (on_boundary) gap = tolerance;
  proximity.safe_step = SafeStepOnCurve(model, problem.target, proximity, gap, [&](double share) {
    if (outside) return SafeStepOutsideSphere(model, problem, view, target, proximity, share * gap);
    return SafeStepInside(model, EnclosingSphereOf(model, problem, view, target.acceleration),
                          share * gap, proximity.time);
  });
  if (problem.launcher.has_offset()) {
    const Launcher::Line line =
        problem.launcher.LineThrough(proximity.direction * Radius(problem, view.linear).size);
    proximity.direction = line.direction;
    proximity.has_aim = line.possible;
  }
  proximity.side = outside ? Proximity::Side::kOutside : Proximity::Side::kInside;
  if (on_boundary) proximity.side = Proximity::Side::kOnBoundary;
  return proximity;
}

double SphereUntil(const FlightModel& model, const ArcProblem& problem) {
  return !model.is_linear()
             ? 0
             : model.TimeBelowCap(problem.speed + Length(problem.launcher.inherited));
}

}  // namespace vorhalt::internal
