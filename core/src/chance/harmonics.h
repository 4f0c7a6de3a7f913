// Least-squares fits of a straight run with a periodic motion on top.
#ifndef VORHALT_CHANCE_HARMONICS_H_
#define VORHALT_CHANCE_HARMONICS_H_

#include <array>
#include <span>

#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

inline constexpr int kMaxHarmonics = 6;

// position(t) = terms[0] + terms[1] t + acceleration t^2 / 2 + the sum over k of
//               terms[2k] cos(2 pi k frequency t) + terms[2k + 1] sin(2 pi k frequency t).
struct Harmonics {
  Vec3 At(double time) const;
  // Without the straight run.
  Vec3 SwingAt(double time) const;

  // Cycles a second.
  double frequency = 0;
  // 0: a straight run.
  int count = 0;
  std::array<Vec3, 2 + 2 * kMaxHarmonics> terms = {};
  // Only a parabola has one.
  Vec3 acceleration = {};
  // The mean squared distance from the sightings.
  double misfit = 0;
};

Harmonics FitHarmonics(std::span<const Observation> sightings, double frequency, int count);

Harmonics FitParabola(std::span<const Observation> sightings);

// The best fit of a frequency within `reach` cycles, over all the sightings, of the one given.
Harmonics FitNear(std::span<const Observation> sightings, double frequency, int count,
                  double reach);

// The frequency that is strongest in what `line` leaves over, to a third of a cycle.
double StrongestFrequency(std::span<const Observation> sightings, const Harmonics& line);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_HARMONICS_H_
