#include "tests/bench/gsl_shooting.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multiroots.h>

#include <algorithm>
#include <array>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>

#include "tests/bench/gsl_intercept.h"
#include "tests/support/aim_judge.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr int kMaxIterations = 50;
constexpr double kPhysxStep = 0.02;

// The unknowns are elevation, yaw and flight time. Y is up.
struct Problem {
  Vec3 gravity;
  Vec3 wind;
  double drag = 0;
  double max_time = 0;
  bool stepped = false;
  double tolerance = 0;
  // Of the last curve, by its chords.
  double path = 0;
  double speed = 0;
  Vec3 inherited = {};
  Target target = {};

  Vec3 Acceleration(const Vec3& velocity) const {
    const Vec3 air = wind - velocity;
    return gravity + air * (drag * Length(air));
  }

  Vec3 FlySteps(Vec3 velocity, double time) const {
    Vec3 position;
    for (int step = 0; step * kPhysxStep < time; ++step) {
      velocity = velocity + Acceleration(velocity) * kPhysxStep;
      position = position + velocity * std::min(kPhysxStep, time - step * kPhysxStep);
    }
    return position;
  }

  Vec3 FlyCurve(const Vec3& velocity, double time) {
    namespace odeint = boost::numeric::odeint;
    using State = std::array<double, 6>;
    State state = {0, 0, 0, velocity.x, velocity.y, velocity.z};
    const auto slope = [this](const State& at, State& rate, double /*time*/) {
      const Vec3 a = Acceleration({at[3], at[4], at[5]});
      rate = {at[3], at[4], at[5], a.x, a.y, a.z};
    };
    Vec3 last;
    path = 0;
    const auto measure = [&](const State& y, double /*time*/) {
      const Vec3 position = {y[0], y[1], y[2]};
      path += Distance(position, std::exchange(last, position));
    };
    odeint::integrate_adaptive(
        odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(tolerance, tolerance), slope,
        state, 0.0, time, time / 4, measure);
    return {state[0], state[1], state[2]};
  }
};

Vec3 DirectionOf(const gsl_vector* unknowns) {
  return CannonDirection(gsl_vector_get(unknowns, 0) / kDegree,
                         gsl_vector_get(unknowns, 1) / kDegree);
}

int Miss(const gsl_vector* unknowns, void* context, gsl_vector* out) {
  Problem& problem = *static_cast<Problem*>(context);
  const double time = std::clamp(gsl_vector_get(unknowns, 2), 1e-6, problem.max_time);
  const Vec3 launch = DirectionOf(unknowns) * problem.speed + problem.inherited;
  if (!IsFinite(launch) || !std::isfinite(time)) return GSL_EBADFUNC;
  const Target& target = problem.target;
  const Vec3 miss =
      (problem.stepped ? problem.FlySteps(launch, time) : problem.FlyCurve(launch, time)) -
      (target.position + (target.velocity + target.acceleration * (time / 2)) * time);
  gsl_vector_set(out, 0, miss.x);
  gsl_vector_set(out, 1, miss.y);
  gsl_vector_set(out, 2, miss.z);
  return GSL_SUCCESS;
}

// Where vacuum has no root, the search starts at 45 degrees.
std::array<double, 3> Start(const Problem& problem, Vec3 direction, double time) {
  if (time == 0) {
    const Vec3& to = problem.target.position;
    direction = Unit(Unit({to.x, 0, to.z}) + Vec3{0, 1, 0});
    time = 2 * problem.speed * direction.y / Length(problem.gravity);
  }
  return {std::asin(direction.y), std::atan2(direction.x, direction.z), time};
}

bool Converges(gsl_multiroot_fsolver* solver, Problem& problem, std::array<double, 3> start) {
  gsl_multiroot_function function = {Miss, start.size(), &problem};
  const gsl_vector_view view = gsl_vector_view_array(start.data(), start.size());
  if (gsl_multiroot_fsolver_set(solver, &function, &view.vector) != GSL_SUCCESS) return false;
  for (int i = 0; i < kMaxIterations; ++i) {
    const bool stuck = gsl_multiroot_fsolver_iterate(solver) != GSL_SUCCESS;
    const gsl_vector* miss = solver->f;
    // Half of the promise is left to the flight.
    const double allowed =
        kAimTolerance / 2 * std::max(problem.path, Length(problem.target.position));
    if (Length({gsl_vector_get(miss, 0), gsl_vector_get(miss, 1), gsl_vector_get(miss, 2)}) <=
        allowed) {
      return true;
    }
    if (stuck) break;
  }
  return false;
}

}  // namespace

void ShootWithGsl(const World& world, double tolerance, const ShotGroup& group,
                  const AimColumns& aims) {
  gsl_set_error_handler_off();
  const std::unique_ptr<gsl_multiroot_fsolver, void (*)(gsl_multiroot_fsolver*)> solver(
      gsl_multiroot_fsolver_alloc(gsl_multiroot_fsolver_hybrids, 3), gsl_multiroot_fsolver_free);
  const Projectile& projectile = group.weapon.projectile;
  Problem problem = {.gravity = world.gravity.value_or(Vec3{}),
                     .wind = world.wind,
                     .drag = projectile.drag_factor / projectile.mass,
                     .max_time = projectile.max_flight_time,
                     .stepped = world.stepping.has_value(),
                     .tolerance = tolerance};
  SolveWithGsl(problem.gravity, group, aims);
  for (std::size_t row = 0; row < group.rows(); ++row) {
    const auto at = [row](std::span<const double> column) { return VectorInColumn(column, row); };
    problem.speed = group.weapon.muzzle_speed * group.charges[row];
    problem.inherited = at(group.shooter_velocities) * group.weapon.velocity_inheritance;
    problem.target = {at(group.target_positions) - at(group.shooter_positions),
                      at(group.target_velocities), at(group.target_accelerations)};
    const bool hit = Converges(solver.get(), problem,
                               Start(problem, at(aims.directions), aims.flight_times[row]));
    const Vec3 direction = hit ? DirectionOf(solver->x) : Vec3{};
    aims.outcomes[row] = hit ? Outcome::kHit : Outcome::kOutOfReach;
    aims.flight_times[row] = hit ? gsl_vector_get(solver->x, 2) : 0;
    std::ranges::copy(std::array{direction.x, direction.y, direction.z}, &aims.directions[3 * row]);
  }
}

}  // namespace vorhalt::test
