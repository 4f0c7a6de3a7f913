// Harmonic regression: least-squares fits of a polynomial trend plus a Fourier series.
#ifndef VORHALT_CHANCE_HARMONIC_REGRESSION_H_
#define VORHALT_CHANCE_HARMONIC_REGRESSION_H_

#include <array>
#include <span>

#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

inline constexpr int kMaxHarmonics = 6;

// With c the coefficients and f the frequency,
//   position(t) = c[0] + c[1] t + acceleration t^2 / 2
//                 + sum over k = 1..harmonics of c[2k] cos(2 pi k f t) + c[2k + 1] sin(2 pi k f t).
struct HarmonicFit {
  Vec3 At(double time) const;
  // The sum over k alone.
  Vec3 PeriodicPartAt(double time) const;

  // The fundamental frequency, in Hz.
  double frequency = 0;
  // 0 for a line or a parabola.
  int harmonics = 0;
  std::array<Vec3, 2 + 2 * kMaxHarmonics> coefficients = {};
  // Zero except in a fit from FitParabola.
  Vec3 acceleration = {};
  // The mean squared distance between the fit and the observations.
  double mean_square_residual = 0;
};

// Fits a line plus `harmonics` harmonics of a fixed frequency. With none, it fits just the line.
HarmonicFit FitHarmonics(std::span<const Observation> observations, double frequency,
                         int harmonics);

HarmonicFit FitParabola(std::span<const Observation> observations);

// Like FitHarmonics, but also minimizes the residual over the frequency, within `max_cycles` /
// DurationOf(observations) of the one given.
HarmonicFit RefineFrequency(std::span<const Observation> observations, double frequency,
                            int harmonics, double max_cycles);

// The frequency, in Hz, with the most power in the residuals of `line`. Its resolution is 1 / (3
// DurationOf(observations)).
double PeriodogramPeak(std::span<const Observation> observations, const HarmonicFit& line);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_HARMONIC_REGRESSION_H_
