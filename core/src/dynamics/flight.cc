#include "dynamics/flight.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// How far a piece may stray from the true curve, as a share of the length of the path.
constexpr double kPieceTolerance = 2e-8;

struct Change {
  Vec3 mean_velocity;
  Vec3 mean_acceleration;
};

// The classical Runge-Kutta step.
Change ChangeOver(const FlightModel& model, const Vec3& velocity, const Vec3& a1, double h) {
  const Vec3 a2 = model.Acceleration(velocity + a1 * (h / 2));
  const Vec3 a3 = model.Acceleration(velocity + a2 * (h / 2));
  const Vec3 a4 = model.Acceleration(velocity + a3 * h);
  return {velocity + (a1 + a2 + a3) * (h / 6), (a1 + (a2 + a3) * 2 + a4) * (1.0 / 6)};
}

// Rounds to zero what has all but decayed, before it slows the processor as a subnormal number.
Vec3 Flushed(const Vec3& v) {
  constexpr Vec3 kFloor = {1e-60, 1e-60, 1e-60};
  return (v + kFloor) - kFloor;
}

}  // namespace

Flight::Flight(const FlightModel& model, const Vec3& position, const Vec3& velocity,
               const Budget& budget)
    : model_(&model), budget_(&budget), next_velocity_(velocity), next_position_(position) {
  PlanPiece();
}

bool Flight::Advance(double until) {
  if (piece_.end() >= until || budget_->cancelled()) return false;
  path_ += path_rate_ * piece_.duration;
  ++pieces_;
  if (pieces_ % 64 == 0) next_velocity_ = Flushed(next_velocity_);
  piece_.start = model_->rule ? pieces_ * model_->rule->step : piece_.end();
  PlanPiece();
  return true;
}

FlightState Flight::SkipTo(double time) {
  // A time at the end of a step, to within rounding, has that step behind it.
  const double until = model_->rule ? time + 1e-9 * model_->rule->step : time;
  while (Advance(until)) {
  }
  const double elapsed = time - piece_.start;
  Vec3 velocity = velocity_;
  if (!model_->rule) {
    const Change change = ChangeOver(*model_, velocity, model_->Acceleration(velocity), elapsed);
    velocity =
        velocity + (model_->is_parabola() ? model_->gravity : change.mean_acceleration) * elapsed;
  }
  return {time, piece_.motion.PositionAt(elapsed), velocity};
}

void Flight::PlanPiece() {
  velocity_ = next_velocity_;
  piece_.motion.position = next_position_;
  if (model_->rule) {
    PlanStep(*model_->rule);
  } else if (model_->is_parabola()) {
    piece_.duration = kInfinity;
    piece_.motion.velocity = velocity_;
    piece_.motion.acceleration = model_->gravity;
  } else {
    PlanCurve();
  }
}

void Flight::PlanStep(const StepRule& rule) {
  const int in_cycle = rule.cycle_steps == 1 ? 0 : pieces_ % rule.cycle_steps;
  if (in_cycle == 0) change_ = scalar::VelocityChange(*model_, velocity_, rule.push);
  piece_.duration = rule.step;
  piece_.motion.velocity =
      StepOnce(rule, change_, in_cycle + 1 == rule.cycle_steps, next_velocity_);
  next_position_ = next_position_ + piece_.motion.velocity * rule.step;
  path_rate_ = Length(piece_.motion.velocity);
}

// The acceleration changes at no more than `rate` times its size. A parabola through both ends of
// a stretch h, with the mean acceleration, then strays by at most rate |a| h^3 / 125.
void Flight::PlanCurve() {
  const FlightModel& model = *model_;
  const Vec3 acceleration = model.Acceleration(velocity_);
  const double push = Length(acceleration);
  const double speed = Length(velocity_);
  const Vec3 air = velocity_ - model.wind;
  const double rate =
      model.damping + 2 * std::sqrt(model.drag * (model.drag * Dot(air, air) + push));

  // Beyond 1 / rate the Runge-Kutta step is no longer sound.
  double h = std::min(1 / (rate + kTiny), pieces_ == 0 ? kMaxTime : 1.33 * piece_.duration);
  // The error is measured against the path so far. Only a tenth of this piece counts, since a
  // contact may come early in it.
  const auto path = [&] { return path_ + (speed + push * h / 100) * h / 10; };
  while (rate * push * h * h * h > 125 * kPieceTolerance * path()) {
    h *= 0.75;
  }
  const Change change = ChangeOver(model, velocity_, acceleration, h);
  piece_.duration = h;
  piece_.motion.acceleration = change.mean_acceleration;
  piece_.motion.velocity = change.mean_velocity - change.mean_acceleration * (h / 2);
  next_position_ = next_position_ + change.mean_velocity * h;
  next_velocity_ = velocity_ + change.mean_acceleration * h;
  path_rate_ = Length(change.mean_velocity);
}

}  // namespace vorhalt::internal
