// One vector of continuous trial flights through drag.
//
// Seen from the moving air, a flight stays in the plane of its launch velocity and of gravity, G.
// Let the launch have the velocity z0 along G and the squared speed q across it. With `share` the
// part of the latter that is left, and z the velocity along G,
//   rate = drag sqrt(share^2 q + z^2) + damping,  share' = -rate share,  z' = |G| - rate z.
// These two numbers, their integrals, and the derivatives of all four by q and z0 give the end of
// the flight and its whole 3 by 3 sensitivity.
#if defined(VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
#undef VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
#else
#define VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>

#include "dynamics/trial_flight.h"
#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// The cost of a step, in steps of a rule.
inline constexpr int kCurveStepWork = 8;

// Dormand and Prince's pair of orders 5 and 4. The last row of stages is also the step's weights.
inline constexpr int kStages = 7;
inline constexpr std::array<std::array<double, kStages - 1>, kStages> kStageWeights = {{
    {},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
}};
inline constexpr std::array<double, kStages> kErrorWeights = {
    71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40};

template <class D>
struct Planar {
  Dual<D, 2> share;
  Dual<D, 2> z;
};

template <class D>
HWY_INLINE Planar<D> Select(hn::Mask<D> mask, const Planar<D>& yes, const Planar<D>& no) {
  return {Select(mask, yes.share, no.share), Select(mask, yes.z, no.z)};
}

// base + h (weights . terms), over the first `count` terms.
template <class D>
HWY_INLINE Planar<D> Advanced(const Planar<D>& base, hn::Vec<D> h, const double* weights,
                              const std::array<Planar<D>, kStages>& terms, int count) {
  Planar<D> sum = base;
#pragma GCC unroll 7
  for (int i = 0; i < count; ++i) {
    if (weights[i] == 0) continue;
    const auto weight = h * hn::Set(D(), weights[i]);
    sum = {sum.share + Scaled(terms[i].share, weight), sum.z + Scaled(terms[i].z, weight)};
  }
  return sum;
}

template <class D>
class CurveLanes {
 public:
  using V = hn::Vec<D>;

  HWY_INLINE CurveLanes(const FlightModel& model, std::span<TrialFlight*> trials)
      : model_(model),
        down_(Unit(model.gravity_in_air(), {})),
        pull_(Length(model.gravity_in_air())) {
    Triple<LaneArray> across;
    LaneArray along;
    LaneArray time;
    LaneArray tolerance;
    for (std::size_t lane = 0; lane < hn::Lanes(D()); ++lane) {
      const TrialFlight& trial = *trials[std::min(lane, trials.size() - 1)];
      const Vec3 level = AcrossOf(trial);
      across.x[lane] = level.x;
      across.y[lane] = level.y;
      across.z[lane] = level.z;
      along[lane] = Dot(trial.launch_velocity - model.wind, down_);
      time[lane] = trial.time;
      tolerance[lane] = trial.coarse ? kCoarseTrialError : kFineTrialError;
    }
    across_ = {Load(across.x), Load(across.y), Load(across.z)};
    square_ = DualOf<D, 2>(Inner(across_, across_), 0);
    velocity_ = {DualOf<D, 2>(Splat(1)), DualOf<D, 2>(Load(along), 1)};
    position_ = {DualOf<D, 2>(Splat(0)), DualOf<D, 2>(Splat(0))};
    end_ = Load(time);
    tolerance_ = Load(tolerance);
  }

  // Each lane takes its own steps, and stands still once it has arrived.
  HWY_INLINE void Fly() {
    const Planar<D> nothing = position_;
    std::array<Planar<D>, kStages> states;
    std::array<Planar<D>, kStages> slopes;
    V rate = Splat(0);
    slopes[0] = Slope(velocity_, rate);
    const V terminal_rate = Splat(model_.drag * model_.terminal_airspeed + kTiny);
    V h = hn::IfThenElse(tolerance_ > Splat(kFineTrialError), Splat(0.8), Splat(0.3)) /
          (rate + terminal_rate);
    V left = end_;
    for (int tries = 0; tries <= kMaxTrialWork / kCurveStepWork; ++tries) {
      const auto flying = left > Splat(0);
      if (hn::AllFalse(D(), flying)) break;
      tries_ = tries_ + hn::IfThenElseZero(flying, Splat(1));
      // The method is stable up to about 3.3 / (2 rate).
      h = hn::Min(hn::Min(h, left), Splat(1.25) / hn::Max(rate, terminal_rate));
      states[0] = velocity_;
      V next_rate = rate;
#pragma GCC unroll 7
      for (int stage = 1; stage < kStages; ++stage) {
        states[stage] = Advanced(velocity_, h, kStageWeights[stage].data(), slopes, stage);
        slopes[stage] = Slope(states[stage], next_rate);
      }
      const Planar<D>& velocity = states.back();
      const Planar<D> position =
          Advanced(position_, h, kStageWeights.back().data(), states, kStages - 1);

      // An error of the velocity goes on moving the end until the drag has worn it off.
      const V memory = hn::Min(left, Splat(2) / (next_rate + Splat(kTiny)));
      const V error =
          SquareOf(Advanced(nothing, h * memory, kErrorWeights.data(), slopes, kStages)) +
          SquareOf(Advanced(nothing, h, kErrorWeights.data(), states, kStages)) +
          SquaredKinkError(velocity_, velocity, h) * memory * memory;
      const V farthest = hn::Max(farthest_, SquareInWorld(position, end_ - left + h));
      const V ahead = hn::Min(left - h, memory) * Splat(0.25);
      const V path = farthest + SquareInWorld(velocity, Splat(1)) * ahead * ahead;
      const V excess = error / (path * (tolerance_ * tolerance_) + Splat(kTiny));

      const auto accepted = hn::And(flying, excess <= Splat(1));
      velocity_ =
          Select(accepted, Planar<D>{Flushed(velocity.share), Flushed(velocity.z)}, velocity_);
      position_ = Select(accepted, position, position_);
      slopes[0] = Select(
          accepted, Planar<D>{Flushed(slopes.back().share), Flushed(slopes.back().z)}, slopes[0]);
      rate = hn::IfThenElse(accepted, next_rate, rate);
      farthest_ = hn::IfThenElse(accepted, farthest, farthest_);
      left = hn::IfThenElse(accepted, left - h, left);
      // The divisor is a little above the tenth root of `excess`, which is a squared error.
      h = h * Splat(0.9) / (Splat(0.2) + Splat(0.8) * hn::Sqrt(hn::Sqrt(hn::Sqrt(excess))));
    }
  }

  HWY_INLINE void Report(std::span<TrialFlight*> trials) const {
    const Spill position = SpillOf(position_);
    const Spill velocity = SpillOf(velocity_);
    const LaneArray farthest = Spilled(D(), farthest_);
    const LaneArray tries = Spilled(D(), tries_);
    for (std::size_t lane = 0; lane < trials.size(); ++lane) {
      TrialFlight& trial = *trials[lane];
      const Vec3 across = AcrossOf(trial);
      trial.position = InAir(position, lane, across, trial.jacobian) + model_.wind * trial.time;
      trial.velocity = InAir(velocity, lane, across, trial.jacobian_rate) + model_.wind;
      trial.reach = std::sqrt(farthest[lane]);
      trial.capped = false;
      trial.work = static_cast<std::int64_t>(tries[lane]) * kCurveStepWork;
    }
  }

 private:
  // For `share` and then for z: the value, the derivative by q, the derivative by z0.
  using Spill = std::array<LaneArray, 6>;

  static HWY_INLINE V Splat(double value) { return hn::Set(D(), value); }
  static HWY_INLINE V Load(const LaneArray& lanes) { return hn::LoadU(D(), lanes.data()); }

  static HWY_INLINE Spill SpillOf(const Planar<D>& p) {
    const D d;
    return {Spilled(d, p.share.value), Spilled(d, p.share.by[0]), Spilled(d, p.share.by[1]),
            Spilled(d, p.z.value),     Spilled(d, p.z.by[0]),     Spilled(d, p.z.by[1])};
  }

  HWY_INLINE Vec3 AcrossOf(const TrialFlight& trial) const {
    return Across(trial.launch_velocity - model_.wind, down_);
  }

  HWY_INLINE Planar<D> Slope(const Planar<D>& v, V& rate) const {
    const auto airspeed = SquareRoot(v.share * v.share * square_ + v.z * v.z);
    const auto loss = Shifted(Scaled(airspeed, -model_.drag), -model_.damping);
    rate = hn::Neg(loss.value);
    return {loss * v.share, Shifted(loss * v.z, pull_)};
  }

  HWY_INLINE V SquareOf(const Planar<D>& p) const {
    return p.share.value * p.share.value * square_.value + p.z.value * p.z.value;
  }

  // Where the airspeed passes near zero, as at the top of a steep shot, the drag is not smooth and
  // the pair can agree on a wrong answer. The velocity is then off by up to drag |G|^2 h^3 / 400,
  // and by less the farther the airspeed stays from zero.
  HWY_INLINE V SquaredKinkError(const Planar<D>& from, const Planar<D>& to, V h) const {
    const V gained = h * h * Splat(pull_ * pull_);
    const V nearness =
        gained / (gained + Splat(2) * (SquareOf(from) + SquareOf(to)) + Splat(kTiny));
    const V error = gained * h * Splat(model_.drag / 100) * nearness * nearness;
    return error * error;
  }

  // The squared length of `p` with `winds` times the wind added.
  HWY_INLINE V SquareInWorld(const Planar<D>& p, V winds) const {
    const Triple<V> sum = across_ * p.share.value + Broadcast(D(), down_) * p.z.value +
                          Broadcast(D(), model_.wind) * winds;
    return Inner(sum, sum);
  }

  HWY_INLINE Vec3 InAir(const Spill& p, std::size_t lane, const Vec3& across, Matrix& by) const {
    const double share = p[0][lane];
    const Vec3 by_across = (across * p[1][lane] + down_ * p[4][lane]) * 2;
    const Vec3 by_along = across * p[2][lane] + down_ * (p[5][lane] - share);
    by = {Vec3{share, 0, 0} + by_across * across.x + by_along * down_.x,
          Vec3{0, share, 0} + by_across * across.y + by_along * down_.y,
          Vec3{0, 0, share} + by_across * across.z + by_along * down_.z};
    return across * share + down_ * p[3][lane];
  }

  Triple<V> across_;
  Dual<D, 2> square_;
  Planar<D> velocity_;
  Planar<D> position_;
  V end_;
  // What one step's estimated error may be, as a share of the path. The estimate is that of the
  // lower order, so a whole flight's real error is of about this size too.
  V tolerance_;
  V farthest_ = Splat(0);
  V tries_ = Splat(0);
  const FlightModel& model_;
  // Zero without gravity.
  Vec3 down_;
  double pull_;
};

// `probes` fit into one vector.
template <class D>
void FlyCurve(D /*d*/, const FlightModel& model, std::span<TrialFlight*> trials) {
  CurveLanes<D> lanes(model, trials);
  lanes.Fly();
  lanes.Report(trials);
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
