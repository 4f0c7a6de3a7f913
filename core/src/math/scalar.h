// The operations of lanes-inl.h on one double or one Vec3.
//
// A formula that both plain code and SIMD kernels need is written once, with these names, in a file
// that ends in .inc. That file is included in this namespace, and again in Highway's for each
// instruction set. Both then round alike, and so give the same bits.
#ifndef VORHALT_MATH_SCALAR_H_
#define VORHALT_MATH_SCALAR_H_

#include <cmath>

#include "math/vector.h"

namespace vorhalt::internal::scalar {

#define VORHALT_INLINE [[gnu::always_inline]] inline

VORHALT_INLINE double Scaled(double x, double factor) { return x * factor; }
VORHALT_INLINE double Shifted(double x, double offset) { return x + offset; }
VORHALT_INLINE double Reciprocal(double x) { return 1 / x; }
VORHALT_INLINE double SquareRoot(double x) { return std::sqrt(x); }
VORHALT_INLINE bool Exceeds(double x, double limit) { return x > limit; }
VORHALT_INLINE bool Any(double /*like*/, bool mask) { return mask; }
VORHALT_INLINE bool Or(bool a, bool b) { return a || b; }

VORHALT_INLINE Vec3 Scaled(const Vec3& a, double factor) { return a * factor; }
VORHALT_INLINE Vec3 Shifted(const Vec3& a, const Vec3& offset) { return a + offset; }
VORHALT_INLINE double Inner(const Vec3& a, const Vec3& b) { return Dot(a, b); }
VORHALT_INLINE Vec3 Select(bool mask, const Vec3& yes, const Vec3& no) { return mask ? yes : no; }

}  // namespace vorhalt::internal::scalar

#endif  // VORHALT_MATH_SCALAR_H_
