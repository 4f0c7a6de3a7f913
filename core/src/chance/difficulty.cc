#include "chance/difficulty.h"

#include <algorithm>
#include <cmath>

#include "math/roots.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {

// Every error is tried on the same samples, so the chance falls almost smoothly as it grows.
double AimErrorFor(HitCounter& counter, const Plan& plan, double wanted, int samples) {
  constexpr double kGrowth = 2.5;
  // Closer than half a standard error, the samples cannot tell.
  const double close = 0.5 * std::sqrt(wanted * (1 - wanted) / samples);
  const auto surplus = [&](double degrees) {
    const double chance = counter.Run(plan, degrees, Stream::kCalibration, samples).chance();
    return std::abs(chance - wanted) <= close || counter.budget().spent() ? 0 : chance - wanted;
  };
  Point low = {0, surplus(0)};
  const double at_best = low.y;
  if (at_best <= 0) return 0;

  // For a still target, chance = 1 - exp(-angle^2 / (2 error^2)).
  const double angle = Atan2Degrees(counter.radius(), plan.launch.speed * plan.flight_time);
  const double guess = angle / std::sqrt(-2 * Log(1 - wanted));
  Point high = {std::clamp(guess, 1e-9, kMaxSpreadDegrees), 0};
  while ((high.y = surplus(high.x)) > 0) {
    if (high.x == kMaxSpreadDegrees) return high.y < at_best ? high.x : 0;
    low = high;
    high.x = std::min(kGrowth * high.x, kMaxSpreadDegrees);
  }
  return FindZero(surplus, low, high, 0.005 * high.x).x;
}

}  // namespace vorhalt::internal
