// A past at even steps, as moments that can be compared with each other.
#ifndef VORHALT_CHANCE_MOMENTS_H_
#define VORHALT_CHANCE_MOMENTS_H_

#include <array>
#include <span>
#include <vector>

#include "chance/future.h"
#include "chance/past.h"

namespace vorhalt::internal {

inline constexpr int kDepth = 5;

struct Moment {
  // On the track.
  double time = 0;
  Vec3 position = {};
  // At the moment, and then over each of the stretches before it, the latest first.
  std::array<Vec3, kDepth> velocities = {};
  // How far the target went in the lead that followed.
  Vec3 sequel = {};
};

struct Moments {
  // All vectors here are along these axes, whose z is `up`.
  Matrix axes = {};
  Track track = {};
  // In whole steps.
  double lead = 0;
  // From 0 to 1: the share of a velocity that is typically kept over the lead.
  double persistence = 0;
  double mean_square_speed = 0;
  // Those whose sequel is known. There is at least one.
  std::vector<Moment> earlier = {};
  Moment present = {};
};

// The sightings since the target was last out of sight for long enough to have dodged unseen.
std::span<const Observation> SinceLastGap(const Past& past);

// `sightings` are the latest of the past's, and span three leads or more.
Moments MomentsOf(const Past& past, std::span<const Observation> sightings);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MOMENTS_H_
