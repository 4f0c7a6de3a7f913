#include "math/elementary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "math/decay-inl.h"
#include "math/series.h"
#include "math/vector.h"

namespace vorhalt::internal {
namespace {

// 1, 1 / 3, 1 / 5, and so on.
template <std::size_t kTerms>
constexpr std::array<double, kTerms> InverseOdds() {
  std::array<double, kTerms> terms = {};
  for (std::size_t i = 0; i < kTerms; ++i) terms[i] = 1 / static_cast<double>(2 * i + 1);
  return terms;
}

// The sum of terms[i] x^i, as two chains in x^2 that run side by side.
template <std::size_t kTerms>
double Series(const std::array<double, kTerms>& terms, double x) {
  static_assert(kTerms % 2 == 0);
  const double square = x * x;
  double even = terms[kTerms - 2];
  double odd = terms[kTerms - 1];
  for (std::size_t i = kTerms - 2; i > 0; i -= 2) {
    even = even * square + terms[i - 2];
    odd = odd * square + terms[i - 1];
  }
  return even + odd * x;
}

}  // namespace

double Exp(double x) {
  if (std::isnan(x)) return x;
  if (x < -700) return 0;
  if (x > 710) return kInfinity;
  const double twos = std::floor(x / kLog2High + 0.5);
  const double rest = (x - twos * kLog2High) - twos * kLog2Low;
  return std::ldexp(1 + (rest + rest * rest * Series(kExpTailTerms, rest)), static_cast<int>(twos));
}

double Log(double x) {
  int twos = 0;
  double rest = std::frexp(x, &twos);
  if (rest < 0.7071067811865476) {
    rest *= 2;
    --twos;
  }
  // log(rest) = 2 atanh(z).
  static constexpr auto kTerms = InverseOdds<12>();
  const double z = (rest - 1) / (rest + 1);
  return twos * kLog2High + (twos * kLog2Low + 2 * z * Series(kTerms, z * z));
}

Decay DecayOver(double x) {
  namespace lanes = HWY_NAMESPACE;
  const auto decay = lanes::DecayOver(lanes::OneLane(), lanes::hn::Set(lanes::OneLane(), x));
  using lanes::hn::GetLane;
  return {GetLane(decay.left), GetLane(decay.first), GetLane(decay.second)};
}

SinCos SinCosDegrees(double degrees) {
  static constexpr auto kSinTerms = InverseFactorials<10>(1, 2);
  static constexpr auto kCosTerms = InverseFactorials<10>(0, 2);
  if (!(std::abs(degrees) < 1e9)) {
    // So that the quarters fit an int. A remainder is exact, and so the same on every processor.
    degrees = std::fmod(degrees, 360);
    if (std::isnan(degrees)) return {degrees, degrees};
  }
  const double quarters = std::floor(degrees / 90 + 0.5);
  const double x = (degrees - quarters * 90) * kRadiansPerDegree;
  const double sin = x * Series(kSinTerms, -x * x);
  const double cos = Series(kCosTerms, -x * x);
  // Subtracting from 0 leaves no negative zero.
  switch (static_cast<int>(quarters) & 3) {
    case 0:
      return {sin, cos};
    case 1:
      return {cos, 0 - sin};
    case 2:
      return {0 - sin, -cos};
    default:
      return {-cos, sin};
  }
}

double Atan2Degrees(double y, double x) {
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max(std::abs(x), std::abs(y));
  if (large == 0) return 0;
  // Turning the point back by the nearest multiple of 15 degrees leaves a tangent below 0.132.
  static constexpr std::array<double, 4> kTangents = {0, 0.2679491924311227, 0.5773502691896257, 1};
  const int turns = static_cast<int>(small > 0.1317 * large) +
                    static_cast<int>(small > 0.4142 * large) +
                    static_cast<int>(small > 0.7673 * large);
  const double z = (small - kTangents[turns] * large) / (large + kTangents[turns] * small);
  static constexpr auto kTerms = InverseOdds<10>();
  double degrees = 15 * turns + z * Series(kTerms, -z * z) * (180 / kPi);
  if (std::abs(y) > std::abs(x)) degrees = 90 - degrees;
  if (x < 0) degrees = 180 - degrees;
  return y < 0 && degrees < 180 ? 0 - degrees : degrees;
}

}  // namespace vorhalt::internal
