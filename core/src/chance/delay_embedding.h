// A time-delay embedding of the history. It is resampled at equal steps, and the state at each step
// is the vector of recent velocities, so that two times can be compared by a distance.
#ifndef VORHALT_CHANCE_DELAY_EMBEDDING_H_
#define VORHALT_CHANCE_DELAY_EMBEDDING_H_

#include <array>
#include <span>
#include <vector>

#include "chance/prepared_history.h"
#include "chance/sampled_trajectory.h"

namespace vorhalt::internal {

// The number of velocities in a state. Dodgers.ThatStrafeAtRandomAreHitOneTimeInFour measures the
// hit rate that depends on it.
inline constexpr int kEmbeddingDimension = 5;

struct EmbeddedState {
  // Seconds from the start of the embedding's track.
  double time = 0;
  Vec3 position = {};
  // The velocity at `time`, and then the mean velocities over successive earlier intervals, latest
  // first.
  std::array<Vec3, kEmbeddingDimension> velocities = {};
  // The displacement over the following lead time, which is the quantity to predict. Zero for the
  // present state.
  Vec3 displacement = {};
};

struct DelayEmbedding {
  // The frame of all the vectors here. Its z axis is `up`.
  Matrix axes = {};
  // The smoothed history, extrapolated beyond the present at a constant velocity.
  Track track = {};
  // In seconds, rounded to a whole number of steps.
  double lead_time = 0;
  // The least-squares coefficient in displacement = persistence * velocity * lead_time, clamped to
  // [0, 1].
  double persistence = 0;
  double mean_square_speed = 0;
  // The states at least one lead time old, whose displacement is therefore known. Never empty.
  std::vector<EmbeddedState> past_states = {};
  EmbeddedState present = {};
};

// The observations after the last gap that is longer than both the lead time and ten mean sampling
// intervals. Interpolating across such a gap could hide a manoeuvre.
std::span<const Observation> SinceLastGap(const PreparedHistory& history);

// `observations` must be a suffix of the history's, and span at least three lead times.
DelayEmbedding EmbedHistory(const PreparedHistory& history,
                            std::span<const Observation> observations);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_DELAY_EMBEDDING_H_
