#include "chance/prepared_history.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vorhalt::internal {
namespace {

// A target changes its behaviour, so only a recent window of the history is used: the longer of
// these two. The Dodgers tests measure the hit rates, though on histories of at most 10 s, so they
// would show only a window that is too short.
constexpr double kWindowSeconds = 20;
constexpr double kWindowLeadTimes = 12;

// Replaces each run of observations within `width` seconds by its mean, relative to `origin`. The
// present position, zero at time 0, takes the place of the last `width` seconds.
std::vector<Observation> AverageInBins(std::span<const Observation> raw, const Vec3& origin,
                                       double width) {
  std::vector<Observation> observations;
  for (std::size_t next = 0; next < raw.size() && raw[next].time < -width;) {
    const double until = std::min(raw[next].time + width, -width);
    Observation sum;
    double count = 0;
    do {
      sum = {sum.time + raw[next].time, sum.position + (raw[next].position - origin)};
      ++count;
      ++next;
    } while (next < raw.size() && raw[next].time < until);
    observations.push_back({sum.time / count, sum.position / count});
  }
  observations.emplace_back();
  return observations;
}

// A difference-based estimate of the noise variance s^2 on each axis. The third divided difference
// of four observations,
//   d = sum_i x_i / w_i,  with w_i = product over j != i of (t_i - t_j),
// is zero for any constant acceleration, and noise gives it the variance s^2 sum_i 1 / w_i^2. So
// d^2 / (sum_i 1 / w_i^2) is s^2 times a chi-squared variable. Taking the median of these ignores
// the outliers at sharp turns.
Vec3 EstimateNoiseVariance(std::span<const Observation> observations) {
  // The median of the chi-squared distribution with one degree of freedom.
  constexpr double kChiSquaredMedian = 0.4549;
  std::array<std::vector<double>, 3> squares;
  for (std::size_t first = 0; first + 4 <= observations.size(); ++first) {
    const std::span<const Observation> four = observations.subspan(first, 4);
    Vec3 difference;
    double variance_gain = 0;
    for (const Observation& one : four) {
      double product = 1;
      for (const Observation& other : four) {
        const double interval = std::max(std::abs(one.time - other.time), 1e-20);
        if (&other != &one) product *= &other < &one ? interval : -interval;
      }
      difference = difference + one.position / product;
      variance_gain += 1 / Square(product);
    }
    for (int axis = 0; axis < 3; ++axis) {
      squares[axis].push_back(Square(Component(difference, axis)) / variance_gain);
    }
  }
  const auto variance = [](std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle / kChiSquaredMedian;
  };
  return {variance(squares[0]), variance(squares[1]), variance(squares[2])};
}

// Whether the request's velocity is just the difference quotient of the last two positions, and so
// noisy that its error over the lead time exceeds the tolerance. Such a velocity adds no
// information, and must not be treated as exact
// (Learning.TakesAVelocityThatIsOnlyTheLastNoisyStepAsUnknown).
bool VelocityIsNoisyDifference(const Target& target, std::span<const Observation> raw,
                               const PreparedHistory& history) {
  const Observation& last = raw[raw.size() - (raw.back().time < 0 ? 1 : 2)];
  const double difference_noise =
      std::sqrt(2 * history.total_noise_variance() * history.mean_bin_size);
  const double mismatch = Length(target.position + target.velocity * last.time - last.position);
  return mismatch < 0.05 * difference_noise &&
         difference_noise * history.lead_time > history.tolerance * -last.time;
}

}  // namespace

std::span<const Observation> Since(std::span<const Observation> observations, double time) {
  return {std::ranges::lower_bound(observations, time, {}, &Observation::time), observations.end()};
}

// A stretch spans four observations, which leaves little of the noise in its speed. Each is
// weighted by its length, so time spent standing does not count.
double UsualSpeed(const PreparedHistory& history) {
  constexpr std::size_t kStride = 4;
  const std::vector<Observation>& all = history.observations;
  double weighted = 0;
  double total = kTiny;
  for (std::size_t i = kStride; i < all.size(); ++i) {
    const double length = Length(all[i].position - all[i - kStride].position);
    weighted += Square(length) / (all[i].time - all[i - kStride].time + kTiny);
    total += length;
  }
  return std::min(std::max(weighted / total, 4 * history.tolerance / history.lead_time), kMaxSpeed);
}

PreparedHistory PrepareHistory(const HitChanceRequest& request, const Vec3& up, double lead_time) {
  const Target& target = request.target;
  PreparedHistory history = {.velocity_known = request.velocity_known,
                             .acceleration = target.acceleration,
                             .up = up,
                             .lead_time = lead_time};
  if (request.velocity_known || target.velocity != Vec3{}) history.velocity = target.velocity;
  const std::span<const Observation> raw =
      Since(request.history, -std::max(kWindowSeconds, kWindowLeadTimes * lead_time));
  // What moves within an instant would get speeds and frequencies beyond all limits.
  if (raw.empty() || raw.front().time > -kMinTime) return history;

  // A short history gets bins 16 times narrower, which merge only observations at nearly equal
  // times.
  const double bins =
      raw.size() > kMaxFitObservations ? kMaxFitObservations : 16 * kMaxFitObservations;
  history.observations = AverageInBins(raw, target.position, -raw.front().time / bins);
  if (history.observations.size() < kMinFitObservations) return history;
  history.noise_variance = EstimateNoiseVariance(history.observations);
  history.mean_bin_size =
      static_cast<double>(raw.size() + 1) / static_cast<double>(history.observations.size());

  // The tolerance is at least 2% of how far the target moved in the last lead time, so that it has
  // a meaningful scale even where both radii are zero.
  double recent_travel = 0;
  for (const Observation& observation : Since(history.observations, -lead_time)) {
    recent_travel = std::max(recent_travel, Length(observation.position));
  }
  history.tolerance =
      std::max(target.radius + request.weapon.projectile.radius, 0.02 * recent_travel) + kTiny;
  if (!request.velocity_known && VelocityIsNoisyDifference(target, raw, history)) {
    history.velocity.reset();
  }
  return history;
}

}  // namespace vorhalt::internal
