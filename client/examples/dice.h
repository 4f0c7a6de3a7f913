// Seeded numbers that are the same everywhere, which those of the standard distributions are not.
#ifndef VORHALT_CLIENT_EXAMPLES_DICE_H_
#define VORHALT_CLIENT_EXAMPLES_DICE_H_

#include <cstdint>
#include <random>

namespace vorhalt::examples {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  double Uniform(double low, double high) { return low + (high - low) * 0x1p-32 * engine_(); }
  // Both ends included.
  int Integer(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }

 private:
  std::mt19937 engine_;
};

}  // namespace vorhalt::examples

#endif  // VORHALT_CLIENT_EXAMPLES_DICE_H_
