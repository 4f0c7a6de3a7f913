// One vector of continuous trial flights, by an adaptive Runge-Kutta method.
//
// The method takes the equations of motion as a System. SpatialSystem is the force law as it
// stands, and so holds for every flight. trial_planar-inl.h has a cheaper system for plain drag.
#if defined(VORHALT_DYNAMICS_TRIAL_CONTINUOUS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_TRIAL_CONTINUOUS_INL_H_
#undef VORHALT_DYNAMICS_TRIAL_CONTINUOUS_INL_H_
#else
#define VORHALT_DYNAMICS_TRIAL_CONTINUOUS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <span>

#include "dynamics/dormand_prince.h"
#include "dynamics/dynamics-inl.h"
#include "dynamics/trial_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// The cost of a Runge-Kutta step, in steps of an engine's rule.
inline constexpr int kRungeKuttaWork = 8;

template <class D>
class SpatialSystem {
 public:
  using V = hn::Vec<D>;
  // A velocity, or its integral.
  using State = DualVector<D>;

  HWY_INLINE SpatialSystem(const FlightModel& model, std::span<TrialFlight*> trials)
      : launch_(LoadLaunchVelocities(D(), trials)), model_(model) {}

  HWY_INLINE State Launch() const { return launch_; }

  // The acceleration. `rate` becomes the share of the airspeed that is lost in a second.
  HWY_INLINE State Slope(const State& velocity, V& rate) const {
    rate =
        DragRate(model_, hn::Sqrt(SquaredAirspeed(velocity)), 1.0) + hn::Set(D(), model_.damping);
    return Acceleration(model_, velocity);
  }

  // The squared length of a difference of two states.
  HWY_INLINE V SquaredLength(const State& state) const {
    return Inner(ValueOf(state), ValueOf(state));
  }
  HWY_INLINE V SquaredAirspeed(const State& velocity) const {
    const Triple<V> air = ValueOf(velocity) - Broadcast(D(), model_.wind);
    return Inner(air, air);
  }
  // The squared length in world space of a position at `time`, or of a velocity if that is 1.
  HWY_INLINE V SquaredInWorld(const State& state, V /*time*/) const { return SquaredLength(state); }

  HWY_INLINE void Report(const State& position, const State& velocity,
                         std::span<TrialFlight*> trials) const {
    for (std::size_t lane = 0; lane < trials.size(); ++lane) {
      ReadLane(position, lane, trials[lane]->position, trials[lane]->jacobian);
      ReadLane(velocity, lane, trials[lane]->velocity, trials[lane]->jacobian_rate);
    }
  }

 private:
  State launch_;
  const FlightModel& model_;
};

// base + h (weights . terms), over the first `count` terms.
template <class State, class V>
HWY_INLINE State Advanced(const State& base, V h, const double* weights,
                          const std::array<State, kStages>& terms, int count) {
  State sum = base;
#pragma GCC unroll 7
  for (int i = 0; i < count; ++i) {
    if (weights[i] != 0) sum = sum + Scaled(terms[i], Scaled(h, weights[i]));
  }
  return sum;
}

// Where the airspeed passes near zero, as at the top of a steep shot, the drag is not smooth and
// both orders of the method can agree on a wrong answer. With G the gravity that is felt in the
// air, the velocity is then off by up to drag |G|^2 h^3 / 400, and by less the farther the airspeed
// stays from zero. `airspeeds` is the sum of its squares at both ends of the step, and `pull` is
// |G|.
template <class D>
HWY_INLINE hn::Vec<D> SquaredKinkError(D d, double drag, double pull, hn::Vec<D> airspeeds,
                                       hn::Vec<D> h) {
  const auto gained = Scaled(h * h, pull * pull);
  const auto nearness = gained / (gained + Scaled(airspeeds, 2) + hn::Set(d, kTiny));
  const auto error = Scaled(gained * h, drag / 100) * nearness * nearness;
  return error * error;
}

// `trials` fit into one vector. Each lane takes its own steps, and stands still once it has
// arrived.
template <template <class> class System, class D>
void FlyContinuous(D d, const FlightModel& model, std::span<TrialFlight*> trials,
                   const Budget& budget) {
  using V = hn::Vec<D>;
  using State = typename System<D>::State;
  const auto splat = [d](double value) HWY_ATTR { return hn::Set(d, value); };
  const System<D> system(model, trials);
  const double pull = Length(model.gravity_in_air());
  const V end = LoadTrials(d, trials, [](const TrialFlight& trial) { return trial.time; });
  // What the estimated error of one step may be, as a share of the path. The estimate is that of
  // the lower order, so the real error of a whole flight is of about this size too.
  const V tolerance = LoadTrials(d, trials, [](const TrialFlight& trial) {
    return trial.coarse ? kCoarseTrialError : kFineTrialError;
  });

  // `{}` would not do: Highway's NEON vectors have a constructor that leaves them as they are.
  const auto zero = std::bit_cast<State>(std::array<char, sizeof(State)>{});
  State velocity = system.Launch();
  State position = zero;
  std::array<State, kStages> states;
  std::array<State, kStages> slopes;
  V rate = splat(0);
  slopes[0] = system.Slope(velocity, rate);
  const V terminal_rate = splat(model.drag * model.terminal_airspeed + kTiny);
  V h = hn::IfThenElse(tolerance > splat(kFineTrialError), splat(0.8), splat(0.3)) /
        (rate + terminal_rate);
  V left = end;
  // The squared distance from the launch, at its greatest.
  V reach = splat(0);
  V steps = splat(0);
  for (int step = 0; step <= kMaxTrialWork / kRungeKuttaWork && !budget.cancelled(); ++step) {
    const auto flying = left > splat(0);
    if (hn::AllFalse(d, flying)) break;
    steps = steps + hn::IfThenElseZero(flying, splat(1));
    // The method is stable up to about 3.3 / (2 rate).
    h = hn::Min(hn::Min(h, left), splat(1.25) / hn::Max(rate, terminal_rate));
    states[0] = velocity;
    V next_rate = rate;
#pragma GCC unroll 7
    for (int stage = 1; stage < kStages; ++stage) {
      states[stage] = Advanced(velocity, h, kStageWeights[stage].data(), slopes, stage);
      slopes[stage] = system.Slope(states[stage], next_rate);
    }
    const State& next_velocity = states.back();
    const State next_position =
        Advanced(position, h, kStageWeights.back().data(), states, kStages - 1);

    // An error of the velocity keeps moving the end of the flight until drag has damped it out,
    // which takes about this long.
    const V memory = hn::Min(left, splat(2) / (next_rate + splat(kTiny)));
    const V airspeeds = system.SquaredAirspeed(velocity) + system.SquaredAirspeed(next_velocity);
    const V error =
        system.SquaredLength(Advanced(zero, h * memory, kErrorWeights.data(), slopes, kStages)) +
        system.SquaredLength(Advanced(zero, h, kErrorWeights.data(), states, kStages)) +
        SquaredKinkError(d, model.drag, pull, airspeeds, h) * memory * memory;
    // The squared length of the whole path, estimated on the low side.
    const V next_reach = hn::Max(reach, system.SquaredInWorld(next_position, end - left + h));
    const V ahead = hn::Min(left - h, memory) * splat(0.25);
    const V path = next_reach + system.SquaredInWorld(next_velocity, splat(1)) * ahead * ahead;
    const V excess = error / (path * (tolerance * tolerance) + splat(kTiny));

    const auto accepted = hn::And(flying, excess <= splat(1));
    velocity = Select(accepted, Flushed(next_velocity), velocity);
    position = Select(accepted, next_position, position);
    slopes[0] = Select(accepted, Flushed(slopes.back()), slopes[0]);
    rate = hn::IfThenElse(accepted, next_rate, rate);
    reach = hn::IfThenElse(accepted, next_reach, reach);
    left = hn::IfThenElse(accepted, left - h, left);
    // The usual rule divides h by the fifth root of the error, which is the tenth root of `excess`.
    // This divisor is a little above that, and needs only square roots.
    h = h * splat(0.9) / (splat(0.2) + splat(0.8) * hn::Sqrt(hn::Sqrt(hn::Sqrt(excess))));
  }

  system.Report(position, velocity, trials);
  const LaneArray reaches = Spilled(d, reach);
  const LaneArray step_counts = Spilled(d, steps);
  for (std::size_t lane = 0; lane < trials.size(); ++lane) {
    trials[lane]->reach = std::sqrt(reaches[lane]);
    trials[lane]->capped = false;
    trials[lane]->work = static_cast<std::int64_t>(step_counts[lane]) * kRungeKuttaWork;
  }
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_TRIAL_CONTINUOUS_INL_H_
