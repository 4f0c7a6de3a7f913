// The kernel for damping or a step rule, without drag. The reachable set is then a sphere whose
// centre and radius follow from the LinearFlight, so the only unknown is the flight time.
#if defined(VORHALT_SOLVE_FAST_LINEAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_SOLVE_FAST_LINEAR_INL_H_
#undef VORHALT_SOLVE_FAST_LINEAR_INL_H_
#else
#define VORHALT_SOLVE_FAST_LINEAR_INL_H_
#endif

#include <hwy/highway.h>

#include <utility>

#include "dynamics/linear_flight-inl.h"
#include "solve/fast/first_arc-inl.h"
#include "solve/general/shooting.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
class LinearKernel : public FirstArcSearch<D> {
 public:
  using V = hn::Vec<D>;
  using FirstArcSearch<D>::Splat;

  static constexpr int kMaxRounds = 24;

  HWY_INLINE void Start(const FlightModel& model, const ProblemLanes<D>& lanes) {
    this->Begin(model, lanes);
    const Cycle& cycle = model.cycle;
    cycle_time_ = model.rule ? model.rule->cycle_time() : 0;
    // The damping and the share of gravity with which a continuous flight has the same velocities
    // as the stepped one, at the end of each cycle.
    damping_ = model.rule ? cycle.decay_exponent / cycle_time_ : model.damping;
    gravity_share_ = model.rule ? cycle.push / (cycle_time_ * cycle.decay.first) : 1;
    if (cycle.decay_exponent > kStiffCycle) this->GiveUp(lanes.wanted);

    const double pull = Length(model.gravity);
    const V fastest = lanes.speed + Norm(lanes.launcher.inherited);
    force_ = Splat(pull) + Splat(damping_) * fastest;
    push_ = force_ + Norm(lanes.target.acceleration);
    time_ = Splat(0);
    under_way_ = false;
    below_cap_until_ = Splat(kInfinity);
    cap_damping_ = 0;
    if (model.cap() == 0) return;
    // The kernel gives up on a shot that may reach the cap before it hits.
    const V room = Splat(model.cap() - 2 * pull * cycle_time_) - fastest;
    this->GiveUp(room <= Splat(0));
    if (model.TimeBelowCap(0) == kInfinity) return;
    below_cap_until_ = room * Splat(1 / pull);
    cap_damping_ = pull / model.cap();
  }

  // One step in each lane that is still searching. Says whether any is left.
  HWY_INLINE bool Step() {
    const D d;
    const FlightModel& model = *this->flight;
    const ProblemLanes<D>& lanes = this->shots;
    const Triple<V> gravity = Broadcast(d, model.gravity);
    const LinearFlightLanes<D> at =
        under_way_ ? LinearFlightAt(d, model, time_) : LinearFlightAtLaunch(d, model);
    const Triple<V> centre = lanes.launcher.inherited * at.glide + gravity * at.fall;
    const Triple<V> drift = lanes.launcher.inherited * at.glide_rate + gravity * at.fall_rate;
    const Triple<V> target_velocity = this->TargetVelocityAt(time_);
    const Triple<V> r = this->TargetAt(time_) - centre;
    const Triple<V> dr = target_velocity - drift;
    const V distance = Norm(r);
    const V inverse = Splat(1) / distance;
    const Triple<V> normal = r * inverse;
    const V gap = distance - (lanes.launcher.barrel + lanes.speed * at.glide);
    const V advance = Inner(normal, drift) + lanes.speed * at.glide_rate;
    const V closing = advance - Inner(normal, target_velocity);

    // A Newton step in time ends the search once its second-order terms are within the tolerance.
    if (std::exchange(under_way_, true)) {
      const V wait = gap / closing;
      const V span = hn::Abs(wait);
      const auto same_step = hn::And(wait <= at.step_left, wait >= Splat(0));
      const V neglected = (push_ + Inner(dr, dr) * inverse) * span * span * Splat(0.5) +
                          hn::IfThenZeroElse(same_step, force_ * Splat(2 * cycle_time_) * span);
      const V flown = LargestPart(centre + normal * (lanes.speed * at.glide));
      this->GiveUp(hn::Not(time_ <= below_cap_until_));
      this->Hit(hn::And(closing > Splat(0), neglected <= flown * Splat(kShootingTolerance)),
                time_ + wait, r + dr * wait);
      if (!this->AnySearching()) return false;
    }

    // A stepped velocity may be up to a cycle behind or ahead of the continuous one, which `jump`
    // allows for. A cap slows a falling shot no more than a damping of cap_damping_ would.
    const V pull = Inner(normal, gravity) * Splat(gravity_share_);
    const V braking = Splat(damping_) * advance;
    const V jump = (Splat(2) * hn::Abs(pull) + hn::Abs(braking)) * Splat(cycle_time_);
    const V left = Splat(model.max_time) - time_;
    this->GiveUp(hn::Not(gap > Splat(0)));
    const V h = this->SafeStep(gap, hn::Neg(closing + jump),
                               Inner(normal, lanes.target.acceleration) * Splat(0.5),
                               braking + Splat(cap_damping_) * hn::Min(advance, Splat(0)) - pull,
                               Splat(damping_ + cap_damping_), time_, left);
    this->Miss(h >= left * Splat(kHorizonMargin));
    time_ = hn::IfThenElseZero(this->searching, time_ + hn::Min(h, left));
    return this->AnySearching();
  }

 private:
  // Above this decay_exponent, a cycle's jumps are not bounded as Step assumes.
  static constexpr double kStiffCycle = 0.25;

  V time_;
  bool under_way_;
  // Bounds on the acceleration of any shot, and on that of the target relative to it.
  V force_;
  V push_;
  V below_cap_until_;
  double cycle_time_;
  double damping_;
  double gravity_share_;
  double cap_damping_;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_SOLVE_FAST_LINEAR_INL_H_
