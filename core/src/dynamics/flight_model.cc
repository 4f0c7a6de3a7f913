#include "dynamics/flight_model.h"

#include <algorithm>
#include <cmath>

#include "dynamics/scalar_step.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// Flies unit velocity along x and unit gravity along y at once.
Cycle CycleOf(StepRule rule) {
  rule.cap = 0;
  Vec3 velocity = {1, 0, 0};
  Vec3 first_velocity = velocity;
  const Vec3 first_travel = Step(rule, {0, rule.push, 0}, false, first_velocity);
  Vec3 position;
  for (int i = 1; i <= rule.cycle_steps; ++i) {
    position =
        position + Step(rule, {0, rule.push, 0}, i == rule.cycle_steps, velocity) * rule.step;
  }
  const double exponent = velocity.x > 0 ? -Log(velocity.x) : 0;
  const Decay decay = DecayOver(exponent);
  return {.keep = velocity.x,
          .push = velocity.y,
          .glide = position.x,
          .fall = position.y,
          .decay_exponent = exponent,
          .decay = decay,
          .stretch = 1 / decay.first,
          .first_travel = first_travel,
          .first_velocity = first_velocity};
}

}  // namespace

FlightModel::FlightModel(const Vec3& world_gravity, const Vec3& world_wind,
                         const std::optional<Stepping>& stepping, const Projectile& projectile)
    : gravity(world_gravity),
      drag(projectile.drag_factor > 0 ? projectile.drag_factor / projectile.mass : 0),
      damping(projectile.linear_damping.value_or(0)),
      max_time(projectile.max_flight_time) {
  if (stepping) {
    damping = DampingOf(stepping->integrator, projectile);
    rule = RuleOf(*stepping, projectile);
    cycle = CycleOf(*rule);
  }
  if (drag > 0) {
    wind = world_wind;
    terminal_airspeed = std::sqrt(Length(gravity_in_air())) / std::sqrt(drag);
  }
}

Vec3 FlightModel::Acceleration(const Vec3& velocity) const {
  if (!rule) return VelocityChange(*this, velocity, 1) - velocity * damping;
  return (VelocityChange(*this, velocity, cycle.push) - velocity * (1 - cycle.keep)) /
         rule->cycle_time();
}

double FlightModel::StoppingAirspeed() const {
  return rule && drag > 0 ? cycle.keep / (drag * cycle.push) : kInfinity;
}

// With y the velocity along the axis, y' = g + drag |v - wind| (wind - y) - damping y. Drag can
// raise y only towards the wind's, and damping only towards zero. A cap acts like a damping of at
// most |g| / cap. The airspeed never exceeds the larger of its present and its terminal value,
// and each of these terms weakens as y rises. So the present y' bounds all later ones.
Parabola FlightModel::MostAdvance(const Vec3& axis, const Vec3& velocity) const {
  double speed = Dot(axis, velocity);
  double by_drag = 0;
  double slowing = braking();
  double airspeed = 0;
  if (drag > 0) {
    airspeed = std::max(Length(velocity - wind), terminal_airspeed);
    by_drag = drag * airspeed * std::max(0.0, Dot(axis, wind) - speed);
  }
  if (cap() > 0) {
    slowing += (Length(gravity) + drag * airspeed * Length(wind)) / cap();
    if (speed < 0 && Dot(velocity, velocity) > Square(cap())) speed *= cap() / Length(velocity);
  }
  const double by_gravity = Dot(axis, gravity);
  const double by_braking = slowing * std::max(0.0, -speed);
  if (is_parabola()) return {0, speed, by_gravity / 2};
  if (!rule) return {0, speed, std::max(0.0, by_gravity + by_drag + by_braking) / 2};

  // A stepped velocity makes a whole cycle's gain at once, and within a cycle of several steps
  // the terms need not offset each other.
  const double share = cycle.push / rule->cycle_time();
  const double gain = std::max(0.0, share * (by_gravity + by_drag) + by_braking);
  const double jump =
      rule->cycle_steps == 1 ? gain : std::max(0.0, by_gravity) + by_drag + by_braking / cycle.keep;
  return {0, speed + jump * rule->cycle_time(), gain / 2};
}

// After n cycles the speed is at most keep^n speed + (1 - keep^n) terminal, and within a cycle it
// gains no more than `margin`.
double FlightModel::TimeBelowCap(double speed) const {
  if (!rule || rule->cap == 0) return kInfinity;
  const double pull = Length(gravity);
  const double margin = pull * rule->push * rule->cycle_steps;
  const double room = rule->cap * (1 + 1e-12) - margin - speed;
  if (room < 0) return 0;
  const double gain = pull * cycle.push - (1 - cycle.keep) * speed;
  if (gain <= (1 - cycle.keep) * room) return kInfinity;
  const double used = (1 - cycle.keep) * room / gain;
  const double cycles = used < 1e-6 ? room / gain : Log(1 - used) / Log(cycle.keep);
  return std::floor(cycles) * rule->cycle_time();
}

}  // namespace vorhalt::internal
