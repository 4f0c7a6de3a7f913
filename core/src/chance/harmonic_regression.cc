#include "chance/harmonic_regression.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "chance/prepared_history.h"
#include "math/elementary.h"
#include "math/roots.h"
#include "math/vector.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxCoefficients = 2 + 2 * kMaxHarmonics;
// The lowest frequency that is searched, in cycles over all the observations. Below it, a line plus
// a sinusoid is practically a cubic, whatever the frequency.
constexpr double kMinCycles = 0.1;

using Row = std::array<double, kMaxCoefficients>;

SinCos AddAngles(const SinCos& a, const SinCos& b) {
  return {a.sin * b.cos + a.cos * b.sin, a.cos * b.cos - a.sin * b.sin};
}

// One row of the design matrix: 1, t, and the cosine and sine of each harmonic.
void FillBasis(double time, double frequency, int harmonics, Row& basis) {
  basis[0] = 1;
  basis[1] = time;
  if (harmonics == 0) return;
  const SinCos first = SinCosDegrees(360 * frequency * time);
  SinCos phase = first;
  for (int k = 1; k <= harmonics; ++k, phase = AddAngles(phase, first)) {
    basis[2 * k] = phase.cos;
    basis[2 * k + 1] = phase.sin;
  }
}

// Adds up the upper half of X^T X in `normal`, X^T y in the fit's coefficients, and y^T y in its
// residual.
[[gnu::always_inline]] inline void SumNormalEquations(std::span<const Observation> observations,
                                                      int harmonics,
                                                      std::array<Row, kMaxCoefficients>& normal,
                                                      HarmonicFit& fit) {
  const int size = 2 + 2 * harmonics;
  Row basis;
  for (const Observation& observation : observations) {
    FillBasis(observation.time, fit.frequency, harmonics, basis);
    for (int i = 0; i < size; ++i) {
      for (int j = i; j < size; ++j) normal[i][j] += basis[i] * basis[j];
      fit.coefficients[i] = fit.coefficients[i] + observation.position * basis[i];
    }
    fit.mean_square_residual += Dot(observation.position, observation.position);
  }
}

}  // namespace

Vec3 HarmonicFit::PeriodicPartAt(double time) const {
  Row basis;
  FillBasis(time, frequency, harmonics, basis);
  Vec3 sum;
  for (int i = 2; i < 2 + 2 * harmonics; ++i) sum = sum + coefficients[i] * basis[i];
  return sum;
}

Vec3 HarmonicFit::At(double time) const {
  return coefficients[0] + (coefficients[1] + acceleration * (time / 2)) * time +
         PeriodicPartAt(time);
}

// Solves the normal equations (X^T X) c = X^T y by Gaussian elimination. A column that is nearly a
// linear combination of earlier ones has a negligible pivot, and gets the coefficient 0. The
// residual sum of squares is y^T y minus, for each row after elimination, its squared right-hand
// side over its pivot.
HarmonicFit FitHarmonics(std::span<const Observation> observations, double frequency,
                         int harmonics) {
  const int size = 2 + 2 * harmonics;
  std::array<Row, kMaxCoefficients> normal = {};
  HarmonicFit fit = {frequency, harmonics};
  // With a constant, the compiler unrolls the loops for the most frequent fits.
  if (harmonics == 0) {
    SumNormalEquations(observations, 0, normal, fit);
  } else if (harmonics == 1) {
    SumNormalEquations(observations, 1, normal, fit);
  } else {
    SumNormalEquations(observations, harmonics, normal, fit);
  }

  Row inverse_pivots = {};
  for (int i = 0; i < size; ++i) {
    const double scale = i == 1 ? normal[0][0] * Square(DurationOf(observations)) : normal[0][0];
    if (normal[i][i] > 1e-10 * scale + kTiny) inverse_pivots[i] = 1 / normal[i][i];
    fit.mean_square_residual -= Dot(fit.coefficients[i], fit.coefficients[i]) * inverse_pivots[i];
    for (int below = i + 1; below < size; ++below) {
      const double factor = normal[i][below] * inverse_pivots[i];
      for (int j = below; j < size; ++j) normal[below][j] -= factor * normal[i][j];
      fit.coefficients[below] = fit.coefficients[below] - fit.coefficients[i] * factor;
    }
  }
  for (int i = size - 1; i >= 0; --i) {
    for (int j = i + 1; j < size; ++j) {
      fit.coefficients[i] = fit.coefficients[i] - fit.coefficients[j] * normal[i][j];
    }
    fit.coefficients[i] = fit.coefficients[i] * inverse_pivots[i];
  }
  fit.mean_square_residual =
      std::max(0.0, fit.mean_square_residual / static_cast<double>(observations.size()));
  return fit;
}

// By the Frisch-Waugh-Lovell theorem: fit a line to the positions and another to t^2 / 2. The
// acceleration is the slope of the first line's residuals regressed on those of the second.
HarmonicFit FitParabola(std::span<const Observation> observations) {
  std::vector<Observation> squares;
  squares.reserve(observations.size());
  for (const Observation& observation : observations) {
    squares.push_back({observation.time, {Square(observation.time) / 2, 0, 0}});
  }
  const HarmonicFit squares_line = FitHarmonics(squares, 0, 0);
  HarmonicFit fit = FitHarmonics(observations, 0, 0);
  Vec3 cross_sum;
  double square_sum = kTiny;
  for (const auto& [time, position] : observations) {
    const double regressor = Square(time) / 2 - squares_line.At(time).x;
    cross_sum = cross_sum + (position - fit.At(time)) * regressor;
    square_sum += Square(regressor);
  }
  fit.acceleration = cross_sum / square_sum;
  for (const int i : {0, 1}) {
    fit.coefficients[i] = fit.coefficients[i] - fit.acceleration * squares_line.coefficients[i].x;
  }
  const double explained =
      Dot(fit.acceleration, cross_sum) / static_cast<double>(observations.size());
  fit.mean_square_residual = std::max(0.0, fit.mean_square_residual - explained);
  return fit;
}

HarmonicFit RefineFrequency(std::span<const Observation> observations, double frequency,
                            int harmonics, double max_cycles) {
  const double one_cycle_frequency = 1 / DurationOf(observations);
  HarmonicFit best = FitHarmonics(observations, frequency, harmonics);
  const auto residual_at = [&](double tried) {
    const HarmonicFit fit = FitHarmonics(observations, tried, harmonics);
    if (fit.mean_square_residual < best.mean_square_residual) best = fit;
    return fit.mean_square_residual;
  };
  const double lowest = std::min(frequency, kMinCycles * one_cycle_frequency);
  FindMinimum(residual_at, std::max(frequency - max_cycles * one_cycle_frequency, lowest),
              {frequency, best.mean_square_residual}, frequency + max_cycles * one_cycle_frequency,
              0.01 * one_cycle_frequency);
  return best;
}

// The classical periodogram, power(f) = |sum_j r_j exp(2 pi i f t_j)|^2 for the residuals r_j,
// which needs no even spacing. The highest frequency tried has four observations in a cycle, on
// average.
double PeriodogramPeak(std::span<const Observation> observations, const HarmonicFit& line) {
  const double step = 1 / (3 * DurationOf(observations));
  struct Term {
    Vec3 residual;
    SinCos phase;
    SinCos phase_step;
  };
  std::vector<Term> terms;
  terms.reserve(observations.size());
  for (const Observation& observation : observations) {
    terms.push_back({observation.position - line.At(observation.time),
                     {},
                     SinCosDegrees(360 * step * observation.time)});
  }
  Point best = {step, 0};
  for (std::size_t k = 1; 4 * k <= 3 * observations.size(); ++k) {
    Vec3 cos_sum;
    Vec3 sin_sum;
    for (Term& term : terms) {
      term.phase = AddAngles(term.phase, term.phase_step);
      cos_sum = cos_sum + term.residual * term.phase.cos;
      sin_sum = sin_sum + term.residual * term.phase.sin;
    }
    const double power = Dot(cos_sum, cos_sum) + Dot(sin_sum, sin_sum);
    if (power > best.y) best = {static_cast<double>(k) * step, power};
  }
  return best.x;
}

}  // namespace vorhalt::internal
