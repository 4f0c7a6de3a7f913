#include "tests/support/random.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

std::string Environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return value == nullptr ? "" : value;
}

std::mt19937_64 SeededEngine(std::string_view name) {
  const std::string text = Environment("VORHALT_SEED").append(name);
  std::seed_seq seed(text.begin(), text.end());
  return std::mt19937_64(seed);
}

}  // namespace

int ShotCount(int quick, int full) {
  if (Environment("VORHALT_FULL") == "1") return full;
  const std::string wanted = Environment("VORHALT_SHOTS");
  return wanted.empty() ? quick : std::max(quick, std::min(std::stoi(wanted), full));
}

Random::Random(std::string_view name) : engine_(SeededEngine(name)) {}

double Random::Uniform(double low, double high) {
  return low + (high - low) * (static_cast<double>(engine_() >> 11U) * 0x1p-53);
}

double Random::LogUniform(double low, double high) {
  return std::exp(Uniform(std::log(low), std::log(high)));
}

int Random::Integer(int low, int high) {
  const int choices = high - low + 1;
  return low + static_cast<int>(engine_() % static_cast<std::uint64_t>(choices));
}

Vec3 Random::InBall(double radius) {
  while (true) {
    const Vec3 point = {Uniform(-1, 1), Uniform(-1, 1), Uniform(-1, 1)};
    if (Dot(point, point) <= 1) return point * radius;
  }
}

Vec3 Random::Direction() { return Unit(InBall(1)); }

}  // namespace vorhalt::test
