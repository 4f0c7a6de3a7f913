// Random numbers whose bits depend on no library.
#ifndef VORHALT_CHANCE_RANDOM_H_
#define VORHALT_CHANCE_RANDOM_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "math/elementary.h"

namespace vorhalt::internal {

// Samples of different streams are independent, so those that choose an aim do not flatter it.
enum class Stream : std::uint64_t { kSearch, kCalibration, kEstimate, kShot };

// SplitMix64. Each sample has a sequence of its own, so it can be drawn again and need not be kept.
class Random {
 public:
  Random() = default;
  Random(std::int64_t seed, Stream stream, int sample)
      : state_(Mix(Mix(static_cast<std::uint64_t>(seed) + kStride) +
                   (static_cast<std::uint64_t>(stream) << 32) +
                   static_cast<std::uint64_t>(sample))) {}

  // In [0, 1). Any run of samples covers that range evenly, by steps of the golden ratio.
  static double Spaced(std::int64_t seed, int sample) {
    return Fraction(Mix(static_cast<std::uint64_t>(seed)) +
                    static_cast<std::uint64_t>(sample) * kStride);
  }

  // Another sequence, which leaves this one the same however much is drawn from it.
  Random Fork() {
    Random fork;
    fork.state_ = Next();
    return fork;
  }

  // In [0, 1).
  double Uniform() { return Fraction(Next()); }
  // In [-1, 1).
  double Signed() { return 2 * Uniform() - 1; }
  // For a count below 2^32.
  std::size_t Below(std::size_t count) { return ((Next() >> 32) * count) >> 32; }

  // Two independent standard normals, by Marsaglia's polar method.
  std::array<double, 2> Normals() {
    while (true) {
      const double x = Signed();
      const double y = Signed();
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * Log(square) / square);
      return {x * scale, y * scale};
    }
  }

 private:
  static constexpr std::uint64_t kStride = 0x9e3779b97f4a7c15U;

  static std::uint64_t Mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
  }

  static double Fraction(std::uint64_t bits) {
    return static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
  }

  std::uint64_t Next() { return Mix(state_ += kStride); }

  std::uint64_t state_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_RANDOM_H_
