// Continuous flights through plain drag, as integrals. Unlike the stages of a Runge-Kutta step, the
// nodes of an integral do not wait for each other, which makes this the faster way in SIMD lanes.
//
// Let u be the velocity through the air and G the gravity that is felt there, so that u' = G -
// (drag |u| + damping) u. Take the integrating factor w, with w' = (drag |u| + damping) w and w = 1
// at the launch, and the new variable m with m' = w. Then (w u)' = w G, so w u = u0 + m G, and
//   w^2 = 1 + 2 int (drag |u0 + m G| + damping w) dm,
//   time = int dm / w,  position = int (u0 + m G) / w^2 dm.
// The code calls m the clock and w its pace. Gauss-Legendre quadrature takes these integrals over
// one panel after another. Its error falls as a power of the distance from the panel to the nearest
// complex zero of |u0 + m G| or of w, and that sets the length of each panel.
#if defined(VORHALT_DYNAMICS_QUADRATURE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_DYNAMICS_QUADRATURE_INL_H_
#undef VORHALT_DYNAMICS_QUADRATURE_INL_H_
#else
#define VORHALT_DYNAMICS_QUADRATURE_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

#include "dynamics/dynamics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// Gauss and Legendre's rule on 0..1.
inline constexpr std::size_t kNodes = 6;
using NodeArray = std::array<double, kNodes>;
inline constexpr NodeArray kNodePlaces = {0.03376524289842399, 0.16939530676686773,
                                          0.38069040695840156, 0.6193095930415985,
                                          0.8306046932331322,  0.966234757101576};
inline constexpr NodeArray kNodeWeights = {0.08566224618958517, 0.1803807865240693,
                                           0.23395696728634552, 0.23395696728634552,
                                           0.1803807865240693,  0.08566224618958517};

// Row i integrates the polynomial through the nodes from 0 to node i.
inline constexpr std::array<NodeArray, kNodes> kPartialWeights = [] {
  std::array<NodeArray, kNodes> weights = {};
  for (std::size_t cell = 0; cell < kNodes * kNodes * kNodes; ++cell) {
    const std::size_t end = cell / (kNodes * kNodes);
    const std::size_t node = cell / kNodes % kNodes;
    const double x = kNodePlaces[end] * kNodePlaces[cell % kNodes];
    double term = kNodePlaces[end] * kNodeWeights[cell % kNodes];
    for (const double other : kNodePlaces) {
      if (other != kNodePlaces[node]) term *= (x - other) / (kNodePlaces[node] - other);
    }
    weights[end][node] += term;
  }
  return weights;
}();

// The force law as seen from the moving air, where there is no wind.
struct AirFrame : ForceLaw {
  // The length of gravity.
  double pull;
};

// Flies through the air from the origin. The numbers carry their derivatives by two inputs.
template <class D>
class Quadrature {
 public:
  using V = hn::Vec<D>;
  using Real = Dual<D, 2>;

  HWY_INLINE Quadrature(const AirFrame& air, const Triple<Real>& launch)
      : launch_(launch),
        square_(Inner(launch, launch)),
        along_(Scaled(launch.x, air.gravity.x) + Scaled(launch.y, air.gravity.y) +
               Scaled(launch.z, air.gravity.z)),
        air_(air) {}

  // Flies the `wanted` lanes until their clocks show `end`, and returns those that got there.
  HWY_INLINE hn::Mask<D> Fly(hn::Mask<D> wanted, V end) {
    V left = hn::IfThenElseZero(wanted, end);
    for (int panel = 0; panel < kMaxPanels && !hn::AllFalse(D(), left > Splat(0)); ++panel) {
      const V length = hn::IfThenElseZero(left > Splat(0), hn::Min(left, LongestPanel()));
      CrossPanel(length);
      left = left - length;
    }
    return hn::And(wanted, left == Splat(0));
  }

  HWY_INLINE const Real& time() const { return time_; }
  HWY_INLINE Triple<Real> Position() const { return launch_ * glide_ + TimesGravity(fall_); }

  // Through the air. `pace` becomes w.
  HWY_INLINE Triple<Real> Velocity(V& pace) const {
    const Real slowness = InverseRoot(pace_square_);
    pace = pace_square_.value * slowness.value;
    return launch_ * slowness + TimesGravity(Scaled(slowness, clock_));
  }

 private:
  static constexpr int kMaxPanels = 14;
  // The least sum of the distances from a panel's ends to a zero of |u0 + m G|, in panel lengths.
  static constexpr double kClearance = 1.75;
  // The longest panel, as a multiple of the distance back to the zero of w.
  static constexpr double kGrowth = 1.65;
  // With damping, w appears in its own integral, and is found by fixed-point iteration. On a panel
  // over which damping adds no more than half to w, the error after n rounds is 2^-n / n!.
  static constexpr int kSubstitutions = 8;

  static HWY_INLINE V Splat(double value) { return hn::Set(D(), value); }
  static HWY_INLINE Real Zero() { return DualOf<D, 2>(Splat(0)); }

  static HWY_INLINE Real InverseRoot(const Real& x) {
    const V value = Splat(1) / hn::Sqrt(x.value);
    return Chained(x, value, value * value * value * Splat(-0.5));
  }

  static HWY_INLINE Real Sum(const NodeArray& weights, const std::array<Real, kNodes>& terms) {
    Real sum = Scaled(terms[0], weights[0]);
#pragma GCC unroll 6
    for (std::size_t i = 1; i < kNodes; ++i) sum = sum + Scaled(terms[i], weights[i]);
    return sum;
  }

  HWY_INLINE Triple<Real> TimesGravity(const Real& x) const {
    return {Scaled(x, air_.gravity.x), Scaled(x, air_.gravity.y), Scaled(x, air_.gravity.z)};
  }

  // |u0 + m G|^2.
  HWY_INLINE Real SquareAt(V clock) const {
    Real sum = square_ + Scaled(along_, clock + clock);
    sum.value = hn::Max(sum.value + clock * clock * Splat(air_.pull * air_.pull), Splat(0));
    return sum;
  }

  HWY_INLINE V LongestPanel() const {
    const V size = hn::Sqrt(SquareAt(clock_).value);
    const double pull = air_.pull + kTiny;
    const V down = along_.value * Splat(1 / pull) + clock_ * Splat(air_.pull);
    const V by_turn =
        (down + size * Splat(kClearance)) * Splat(2 / (kClearance * kClearance - 1) / pull);
    V growth = size * Splat(2 * air_.drag / kGrowth) + Splat(kTiny);
    if (air_.damping > 0) growth = growth + hn::Sqrt(pace_square_.value) * Splat(2 * air_.damping);
    return hn::Min(by_turn, pace_square_.value / growth);
  }

  // Integrates over the next panel.
  HWY_INLINE void CrossPanel(V length) {
    std::array<V, kNodes> clocks;
    std::array<Real, kNodes> by_drag;
    // The derivative of w^2, times the length of the panel.
    std::array<Real, kNodes> slopes;
    std::array<Real, kNodes> squares;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kNodes; ++i) {
      clocks[i] = clock_ + length * Splat(kNodePlaces[i]);
      by_drag[i] = DragRate(air_, SquareRoot(SquareAt(clocks[i])), length + length);
      slopes[i] = by_drag[i];
    }
    for (int round = air_.damping > 0 ? kSubstitutions : 0;; --round) {
#pragma GCC unroll 6
      for (std::size_t i = 0; i < kNodes; ++i) {
        squares[i] = pace_square_ + Sum(kPartialWeights[i], slopes);
      }
      if (round == 0) break;
      for (std::size_t i = 0; i < kNodes; ++i) {
        slopes[i] = by_drag[i] + Scaled(SquareRoot(squares[i]), length * Splat(2 * air_.damping));
      }
    }
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kNodes; ++i) {
      const Real slowness = InverseRoot(squares[i]);
      const Real passed = Scaled(slowness, length * Splat(kNodeWeights[i]));
      const Real glided = passed * slowness;
      time_ = time_ + passed;
      glide_ = glide_ + glided;
      fall_ = fall_ + Scaled(glided, clocks[i]);
    }
    pace_square_ = pace_square_ + Sum(kNodeWeights, slopes);
    clock_ = clock_ + length;
  }

  Triple<Real> launch_;
  // u0.u0 and u0.G.
  Real square_;
  Real along_;
  V clock_ = Splat(0);
  Real pace_square_ = DualOf<D, 2>(Splat(1));
  Real time_ = Zero();
  // The position is glide_ u0 + fall_ G.
  Real glide_ = Zero();
  Real fall_ = Zero();
  const AirFrame& air_;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_DYNAMICS_QUADRATURE_INL_H_
