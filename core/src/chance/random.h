// A pseudorandom generator that gives the same bits with every compiler and standard library.
#ifndef VORHALT_CHANCE_RANDOM_H_
#define VORHALT_CHANCE_RANDOM_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "math/elementary.h"

namespace vorhalt::internal {

// Each stage draws from its own independent stream. Estimating a chance on the samples that chose
// the aim would bias it upward.
enum class Stream : std::uint64_t { kSearch, kCalibration, kEstimate, kShot };

// SplitMix64. Each sample is seeded separately, so it can be regenerated instead of stored.
class Random {
 public:
  Random() = default;
  Random(std::int64_t seed, Stream stream, int sample)
      : state_(Mix(Mix(static_cast<std::uint64_t>(seed) + kGoldenGamma) +
                   (static_cast<std::uint64_t>(stream) << 32) +
                   static_cast<std::uint64_t>(sample))) {}

  // The additive recurrence frac(offset + sample / golden ratio), with an offset that depends on
  // the seed. Any run of consecutive samples covers [0, 1) almost evenly.
  static double LowDiscrepancy(std::int64_t seed, int sample) {
    return ToUnitInterval(Mix(static_cast<std::uint64_t>(seed)) +
                          static_cast<std::uint64_t>(sample) * kGoldenGamma);
  }

  // Splits off a new generator. This one advances by one step, however much is drawn from the
  // other.
  Random Fork() {
    Random fork;
    fork.state_ = Next();
    return fork;
  }

  // In [0, 1).
  double Uniform() { return ToUnitInterval(Next()); }
  // In [-1, 1).
  double UniformSigned() { return 2 * Uniform() - 1; }
  // In [0, count), for a count below 2^32.
  std::size_t UniformIndex(std::size_t count) { return ((Next() >> 32) * count) >> 32; }

  // Two independent standard normals, by Marsaglia's polar method.
  std::array<double, 2> Normals() {
    while (true) {
      const double x = UniformSigned();
      const double y = UniformSigned();
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * Log(square) / square);
      return {x * scale, y * scale};
    }
  }

 private:
  // 2^64 divided by the golden ratio.
  static constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15U;

  static std::uint64_t Mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
  }

  // The top 53 bits, as a number in [0, 1).
  static double ToUnitInterval(std::uint64_t bits) {
    return static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
  }

  std::uint64_t Next() { return Mix(state_ += kGoldenGamma); }

  std::uint64_t state_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_RANDOM_H_
