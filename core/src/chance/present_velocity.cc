#include "chance/present_velocity.h"

#include <algorithm>
#include <cmath>

#include "chance/harmonic_regression.h"

namespace vorhalt::internal {
namespace {

// The window, in lead times, over which the velocity of a moving target is estimated.
// Learning.TakesAMissingVelocityFromAShortHistory covers it, without noise.
constexpr double kWindowLeadTimes = 0.25;
// A line no longer fits if a squared residual exceeds this multiple of the noise variance, plus the
// square of this fraction of the tolerance. A velocity within this many of its errors is noise. All
// three were chosen on the stopped players of the TunedOn tests.
constexpr double kBreakVarianceRatio = 2;
constexpr double kBreakResidual = 0.01;
constexpr double kSignificantErrors = 2;

// Fits a line to the observations of the last `window` seconds, and at least two. The oldest are
// dropped while it does not fit them, since the target has then changed course among them. A short
// history has no estimate of its noise to tell that by.
VelocityEstimate FitLatest(const PreparedHistory& history, double window) {
  const std::span<const Observation> all = history.observations;
  std::span<const Observation> latest =
      all.last(std::max<std::size_t>(Since(all, -window).size(), 2));
  HarmonicFit line = FitHarmonics(latest, 0, 0);
  const double variance = history.total_noise_variance();
  while (all.size() >= kMinFitObservations && latest.size() > 2) {
    // A line through n observations leaves (n - 2) / n of the noise in its residuals.
    const auto n = static_cast<double>(latest.size());
    const double allowed =
        kBreakVarianceRatio * variance * (n - 2) / n + Square(kBreakResidual * history.tolerance);
    const Vec3 oldest = latest.front().position - line.At(latest.front().time);
    if (std::max(line.mean_square_residual, Dot(oldest, oldest)) <= allowed) break;
    latest = latest.subspan(1 + latest.size() / 8);
    line = FitHarmonics(latest, 0, 0);
  }
  // The slope of the fitted line is the velocity at the middle of the window. The acceleration
  // carries it forward to the present.
  const double duration = DurationOf(latest);
  const Vec3 velocity = line.coefficients[1] + history.acceleration * (duration / 2);
  if (!(Length(velocity) <= kMaxSpeed)) return {};
  // For n evenly spaced observations, the slope's variance is 12 (n - 1) / (n (n + 1)) times that
  // of the noise, over the squared duration.
  const auto n = static_cast<double>(latest.size());
  return {velocity, std::sqrt(12 * (n - 1) / (n * (n + 1)) * variance) / (duration + kTiny)};
}

}  // namespace

// Standing still and staying level are far likelier than any one slow drift, so a velocity or a
// climb that noise explains is taken as none.
VelocityEstimate PresentVelocity(const PreparedHistory& history) {
  if (history.velocity || history.observations.size() < 2) {
    return {history.velocity.value_or(Vec3{})};
  }
  // The filter knows nothing of an acceleration in the request.
  if (!history.filtered.empty() && history.acceleration == Vec3{}) {
    const FilteredState& now = history.filtered.back();
    return {now.motion.velocity, std::sqrt(now.velocity_variance)};
  }
  const VelocityEstimate since_change = FitLatest(history, history.lead_time);
  VelocityEstimate latest = FitLatest(history, kWindowLeadTimes * history.lead_time);
  const auto is_noise = [](double speed, const VelocityEstimate& estimate) {
    return speed < kSignificantErrors * estimate.error;
  };
  if (is_noise(Length(latest.velocity), latest)) {
    if (is_noise(Length(since_change.velocity), since_change)) return {{}, since_change.error};
    if (since_change.error < latest.error) latest = since_change;
  }
  if (is_noise(std::abs(Dot(latest.velocity, history.up)), latest)) {
    latest.velocity = Across(latest.velocity, history.up);
  }
  return latest;
}

}  // namespace vorhalt::internal
