// Constants that the elementary functions share with their forms for SIMD lanes.
#ifndef VORHALT_MATH_SERIES_H_
#define VORHALT_MATH_SERIES_H_

#include <array>
#include <cstddef>

namespace vorhalt::internal {

// log(2) in two parts. The first has so few bits that its whole multiples are exact.
inline constexpr double kLog2High = 0x1.62e42feep-1;
inline constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

// 1 / first!, 1 / (first + stride)!, and so on.
template <std::size_t kTerms>
constexpr std::array<double, kTerms> InverseFactorials(int first, int stride) {
  std::array<double, kTerms> terms = {};
  double factorial = 1;
  int n = 1;
  for (double& term : terms) {
    for (; n <= first; ++n) factorial *= n;
    term = 1 / factorial;
    first += stride;
  }
  return terms;
}

// Of (exp(x) - 1 - x) / x^2, for |x| <= 0.35.
inline constexpr auto kExpTailTerms = InverseFactorials<12>(2, 1);

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_SERIES_H_
