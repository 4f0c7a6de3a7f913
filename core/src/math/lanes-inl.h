// Numbers in SIMD lanes, one shot to a lane: bare vectors, dual numbers that also carry
// derivatives, and 3D vectors of either. scalar.h has the same operations on plain doubles. Highway
// includes this file once for each instruction set.
#if defined(VORHALT_MATH_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_MATH_LANES_INL_H_
#undef VORHALT_MATH_LANES_INL_H_
#else
#define VORHALT_MATH_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "math/scalar.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The most doubles in a vector of any x86-64 instruction set.
inline constexpr int kMaxLanes = 8;
using AllLanes = hn::CappedTag<double, kMaxLanes>;
using OneLane = hn::CappedTag<double, 1>;

template <class V, class D = hn::DFromV<V>>
HWY_INLINE V Scaled(V x, double factor) {
  return x * hn::Set(D(), factor);
}

// A dual number, for forward-mode automatic differentiation: a value in each lane, and its
// derivatives by kInputs inputs.
template <class D, int kInputs>
struct Dual {
  hn::Vec<D> value;
  std::array<hn::Vec<D>, kInputs> by;
};

#define VORHALT_EACH_INPUT _Pragma("GCC unroll 4") for (int i = 0; i < kInputs; ++i)

// `input` is the one that this number is, or -1 for a constant.
template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> DualOf(hn::Vec<D> value, int input = -1) {
  Dual<D, kInputs> out;
  out.value = value;
  VORHALT_EACH_INPUT out.by[i] = hn::Set(D(), i == input ? 1.0 : 0.0);
  return out;
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> operator+(Dual<D, kInputs> a, const Dual<D, kInputs>& b) {
  a.value = a.value + b.value;
  VORHALT_EACH_INPUT a.by[i] = a.by[i] + b.by[i];
  return a;
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> operator*(Dual<D, kInputs> a, const Dual<D, kInputs>& b) {
  VORHALT_EACH_INPUT a.by[i] = a.by[i] * b.value + a.value * b.by[i];
  a.value = a.value * b.value;
  return a;
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> operator-(Dual<D, kInputs> a, const Dual<D, kInputs>& b) {
  a.value = a.value - b.value;
  VORHALT_EACH_INPUT a.by[i] = a.by[i] - b.by[i];
  return a;
}

// The chain rule: `value` is f(a) and `slope` is f'(a).
template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Chained(Dual<D, kInputs> a, hn::Vec<D> value, hn::Vec<D> slope) {
  a.value = value;
  VORHALT_EACH_INPUT a.by[i] = a.by[i] * slope;
  return a;
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Scaled(const Dual<D, kInputs>& a, hn::Vec<D> factor) {
  return Chained(a, a.value * factor, factor);
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Scaled(const Dual<D, kInputs>& a, double factor) {
  return Scaled(a, hn::Set(D(), factor));
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Shifted(Dual<D, kInputs> a, double offset) {
  a.value = a.value + hn::Set(D(), offset);
  return a;
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Reciprocal(const Dual<D, kInputs>& a) {
  const auto value = hn::Set(D(), 1.0) / a.value;
  return Chained(a, value, hn::Neg(value * value));
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> SquareRoot(const Dual<D, kInputs>& a) {
  const auto value = hn::Sqrt(a.value);
  return Chained(a, value, hn::Set(D(), 0.5) / hn::Max(value, hn::Set(D(), kTiny)));
}

template <class D, int kInputs>
HWY_INLINE hn::Mask<D> Exceeds(const Dual<D, kInputs>& a, double limit) {
  return a.value > hn::Set(D(), limit);
}

template <class D, int kInputs>
HWY_INLINE bool Any(const Dual<D, kInputs>& /*like*/, hn::Mask<D> mask) {
  return !hn::AllFalse(D(), mask);
}

template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Select(hn::Mask<D> mask, Dual<D, kInputs> yes,
                                   const Dual<D, kInputs>& no) {
  yes.value = hn::IfThenElse(mask, yes.value, no.value);
  VORHALT_EACH_INPUT yes.by[i] = hn::IfThenElse(mask, yes.by[i], no.by[i]);
  return yes;
}

// Rounds to zero what has all but decayed, before it slows the processor as a subnormal number.
template <class D, int kInputs>
HWY_INLINE Dual<D, kInputs> Flushed(Dual<D, kInputs> a) {
  const auto floor = hn::Set(D(), 1e-60);
  a.value = (a.value + floor) - floor;
  VORHALT_EACH_INPUT a.by[i] = (a.by[i] + floor) - floor;
  return a;
}

#undef VORHALT_EACH_INPUT

using LaneArray = std::array<double, kMaxLanes>;

// The lanes as an array.
template <class D>
HWY_INLINE LaneArray Spilled(D d, hn::Vec<D> v) {
  LaneArray lanes;
  hn::StoreU(v, d, lanes.data());
  return lanes;
}

// A bit for each lane of the mask. Lane 0 is the lowest bit.
template <class D>
HWY_INLINE std::uint64_t BitsOf(D d, hn::Mask<D> mask) {
  std::array<std::uint8_t, 8> bytes = {};
  hn::StoreMaskBits(d, mask, bytes.data());
  return bytes[0];
}

// A Vec3 of any of these numbers, or of bare SIMD vectors.
template <class Real>
struct Triple {
  Real x;
  Real y;
  Real z;
};

template <class Real>
HWY_INLINE Triple<Real> operator+(const Triple<Real>& a, const Triple<Real>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class Real>
HWY_INLINE Triple<Real> operator-(const Triple<Real>& a, const Triple<Real>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class D>
HWY_INLINE Triple<hn::Vec<D>> Broadcast(D d, const Vec3& v) {
  return {hn::Set(d, v.x), hn::Set(d, v.y), hn::Set(d, v.z)};
}

// Select, for bare SIMD vectors.
template <class Mask, class V>
HWY_INLINE Triple<V> Blend(Mask mask, const Triple<V>& yes, const Triple<V>& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

template <class Real>
HWY_INLINE Triple<Real> operator*(const Triple<Real>& a, const Real& factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

// The values of a vector of dual numbers, and their derivatives by one input.
template <class D, int kInputs>
HWY_INLINE Triple<hn::Vec<D>> ValueOf(const Triple<Dual<D, kInputs>>& a) {
  return {a.x.value, a.y.value, a.z.value};
}

template <class D, int kInputs>
HWY_INLINE Triple<hn::Vec<D>> DerivativeOf(const Triple<Dual<D, kInputs>>& a, int input) {
  return {a.x.by[input], a.y.by[input], a.z.by[input]};
}

template <class D>
HWY_INLINE Vec3 LaneOf(D d, const Triple<hn::Vec<D>>& a, std::size_t lane) {
  return {Spilled(d, a.x)[lane], Spilled(d, a.y)[lane], Spilled(d, a.z)[lane]};
}

// The dot product.
template <class Real>
HWY_INLINE Real Inner(const Triple<Real>& a, const Triple<Real>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Real>
HWY_INLINE Triple<Real> Crossed(const Triple<Real>& a, const Triple<Real>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// For bare SIMD vectors.
template <class V>
HWY_INLINE V Norm(const Triple<V>& a) {
  return hn::Sqrt(Inner(a, a));
}

// No more than Norm(a), and cheaper.
template <class V>
HWY_INLINE V LargestPart(const Triple<V>& a) {
  return hn::Max(hn::Max(hn::Abs(a.x), hn::Abs(a.y)), hn::Abs(a.z));
}

template <class D>
HWY_INLINE Triple<hn::Vec<D>> Normalized(D d, const Triple<hn::Vec<D>>& a) {
  return a * (hn::Set(d, 1.0) / Norm(a));
}

template <class Real>
HWY_INLINE Triple<Real> Flushed(const Triple<Real>& a) {
  return {Flushed(a.x), Flushed(a.y), Flushed(a.z)};
}

// `factor` is a double or a bare SIMD vector.
template <class Real, class Factor>
HWY_INLINE Triple<Real> Scaled(const Triple<Real>& a, Factor factor) {
  return {Scaled(a.x, factor), Scaled(a.y, factor), Scaled(a.z, factor)};
}

template <class Real>
HWY_INLINE Triple<Real> Shifted(const Triple<Real>& a, const Vec3& offset) {
  return {Shifted(a.x, offset.x), Shifted(a.y, offset.y), Shifted(a.z, offset.z)};
}

template <class Mask, class Real>
HWY_INLINE Triple<Real> Select(Mask mask, const Triple<Real>& yes, const Triple<Real>& no) {
  return {Select(mask, yes.x, no.x), Select(mask, yes.y, no.y), Select(mask, yes.z, no.z)};
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_MATH_LANES_INL_H_
