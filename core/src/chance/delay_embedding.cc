#include "chance/delay_embedding.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

constexpr std::size_t kMinSteps = 32;

// Linear interpolation at steps + 1 equally spaced times, in the frame `axes`.
std::vector<Vec3> Resampled(std::span<const Observation> observations, const Matrix& axes,
                            int steps) {
  std::vector<Vec3> positions;
  positions.reserve(steps + 1);
  std::size_t next = 1;
  for (int i = 0; i <= steps; ++i) {
    const double time = observations.front().time * (steps - i) / steps;
    while (next + 1 < observations.size() && observations[next].time < time) ++next;
    const Observation& from = observations[next - 1];
    const Observation& to = observations[next];
    const double fraction =
        std::clamp((time - from.time) / (to.time - from.time + kTiny), 0.0, 1.0);
    positions.push_back(
        axes.TransposedTimes(from.position + (to.position - from.position) * fraction));
  }
  return positions;
}

// Applies the binomial filter (1 2 1) / 4 up to eight times. Smoothing also rounds off real turns,
// so the number of passes is proportional to the ratio of the noise to the length of a step. And n
// passes make a kernel with a standard deviation of sqrt(n / 2) steps, which is kept within a tenth
// of the lead time. The noisy cases of the Dodgers tests measure the effect.
void Smooth(std::vector<Vec3>& positions, double noise_variance, int lead_steps) {
  double mean_step_length = 0;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    mean_step_length +=
        Length(positions[i] - positions[i - 1]) / static_cast<double>(positions.size());
  }
  const auto passes =
      static_cast<int>(std::min({8.0, 2 * Square(lead_steps / 10.0),
                                 6 * std::sqrt(noise_variance) / (mean_step_length + kTiny)}));
  for (int pass = 0; pass < passes; ++pass) {
    Vec3 previous = positions.front();
    for (std::size_t i = 1; i + 1 < positions.size(); ++i) {
      const Vec3 smoothed = (previous + positions[i] * 2 + positions[i + 1]) / 4;
      previous = positions[i];
      positions[i] = smoothed;
    }
  }
}

// The window, in steps, over which a fitted line best estimates the velocity at its end. With m
// steps, noise variance s^2 and acceleration a, the slope has the variance 12 s^2 / m^3 and the
// bias a m / 2. The mean squared error is least at m^5 = 72 s^2 / a^2.
int VelocityWindowSteps(const std::vector<Vec3>& smooth, double noise_variance) {
  constexpr int kStride = 3;
  const auto steps = static_cast<int>(smooth.size()) - 1;
  double mean_square_acceleration = 0;
  for (int i = kStride; i + kStride <= steps; ++i) {
    const Vec3 acceleration =
        (smooth[i - kStride] + smooth[i + kStride] - smooth[i] * 2) / Square(kStride);
    mean_square_acceleration += Dot(acceleration, acceleration) / steps;
  }
  int window = 1;
  while (window < steps / 8 &&
         Square(Square(window)) * window * mean_square_acceleration < 72 * noise_variance) {
    ++window;
  }
  return window;
}

// The least-squares line through `positions`, evaluated at the last of them. Its unit of time is
// one step.
Motion FitLine(std::span<const Vec3> positions) {
  const auto count = static_cast<double>(positions.size());
  const double half = (count - 1) / 2;
  Motion line;
  double offset = -half;
  for (const Vec3& position : positions) {
    line.position = line.position + position / count;
    line.velocity = line.velocity + position * (12 * offset / (count * (count * count - 1)));
    offset += 1;
  }
  return line.From(half);
}

// The filter's state at the observation nearest to `time`, carried on to that time.
Motion FilteredAt(const PreparedHistory& history, double time) {
  const std::vector<Observation>& all = history.observations;
  std::size_t i = all.size() - Since(all, time).size();
  if (i > 0 && time - all[i - 1].time < all[i].time - time) --i;
  return history.filtered[i].motion.From(time - all[i].time);
}

// The first lag from 2 on, in steps, at which the autocovariance of the velocity is not positive,
// or `max_lag` if that is less.
int DecorrelationLag(const std::vector<Vec3>& positions, int max_lag) {
  const auto steps = static_cast<int>(positions.size()) - 1;
  const Vec3 mean = (positions.back() - positions.front()) / steps;
  const auto centred_step = [&](int i) { return positions[i + 1] - positions[i] - mean; };
  for (int lag = 2; lag < max_lag; ++lag) {
    double autocovariance = 0;
    for (int i = 0; i + lag < steps; ++i) {
      autocovariance += Dot(centred_step(i), centred_step(i + lag));
    }
    if (autocovariance <= 0) return lag;
  }
  return max_lag;
}

}  // namespace

std::span<const Observation> SinceLastGap(const PreparedHistory& history) {
  const std::span<const Observation> all = history.observations;
  const double max_gap =
      std::max(history.lead_time, 10 * DurationOf(all) / static_cast<double>(all.size()));
  std::size_t first = all.size() - 1;
  while (first > 0 && all[first].time - all[first - 1].time <= max_gap) --first;
  return all.subspan(first);
}

DelayEmbedding EmbedHistory(const PreparedHistory& history,
                            std::span<const Observation> observations) {
  const auto steps =
      static_cast<int>(std::clamp(observations.size(), kMinSteps, kMaxFitObservations));
  const double step = DurationOf(observations) / steps;
  const int lead_steps = std::max(1, static_cast<int>(std::lround(history.lead_time / step)));
  DelayEmbedding embedding = {.axes = AxesAbout(history.up), .lead_time = lead_steps * step};
  const std::vector<Vec3> unsmoothed = Resampled(observations, embedding.axes, steps);
  std::vector<Vec3> positions = unsmoothed;
  Smooth(positions, history.total_noise_variance(), lead_steps);
  const auto velocity = [&](int from, int to) {
    return (positions[to] - positions[from]) / ((to - from) * step);
  };
  embedding.track.pieces.reserve(steps + 1);
  for (int i = 0; i < steps; ++i) embedding.track.Append(step, {positions[i], velocity(i, i + 1)});
  embedding.track.Append(kInfinity, {positions[steps], velocity(steps - lead_steps, steps)});

  // For a target that moves back and forth, the decorrelation lag is half the time between
  // reversals. Four delays of two thirds of that lag therefore span at least one such time.
  const int delay = std::max(1, (2 * DecorrelationLag(positions, steps / 14) + 1) / 3);
  const int window =
      history.velocity ? 0 : VelocityWindowSteps(positions, history.total_noise_variance());
  const auto state_at = [&](int i) {
    EmbeddedState state = {i * step, positions[i]};
    if (history.velocity) {
      // The request gives the true present velocity. Its counterpart for a past state is a central
      // difference, which also uses the step after it.
      state.velocities[0] =
          i < steps ? velocity(i - 1, i + 1) : embedding.axes.TransposedTimes(*history.velocity);
    } else if (!history.filtered.empty()) {
      const Motion motion = FilteredAt(history, (i - steps) * step);
      state.position = embedding.axes.TransposedTimes(motion.position);
      state.velocities[0] = embedding.axes.TransposedTimes(motion.velocity);
    } else {
      // The present state can be estimated only from earlier observations. Past states use the same
      // causal estimator, so that they have the same lag and noise.
      const Motion line = FitLine(std::span(unsmoothed).subspan(i - window, window + 1));
      state.position = line.position;
      state.velocities[0] = line.velocity / step;
    }
    for (int k = 1; k < kEmbeddingDimension; ++k) {
      state.velocities[k] = velocity(i - k * delay, i - (k - 1) * delay);
    }
    return state;
  };
  embedding.present = state_at(steps);

  double cross_sum = 0;
  double square_sum = kTiny;
  embedding.past_states.reserve(steps);
  for (int i = std::max((kEmbeddingDimension - 1) * delay, window); i + lead_steps <= steps; ++i) {
    EmbeddedState& state = embedding.past_states.emplace_back(state_at(i));
    state.displacement = positions[i + lead_steps] - state.position;
    cross_sum += Dot(state.displacement, state.velocities[0]);
    square_sum += Dot(state.velocities[0], state.velocities[0]) * embedding.lead_time;
  }
  embedding.persistence = std::clamp(cross_sum / square_sum, 0.0, 1.0);
  embedding.mean_square_speed =
      square_sum / (embedding.lead_time * static_cast<double>(embedding.past_states.size()));
  return embedding;
}

}  // namespace vorhalt::internal
