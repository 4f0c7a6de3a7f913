#include "bounce/contact_law.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// m r^2 / I of a solid sphere.
constexpr double kSpinMobility = 2.5;
// Seconds. The default stop speed is what gravity gives in this time.
constexpr double kSettlingTime = 0.01;
// The sine of the steepest floor under a stop speed that the request gives: a little over 45
// degrees, as in Quake.
constexpr double kSteepestFloor = 0.714;
// The sine of a slope that holds even what has no friction, or rolls: about one degree.
constexpr double kLevelFloor = 0.02;
// Seconds, for a piece of a slide.
constexpr double kShortestSlide = 1e-4;
// The share by which a force may change over a piece, or the radians by which friction may turn.
// Both are taken in the middle of the piece, so the error goes with the square of this.
constexpr double kMostChange = 0.05;

}  // namespace

ContactLaw::ContactLaw(const Bounce& bounce, const Flight& flight)
    : bounce_(bounce),
      flight_(flight),
      model_(flight.model()),
      is_rigid_(bounce.model == BounceModel::kRigidBall),
      // Unreal, the one rule that travels at the mean velocity, has a slide with Coulomb friction.
      rubs_by_step_(!is_rigid_ && bounce.friction > 0 && model_.rule &&
                    model_.rule->old_share != 0.5),
      stop_speed_(bounce.stop_speed.value_or(kSettlingTime * Length(model_.gravity))),
      // What lies on a floor strikes it with the speed of one step's fall.
      settling_time_(std::max(kSettlingTime, model_.rule ? 1.25 * model_.rule->step : 0)) {}

Vec3 ContactLaw::Slip(const Ball& ball, const Vec3& surface_velocity, const Vec3& lever) const {
  return ball.velocity - surface_velocity - Cross(ball.spin, lever);
}

double ContactLaw::Mobility(const Vec3& lever) const {
  return is_rigid_ ? 1 + kSpinMobility * Dot(lever, lever) : 1;
}

Vec3 ContactLaw::SpinBy(const Vec3& impulse, const Vec3& lever) const {
  return is_rigid_ ? Cross(impulse, lever) * kSpinMobility : Vec3{};
}

void ContactLaw::Rub(const Contact& contact, double normal_impulse, Ball& ball) const {
  const Vec3& normal = contact.normal;
  const Vec3 slip = Across(Slip(ball, contact.surface_velocity, normal), normal);
  const Vec3 impulse = slip * -std::min(1 / Mobility(normal),
                                        bounce_.friction * normal_impulse / (Length(slip) + kTiny));
  ball.velocity = ball.velocity + impulse;
  ball.spin = ball.spin + SpinBy(impulse, normal);
}

void ContactLaw::Rebound(const Contact& contact, Ball& ball) const {
  const Vec3 relative = ball.velocity - contact.surface_velocity;
  const double impulse = -(1 + bounce_.restitution) * Dot(relative, contact.normal);
  ball.velocity = ball.velocity + contact.normal * impulse;
  if (is_rigid_) return Rub(contact, impulse, ball);
  ball.velocity = ball.velocity - Across(relative, contact.normal) * bounce_.friction;
}

bool ContactLaw::Absorb(const Touches& touches, const Contact& contact, Ball& ball) const {
  const double approach = Dot(contact.surface_velocity - ball.velocity, contact.normal);
  if (approach > 0) Rub(contact, approach, ball);
  const std::optional<HalfSpaces::Projection> free = touches.Velocities().Nearest(ball.velocity);
  if (free) ball.velocity = free->point;
  return free.has_value();
}

// A strike comes up to a step's fall faster than the hop left. Travel at the velocity from before
// each step adds two more.
bool ContactLaw::StepsCanMakeUp(double approach, double pressure) const {
  const double loss = approach * (1 - bounce_.restitution);
  return model_.rule && loss > 0 &&
         loss < pressure * model_.rule->step * (1 + 2 * model_.rule->old_share);
}

Touches ContactLaw::Settle(Touches touches, const Vec3& force, Ball& ball) const {
  const HalfSpaces allowed = touches.Velocities();
  for (;;) {
    Touches supports = touches;
    const Load load = supports.KeepLoaded(force);
    if (supports.empty()) return supports;
    const auto along = supports.Velocities().NearestOnPlanes(ball.velocity);
    if (along &&
        Length(along->point - ball.velocity) <= Length(force - load.left) * settling_time_ &&
        allowed.Contain(along->point, 1e-9 * SumOfSizes(ball.velocity))) {
      ball.velocity = along->point;
      return supports;
    }
    const auto speed_off = [&](const Touch& touch) {
      return std::abs(Dot(ball.velocity - touch.contact.surface_velocity, touch.contact.normal));
    };
    touches.Remove(
        static_cast<int>(std::ranges::max_element(touches, {}, speed_off) - touches.begin()));
  }
}

bool ContactLaw::ComesToRest(Touches touches, const Ball& ball) const {
  const Vec3 floor_velocity = touches[0].contact.surface_velocity;
  // Friction leaves a rounding error of the speed.
  const double slowest = stop_speed_ + 1e-9 * SumOfSizes(model_.gravity);
  if (Length(ball.velocity - floor_velocity) > slowest || IsDriven(ball.time)) return false;
  const auto moves_along = [&](const Touch& touch) {
    return touch.contact.surface_velocity == floor_velocity;
  };
  if (!std::ranges::all_of(touches, moves_along)) return false;
  const Vec3 force = ForceOn({ball.time, ball.position, floor_velocity});
  const Load load = touches.KeepLoaded(force);
  if (touches.empty() || Length(touches.Along(Cross(ball.spin, touches.Lever()))) > 2 * slowest) {
    return false;
  }
  const double by_slope = (bounce_.stop_speed > 0.0 ? kSteepestFloor : kLevelFloor) * Length(force);
  return Length(load.left) <= std::max(by_slope, is_rigid_ ? 0 : bounce_.friction * load.pressure);
}

double ContactLaw::SteadyTime(const Ball& ball) const {
  // Seconds, for forces that may change in any way.
  constexpr double kVaryingTime = 0.01;
  const double airspeed = model_.Airspeed(ball.velocity) + model_.varying.most_wind;
  const double drag = model_.most_drag();
  const double rate = model_.braking() + model_.varying.most_turn + 2 * drag * airspeed +
                      (drag > 0 ? std::sqrt(drag * Length(ForceOn(ball))) : 0);
  double time = kMostChange / (rate + kTiny);
  if (model_.varies()) time = std::min(time, kVaryingTime);
  if (IsDriven(ball.time)) {
    time = std::min(time, std::max(kShortestSlide, model_.varying.burn_time - ball.time));
  }
  return time;
}

// Under constant forces and a slip that keeps its direction, one piece is exact up to the moment at
// which the slip ends.
Slide ContactLaw::PlanSlide(const Touches& supports, const Load& load, const Ball& ball,
                            double longest) const {
  const Vec3& floor_velocity = supports[0].contact.surface_velocity;
  const Vec3 lever = supports.Lever();
  const Vec3 slip = supports.Along(Slip(ball, floor_velocity, lever));
  const double slip_speed = Length(slip);
  const double mobility = Mobility(lever);
  const double grip = bounce_.friction * load.pressure;

  double h = std::min(longest, SteadyTime(ball));
  if (rubs_by_step_) {
    h = std::min(h, model_.rule->step);
  } else if (grip > 0 && slip_speed > 1e-9 * (load.pressure + SumOfSizes(ball.velocity))) {
    const Vec3 way = slip / slip_speed;
    const double loss = mobility * grip - Dot(load.left, way);
    const double across = Length(Across(load.left, way));
    // Friction turns the slip too, the faster the less of it is left.
    const double turning = across > 1e-3 * grip ? across + std::abs(loss) / 4 : across;
    const double rate = std::max(loss, turning / kMostChange);
    h = std::min(h, std::max(kShortestSlide, slip_speed / (rate + kTiny)));
  }
  if (model_.cap() > 0) {
    const double to_cap = (model_.cap() - Length(ball.velocity)) / (Length(load.left) + kTiny);
    h = std::min(h, std::max(model_.rule->step, to_cap));
  }

  Vec3 pull = supports.Along(load.left);
  const auto friction = [&] {
    const Vec3 unchecked = slip + pull * h;
    if (rubs_by_step_) return unchecked * (-bounce_.friction / model_.rule->step);
    if (Length(unchecked) <= mobility * grip * h * (1 + 1e-9)) return unchecked / (-mobility * h);
    return Unit(slip + pull * (h / 2), {}) * -grip;
  };
  if (!model_.is_parabola()) {
    const Motion guess = {ball.position, ball.velocity, pull + friction()};
    pull = supports.Along(
        ForceOn({ball.time + h / 2, guess.PositionAt(h / 2), guess.VelocityAt(h / 2)}));
  }
  const Vec3 rub = friction();
  Vec3 acceleration = pull + rub;
  const Vec3 last = ball.velocity + acceleration * h;
  if (model_.cap() > 0 && Length(last) > model_.cap()) {
    acceleration = acceleration - supports.Along(last) * ((1 - model_.cap() / Length(last)) / h);
  }

  // It ends where the ball may come to rest.
  const Vec3 relative = ball.velocity - floor_velocity;
  const double speed = Length(relative);
  const double braking = -Dot(acceleration, relative) / (speed + kTiny);
  if (speed > stop_speed_ && braking > 0) {
    h = std::min(h, std::max(kShortestSlide, (speed - stop_speed_) / braking));
  }
  return {{ball.time, h, {ball.position, ball.velocity, acceleration}}, SpinBy(rub, lever)};
}

}  // namespace vorhalt::internal
