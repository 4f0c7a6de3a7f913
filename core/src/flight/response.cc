#include "flight/response.h"

#include "flight/scalar_step.h"
#include "math/elementary.h"

namespace vorhalt::internal {

// A stepped flight jumps over its n whole cycles. With q = cycle.keep = exp(-r),
//   once  = 1 + q + ... + q^(n-1)         = n first(n r) / first(r)
//   twice = the sum of `once` over 0..n-1 = n (n second(n r) - second(r)) / first(r)^2
// in the terms of Decay. It then takes the steps that are left, with unit velocity along x and
// unit gravity along y.
Response ResponseAt(const FlightModel& model, double time) {
  if (!model.rule) {
    const Decay decay = DecayOver(model.damping * time);
    return {time * decay.first, time * time * decay.second, decay.left, time * decay.first};
  }
  StepRule rule = *model.rule;
  rule.cap = 0;
  const Cycle& cycle = model.cycle;
  const StepClock clock = ClockAt(rule, time);
  const int cycles = clock.steps / rule.cycle_steps;
  const double n = cycles;
  const Decay all = DecayOver(n * cycle.decay_exponent);
  const double once = n * all.first / cycle.decay.first;
  const double twice = n * (n * all.second - cycle.decay.second) / Square(cycle.decay.first);

  Vec3 velocity = {all.left, cycle.push * once, 0};
  Vec3 position = {cycle.glide * once, cycle.glide * cycle.push * twice + n * cycle.fall, 0};
  const Vec3 kick = {0, rule.push, 0};
  for (int step = cycles * rule.cycle_steps; step < clock.steps; ++step) {
    position = position + Step(rule, kick, false, velocity) * rule.step;
  }
  const Vec3 travel = Step(rule, kick, false, velocity);
  position = position + travel * clock.rest;
  return {position.x, position.y, travel.x, travel.y};
}

}  // namespace vorhalt::internal
