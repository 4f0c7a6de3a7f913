// Seeded numbers, and the size of a run.
#ifndef VORHALT_TESTS_SUPPORT_RANDOM_H_
#define VORHALT_TESTS_SUPPORT_RANDOM_H_

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>

#include "vorhalt/vec3.h"

namespace vorhalt::test {

// `quick`, or `full` where the environment has VORHALT_FULL=1. VORHALT_SHOTS asks for a number
// between the two.
int ShotCount(int quick, int full);

// The standard fixes the engine's output but not that of its distributions, so these are our own.
// Only LogUniform depends on the maths library.
class Random {
 public:
  // Each name has its own sequence. VORHALT_SEED in the environment changes all of them.
  explicit Random(std::string_view name);

  double Uniform(double low, double high);
  // Uniform in the exponent. Both ends are positive.
  double LogUniform(double low, double high);
  // Both ends included.
  int Integer(int low, int high);
  bool Chance(double probability) { return Uniform(0, 1) < probability; }
  double Sign() { return Chance(0.5) ? -1 : 1; }
  Vec3 InBall(double radius);
  // Unit length.
  Vec3 Direction();

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Integer(0, static_cast<int>(choices.size()) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_RANDOM_H_
