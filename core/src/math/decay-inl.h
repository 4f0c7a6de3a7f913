// The Decay of elementary.h in each lane.
#if defined(VORHALT_MATH_DECAY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_MATH_DECAY_INL_H_
#undef VORHALT_MATH_DECAY_INL_H_
#else
#define VORHALT_MATH_DECAY_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "math/lanes-inl.h"
#include "math/series.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
struct DecayLanes {
  hn::Vec<D> left;
  hn::Vec<D> first;
  hn::Vec<D> second;
};

// For x >= 0. `left` stays above 1e-87, so that its products are never subnormal.
template <class D>
HWY_INLINE DecayLanes<D> DecayOver(D d, hn::Vec<D> x) {
  using V = hn::Vec<D>;
  const V one = hn::Set(d, 1.0);
  // What the rest gives without damping.
  if (hn::AllTrue(d, x == hn::Zero(d))) return {one, one, hn::Set(d, kExpTailTerms[0])};
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const V rounder = hn::Set(d, 0x1.8p52);
  const V exponent = hn::Neg(hn::Min(x, hn::Set(d, 200.0)));
  const V rounded = exponent * hn::Set(d, 1 / kLog2High) + rounder;
  const V twos = rounded - rounder;
  const V rest = (exponent - twos * hn::Set(d, kLog2High)) - twos * hn::Set(d, kLog2Low);

  const V square = rest * rest;
  V even = hn::Set(d, kExpTailTerms[kExpTailTerms.size() - 2]);
  V odd = hn::Set(d, kExpTailTerms.back());
#pragma GCC unroll 6
  for (std::size_t i = kExpTailTerms.size() - 2; i > 0; i -= 2) {
    even = even * square + hn::Set(d, kExpTailTerms[i - 2]);
    odd = odd * square + hn::Set(d, kExpTailTerms[i - 1]);
  }
  const V tail = even + odd * rest;

  const hn::Rebind<std::uint64_t, D> bits;
  const V power =
      hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(bits, rounded) + hn::Set(bits, 1023)));
  const V left = power * (one + (rest + square * tail));
  const auto small = twos == hn::Zero(d);
  const V inverse = one / hn::Max(x, hn::Set(d, 0.25));
  const V first = hn::IfThenElse(small, one - x * tail, (one - left) * inverse);
  return {left, first, hn::IfThenElse(small, tail, (one - first) * inverse)};
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_MATH_DECAY_INL_H_
