#include "tests/support/reference_flight.h"

#include <algorithm>
#include <boost/numeric/odeint/stepper/runge_kutta_cash_karp54.hpp>
#include <cmath>
#include <cstddef>

#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// Offset, velocity and path length.
using OdeState = std::array<double, 7>;

Vec3 VectorAt(const OdeState& state, std::size_t first) {
  return {state[first], state[first + 1], state[first + 2]};
}

OdeState Pack(const Vec3& x, const Vec3& v, double length) {
  return {x.x, x.y, x.z, v.x, v.y, v.z, length};
}

// Advances x'' = a - c v by a `step` in which the motor does not burn out, and returns the estimate
// of the error.
OdeState OdeStep(const FlightRules& rules, const ReferenceForces& forces, const Vec3& origin,
                 double start, double step, OdeState& state) {
  const bool burning = start < forces.burn_time();
  const auto motion = [&](const OdeState& now, OdeState& slope, double time) {
    const Vec3 v = VectorAt(now, 3);
    slope = Pack(v, forces.At(time, burning, origin + VectorAt(now, 0), v) - rules.damping * v,
                 Length(v));
  };
  OdeState error = {};
  boost::numeric::odeint::runge_kutta_cash_karp54<OdeState>().do_step(motion, state, start, step,
                                                                      error);
  return error;
}

bool HasSubSteps(Integrator integrator) {
  return integrator == Integrator::kJolt || integrator == Integrator::kBullet ||
         integrator == Integrator::kBox2dV3 || integrator == Integrator::kRapier ||
         integrator == Integrator::kHavok;
}

void EngineStep(const FlightRules& rules, const Vec3& a, bool ends_frame, Vec3& x, Vec3& v) {
  const double h = rules.step();
  const double c = rules.damping;
  const auto capped = [cap = rules.max_speed](const Vec3& velocity) {
    return cap > 0 && Length(velocity) > cap ? Unit(velocity) * cap : velocity;
  };
  const Vec3 before = v;
  switch (rules.integrator.value_or(Integrator::kUnspecified)) {
    case Integrator::kUnspecified:
    case Integrator::kSemiImplicitEuler:
      v = capped(v + (a - c * v) * h);
      break;
    case Integrator::kExplicitEuler:
      x = x + v * h;
      v = capped(v + (a - c * v) * h);
      return;
    case Integrator::kUnreal:
      v = capped(v + (a - c * v) * h);
      x = x + (before + v) * h / 2;
      return;
    case Integrator::kPhysx:
    case Integrator::kJolt:
    case Integrator::kChaos:
      v = capped((v + a * h) * std::max(0.0, 1 - c * h));
      break;
    case Integrator::kBullet:
      v = capped(v * std::pow(1 - c, h) + a * h);
      break;
    case Integrator::kGodot:
    case Integrator::kGodotJolt:
      v = capped(v * std::max(0.0, 1 - c * h) + a * h);
      break;
    case Integrator::kBox2dV2:
    case Integrator::kUnity2d:
      v = capped((v + a * h) / (1 + c * h));
      break;
    case Integrator::kBox2dV3:
      v = capped(v / (1 + c * h) + a * h);
      break;
    case Integrator::kHavok:
      v = capped(v + a * h);
      x = x + v * h;
      if (ends_frame) v = v * (1 - c * rules.frame_time);
      return;
    case Integrator::kRapier:
      v = capped(v + a * h);
      x = x + v * h;
      if (ends_frame) v = v / (1 + c * rules.frame_time);
      return;
  }
  x = x + v * h;
}

// Between two points: the straight line, and the bulge of a parabola through both.
Vec3 OnPath(const TimedPath& path, Vec3 from, double time) {
  const auto vector = [](const std::vector<double>& list, std::size_t i) {
    return list.empty() ? Vec3{} : Vec3{list[3 * i], list[3 * i + 1], list[3 * i + 2]};
  };
  double start = 0;
  for (std::size_t i = 0; i < path.times.size(); ++i) {
    const double end = path.times[i];
    const Vec3 to = vector(path.positions, i);
    if (time < end) {
      return from + (to - from) * ((time - start) / (end - start)) +
             vector(path.accelerations, i) * ((time - start) * (time - end) / 2);
    }
    start = end;
    from = to;
  }
  return from;
}

}  // namespace

std::string_view IntegratorName(Integrator integrator) {
  constexpr std::array<std::string_view, 15> kNames = {
      "Unspecified", "SemiImplicitEuler", "ExplicitEuler", "Unreal", "Physx", "Jolt",      "Bullet",
      "Godot",       "Box2dV2",           "Box2dV3",       "Rapier", "Havok", "GodotJolt", "Chaos",
      "Unity2d"};
  return kNames.at(static_cast<std::size_t>(integrator));
}

FlightRules::FlightRules(const World& world, const Projectile& projectile)
    : gravity(world.gravity.value_or(Vec3{})),
      wind(world.wind),
      drag_per_mass(projectile.drag_factor > 0 ? projectile.drag_factor / projectile.mass : 0) {
  if (world.stepping) {
    const Integrator engine = world.stepping->integrator;
    const bool four_steps = engine == Integrator::kBox2dV3 || engine == Integrator::kRapier ||
                            engine == Integrator::kHavok;
    const bool unity = engine == Integrator::kPhysx || engine == Integrator::kUnity2d;
    const bool godot = engine == Integrator::kGodot || engine == Integrator::kGodotJolt;
    integrator = engine;
    frame_time = world.stepping->frame_time.value_or(unity ? 0.02 : 1.0 / 60);
    steps_per_frame = world.stepping->steps_per_frame.value_or(four_steps ? 4 : 1);
    if (engine == Integrator::kJolt) damping = 0.05;
    if (godot) damping = 0.1;
    if (engine == Integrator::kChaos) damping = 0.01;
    if (engine == Integrator::kJolt || engine == Integrator::kGodotJolt) max_speed = 500;
    if (engine == Integrator::kBox2dV2) max_speed = 2 / step();
    if (engine == Integrator::kUnity2d) max_speed = 100 / step();
    if (four_steps) max_speed = engine == Integrator::kHavok ? 200 : 400;
  }
  damping = projectile.linear_damping.value_or(damping);
  max_speed = projectile.max_speed.value_or(max_speed);
}

Launch LaunchOf(const Shooter& shooter, const Weapon& weapon, const Vec3& direction) {
  return {.position = shooter.position + shooter.velocity * weapon.fire_delay +
                      weapon.barrel_length * direction,
          .velocity = weapon.muzzle_speed * weapon.charge * direction +
                      weapon.velocity_inheritance * shooter.velocity,
          .direction = direction};
}

Vec3 TargetAt(const Target& target, double time) {
  if (target.path) return OnPath(*target.path, target.position, time);
  if (const Vec3 turn = target.turn_degrees_per_second * kDegree; turn != Vec3{}) {
    const double rate = Length(turn);
    const Vec3 along = turn * (Dot(target.velocity, turn) / (rate * rate));
    const Vec3 center = target.position + Cross(turn, target.velocity) / (rate * rate);
    return center + (target.position - center) * std::cos(rate * time) +
           (target.velocity - along) * (std::sin(rate * time) / rate) + along * time;
  }
  return target.position + target.velocity * time + target.acceleration * (time * time / 2);
}

ReferenceFlight::ReferenceFlight(const World& world, const Projectile& projectile,
                                 const Launch& launch, double duration)
    : rules_(world, projectile),
      forces_(
          world, projectile,
          launch.direction.value_or(launch.velocity == Vec3{} ? Vec3{} : Unit(launch.velocity))),
      origin_(launch.position),
      duration_(duration),
      nodes_{Node{.velocity = launch.velocity}} {
  if (rules_.integrator) {
    FlySteps();
  } else {
    FlyContinuously();
  }
}

void ReferenceFlight::FlySteps() {
  const bool once_a_frame = HasSubSteps(rules_.integrator.value_or(Integrator::kUnspecified));
  Vec3 acceleration;
  for (int step = 0; nodes_.back().time <= duration_; ++step) {
    Node node = nodes_.back();
    const int in_frame = step % rules_.steps_per_frame;
    if (in_frame == 0 || !once_a_frame) {
      const bool burning = node.time < forces_.burn_time() - 1e-12;
      acceleration = forces_.At(node.time, burning, origin_ + node.offset, node.velocity);
      if (rules_.integrator == Integrator::kHavok) {
        const Vec3 gravity = forces_.Gravity(burning);
        node.velocity = node.velocity + (acceleration - gravity) * rules_.frame_time;
        acceleration = gravity;
      }
    }
    EngineStep(rules_, acceleration, in_frame + 1 == rules_.steps_per_frame, node.offset,
               node.velocity);
    node.time = (step + 1) * rules_.step();
    node.length += Distance(node.offset, nodes_.back().offset);
    nodes_.push_back(node);
  }
}

void ReferenceFlight::FlyContinuously() {
  // On the velocity, for each step. The offset is its integral and so no worse.
  constexpr double kTolerance = 1e-12;
  const double launch_speed = Length(nodes_.front().velocity);
  const double push = Length(rules_.gravity) + forces_.thrust();
  // Short enough for the path's length, which the error control leaves out.
  const double longest = duration_ / 32;
  double step = longest;
  while (nodes_.back().time < duration_) {
    const Node& from = nodes_.back();
    OdeState state = Pack(from.offset, from.velocity, from.length);
    const double burn_left = forces_.burn_time() - from.time;
    const bool burns_out = burn_left > 0 && burn_left <= step;
    if (burns_out) step = burn_left;
    const double error =
        Length(VectorAt(OdeStep(rules_, forces_, origin_, from.time, step, state), 3));
    const double allowed = kTolerance * (Length(from.velocity) + 1e-3 * launch_speed +
                                         (push * step + Length(rules_.wind)));
    if (error <= allowed) {
      nodes_.push_back({burns_out ? forces_.burn_time() : from.time + step, VectorAt(state, 0),
                        VectorAt(state, 3), state[6]});
    }
    const double growth = error == 0 ? 4 : 0.8 * std::pow(allowed / error, 0.2);
    step = std::min(longest, step * (growth > 0.1 ? std::min(growth, 4.0) : 0.1));
  }
}

ReferenceFlight::Node ReferenceFlight::NodeAt(double time) const {
  const auto next = std::upper_bound(nodes_.begin() + 1, nodes_.end(), time,
                                     [](double t, const Node& node) { return t < node.time; });
  const Node& from = *(next - 1);
  if (time == from.time) return from;
  if (!rules_.integrator) {
    OdeState state = Pack(from.offset, from.velocity, from.length);
    OdeStep(rules_, forces_, origin_, from.time, time - from.time, state);
    return {time, VectorAt(state, 0), VectorAt(state, 3), state[6]};
  }
  const Node& to = nodes_.at(static_cast<std::size_t>(next - nodes_.begin()));
  const double share = (time - from.time) / rules_.step();
  return {time, from.offset + (to.offset - from.offset) * share, from.velocity,
          from.length + (to.length - from.length) * share};
}

FlightState ReferenceFlight::At(double time) const {
  const Node node = NodeAt(time);
  return {.time = time, .position = origin_ + node.offset, .velocity = node.velocity};
}

std::vector<FlightState> ReferenceFlight::Polyline(int segments) const {
  std::vector<FlightState> line;
  if (rules_.integrator) {
    for (const Node& node : nodes_) {
      if (node.time < duration_) line.push_back(At(node.time));
    }
  } else {
    for (int i = 0; i < segments; ++i) line.push_back(At(duration_ * i / segments));
  }
  line.push_back(At(duration_));
  return line;
}

}  // namespace vorhalt::test
