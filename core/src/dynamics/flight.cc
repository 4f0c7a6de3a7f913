#include "dynamics/flight.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// How far a piece may stray from the true curve, as a share of the length of the path.
constexpr double kPieceTolerance = 2e-8;

// Rounds to zero what has all but decayed, before it slows the processor as a subnormal number.
Vec3 Flushed(const Vec3& v) {
  constexpr Vec3 kFloor = {1e-60, 1e-60, 1e-60};
  return (v + kFloor) - kFloor;
}

}  // namespace

Flight::Flight(const FlightModel& model, const Launcher& launcher, const Vec3& direction,
               double speed, const Budget& budget)
    : model_(&model),
      budget_(&budget),
      forces_(model, model.varying, direction, launcher.height),
      next_velocity_(launcher.Velocity(direction * speed)),
      next_position_(launcher.Muzzle(direction)) {
  PlanPiece();
}

bool Flight::Advance(double until) {
  if (!(piece_.end() < until) || budget_->cancelled()) return false;
  path_ += path_rate_ * piece_.duration;
  ++pieces_;
  if (pieces_ % 64 == 0) next_velocity_ = Flushed(next_velocity_);
  piece_.start = model_->rule ? ++steps_ * model_->rule->step : piece_.end();
  PlanPiece();
  return true;
}

FlightState Flight::SkipTo(double time) {
  // A time at the end of a step, to within rounding, has that step behind it.
  const double until = model_->rule ? time + kStepRounding * model_->rule->step : time;
  while (Advance(until)) {
  }
  const double elapsed = time - piece_.start;
  Vec3 velocity = velocity_;
  if (!model_->rule) {
    const Change change = ChangeOver(AccelerationAtStart(), elapsed);
    velocity =
        velocity + (model_->is_parabola() ? model_->gravity : change.mean_acceleration) * elapsed;
  }
  return {time, piece_.motion.PositionAt(elapsed), velocity};
}

// Drag, damping and a cap only draw the velocity along the axis towards that of the wind, or
// towards zero. Lift can turn it anywhere, and an engine's steps then speed it up as well.
Parabola Flight::MostAdvance(const Vec3& axis, const Vec3& velocity) const {
  const FlightModel& model = *model_;
  if (!model.varies()) return model.MostAdvance(axis, velocity);
  const VaryingForces& varying = model.varying;
  if (varying.most_turn > 0) return {0, Square(kMaxSpeed), 0};
  const double speed =
      std::max({Dot(axis, velocity), Dot(axis, next_velocity_), varying.most_wind});
  double gain = std::max(0.0, Dot(axis, model.gravity));
  const double cycle = model.rule ? model.rule->cycle_time() : 0;
  if (piece_.start < varying.burn_time + cycle) {
    gain += varying.thrust *
            (varying.along_velocity ? 1 : std::max(0.0, Dot(axis, forces_.direction())));
  }
  return {0, speed + gain * cycle, gain / 2};
}

int Flight::StepAt(double time) const {
  return std::max(steps_, static_cast<int>(time / model_->rule->step - kStepRounding));
}

void Flight::StartPieceAt(double time) {
  path_ += path_rate_ * std::clamp(time - piece_.start, 0.0, piece_.duration);
  redirected_piece_ = ++pieces_;
  piece_.start = time;
}

void Flight::Redirect(const Piece& piece) {
  StartPieceAt(piece.start);
  piece_ = piece;
  velocity_ = piece.motion.velocity;
  next_velocity_ = piece.motion.VelocityAt(piece.duration);
  path_rate_ = Length(velocity_ + next_velocity_) / 2;
}

void Flight::Redirect(const FlightState& state, const Vec3& travel) {
  StartPieceAt(state.time);
  next_position_ = state.position;
  next_velocity_ = state.velocity;
  if (!model_->rule) return PlanPiece();
  const StepRule& rule = *model_->rule;
  const int step = StepAt(state.time);
  if (step > steps_) {
    steps_ = step;
    change_ = Push(state) * rule.push;
  }
  velocity_ = state.velocity;
  piece_.duration = std::max(0.0, (steps_ + 1) * rule.step - state.time);
  piece_.motion = {state.position, travel};
  next_position_ = piece_.motion.PositionAt(piece_.duration);
  path_rate_ = Length(travel);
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
  } else if (model_->rough) {
    PlanRoughCurve(*model_->rough);
  } else if (model_->varies()) {
    PlanVaryingCurve();
  } else {
    PlanCurve();
  }
}

void Flight::PlanStep(const StepRule& rule) {
  const int in_cycle = rule.cycle_steps == 1 ? 0 : steps_ % rule.cycle_steps;
  if (in_cycle == 0 && model_->varies()) {
    const ShotForces::Phase phase = forces_.PhaseAt(piece_.start, kStepRounding * rule.step);
    change_ = forces_.Push(phase, next_position_, velocity_) * rule.push;
    scalar::SpendImpulse(rule, forces_.Gravity(phase), change_, next_velocity_);
  } else if (in_cycle == 0) {
    change_ = scalar::VelocityChange(*model_, velocity_, rule.push);
    scalar::SpendImpulse(rule, model_->gravity, change_, next_velocity_);
  }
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
  const double rate = model.ChangeRate(velocity_, push);

  // Beyond 1 / rate the Runge-Kutta step is no longer sound.
  double h = std::min(1 / (rate + kTiny), smooth_duration_);
  // The error is measured against the path so far. Only a tenth of this piece counts, since a
  // contact may come early in it.
  const auto path = [&] { return path_ + (speed + push * h / 100) * h / 10; };
  while (rate * push * h * h * h > 125 * kPieceTolerance * path()) {
    h *= 0.75;
  }
  smooth_duration_ = 1.33 * h;
  TakeCurve(h, ChangeOver(acceleration, h));
}

// As PlanCurve, but how fast the acceleration changes is read off the step itself.
void Flight::PlanVaryingCurve() {
  const Vec3& position = piece_.motion.position;
  const Vec3 acceleration = AccelerationAtStart();
  const double rate = forces_.Stiffness(forces_.PhaseAt(piece_.start), position, velocity_);
  // A motor along a velocity that passes through zero would have the pieces shrink for ever.
  const double shortest = 1e-9 * piece_.start + kTiny;
  // The path grows at a piece's mean speed, and tolerances with it, so that must be near its first.
  const double steady =
      std::max({Length(velocity_) / (2 * Length(acceleration) + kTiny), piece_.start / 8, 1e-3});
  double wanted = std::min({1 / (rate + kTiny), smooth_duration_, steady});
  // SmoothStep only foresees a corner, so a piece that has passed one by much is planned again.
  const ShotForces::Phase start = forces_.PhaseOfStep(piece_.start, position, velocity_);
  double to_corner = kInfinity;
  for (int cuts = 0;;) {
    const double smooth =
        forces_.SmoothStep(piece_.start, position, velocity_, acceleration, wanted);
    const double h = std::max(shortest, std::min(smooth, to_corner));
    const Change change = ChangeOver(acceleration, h);
    const double path = path_ + (Length(velocity_) + Length(acceleration) * h / 100) * h / 10;
    const double excess = 2 * change.swing * h * h / (125 * kPieceTolerance * path + kTiny);
    // An error of the velocity lasts, so the acceleration must also change by little beside that.
    const bool gentle = change.swing * h <= 0.0005 * (Length(velocity_) + Length(acceleration) * h);
    if (excess <= 1 && gentle && cuts++ < kMostCuts) {
      to_corner = h * forces_.ShareToCorner(start, {position, velocity_},
                                            {position + change.mean_velocity * h,
                                             velocity_ + change.mean_acceleration * h});
      if (to_corner < h) continue;
    }
    if ((excess <= 1 && gentle) || h <= shortest) {
      smooth_duration_ = std::max(shortest, h < wanted ? wanted : (excess < 0.4 ? 1.33 : 1) * h);
      return TakeCurve(h, change);
    }
    wanted = h * (excess > 100 ? 0.25 : 0.75);
  }
}

Vec3 Flight::AccelerationAtStart() const {
  if (!model_->varies()) return model_->Acceleration(velocity_);
  return forces_.Acceleration(forces_.PhaseAt(piece_.start, kStepRounding * piece_.start),
                              piece_.motion.position, velocity_);
}

// The classical Runge-Kutta step.
Flight::Change Flight::ChangeOver(const Vec3& acceleration, double duration) const {
  const double h = duration;
  const Vec3& v = velocity_;
  const Vec3& a1 = acceleration;
  const auto mean = [&](const Vec3& a2, const Vec3& a3, const Vec3& a4) {
    return Change{v + (a1 + a2 + a3) * (h / 6), (a1 + (a2 + a3) * 2 + a4) * (1.0 / 6)};
  };
  if (!model_->varies()) {
    const Vec3 a2 = model_->Acceleration(v + a1 * (h / 2));
    const Vec3 a3 = model_->Acceleration(v + a2 * (h / 2));
    return mean(a2, a3, model_->Acceleration(v + a3 * h));
  }
  const Vec3& x = piece_.motion.position;
  const ShotForces::Phase start = forces_.PhaseOfStep(piece_.start, x, v);
  const ShotForces::Phase middle = forces_.Later(start, piece_.start + h / 2);
  const Vec3 a2 = forces_.Acceleration(middle, x + v * (h / 2), v + a1 * (h / 2));
  const Vec3 a3 = forces_.Acceleration(middle, x + (v + a1 * (h / 2)) * (h / 2), v + a2 * (h / 2));
  const Vec3 a4 = forces_.Acceleration(forces_.Later(start, piece_.start + h),
                                       x + (v + a2 * (h / 2)) * h, v + a3 * h);
  Change change = mean(a2, a3, a4);
  const Vec3& usual = change.mean_acceleration;
  change.swing = std::sqrt(std::max(Dot(a1 - usual, a1 - usual), Dot(a4 - usual, a4 - usual)));
  return change;
}

void Flight::TakeCurve(double duration, const Change& change) {
  const double h = duration;
  piece_.duration = h;
  piece_.motion.acceleration = change.mean_acceleration;
  piece_.motion.velocity = change.mean_velocity - change.mean_acceleration * (h / 2);
  next_position_ = next_position_ + change.mean_velocity * h;
  next_velocity_ = velocity_ + change.mean_acceleration * h;
  path_rate_ = Length(change.mean_velocity);
}

}  // namespace vorhalt::internal
