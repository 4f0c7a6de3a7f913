#include "chance/harmonics.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "chance/past.h"
#include "math/elementary.h"
#include "math/roots.h"
#include "math/vector.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxTerms = 2 + 2 * kMaxHarmonics;
// Over all the sightings. Fewer cycles look like a cubic, whatever their number.
constexpr double kFewestCycles = 0.1;

using Row = std::array<double, kMaxTerms>;

SinCos Sum(const SinCos& a, const SinCos& b) {
  return {a.sin * b.cos + a.cos * b.sin, a.cos * b.cos - a.sin * b.sin};
}

// What multiplies each term.
void FillBasis(double time, double frequency, int count, Row& basis) {
  basis[0] = 1;
  basis[1] = time;
  if (count == 0) return;
  const SinCos first = SinCosDegrees(360 * frequency * time);
  SinCos phase = first;
  for (int k = 1; k <= count; ++k, phase = Sum(phase, first)) {
    basis[2 * k] = phase.cos;
    basis[2 * k + 1] = phase.sin;
  }
}

}  // namespace

Vec3 Harmonics::SwingAt(double time) const {
  Row basis;
  FillBasis(time, frequency, count, basis);
  Vec3 swing;
  for (int i = 2; i < 2 + 2 * count; ++i) swing = swing + terms[i] * basis[i];
  return swing;
}

Vec3 Harmonics::At(double time) const {
  return terms[0] + (terms[1] + acceleration * (time / 2)) * time + SwingAt(time);
}

// The normal equations, by elimination. A term that the earlier ones already explain stays zero.
Harmonics FitHarmonics(std::span<const Observation> sightings, double frequency, int count) {
  const int size = 2 + 2 * count;
  std::array<Row, kMaxTerms> normal = {};
  Harmonics fit = {frequency, count};
  Row basis;
  for (const Observation& sighting : sightings) {
    FillBasis(sighting.time, frequency, count, basis);
    for (int i = 0; i < size; ++i) {
      for (int j = i; j < size; ++j) normal[i][j] += basis[i] * basis[j];
      fit.terms[i] = fit.terms[i] + sighting.position * basis[i];
    }
    fit.misfit += Dot(sighting.position, sighting.position);
  }

  Row inverse = {};
  for (int i = 0; i < size; ++i) {
    const double scale = i == 1 ? normal[0][0] * Square(SpanOf(sightings)) : normal[0][0];
    if (normal[i][i] > 1e-10 * scale + kTiny) inverse[i] = 1 / normal[i][i];
    fit.misfit -= Dot(fit.terms[i], fit.terms[i]) * inverse[i];
    for (int below = i + 1; below < size; ++below) {
      const double factor = normal[i][below] * inverse[i];
      for (int j = below; j < size; ++j) normal[below][j] -= factor * normal[i][j];
      fit.terms[below] = fit.terms[below] - fit.terms[i] * factor;
    }
  }
  for (int i = size - 1; i >= 0; --i) {
    for (int j = i + 1; j < size; ++j) fit.terms[i] = fit.terms[i] - fit.terms[j] * normal[i][j];
    fit.terms[i] = fit.terms[i] * inverse[i];
  }
  fit.misfit = std::max(0.0, fit.misfit / static_cast<double>(sightings.size()));
  return fit;
}

// What a line leaves of the positions is fitted to what a line leaves of t^2 / 2.
Harmonics FitParabola(std::span<const Observation> sightings) {
  std::vector<Observation> squares;
  squares.reserve(sightings.size());
  for (const Observation& sighting : sightings) {
    squares.push_back({sighting.time, {Square(sighting.time) / 2, 0, 0}});
  }
  const Harmonics chord = FitHarmonics(squares, 0, 0);
  Harmonics fit = FitHarmonics(sightings, 0, 0);
  Vec3 shared;
  double size = kTiny;
  for (const auto& [time, position] : sightings) {
    const double bend = Square(time) / 2 - chord.At(time).x;
    shared = shared + (position - fit.At(time)) * bend;
    size += Square(bend);
  }
  fit.acceleration = shared / size;
  for (const int i : {0, 1}) fit.terms[i] = fit.terms[i] - fit.acceleration * chord.terms[i].x;
  const double explained = Dot(fit.acceleration, shared) / static_cast<double>(sightings.size());
  fit.misfit = std::max(0.0, fit.misfit - explained);
  return fit;
}

Harmonics FitNear(std::span<const Observation> sightings, double frequency, int count,
                  double reach) {
  const double cycle = 1 / SpanOf(sightings);
  Harmonics best = FitHarmonics(sightings, frequency, count);
  const auto misfit = [&](double tried) {
    const Harmonics fit = FitHarmonics(sightings, tried, count);
    if (fit.misfit < best.misfit) best = fit;
    return fit.misfit;
  };
  const double lowest = std::min(frequency, kFewestCycles * cycle);
  FindMinimum(misfit, std::max(frequency - reach * cycle, lowest), {frequency, best.misfit},
              frequency + reach * cycle, 0.01 * cycle);
  return best;
}

// A periodogram, which needs no even spacing. It goes up to four sightings a cycle.
double StrongestFrequency(std::span<const Observation> sightings, const Harmonics& line) {
  const double step = 1 / (3 * SpanOf(sightings));
  struct Wave {
    Vec3 rest;
    SinCos phase;
    SinCos turn;
  };
  std::vector<Wave> waves;
  waves.reserve(sightings.size());
  for (const Observation& sighting : sightings) {
    waves.push_back({sighting.position - line.At(sighting.time),
                     {},
                     SinCosDegrees(360 * step * sighting.time)});
  }
  Point best = {step, 0};
  for (std::size_t k = 1; 4 * k <= 3 * sightings.size(); ++k) {
    Vec3 even;
    Vec3 odd;
    for (Wave& wave : waves) {
      wave.phase = Sum(wave.phase, wave.turn);
      even = even + wave.rest * wave.phase.cos;
      odd = odd + wave.rest * wave.phase.sin;
    }
    const double power = Dot(even, even) + Dot(odd, odd);
    if (power > best.y) best = {static_cast<double>(k) * step, power};
  }
  return best.x;
}

}  // namespace vorhalt::internal
