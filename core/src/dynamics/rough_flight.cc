// The pieces of a flight under FlightModel::Roughened: long Runge-Kutta steps on a differential
// equation that follows the engine's steps.
//
// One cycle of a step rule, of the length H, takes a shot with the velocity u and the acceleration
// a(u) by gravity and drag to
//   v' = keep u + push a(u),  x' = x + glide u + fall a(u).
// Those changes over H are the rates of a smooth curve through the ends of the cycles, at the
// middle of the cycle and to second order in H. There the curve has the velocity v = u + H/2 dv/dt,
// which gives u. This is the method's modified equation.
#include <algorithm>
#include <cmath>

#include "dynamics/flight.h"

namespace vorhalt::internal {
namespace {

// How far a piece may stray from the curve, as a share of the path. With more, the near misses of
// `./dev bench tail` fall back on real flights more often.
constexpr double kRoughTolerance = 3e-4;
// The most that a piece may last, times the rate at which the acceleration changes.
constexpr double kLongestStep = 0.7;
// From this share of the cap on, the speed counts as held by it.
constexpr double kAtCap = 0.999;

struct Rates {
  Vec3 velocity = {};
  Vec3 acceleration = {};
};

Vec3 WithinCap(const Vec3& velocity, double cap) {
  return cap > 0 && Dot(velocity, velocity) > Square(cap) ? Unit(velocity) * cap : velocity;
}

}  // namespace

void Flight::PlanRoughCurve(const RoughRule& rule) {
  const FlightModel& model = *model_;
  const Vec3 x = piece_.motion.position;
  const Vec3 v = velocity_ = WithinCap(velocity_, rule.cap);
  const ShotForces::Phase start = forces_.PhaseAt(piece_.start, kStepRounding * piece_.start);
  const double speed = Length(v);
  const bool at_cap = rule.cap > 0 && speed >= kAtCap * rule.cap;
  const double per_cycle = rule.cycle_time > 0 ? 1 / rule.cycle_time : 0;
  // `guess` is at the acceleration there.
  const auto rates_at = [&](double elapsed, const Vec3& position, const Vec3& velocity,
                            const Vec3& guess) {
    const Vec3 u = velocity - guess * (rule.cycle_time / 2);
    const Vec3 push = model.varies()
                          ? forces_.Push(forces_.Later(start, piece_.start + elapsed), position, u)
                          : scalar::VelocityChange(model, u, 1);
    if (per_cycle == 0) return Rates{u, push - u * model.damping};
    const Cycle& cycle = model.cycle;
    Rates rates = {(u * cycle.glide + push * cycle.fall) * per_cycle,
                   push * (cycle.push * per_cycle) - u * model.damping};
    if (at_cap && Dot(rates.acceleration, velocity) > 0) {
      rates = {WithinCap(rates.velocity, rule.cap), Across(rates.acceleration, Unit(velocity))};
    }
    return rates;
  };
  const Vec3 first_guess = pieces_ > 0 || per_cycle == 0 ? piece_.motion.acceleration
                                                         : rates_at(0, x, v, {}).acceleration;
  const Rates first = rates_at(0, x, v, first_guess);

  // The error of a parabola is as in PlanCurve.
  const double push = Length(first.acceleration) + (at_cap ? Length(model.gravity) : 0);
  double rate = model.varies() ? forces_.Stiffness(start, x, v) : model.ChangeRate(v, push);
  // These turn the acceleration with the velocity.
  if (at_cap || (start.burning && model.varying.along_velocity))
    rate += push / (speed + push / 100 + kTiny);
  double h = std::min({kLongestStep / (rate + kTiny), smooth_duration_, model.max_time});
  while (rate * push * h * h * h > 125 * kRoughTolerance * (path_ + (speed + push * h / 2) * h)) {
    h *= 0.75;
  }
  smooth_duration_ = 2 * h;
  if (rule.cap > 0 && !at_cap) {
    const Vec3& a = first.acceleration;
    h = std::min(h, Parabola{Square(rule.cap) - Dot(v, v), -2 * Dot(v, a), -Dot(a, a)}.FirstFall());
  }
  if (model.varies()) h = forces_.SmoothStep(piece_.start, x, v, first.acceleration, h);
  h = std::max(h, 1e-6 * piece_.start + kTiny);

  const auto after = [&](double time, const Rates& by) {
    return rates_at(time, x + by.velocity * time, v + by.acceleration * time, by.acceleration);
  };
  const Rates second = after(h / 2, first);
  const Rates third = after(h / 2, second);
  const Rates fourth = after(h, third);
  const auto mean = [&](Vec3 Rates::*rate_of) {
    return (first.*rate_of + (second.*rate_of + third.*rate_of) * 2 + fourth.*rate_of) * (1.0 / 6);
  };
  TakeCurve(h, {mean(&Rates::velocity), mean(&Rates::acceleration)});
}

}  // namespace vorhalt::internal
