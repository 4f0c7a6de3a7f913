// The quick search through drag under a step rule. It takes the aim and its Leverage from the
// continuous flight, and corrects the aim by the rule's own flights until one of them hits.
#if defined(VORHALT_AIM_STEPPED_TRIALS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_AIM_STEPPED_TRIALS_INL_H_
#undef VORHALT_AIM_STEPPED_TRIALS_INL_H_
#else
#define VORHALT_AIM_STEPPED_TRIALS_INL_H_
#endif

#include <hwy/highway.h>

#include "aim/trials-inl.h"
#include "flight/step-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
class SteppedTrials : public Trials<D> {
 public:
  using V = hn::Vec<D>;
  using Trials<D>::Splat;

  static constexpr int kMaxFlights = 6;
  static constexpr int kMaxFlightSteps = 20'000;
  // Each step waits for the last one's square root. Short turns let other vectors fill that wait.
  static constexpr int kStepsATurn = hn::MaxLanes(D()) == 1 ? 64 : 2;
  static constexpr int kMaxRounds =
      Trials<D>::kMaxRounds + kMaxFlights * (kMaxFlightSteps / kStepsATurn + 2);

  HWY_INLINE void Start(const FlightModel& model, const EngagementLanes<D>& lanes) {
    Trials<D>::Start(model, lanes);
    rule_ = model.rule.value_or(StepRule{});
    // Trials has given up wherever the cap might act.
    rule_.cap = 0;
    rounds_ = flights_ = 0;
  }

  HWY_INLINE bool Step() {
    if (flights_ == 0) return Approximate();
    Fly();
    return !hn::AllFalse(D(), left_ > Splat(0)) || Correct();
  }

 private:
  using Real = Dual<D, 0>;

  HWY_INLINE bool Approximate() {
    if (Trials<D>::Step() && ++rounds_ < Trials<D>::kMaxRounds) return true;
    this->searching = this->found > Splat(0);
    this->unsettled = hn::Or(this->unsettled, this->searching);
    time_ = this->roots[0];
    muzzle_ = this->Direction(0) * this->speed;
    this->found = this->roots[0] = Splat(0);
    return Launch();
  }

  HWY_INLINE bool Launch() {
    this->GiveUp(hn::Not(hn::And(time_ > Splat(0), time_ < Splat(kMaxFlightSteps * rule_.step))));
    const Triple<V> launch = muzzle_ + this->shots.inherited;
    velocity_ = kick_ = {{launch.x, {}}, {launch.y, {}}, {launch.z, {}}};
    position_ = Broadcast(D(), Vec3{});
    left_ = hn::IfThenElseZero(this->searching, time_);
    in_cycle_ = 0;
    return ++flights_ <= kMaxFlights && this->AnySearching();
  }

  HWY_INLINE void Fly() {
    const V step = Splat(rule_.step);
    Triple<Real> velocity = velocity_;
    Triple<Real> kick = kick_;
    Triple<V> position = position_;
    V left = left_;
    int in_cycle = in_cycle_;
    auto capped = hn::FirstN(D(), 0);
    for (int i = 0; i < kStepsATurn; ++i) {
      if (in_cycle == 0) kick = Kick(*this->flight, velocity, rule_.push);
      if (++in_cycle == rule_.cycle_steps) in_cycle = 0;
      const Triple<Real> travel = HWY_NAMESPACE::Step(rule_, kick, in_cycle == 0, velocity, capped);
      const V taken = hn::Min(left, step);
      position = position + Triple<V>{travel.x.value, travel.y.value, travel.z.value} * taken;
      left = left - taken;
      if (kStepsATurn > 8 && hn::AllFalse(D(), left > Splat(0))) break;
    }
    velocity_ = velocity;
    kick_ = kick;
    position_ = position;
    left_ = left;
    in_cycle_ = in_cycle;
  }

  // Solves first p + second q - velocity wait = miss by Cramer's rule.
  HWY_NOINLINE bool Correct() {
    const EngagementLanes<D>& lanes = this->shots;
    const Triple<V> miss =
        this->TargetAt(time_) - position_ - muzzle_ * (lanes.barrel / lanes.speed);
    this->Hit(Norm(miss) <= Norm(position_) * Splat(2 * kProbeTolerance), time_, muzzle_);

    const Leverage<D>& leverage = this->leverage();
    const auto& [first, second] = leverage.spread;
    const Triple<V> area = Crossed(first, second);
    const Triple<V> scaled = miss * (Splat(1) / Inner(area, leverage.velocity));
    const V p = Inner(Crossed(second, leverage.velocity), scaled);
    const V q = Inner(Crossed(leverage.velocity, first), scaled);
    time_ = time_ - Inner(area, scaled);
    muzzle_ = Normalized(D(), muzzle_ + leverage.axes[0] * p + leverage.axes[1] * q) * lanes.speed;
    return Launch();
  }

  // Of the flight in hand.
  Triple<V> muzzle_;
  V time_;
  V left_;
  Triple<V> position_;
  Triple<Real> velocity_;
  Triple<Real> kick_;
  int in_cycle_;

  StepRule rule_;
  int rounds_;
  int flights_;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_AIM_STEPPED_TRIALS_INL_H_
