#include "chance/difficulty.h"

#include <algorithm>
#include <cmath>

#include "math/roots.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {

// Brackets the root of chance(error) - wanted, and then refines it. Every error is evaluated on the
// same samples (common random numbers), so the function is nearly smooth.
double CalibrateAimError(HitCounter& counter, const CandidateAim& candidate, double wanted,
                         int samples) {
  // This affects the number of evaluations: see With/WantedChance in `./dev bench chance`.
  constexpr double kBracketGrowth = 2.5;
  // Half the binomial standard error. A smaller difference is sampling noise, and counts as a root.
  const double tolerance = 0.5 * std::sqrt(wanted * (1 - wanted) / samples);
  const auto excess_chance = [&](double degrees) {
    const double chance = counter.Run(candidate, degrees, Stream::kCalibration, samples).chance();
    return std::abs(chance - wanted) <= tolerance || counter.budget().spent() ? 0 : chance - wanted;
  };
  Point low = {0, excess_chance(0)};
  const double excess_without_error = low.y;
  if (excess_without_error <= 0) return 0;

  // The first guess inverts the formula for a stationary target of angular radius `angle`:
  //   chance = 1 - exp(-angle^2 / (2 error^2)).
  const Shot& shot = counter.shot();
  const double time = candidate.flight_time;
  const double burn = std::min(time, shot.model.varying.burn_time);
  const double angle = Atan2Degrees(
      counter.radius() + shot.weapon.projectile.blast_radius / 4,
      candidate.launch.speed * time + shot.model.varying.thrust * burn * (time - burn / 2));
  const double guess = angle / std::sqrt(-2 * Log(1 - wanted));
  Point high = {std::clamp(guess, 1e-9, kMaxSpreadDegrees), 0};
  while ((high.y = excess_chance(high.x)) > 0) {
    if (high.x == kMaxSpreadDegrees) return high.y < excess_without_error ? high.x : 0;
    low = high;
    high.x = std::min(kBracketGrowth * high.x, kMaxSpreadDegrees);
  }
  return FindZero(excess_chance, low, high, 0.005 * high.x).x;
}

}  // namespace vorhalt::internal
