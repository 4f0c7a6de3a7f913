// The target's history, trimmed and downsampled for model fitting, with an estimate of its noise.
#ifndef VORHALT_CHANCE_PREPARED_HISTORY_H_
#define VORHALT_CHANCE_PREPARED_HISTORY_H_

#include <optional>
#include <span>
#include <vector>

#include "collide/shot.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// No model is fitted to fewer observations. Learning.FallsBackWhereTheHistoryIsShort tests the
// fallback.
inline constexpr std::size_t kMinFitObservations = 12;
// A longer history is averaged down to about this many observations. That bounds the cost of
// fitting, which the History cases of `./dev bench chance` measure.
inline constexpr std::size_t kMaxFitObservations = 256;

struct FilteredState {
  Motion motion = {};
  // The mean squared error of its velocity.
  double velocity_variance = 0;
};

struct PreparedHistory {
  // Oldest first, and relative to the target's present position, which is the last one, at time 0.
  std::vector<Observation> observations = {};
  // The variance of the measurement noise in `observations`, along each world axis.
  Vec3 noise_variance = {};
  // The mean number of raw observations averaged into each. The present position is not an average,
  // so its noise variance is larger by this factor.
  double mean_bin_size = 1;
  // The velocity in the request. Unless the request vouches for it with `velocity_known`, it is
  // unset if it is zero or merely a finite difference of noisy positions.
  std::optional<Vec3> velocity = {};
  bool velocity_known = false;
  Vec3 acceleration = {};
  // The motion is assumed to be statistically the same in every direction perpendicular to this.
  Vec3 up = {};
  // How far ahead to forecast: the approximate seconds from the request to the shot's arrival.
  double lead_time = 0;
  // The position error that turns a hit into a miss, normally the sum of the radii. Thresholds on
  // the errors of a fit are multiples of this length.
  double tolerance = 0;
  // One for each observation, or none (state_filter.h).
  std::vector<FilteredState> filtered = {};

  double total_noise_variance() const {
    return noise_variance.x + noise_variance.y + noise_variance.z;
  }
  double NoiseVarianceAlong(const Vec3& unit) const {
    return Dot(noise_variance, {Square(unit.x), Square(unit.y), Square(unit.z)});
  }
};

PreparedHistory PrepareHistory(const HitChanceRequest& request, const Vec3& up, double lead_time);

inline double DurationOf(std::span<const Observation> observations) {
  return observations.back().time - observations.front().time;
}

// How fast the target goes when it moves. One that has only stood so far may yet set off, so this
// is at least four tolerances in a lead time.
double UsualSpeed(const PreparedHistory& history);

// The observations at or after `time`.
std::span<const Observation> Since(std::span<const Observation> observations, double time);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_PREPARED_HISTORY_H_
