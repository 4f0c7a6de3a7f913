#include "chance/past.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "chance/harmonics.h"

namespace vorhalt::internal {
namespace {

// Habits change, so only the longer of these counts: seconds, and multiples of the lead.
constexpr double kMemorySeconds = 20;
constexpr double kMemoryLeads = 12;
// The share of the lead over which a velocity is measured, where no habit is learnt.
constexpr double kCourseLeads = 0.25;

// Averages each run of observations that lies within `width` seconds.
std::vector<Observation> Thinned(std::span<const Observation> history, const Vec3& origin,
                                 double width) {
  std::vector<Observation> sightings;
  for (std::size_t next = 0; next < history.size() && history[next].time < -width;) {
    const double until = std::min(history[next].time + width, -width);
    Observation sum;
    double count = 0;
    do {
      sum = {sum.time + history[next].time, sum.position + (history[next].position - origin)};
      ++count;
      ++next;
    } while (next < history.size() && history[next].time < until);
    sightings.push_back({sum.time / count, sum.position / count});
  }
  sightings.emplace_back();
  return sightings;
}

// A third divided difference is zero on any parabola, so what is left is noise, or a corner. The
// median takes no notice of corners.
Vec3 NoiseOf(std::span<const Observation> sightings) {
  // The median of the square of a standard normal.
  constexpr double kMedianSquare = 0.4549;
  std::array<std::vector<double>, 3> squares;
  for (std::size_t first = 0; first + 4 <= sightings.size(); ++first) {
    const std::span<const Observation> four = sightings.subspan(first, 4);
    Vec3 difference;
    double gain = 0;
    for (const Observation& one : four) {
      double product = 1;
      for (const Observation& other : four) {
        const double apart = std::max(std::abs(one.time - other.time), 1e-20);
        if (&other != &one) product *= &other < &one ? apart : -apart;
      }
      difference = difference + one.position / product;
      gain += 1 / Square(product);
    }
    for (int axis = 0; axis < 3; ++axis) {
      squares[axis].push_back(Square(Component(difference, axis)) / gain);
    }
  }
  const auto variance = [](std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle / kMedianSquare;
  };
  return {variance(squares[0]), variance(squares[1]), variance(squares[2])};
}

// A velocity that is just the last step of a noisy history adds nothing to it but a false trust.
bool IsNoisyStep(const Target& target, std::span<const Observation> history, const Past& past) {
  const Observation& last = history[history.size() - (history.back().time < 0 ? 1 : 2)];
  const double noise = std::sqrt(2 * past.total_noise() * past.observations_per_sighting);
  const double mismatch = Length(target.position + target.velocity * last.time - last.position);
  return mismatch < 0.05 * noise && noise * past.lead > past.tolerance * -last.time;
}

}  // namespace

std::span<const Observation> Since(std::span<const Observation> sightings, double time) {
  return {std::ranges::lower_bound(sightings, time, {}, &Observation::time), sightings.end()};
}

Past PastOf(std::span<const Observation> history, const Shot& shot, const Vec3& up, double lead) {
  const Target& target = shot.target;
  Past past = {.acceleration = target.acceleration, .up = up, .lead = lead};
  if (target.velocity != Vec3{}) past.velocity = target.velocity;
  history = Since(history, -std::max(kMemorySeconds, kMemoryLeads * lead));
  if (history.empty()) return past;

  // Even in a sparse history, observations that nearly coincide count as one.
  const double runs = history.size() > kMostSightings ? kMostSightings : 16 * kMostSightings;
  past.sightings = Thinned(history, target.position, -history.front().time / runs);
  if (past.sightings.size() < kFewestSightings) return past;
  past.noise = NoiseOf(past.sightings);
  past.observations_per_sighting =
      static_cast<double>(history.size() + 1) / static_cast<double>(past.sightings.size());

  // A target without a radius still has a size of error that is small for it.
  double reach = 0;
  for (const Observation& sighting : Since(past.sightings, -lead)) {
    reach = std::max(reach, Length(sighting.position));
  }
  past.tolerance = std::max(target.radius + shot.weapon.projectile.radius, 0.02 * reach) + kTiny;
  if (IsNoisyStep(target, history, past)) past.velocity.reset();
  return past;
}

Vec3 PresentVelocity(const Past& past) {
  if (past.velocity || past.sightings.size() < 2) return past.velocity.value_or(Vec3{});
  const std::span<const Observation> all = past.sightings;
  const std::span<const Observation> latest =
      all.last(std::max<std::size_t>(Since(all, -kCourseLeads * past.lead).size(), 2));
  // A line has the velocity of the middle of its stretch.
  const Vec3 velocity =
      FitHarmonics(latest, 0, 0).terms[1] + past.acceleration * (SpanOf(latest) / 2);
  return Length(velocity) <= kMaxSpeed ? velocity : Vec3{};
}

}  // namespace vorhalt::internal
