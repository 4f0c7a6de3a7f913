// The one step that every engine's rule shares, for every SIMD width and for dual numbers (see
// math/scalar.h). step_rule.h has its equations.

// Follows VelocityChange at the start of a cycle. Under a rule with `impulse` it adds the whole
// cycle's change by all but `gravity` to `velocity`, and leaves only gravity's in `change`.
template <class Vector>
VORHALT_INLINE void SpendImpulse(const StepRule& rule, const Vec3& gravity, Vector& change,
                                 Vector& velocity) {
  if (!rule.impulse) return;
  const Vector impulse = Shifted(change, gravity * -rule.push);
  velocity = velocity + Scaled(impulse, static_cast<double>(rule.cycle_steps));
  change = change + Scaled(impulse, -1.0);
}

// Takes `velocity` through one step and returns the velocity at which that step is travelled.
// `change` is VelocityChange over rule.push, from the velocity at the start of the cycle. `capped`
// is set where the cap acts.
template <class Vector, class Mask>
VORHALT_INLINE Vector Step(const StepRule& rule, const Vector& change, bool ends_cycle,
                           Vector& velocity, Mask& capped) {
  Vector next = (rule.keep == 1 ? velocity : Scaled(velocity, rule.keep)) + change;
  if (rule.cap > 0) {
    const auto square = Inner(next, next);
    const auto too_fast = Exceeds(square, rule.cap * rule.cap);
    if (Any(square, too_fast)) {
      next = Select(too_fast, next * Scaled(Reciprocal(SquareRoot(square)), rule.cap), next);
      capped = Or(capped, too_fast);
    }
  }
  const Vector travel = rule.old_share == 0
                            ? next
                            : Scaled(velocity, rule.old_share) + Scaled(next, 1 - rule.old_share);
  velocity = ends_cycle && rule.cycle_keep != 1 ? Scaled(next, rule.cycle_keep) : next;
  return travel;
}
