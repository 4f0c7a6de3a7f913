// The kernel for drag under a step rule. It takes the aim and its Jacobian from the continuous
// flight, and corrects the aim by stepped flights until one of them hits. It never trusts a
// correction without flying it, since the error does not shrink by a steady factor.
#if defined(VORHALT_SOLVE_FAST_STEPPED_DRAG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_SOLVE_FAST_STEPPED_DRAG_INL_H_
#undef VORHALT_SOLVE_FAST_STEPPED_DRAG_INL_H_
#else
#define VORHALT_SOLVE_FAST_STEPPED_DRAG_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "dynamics/dynamics-inl.h"
#include "solve/fast/drag-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
class SteppedDragKernel : public DragKernel<D> {
 public:
  using V = hn::Vec<D>;
  using DragKernel<D>::Splat;

  // Runs after the rounds of the continuous search.
  static HWY_INLINE void Finish(std::span<SteppedDragKernel> vectors, const Budget& budget) {
    std::array<SteppedDragKernel*, kBlockSize> flying;
    std::size_t count = 0;
    for (SteppedDragKernel& vector : vectors) {
      flying[count] = &vector;
      count += vector.TakeOver() ? 1 : 0;
    }
    for (int flight = 0; flight < kMaxFlights && count > 0; ++flight) {
      std::size_t kept = 0;
      for (std::size_t first = 0; first < count && !budget.cancelled(); first += kInterleaved) {
        const auto some = std::span(flying).subspan(first, std::min(kInterleaved, count - first));
        const std::array<Flight, kInterleaved> ends = Fly(some);
        for (std::size_t i = 0; i < some.size(); ++i) {
          flying[kept] = some[i];
          kept += flying[kept]->Correct(ends[i].sum * Splat(some[i]->flight->rule->step)) ? 1 : 0;
        }
      }
      count = kept;
    }
  }

 private:
  using Real = Dual<D, 0>;

  static constexpr int kMaxFlights = 6;
  static constexpr int kMaxFlightSteps = 20'000;
  // Each step waits for the last one's square root, so this many vectors step side by side.
  static constexpr std::size_t kInterleaved = hn::MaxLanes(D()) == 1 ? 1 : 4;

  struct Flight {
    V steps;
    // The position, divided by the step.
    Triple<V> sum;
    Triple<Real> velocity;
    Triple<Real> change;
  };

  // Each of these says whether any lane is still searching.
  HWY_INLINE bool TakeOver() {
    this->searching = this->found > Splat(0);
    this->unsettled = hn::Or(this->unsettled, this->searching);
    time_ = this->roots[0];
    muzzle_ = this->Direction(0) * this->speed;
    this->found = this->roots[0] = Splat(0);
    return CanFly();
  }

  HWY_INLINE bool CanFly() {
    const V longest = Splat(kMaxFlightSteps * this->flight->rule->step);
    this->GiveUp(hn::Not(hn::And(time_ > Splat(0), time_ < longest)));
    return this->AnySearching();
  }

  HWY_INLINE Flight Launch() const {
    const Triple<V> launch = LaunchVelocity(this->shots.launcher, muzzle_);
    const Triple<Real> velocity = {{launch.x, {}}, {launch.y, {}}, {launch.z, {}}};
    return {hn::IfThenElseZero(this->searching, time_ / Splat(this->flight->rule->step)),
            Broadcast(D(), Vec3{}), velocity, velocity};
  }

  static HWY_NOINLINE std::array<Flight, kInterleaved> Fly(std::span<SteppedDragKernel*> vectors) {
    const FlightModel model = *vectors[0]->flight;
    StepRule rule = *model.rule;
    // DragKernel has given up wherever the cap might act.
    rule.cap = 0;
    std::array<Flight, kInterleaved> flights;
    for (std::size_t i = 0; i < kInterleaved; ++i) {
      flights[i] = vectors[std::min(i, vectors.size() - 1)]->Launch();
      flights[i].change = VelocityChange(model, flights[i].velocity, rule.push);
      SpendImpulse(rule, model.gravity, flights[i].change, flights[i].velocity);
    }
    if (rule.cycle_steps == 1 && rule.old_share == 0 && rule.cycle_keep == 1) {
      // As constants, these take the branches out of the steps of most engines.
      rule.cycle_steps = 1;
      rule.old_share = 0;
      rule.cycle_keep = 1;
      rule.impulse = false;
      TakeSteps(model, rule, flights);
    } else {
      TakeSteps(model, rule, flights);
    }
    return flights;
  }

  // A lane whose time is up takes steps of no length, so its bits do not depend on the others.
  static HWY_INLINE void TakeSteps(const FlightModel& model, const StepRule& rule,
                                   std::array<Flight, kInterleaved>& flights) {
    V most = Splat(0);
    for (const Flight& each : flights) most = hn::Max(most, each.steps);
    auto capped = hn::FirstN(D(), 0);
    int in_cycle = 0;
    for (V done = Splat(0); !hn::AllFalse(D(), done < most); done = done + Splat(1)) {
      if (++in_cycle == rule.cycle_steps) in_cycle = 0;
      const bool ends_cycle = rule.cycle_steps == 1 || in_cycle == 0;
      for (Flight& each : flights) {
        const Triple<Real> travel =
            HWY_NAMESPACE::Step(rule, each.change, ends_cycle, each.velocity, capped);
        if (ends_cycle) {
          each.change = VelocityChange(model, each.velocity, rule.push);
          SpendImpulse(rule, model.gravity, each.change, each.velocity);
        }
        const V taken = hn::Min(hn::Max(each.steps - done, Splat(0)), Splat(1));
        each.sum = each.sum + Triple<V>{travel.x.value, travel.y.value, travel.z.value} * taken;
      }
    }
  }

  // One Newton step for the turn (p, q) and the change of time. It solves first p + second q -
  // velocity wait = miss by Cramer's rule.
  HWY_NOINLINE bool Correct(const Triple<V>& end) {
    const ProblemLanes<D>& lanes = this->shots;
    const Triple<V> miss =
        this->TargetAt(time_) - end - muzzle_ * (lanes.launcher.barrel / lanes.speed);
    this->Hit(Norm(miss) <= Norm(end) * Splat(2 * kShootingTolerance), time_, muzzle_);

    const MissJacobian<D>& derivatives = this->derivatives();
    const auto& [first, second] = derivatives.jacobian;
    const Triple<V> area = Crossed(first, second);
    const V closing = Inner(area, derivatives.velocity);
    const Triple<V> scaled = miss * (Splat(1) / closing);
    const V p = Inner(Crossed(second, derivatives.velocity), scaled);
    const V q = Inner(Crossed(derivatives.velocity, first), scaled);
    // The normal of the boundary turns with the aim. If that could take away a good part of the
    // closing speed, the target only grazes the boundary, and the search might end at the crossing
    // by which it leaves.
    const V lost =
        (p * p + q * q) * Inner(derivatives.velocity, derivatives.velocity) * Inner(area, area);
    this->GiveUp(lost * Splat(16) > closing * closing * (lanes.speed * lanes.speed));
    time_ = time_ - Inner(area, scaled);
    muzzle_ =
        Normalized(D(), muzzle_ + derivatives.axes[0] * p + derivatives.axes[1] * q) * lanes.speed;
    return CanFly();
  }

  // Of the next flight.
  Triple<V> muzzle_;
  V time_;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_SOLVE_FAST_STEPPED_DRAG_INL_H_
