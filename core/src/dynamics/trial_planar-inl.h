// The equations of motion for plain drag, reduced from three dimensions to two.
//
// Seen from the moving air, such a flight stays in the plane of its launch velocity and of the
// gravity G that is felt there. Let the launch have the velocity z0 along G and the squared speed q
// across it. With `share` the part of the speed across G that is left, and z the velocity along G,
//   rate = drag sqrt(share^2 q + z^2) + damping,  share' = -rate share,  z' = |G| - rate z.
// These two numbers, their integrals, and the derivatives of all four by q and z0 give the end of
// the flight and its whole 3 by 3 Jacobian.
#if defined(VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
#undef VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
#else
#define VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <span>

#include "dynamics/dynamics-inl.h"
#include "dynamics/trial_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
struct Planar {
  Dual<D, 2> share;
  Dual<D, 2> z;
};

template <class D>
HWY_INLINE Planar<D> operator+(const Planar<D>& a, const Planar<D>& b) {
  return {a.share + b.share, a.z + b.z};
}

template <class D>
HWY_INLINE Planar<D> Scaled(const Planar<D>& a, hn::Vec<D> factor) {
  return {Scaled(a.share, factor), Scaled(a.z, factor)};
}

template <class D>
HWY_INLINE Planar<D> Flushed(const Planar<D>& a) {
  return {Flushed(a.share), Flushed(a.z)};
}

template <class D>
HWY_INLINE Planar<D> Select(hn::Mask<D> mask, const Planar<D>& yes, const Planar<D>& no) {
  return {Select(mask, yes.share, no.share), Select(mask, yes.z, no.z)};
}

// Its functions are those of SpatialSystem in trial_continuous-inl.h.
template <class D>
class PlanarSystem {
 public:
  using V = hn::Vec<D>;
  using State = Planar<D>;

  static constexpr Features kSupports = {Feature::kDrag, Feature::kDamping};

  HWY_INLINE PlanarSystem(const FlightModel& model, std::span<TrialFlight*> trials)
      : model_(model),
        down_(Unit(model.gravity_in_air(), {})),
        pull_(Length(model.gravity_in_air())) {
    const Triple<V> air = ValueOf(LoadLaunchVelocities(D(), trials)) - Broadcast(D(), model.wind);
    along_ = Inner(air, Broadcast(D(), down_));
    across_ = air - Broadcast(D(), down_) * along_;
    square_ = DualOf<D, 2>(Inner(across_, across_), 0);
  }

  HWY_INLINE State Launch() const {
    return {DualOf<D, 2>(hn::Set(D(), 1.0)), DualOf<D, 2>(along_, 1)};
  }

  HWY_INLINE State Slope(const State& v, V& rate) const {
    const auto airspeed = SquareRoot(v.share * v.share * square_ + v.z * v.z);
    const auto minus_rate = Shifted(DragRate(model_, airspeed, -1.0), -model_.damping);
    rate = hn::Neg(minus_rate.value);
    return {minus_rate * v.share, Shifted(minus_rate * v.z, pull_)};
  }

  HWY_INLINE V SquaredLength(const State& p) const {
    return p.share.value * p.share.value * square_.value + p.z.value * p.z.value;
  }
  HWY_INLINE V SquaredAirspeed(const State& velocity) const { return SquaredLength(velocity); }
  HWY_INLINE V SquaredInWorld(const State& p, V time) const {
    const Triple<V> sum = across_ * p.share.value + Broadcast(D(), down_) * p.z.value +
                          Broadcast(D(), model_.wind) * time;
    return Inner(sum, sum);
  }

  HWY_INLINE void Report(const State& position, const State& velocity,
                         std::span<TrialFlight*> trials) const {
    const Arrays positions = ArraysOf(position);
    const Arrays velocities = ArraysOf(velocity);
    for (std::size_t lane = 0; lane < trials.size(); ++lane) {
      TrialFlight& trial = *trials[lane];
      const Vec3 across = LaneOf(D(), across_, lane);
      trial.position = InSpace(positions, lane, across, trial.jacobian) + model_.wind * trial.time;
      trial.velocity = InSpace(velocities, lane, across, trial.jacobian_rate) + model_.wind;
    }
  }

 private:
  // For `share` and then for z: the value, the derivative by q, the derivative by z0.
  using Arrays = std::array<LaneArray, 6>;

  static HWY_INLINE Arrays ArraysOf(const State& p) {
    const D d;
    return {Spilled(d, p.share.value), Spilled(d, p.share.by[0]), Spilled(d, p.share.by[1]),
            Spilled(d, p.z.value),     Spilled(d, p.z.by[0]),     Spilled(d, p.z.by[1])};
  }

  // The vector share across + z down, still relative to the air. Its Jacobian follows by the chain
  // rule: the gradient of q by the launch velocity is 2 across, and that of z0 is down.
  HWY_INLINE Vec3 InSpace(const Arrays& p, std::size_t lane, const Vec3& across,
                          Matrix& jacobian) const {
    const double share = p[0][lane];
    const Vec3 by_across = (across * p[1][lane] + down_ * p[4][lane]) * 2;
    const Vec3 by_along = across * p[2][lane] + down_ * (p[5][lane] - share);
    jacobian = {Vec3{share, 0, 0} + by_across * across.x + by_along * down_.x,
                Vec3{0, share, 0} + by_across * across.y + by_along * down_.y,
                Vec3{0, 0, share} + by_across * across.z + by_along * down_.z};
    return across * share + down_ * p[3][lane];
  }

  // The launch velocity through the air, across and along G, and q.
  Triple<V> across_;
  V along_;
  Dual<D, 2> square_;
  const FlightModel& model_;
  // The direction of G, or zero without gravity, and its length.
  Vec3 down_;
  double pull_;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_TRIAL_PLANAR_INL_H_
