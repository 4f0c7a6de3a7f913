// How each engine advances a projectile, as coefficients of one common step (step.inc).
#ifndef VORHALT_DYNAMICS_STEP_RULE_H_
#define VORHALT_DYNAMICS_STEP_RULE_H_

#include <optional>

#include "math/scalar.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

// A time within this share of a step of its end counts as that end.
inline constexpr double kStepRounding = 1e-9;

// One step, with `a` the acceleration by gravity and drag at the start of its cycle:
//   v' = keep v + push a, rescaled to at most `cap`
//   x' = x + step (old_share v + (1 - old_share) v')
// After a cycle's last step, v' is multiplied by cycle_keep. With `impulse`, only gravity acts in
// the steps, and the rest of `a` all at once before the cycle's first.
struct StepRule {
  // Seconds.
  double step = 0;
  double keep = 1;
  // Seconds.
  double push = 0;
  double old_share = 0;
  double cycle_keep = 1;
  // The steps after which the rule repeats: a frame's where those are sub-steps, or else 1.
  int cycle_steps = 1;
  // 0: none.
  double cap = 0;
  bool impulse = false;

  double cycle_time() const { return step * cycle_steps; }
};

namespace scalar {
#include "dynamics/step.inc"
}  // namespace scalar

// Step for one shot, where nobody asks whether the cap has acted.
inline Vec3 StepOnce(const StepRule& rule, const Vec3& change, bool ends_cycle, Vec3& velocity) {
  bool capped = false;
  return scalar::Step(rule, change, ends_cycle, velocity, capped);
}

bool IsKnown(Integrator integrator);

// The damping that the engine applies to `projectile`. The integrator must be known.
double DampingOf(Integrator integrator, const Projectile& projectile);

// With the engine's defaults for whatever is unset. The integrator must be known.
StepRule RuleOf(const Stepping& stepping, const Projectile& projectile);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_STEP_RULE_H_
