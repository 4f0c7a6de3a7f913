// A history, made ready to learn from.
#ifndef VORHALT_CHANCE_PAST_H_
#define VORHALT_CHANCE_PAST_H_

#include <optional>
#include <span>
#include <vector>

#include "collide/shot.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// Fewer show no habit.
inline constexpr std::size_t kFewestSightings = 12;
// A denser history is averaged down to about this many, which bounds the cost of learning.
inline constexpr std::size_t kMostSightings = 256;

struct Past {
  // Oldest first, and measured from the target's present position. That is the last, at time 0.
  std::vector<Observation> sightings = {};
  // The variance of a sighting's error along each of the world's axes.
  Vec3 noise = {};
  // How many were averaged into each. The present position is a single one, and so noisier.
  double observations_per_sighting = 1;
  // Unset: not given.
  std::optional<Vec3> velocity = {};
  Vec3 acceleration = {};
  // The target moves alike in all directions across this.
  Vec3 up = {};
  // About how long after the request the shot arrives.
  double lead = 0;
  // The size of an error that would matter to a hit.
  double tolerance = 0;

  double total_noise() const { return noise.x + noise.y + noise.z; }
};

Past PastOf(std::span<const Observation> history, const Shot& shot, const Vec3& up, double lead);

// The one given, or else that of the latest sightings. Zero without either.
Vec3 PresentVelocity(const Past& past);

inline double SpanOf(std::span<const Observation> sightings) {
  return sightings.back().time - sightings.front().time;
}

// Those from `time` on.
std::span<const Observation> Since(std::span<const Observation> sightings, double time);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_PAST_H_
