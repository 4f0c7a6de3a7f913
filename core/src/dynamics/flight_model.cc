#include "dynamics/flight_model.h"

#include <algorithm>
#include <cmath>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// The rule is linear and acts on each axis alone, so one flight with a unit velocity along x and a
// unit gravity along y gives all four coefficients.
Cycle CycleOf(StepRule rule) {
  rule.cap = 0;
  Vec3 velocity = {1, 0, 0};
  Vec3 first_velocity = velocity;
  const Vec3 first_travel = StepOnce(rule, {0, rule.push, 0}, false, first_velocity);
  Vec3 position;
  for (int i = 1; i <= rule.cycle_steps; ++i) {
    position =
        position + StepOnce(rule, {0, rule.push, 0}, i == rule.cycle_steps, velocity) * rule.step;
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

FlightModel::FlightModel(const Vec3& world_gravity, const Atmosphere& atmosphere,
                         const std::optional<Stepping>& stepping, const Projectile& projectile)
    : ForceLaw{.gravity = world_gravity * projectile.gravity_scale,
               .drag = projectile.drag_factor > 0 ? projectile.drag_factor / projectile.mass : 0,
               .damping = projectile.linear_damping.value_or(0)},
      features(FeaturesOf(stepping) | FeaturesOf(projectile) |
               FeaturesOf(atmosphere.layers, projectile)),
      max_time(std::min(projectile.max_flight_time, projectile.fuse_time.value_or(kInfinity))),
      ends_by_fuse(projectile.fuse_time == max_time) {
  if (stepping) {
    damping = DampingOf(stepping->integrator, projectile);
    rule = RuleOf(*stepping, projectile);
    cycle = CycleOf(*rule);
  }
  if (varies()) varying = VaryingForces(atmosphere, projectile);
  if (drag > 0 || varying.most_turn > 0) wind = atmosphere.wind;
  if (most_drag() > 0) {
    terminal_airspeed =
        std::sqrt(Length(gravity_in_air()) + varying.thrust) / std::sqrt(most_drag());
  }
}

FlightModel FlightModel::Roughened() const {
  FlightModel model = *this;
  model.rough = RoughRule{rule ? rule->cycle_time() : 0, cap()};
  model.damping = braking();
  model.rule.reset();
  return model;
}

// Two bounds. The forces gain it no more than they would without drag. And drag stops any gain at
// the terminal airspeed of the thinnest air, to which an engine's steps add under spin.
double FlightModel::MostAirspeed(double at_launch) const {
  if (!varies()) return std::max(at_launch, terminal_airspeed);
  const double pull = Length(gravity_in_air());
  const double least_drag = drag * varying.least_drag_multiple + kTiny;
  const double by_spin =
      rule ? Square(varying.most_turn) * rule->cycle_time() / (2 * least_drag) : 0;
  const double gained =
      at_launch + pull * max_time + varying.thrust * std::min(varying.burn_time, max_time);
  const double terminal = std::sqrt((pull + varying.thrust) / least_drag);
  double most = std::max(at_launch, std::min(gained, terminal));
  if (varying.least_drag_multiple > 0) most = std::max(most, by_spin);
  if (cap() > 0) most = std::min(most, std::max(at_launch, cap() + varying.most_wind));
  return most + (varying.layers.empty() ? 0 : 2 * varying.most_wind);
}

double FlightModel::StoppingAirspeed() const {
  return rule && most_drag() > 0 ? cycle.keep / (most_drag() * cycle.push) : kInfinity;
}

// With y the velocity along the axis, and gravity g and wind w taken along it too,
//   y' = g + drag |v - wind| (w - y) - damping y.
// Drag can raise y only towards w, and damping only towards zero. A cap acts like a damping of at
// most |g| / cap. The airspeed never exceeds the larger of its present and its terminal value, and
// each of these terms weakens as y rises. So the present y' is an upper bound on all later ones.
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

  // A stepped velocity gains a whole cycle's worth at once, so the bound starts that much faster.
  // Within a cycle of several steps, a loss may come later than a gain, so there only the gains
  // count.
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

bool FlightModel::MayReachCap(double muzzle_speed, const Vec3& inherited) const {
  if (cap() == 0) return false;
  const double airspeed = std::max(muzzle_speed + Airspeed(inherited), terminal_airspeed);
  return is_linear() || airspeed + Length(wind) > 0.9 * cap();
}

}  // namespace vorhalt::internal
