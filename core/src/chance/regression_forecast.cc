// Forecasts by regression on time, with the model chosen by holdout validation. A line, a parabola
// and Fourier series are tried in that order. Each is fitted without the latest observations, and
// is accepted if its residuals look like noise and it predicts the held-out observations. Its error
// on those sets the spread of the forecast.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "chance/doubt.h"
#include "chance/harmonic_regression.h"
#include "chance/motion_model.h"

namespace vorhalt::internal {
namespace {

// The thresholds in this file are heuristic. The Dodgers tests print the hit rates that they affect
// (docs/hit-chance.md, "Measured hit rates"). Look at ThatKeepABeatAreHit and
// ThatRunStraightAreHitAsByThePlainLead for one that is too strict, and at
// ThatWanderAreHitNoLessThanByThePlainLead for one that is too loose.

// The root-mean-square error that is allowed beyond the noise, as a fraction of the history's
// tolerance: in the residuals of the fit, and on the held-out observations.
constexpr double kMaxSystematicResidual = 0.15;
constexpr double kMaxHoldoutError = 0.5;
// Above this holdout error, as a fraction of the tolerance, more complex models are tried too. One
// replaces a simpler model only if the ratio of their squared errors is below kRequiredErrorRatio.
constexpr double kNegligibleHoldoutError = 0.1;
constexpr double kRequiredErrorRatio = 0.5;
// The noise variance is only an estimate, so squared errors up to this multiple of it count as
// noise.
constexpr double kNoiseVarianceMargin = 1.6;
// The shortest partial window (the latest part of a longer history), in lead times.
constexpr double kMinPartialLeadTimes = 2.8;
// A history with this many cycles may be shorter than kMinLeadTimes
// (Learning.CarriesABeatThroughAFlightOfMoreThanHalfTheHistory).
constexpr double kMinCycles = 3;
// The largest root-mean-square residual in a partial window, noise included, as a fraction of the
// tolerance. Dodgers.ThatChangeTheirWaysGetATrueChance measures the fits to partial windows.
constexpr double kMaxPartialResidual = 0.25;
// A short piece of any smooth random path resembles an arc. So in a partial window, and for a curve
// through a short history, this stricter limit replaces kMaxHoldoutError, unless the fit is
// periodic and the window spans more than kCyclesToConfirm cycles.
constexpr double kMaxUnconfirmedHoldoutError = 0.1;
constexpr double kCyclesToConfirm = 1.2;
// For the same reason, curves are tried on a partial window only if the line's residual exceeds the
// noise by this fraction of the tolerance.
constexpr double kMinPartialLineResidual = 0.75;
// The latest state breaks with a fit if its position is off by this fraction of the tolerance,
// beyond the noise. It does so too if its velocity is off by this fraction of the fit's top speed,
// from all that the fit has within this fraction of a cycle: a Fourier series rounds off a sharp
// turn. The Breaks tests show values that are too large, and Dodgers.ThatKeepABeatAreHit ones too
// small.
constexpr double kBreakOffset = 0.15;
constexpr double kBreakSpeedFraction = 0.5;
constexpr double kBreakCycleFraction = 0.08;
// A target has just stopped if that lowers the sum of the last five squared residuals by kStopGain,
// to less than kStopResidual. Their unit is the fit's mean squared residual, plus the square of
// this fraction of the tolerance. They were chosen on the Noisy cases of the TunedOn tests, and
// Dodgers.ThatKeepABeatAreHit shows a gain that is too small.
constexpr double kStopOffset = 0.05;
constexpr double kStopGain = 5;
constexpr double kStopResidual = 10;
// The number of quadratic pieces that approximate one cycle of a periodic fit.
constexpr int kPiecesPerCycle = 64;

Vec3 Squares(const Vec3& v) { return {v.x * v.x, v.y * v.y, v.z * v.z}; }

// The fitted curve, plus a random error in its velocity that is constant within each sample.
class RegressionForecast final : public Forecast {
 public:
  // `velocity_deviation` is the standard deviation of that error along each world axis.
  RegressionForecast(const HarmonicFit& fit, const Motion& drift, const Vec3& velocity_deviation)
      : drift_(drift), velocity_deviation_(velocity_deviation) {
    if (fit.harmonics == 0) return;
    const double step = 1 / (fit.frequency * kPiecesPerCycle);
    periodic_part_.periodic = true;
    for (int i = 0; i < kPiecesPerCycle; ++i) {
      // Each piece is the parabola through the curve's values at its start, middle and end.
      const Vec3 from = fit.PeriodicPartAt(i * step);
      const Vec3 to = fit.PeriodicPartAt((i + 1) * step);
      const Vec3 acceleration =
          (from + to - fit.PeriodicPartAt((i + 0.5) * step) * 2) * (4 / Square(step));
      periodic_part_.Append(step,
                            {from, (to - from) / step - acceleration * (step / 2), acceleration});
    }
  }

 private:
  void Start(const MixtureDraw& /*draw*/, SampledTrajectory& trajectory) const override {
    if (periodic_part_.periodic) trajectory.track = &periodic_part_;
    // The sum of three uniform variables on [-1, 1) has variance 1 and is approximately normal.
    const auto error = [&](double deviation) {
      double sum = 0;
      for (int i = 0; i < 3; ++i) sum += trajectory.random.UniformSigned();
      return sum * deviation;
    };
    trajectory.drift = drift_;
    trajectory.drift.velocity =
        drift_.velocity + Vec3{error(velocity_deviation_.x), error(velocity_deviation_.y),
                               error(velocity_deviation_.z)};
  }

  Motion drift_;
  Vec3 velocity_deviation_;
  Track periodic_part_;
};

// Selects a model for one window of the history. The observations of the last lead time are held
// out, but at least three and at most half of them.
class ModelSelector {
 public:
  ModelSelector(const PreparedHistory& history, std::span<const Observation> observations,
                bool whole_history)
      : history_(history),
        whole_history_(whole_history),
        max_mean_square_residual_(
            std::min(whole_history ? kInfinity : Square(kMaxPartialResidual * history.tolerance),
                     kNoiseVarianceMargin * history.total_noise_variance() +
                         Square(kMaxSystematicResidual * history.tolerance))),
        all_(observations),
        holdout_(observations.last(std::clamp<std::size_t>(
            Since(observations, -history.lead_time).size(), 3, observations.size() / 2))),
        training_(observations.first(observations.size() - holdout_.size())),
        line_(FitHarmonics(training_, 0, 0)) {}

  // The forecast is null if no model is accepted.
  MotionModel Select() {
    const bool try_curves =
        whole_history_ ||
        line_.mean_square_residual >
            history_.total_noise_variance() + Square(kMinPartialLineResidual * history_.tolerance);
    if (!Try(line_) && try_curves && !Try(FitParabola(training_))) TryHarmonics();
    if (has_straightened_) return {.has_left_its_course = true};
    return best_ ? ToMotionModel(*best_) : MotionModel{};
  }

  // Whether a line explains all but the held-out observations.
  bool WasStraight() const { return ResidualsAreWhiteNoise(line_); }

 private:
  struct ValidatedFit {
    HarmonicFit fit;
    // The mean squared error on the held-out observations, along each axis.
    Vec3 error;
  };

  void TryHarmonics() {
    const HarmonicFit sinusoid =
        RefineFrequency(training_, PeriodogramPeak(training_, line_), 1, 0.7);
    if (Try(sinusoid)) return;
    // Sharp reversals need higher harmonics. In a figure of eight the periodogram's peak may itself
    // be the second harmonic, so half its frequency is tried too.
    for (const auto& [fraction, harmonics] : {std::pair{1.0, 3}, {1.0, 5}, {0.5, kMaxHarmonics}}) {
      // A Fourier series can fit any single cycle, so require nearly two cycles, and four
      // observations for each coefficient.
      const double frequency = sinusoid.frequency * fraction;
      if (frequency * DurationOf(training_) < 1.8 || std::ssize(training_) < 8 * (harmonics + 1)) {
        return;
      }
      // Skip the costly search over frequencies if the fit is far from acceptable.
      if (FitHarmonics(training_, frequency, harmonics).mean_square_residual >
          4 * max_mean_square_residual_) {
        continue;
      }
      if (Try(RefineFrequency(training_, frequency, harmonics, 0.05))) return;
    }
  }

  // Tests the mean square of the residuals and their autocovariance at lag 1. For n residuals of
  // white noise, that autocovariance has mean 0 and a standard deviation of at most about
  // (mean square) / sqrt(n). Motion that the fit has missed correlates successive residuals.
  bool ResidualsAreWhiteNoise(const HarmonicFit& fit) const {
    if (!(fit.mean_square_residual <= max_mean_square_residual_)) return false;
    double lag_product_sum = 0;
    Vec3 previous;
    for (const Observation& observation : training_) {
      const Vec3 residual = observation.position - fit.At(observation.time);
      lag_product_sum += Dot(residual, previous);
      previous = residual;
    }
    const auto count = static_cast<double>(training_.size());
    return std::abs(lag_product_sum) / count <=
           Square(kMaxSystematicResidual * history_.tolerance) +
               2.5 * fit.mean_square_residual / std::sqrt(count);
  }

  double LeadTimes() const { return DurationOf(all_) / history_.lead_time; }
  bool Repeats(const HarmonicFit& fit) const {
    return fit.frequency * DurationOf(all_) > kCyclesToConfirm;
  }

  // Whether the window is too long for the fit to be a coincidence.
  bool IsConfirmed(const HarmonicFit& fit) const {
    const bool is_line = fit.harmonics == 0 && fit.acceleration == Vec3{};
    return Repeats(fit) || (whole_history_ && (is_line || LeadTimes() >= kAmpleLeadTimes));
  }

  // A target that has changed its ways, or that may only seem to curve evenly, keeps to a fit of n
  // lead times for one more with the probability n / (n + 1), by the rule of succession.
  double DoubtOf(const HarmonicFit& fit) const {
    if (Repeats(fit)) return 0;
    return IsConfirmed(fit) ? DoubtAfter(LeadTimes()) : 1 / (LeadTimes() + 1);
  }

  // Keeps the fit if it passes validation and clearly beats the simpler ones. Returns whether its
  // holdout error is negligible or explained, so that no more complex model need be tried.
  bool Try(const HarmonicFit& fit) {
    if (!ResidualsAreWhiteNoise(fit)) return false;
    has_straightened_ = Repeats(fit) && HasStraightened(fit);
    if (has_straightened_) return true;
    Vec3 error;
    for (const Observation& observation : holdout_) {
      error = error + Squares(observation.position - fit.At(observation.time));
    }
    error = error / static_cast<double>(holdout_.size());
    const auto within = [&](double fraction) {
      return SumOfSizes(error) <=
             2 * history_.total_noise_variance() + Square(fraction * history_.tolerance);
    };
    if (!within(IsConfirmed(fit) ? kMaxHoldoutError : kMaxUnconfirmedHoldoutError)) return false;
    if (!best_ || SumOfSizes(error) < kRequiredErrorRatio * SumOfSizes(best_->error)) {
      best_ = {fit, error};
    }
    return within(kNegligibleHoldoutError);
  }

  // The same model, fitted to the training and held-out observations together.
  HarmonicFit Refitted(const HarmonicFit& fit) const {
    if (fit.harmonics > 0) return RefineFrequency(all_, fit.frequency, fit.harmonics, 0.03);
    return fit.acceleration == Vec3{} ? FitHarmonics(all_, 0, 0) : FitParabola(all_);
  }

  // A likelihood-ratio test of the fit against a target that followed it until one of the last few
  // steps, and has stood since. The fit says where that was, so this notices a stop an observation
  // sooner than a filter can.
  bool HasJustStopped(const HarmonicFit& fit) const {
    constexpr int kStopTimes = 16;
    const std::span<const Observation> latest = all_.last(5);
    const auto squares_with_stop_at = [&](double stop) {
      double sum = 0;
      for (const auto& [time, position] : latest) {
        const Vec3 residual = position - fit.At(std::min(time, stop));
        sum += Dot(residual, residual);
      }
      return sum;
    };
    const double variance = fit.mean_square_residual * history_.mean_bin_size +
                            Square(kStopOffset * history_.tolerance);
    const double without = squares_with_stop_at(0);
    if (without <= kStopGain * variance) return false;
    double least = kInfinity;
    for (int i = 1; i <= kStopTimes; ++i) {
      least = std::min(least, squares_with_stop_at(latest.front().time * i / kStopTimes));
    }
    return without - least > kStopGain * variance && least < kStopResidual * variance;
  }

  // Whether the target followed the fit until a held-out time, and has gone straight on since. Its
  // past is then no guide, however regular it was.
  bool HasStraightened(const HarmonicFit& fit) const {
    constexpr int kTimes = 48;
    if (!IsOffFit(fit)) return false;
    const double variance = fit.mean_square_residual * history_.mean_bin_size +
                            Square(kStopOffset * history_.tolerance);
    const double step = holdout_.front().time / kTimes;
    for (int i = 1; i <= kTimes; ++i) {
      const double since = i * step;
      const Vec3 velocity = (fit.At(since + step / 4) - fit.At(since - step / 4)) / (step / 2);
      const Motion straight = {fit.At(since), velocity};
      double sum = 0;
      int count = 0;
      for (const auto& [time, position] : Since(holdout_, since)) {
        sum += Square(Length(position - straight.PositionAt(time - since)));
        ++count;
      }
      if (sum <= kNoiseVarianceMargin * variance * count) return true;
    }
    return false;
  }

  bool IsOffFit(const HarmonicFit& fit) const {
    const double noise = std::sqrt(history_.total_noise_variance() * history_.mean_bin_size);
    const double roughness = std::sqrt(fit.mean_square_residual);
    return Length(fit.At(0)) > 3 * std::max(noise, roughness) + kBreakOffset * history_.tolerance;
  }

  // Whether the target has just left the fitted motion. That is too recent to show in the mean
  // error on the held-out observations.
  bool BreaksWith(const HarmonicFit& fit) const {
    // The request's velocity carries a line on from wherever the target is (DriftOf).
    if (history_.velocity && fit.harmonics == 0 && fit.acceleration == Vec3{}) return false;
    if (IsOffFit(fit)) return true;
    if (!history_.velocity_known || !history_.velocity) return false;
    const double step =
        fit.harmonics > 0 ? kBreakCycleFraction / (4 * fit.frequency) : 1e-3 * history_.lead_time;
    double mismatch = kInfinity;
    double top_speed = 0;
    for (int i = -4; i < 4; ++i) {
      const Vec3 velocity = (fit.At((i + 1) * step) - fit.At(i * step)) / step;
      mismatch = std::min(mismatch, Length(velocity - *history_.velocity));
      top_speed = std::max(top_speed, Length(velocity));
    }
    return mismatch > kBreakSpeedFraction * top_speed &&
           mismatch * history_.lead_time > history_.tolerance;
  }

  MotionModel ToMotionModel(const ValidatedFit& model) const {
    const HarmonicFit fit = Refitted(model.fit);
    if (DurationOf(all_) < kMinLeadTimes * history_.lead_time &&
        DurationOf(all_) * fit.frequency < kMinCycles) {
      return {};
    }
    if (!history_.velocity && HasJustStopped(fit)) {
      return {.has_left_its_course = true, .has_stopped = true};
    }
    if (BreaksWith(fit)) return {};
    // The variance of the fit at the end of the window is about leverage * noise variance. For n
    // evenly spaced observations the leverage is 4 / n for a line and 9 / n for a parabola. Each
    // harmonic is taken to add 4 / n.
    const double leverage = (4.0 + 4 * fit.harmonics + (fit.acceleration == Vec3{} ? 0 : 5)) /
                            static_cast<double>(all_.size());
    // The position variance is that, plus the holdout error that noise does not explain. Dividing
    // its root by the time over which it arose gives an error of velocity.
    const auto velocity_deviation = [&](double square, double variance) {
      return std::sqrt(std::max(square - kNoiseVarianceMargin * variance, 0.0) +
                       leverage * variance) /
             std::min(history_.lead_time, DurationOf(all_) / 2);
    };
    const Vec3& error = model.error;
    const Vec3& noise_variance = history_.noise_variance;
    return {
        std::make_unique<RegressionForecast>(fit, DriftOf(fit),
                                             Vec3{velocity_deviation(error.x, noise_variance.x),
                                                  velocity_deviation(error.y, noise_variance.y),
                                                  velocity_deviation(error.z, noise_variance.z)}),
        fit.harmonics == 0 ? MotionBasis::kStraight : MotionBasis::kPeriodic, DoubtOf(fit)};
  }

  // The polynomial part of the fit. The request's position replaces the fitted one if they differ
  // by more than four standard deviations of the noise. Unless the fit is periodic, the request's
  // acceleration and velocity can replace the fitted ones too.
  Motion DriftOf(const HarmonicFit& fit) const {
    const double noise_deviation = std::sqrt(history_.total_noise_variance());
    Motion drift = {fit.coefficients[0], fit.coefficients[1], fit.acceleration};
    const bool position_is_outlier =
        Length(fit.At(0)) > 4 * noise_deviation * std::sqrt(history_.mean_bin_size);
    if (position_is_outlier) drift.position = -fit.PeriodicPartAt(0);
    if (fit.harmonics > 0) return drift;
    if (history_.acceleration != Vec3{}) drift.acceleration = history_.acceleration;
    if (!history_.velocity) return drift;
    // The request's velocity may be a finite difference, with an error of about noise / spacing. It
    // is used if it is known to be true, if it differs from the fit by three times that, or if the
    // position was an outlier.
    const double spacing = DurationOf(all_) / static_cast<double>(all_.size());
    if (history_.velocity_known || position_is_outlier ||
        Length(*history_.velocity - drift.velocity) * spacing > 3 * noise_deviation) {
      drift.velocity = *history_.velocity;
    }
    return drift;
  }

  const PreparedHistory& history_;
  bool whole_history_;
  double max_mean_square_residual_;
  std::span<const Observation> all_;
  std::span<const Observation> holdout_;
  std::span<const Observation> training_;
  HarmonicFit line_;
  std::optional<ValidatedFit> best_;
  bool has_straightened_ = false;
};

}  // namespace

MotionModel FitRegressionModel(const PreparedHistory& history) {
  // The target may have changed its behaviour during the history, so the latest 50% and 30% are
  // tried after the whole. A short window of any motion is easy to fit, so these partial windows
  // have stricter thresholds.
  bool was_straight = false;
  for (const double fraction : {1.0, 0.5, 0.3}) {
    const bool whole_history = fraction == 1;
    const double length = fraction * DurationOf(history.observations);
    const std::span<const Observation> observations = Since(history.observations, -length);
    if (observations.size() < kMinFitObservations) break;
    if (!whole_history && length < kMinPartialLeadTimes * history.lead_time) break;
    ModelSelector selector(history, observations, whole_history);
    MotionModel motion_model = selector.Select();
    if (motion_model.forecast || motion_model.has_left_its_course) return motion_model;
    if (whole_history) was_straight = selector.WasStraight();
  }
  return {.has_left_its_course = was_straight};
}

}  // namespace vorhalt::internal
