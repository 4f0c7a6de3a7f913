#include "dynamics/dense_flight.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "dynamics/dormand_prince.h"
#include "dynamics/trial_flight.h"

namespace vorhalt::internal {
namespace {

// The error of the velocity that one Runge-Kutta step may make, as a share of the speed.
// DenseFlight::kError follows from it, which RocketAccuracy's planted shots confirm.
constexpr double kStepTolerance = 3e-8;
constexpr double kCoarseStepTolerance = 2e-5;
// In steps of a plain stepped trial flight.
constexpr int kCycleWork = 1;
constexpr int kCurvedStepWork = 10;

}  // namespace

DenseFlight::DenseFlight(const FlightModel& model, const Launcher& launcher, const Vec3& direction,
                         double speed, std::int64_t& work, Precision precision)
    : model_(&model),
      forces_(model, model.varying, direction, launcher.height),
      work_(&work),
      tolerance_(precision == Precision::kFine ? kStepTolerance : kCoarseStepTolerance) {
  knots_.reserve(32);
  Knot& launch = knots_.emplace_back(
      Knot{0, launcher.Muzzle(direction), launcher.Velocity(direction * speed)});
  if (model.rule) return;
  const ShotForces::Phase phase = forces_.PhaseAt(0);
  launch.acceleration = forces_.Acceleration(phase, launch.position, launch.velocity);
  // A small part of the time in which the forces change the velocity, or respond to it.
  const double turning = Length(launch.acceleration) / (Length(launch.velocity) + kTiny);
  const double rate =
      forces_.Stiffness(phase, launch.position, launch.velocity) + std::min(turning, 1e3);
  step_ = std::min(0.15 / (rate + kTiny), kMaxTime);
}

const DenseFlight::Knot* DenseFlight::KnotBefore(double time) const {
  return &std::ranges::upper_bound(knots_.begin() + 1, knots_.end(), time, {}, &Knot::time)[-1];
}

FlightState DenseFlight::At(double time) {
  const std::optional<StepRule>& rule = model_->rule;
  while (knots_.back().time <= time) {
    if (*work_ > kMaxTrialWork) return {time};
    rule ? AddSteppedKnot(*rule) : AddCurvedKnot();
  }
  *work_ += 2;
  return rule ? StepTo(*rule, *KnotBefore(time), time) : Interpolate(KnotBefore(time), time);
}

double DenseFlight::PathTo(const FlightState& state) const {
  const Knot& knot = *KnotBefore(state.time);
  return knot.path + Length(state.position - knot.position);
}

void DenseFlight::AddCurvedKnot() {
  const Knot from = knots_.back();
  // A motor along a velocity that passes through zero would have the steps shrink for ever.
  const double shortest = 1e-9 * from.time + kTiny;
  const ShotForces::Phase start = forces_.PhaseOfStep(from.time, from.position, from.velocity);
  // SmoothStep only foresees a corner, so a step that has passed one by much is taken again.
  double to_corner = kInfinity;
  for (int cuts = 0;;) {
    const double smooth =
        forces_.SmoothStep(from.time, from.position, from.velocity, from.acceleration, step_);
    const double h = std::max(shortest, std::min(smooth, to_corner));
    double error = 0;
    const Knot next = TryStep(from, start, h, error);
    if (error <= 1 && tolerance_ == kStepTolerance && cuts++ < kMostCuts) {
      to_corner = h * forces_.ShareToCorner(start, {from.position, from.velocity},
                                            {next.position, next.velocity});
      // It may also have passed one and come back.
      const std::array both = {from, next};
      const FlightState middle = Interpolate(both.data(), from.time + h / 2);
      const double early = forces_.ShareToCorner(start, {from.position, from.velocity},
                                                 {middle.position, middle.velocity});
      if (early < 1) to_corner = early * h / 2;
      if (to_corner < h) continue;
    }
    // The error goes with the fifth power of the step. Two square roots come near enough.
    const double factor =
        error < kInfinity ? std::clamp(0.85 / std::sqrt(std::sqrt(error + kTiny)), 0.1, 3.0) : 0.1;
    const bool accepted = error <= 1 || h <= shortest;
    if (!accepted || h >= step_) step_ = std::min(h * factor, kMaxTime);
    if (accepted) return knots_.push_back(next);
  }
}

DenseFlight::Knot DenseFlight::TryStep(const Knot& from, const ShotForces::Phase& start,
                                       double duration, double& error) {
  *work_ += kCurvedStepWork;
  std::array<Vec3, kStages> velocities = {from.velocity};
  std::array<Vec3, kStages> accelerations = {from.acceleration};
  Vec3 position;
  for (int stage = 1; stage < kStages; ++stage) {
    Vec3 travel;
    Vec3 gain;
    double share = 0;
    for (int i = 0; i < stage; ++i) {
      const double weight = kStageWeights[stage][i];
      travel = travel + velocities[i] * weight;
      gain = gain + accelerations[i] * weight;
      share += weight;
    }
    position = from.position + travel * duration;
    velocities[stage] = from.velocity + gain * duration;
    accelerations[stage] = forces_.Acceleration(forces_.Later(start, from.time + share * duration),
                                                position, velocities[stage]);
  }
  Vec3 velocity_error;
  Vec3 travel_error;
  for (int i = 0; i < kStages; ++i) {
    velocity_error = velocity_error + accelerations[i] * (kErrorWeights[i] * duration);
    travel_error = travel_error + velocities[i] * kErrorWeights[i];
  }
  const double speed = std::max(Length(from.velocity), Length(velocities.back()));
  error = std::max(Length(velocity_error), Length(travel_error)) / (tolerance_ * speed + kTiny);

  Knot next = {.time = from.time + duration,
               .position = position,
               .velocity = velocities.back(),
               .path = from.path + Length(position - from.position),
               .arriving_acceleration = accelerations.back(),
               .acceleration = accelerations.back()};
  const ShotForces::Phase end = forces_.PhaseOfStep(next.time, next.position, next.velocity);
  if (end.burning != start.burning || end.layer != start.layer || end.point != start.point)
    next.acceleration = forces_.Acceleration(end, next.position, next.velocity);
  return next;
}

// The quintic Hermite polynomial, which has the position, velocity and acceleration of both knots.
// It is the parabola from the first, plus c3 s^3 + c4 s^4 + c5 s^5 in the share s of the step.
FlightState DenseFlight::Interpolate(const Knot* from, double time) {
  const Knot& to = from[1];
  const double h = to.time - from->time;
  const Motion start = {from->position, from->velocity, from->acceleration};
  const Vec3 x = to.position - start.PositionAt(h);
  const Vec3 v = (to.velocity - start.VelocityAt(h)) * h;
  const Vec3 a = (to.arriving_acceleration - from->acceleration) * (h * h / 2);
  const Vec3 c3 = x * 10 - v * 4 + a;
  const Vec3 c4 = v * 7 - x * 15 - a * 2;
  const Vec3 c5 = x * 6 - v * 3 + a;
  const double since = time - from->time;
  const double s = since / h;
  return {time, start.PositionAt(since) + (c3 + (c4 + c5 * s) * s) * (s * s * s),
          start.VelocityAt(since) + (c3 * 3 + (c4 * 4 + c5 * (5 * s)) * s) * (s * s / h)};
}

// The knots grow apart, so that a long flight has few and a time is still soon reached from one.
void DenseFlight::AddSteppedKnot(const StepRule& rule) {
  const Knot from = knots_.back();
  Knot next = from;
  FlyCycles(rule, from.cycles + 6 + from.cycles / 32, next);
  next.path += Length(next.position - from.position);
  knots_.push_back(next);
}

Vec3 DenseFlight::StartCycle(const StepRule& rule, Knot& state) const {
  const ShotForces::Phase phase = forces_.PhaseAt(state.time, kStepRounding * rule.step);
  const Vec3 push = forces_.Push(phase, state.position, state.velocity);
  if (!rule.impulse) return push;
  const Vec3 gravity = forces_.Gravity(phase);
  state.velocity = state.velocity + (push - gravity) * (rule.push * rule.cycle_steps);
  return gravity;
}

void DenseFlight::FlyCycles(const StepRule& rule, int until, Knot& state) {
  const Cycle& cycle = model_->cycle;
  while (state.cycles < until) {
    const Vec3 push = StartCycle(rule, state);
    const auto below_cap = [&] {
      return rule.cap == 0 ||
             Length(state.velocity) + SumOfSizes(push) * rule.cycle_time() < rule.cap;
    };
    if (rule.cycle_steps > 1 && below_cap()) {
      state.position = state.position + state.velocity * cycle.glide + push * cycle.fall;
      state.velocity = state.velocity * cycle.keep + push * cycle.push;
      *work_ += kCycleWork;
    } else {
      for (int step = 1; step <= rule.cycle_steps; ++step) {
        state.position =
            state.position +
            StepOnce(rule, push * rule.push, step == rule.cycle_steps, state.velocity) * rule.step;
      }
      *work_ += kCycleWork + rule.cycle_steps / 4;
    }
    state.time = ++state.cycles * rule.cycle_time();
  }
}

FlightState DenseFlight::StepTo(const StepRule& rule, Knot state, double time) {
  FlyCycles(rule, static_cast<int>(time / rule.cycle_time()), state);
  const Vec3 change = StartCycle(rule, state) * rule.push;
  double left = time - state.time;
  for (int step = 1;; ++step, left -= rule.step) {
    const Vec3 travel = StepOnce(rule, change, false, state.velocity);
    if (left <= rule.step || step == rule.cycle_steps)
      return {time, state.position + travel * left, travel};
    state.position = state.position + travel * rule.step;
  }
}

TrialFlight FlyVaryingTrial(const FlightModel& model, const Launcher& launcher,
                            const Vec3& direction, double speed, double time,
                            const TrialFlight* nearby) {
  TrialFlight trial = {launcher.Velocity(direction * speed), time};
  const auto fly = [&](const Vec3& aim, double muzzle_speed) {
    DenseFlight flight(model, launcher, aim, muzzle_speed, trial.work);
    FlightState end = flight.At(time);
    trial.reach = flight.PathTo(end);
    end.position = end.position - launcher.Muzzle(aim);
    return end;
  };
  const FlightState end = fly(direction, speed);
  const double step = 1e-5 * (speed + trial.reach / time) + kTiny;
  const auto column = [&](const Vec3& axis, Vec3& by_position, Vec3& by_velocity) {
    const Vec3 velocity = direction * speed + axis * step;
    const FlightState other = fly(Unit(velocity), Length(velocity));
    by_position = (other.position - end.position) / step;
    by_velocity = (other.velocity - end.velocity) / step;
  };
  if (nearby != nullptr) {
    trial.jacobian = nearby->jacobian;
    trial.jacobian_rate = nearby->jacobian_rate;
  } else {
    column({1, 0, 0}, trial.jacobian.x, trial.jacobian_rate.x);
    column({0, 1, 0}, trial.jacobian.y, trial.jacobian_rate.y);
    column({0, 0, 1}, trial.jacobian.z, trial.jacobian_rate.z);
  }
  trial.position = end.position;
  trial.velocity = end.velocity;
  trial.capped = model.cap() > 0 && std::max(Length(trial.launch_velocity), Length(end.velocity)) >
                                        0.999 * model.cap();
  return trial;
}

}  // namespace vorhalt::internal
