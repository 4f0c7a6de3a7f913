#include "chance/moments.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

constexpr std::size_t kFewestSteps = 32;

std::vector<Vec3> Resampled(std::span<const Observation> sightings, const Matrix& axes, int steps) {
  std::vector<Vec3> positions;
  positions.reserve(steps + 1);
  std::size_t next = 1;
  for (int i = 0; i <= steps; ++i) {
    const double time = sightings.front().time * (steps - i) / steps;
    while (next + 1 < sightings.size() && sightings[next].time < time) ++next;
    const Observation& from = sightings[next - 1];
    const Observation& to = sightings[next];
    const double share = std::clamp((time - from.time) / (to.time - from.time + kTiny), 0.0, 1.0);
    positions.push_back(
        axes.TransposedTimes(from.position + (to.position - from.position) * share));
  }
  return positions;
}

// Smoothing rounds corners off, so there is only as much as the noise in a step calls for. It
// also stays within a tenth of the lead, `ahead` steps, where n passes reach sqrt(n / 2) steps.
void Smooth(std::vector<Vec3>& positions, double noise, int ahead) {
  double travel = 0;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    travel += Length(positions[i] - positions[i - 1]) / static_cast<double>(positions.size());
  }
  const auto passes = static_cast<int>(
      std::min({8.0, 2 * Square(ahead / 10.0), 6 * std::sqrt(noise) / (travel + kTiny)}));
  for (int pass = 0; pass < passes; ++pass) {
    Vec3 before = positions.front();
    for (std::size_t i = 1; i + 1 < positions.size(); ++i) {
      const Vec3 smoothed = (before + positions[i] * 2 + positions[i + 1]) / 4;
      before = positions[i];
      positions[i] = smoothed;
    }
  }
}

// How many steps a fitted line should look back to tell the velocity. With m steps, noise adds
// 12 noise / m^3 to its squared error and the target's swerving (swerve m / 2)^2, so the sum is
// least at m^5 = 72 noise / swerve^2.
int StepsToLookBack(const std::vector<Vec3>& smooth, double noise) {
  constexpr int kStride = 3;
  const auto steps = static_cast<int>(smooth.size()) - 1;
  double swerve = 0;
  for (int i = kStride; i + kStride <= steps; ++i) {
    const Vec3 bend = (smooth[i - kStride] + smooth[i + kStride] - smooth[i] * 2) / Square(kStride);
    swerve += Dot(bend, bend) / steps;
  }
  int back = 1;
  while (back < steps / 8 && Square(Square(back)) * back * swerve < 72 * noise) ++back;
  return back;
}

// The least-squares line through `positions`, at the last of them. Its clock counts steps.
Motion LineThrough(std::span<const Vec3> positions) {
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

// The steps after which the velocity, less its mean, no longer resembles itself. At most `most`.
int StepsToForget(const std::vector<Vec3>& positions, int most) {
  const auto steps = static_cast<int>(positions.size()) - 1;
  const Vec3 mean = (positions.back() - positions.front()) / steps;
  const auto stride = [&](int i) { return positions[i + 1] - positions[i] - mean; };
  for (int lag = 2; lag < most; ++lag) {
    double likeness = 0;
    for (int i = 0; i + lag < steps; ++i) likeness += Dot(stride(i), stride(i + lag));
    if (likeness <= 0) return lag;
  }
  return most;
}

}  // namespace

std::span<const Observation> SinceLastGap(const Past& past) {
  const std::span<const Observation> all = past.sightings;
  const double longest = std::max(past.lead, 10 * SpanOf(all) / static_cast<double>(all.size()));
  std::size_t first = all.size() - 1;
  while (first > 0 && all[first].time - all[first - 1].time <= longest) --first;
  return all.subspan(first);
}

Moments MomentsOf(const Past& past, std::span<const Observation> sightings) {
  const auto steps = static_cast<int>(std::clamp(sightings.size(), kFewestSteps, kMostSightings));
  const double step = SpanOf(sightings) / steps;
  const int ahead = std::max(1, static_cast<int>(std::lround(past.lead / step)));
  Moments moments = {.axes = AxesAbout(past.up), .lead = ahead * step};
  const std::vector<Vec3> seen = Resampled(sightings, moments.axes, steps);
  std::vector<Vec3> positions = seen;
  Smooth(positions, past.total_noise(), ahead);
  const auto velocity = [&](int from, int to) {
    return (positions[to] - positions[from]) / ((to - from) * step);
  };
  moments.track.pieces.reserve(steps + 1);
  for (int i = 0; i < steps; ++i) moments.track.Append(step, {positions[i], velocity(i, i + 1)});
  moments.track.Append(kInfinity, {positions[steps], velocity(steps - ahead, steps)});

  // A strafer forgets its velocity in half a leg, so the stretches together cover a whole one.
  const int stretch = std::max(1, (2 * StepsToForget(positions, steps / 14) + 1) / 3);
  const int back = past.velocity ? 0 : StepsToLookBack(positions, past.total_noise());
  const auto moment_at = [&](int i) {
    Moment moment = {i * step, positions[i]};
    if (past.velocity) {
      // It is the true one, which an earlier moment shows only in hindsight.
      moment.velocities[0] =
          i < steps ? velocity(i - 1, i + 1) : moments.axes.TransposedTimes(*past.velocity);
    } else {
      // Each moment is judged as the present has to be, by what had been seen until then.
      const Motion line = LineThrough(std::span(seen).subspan(i - back, back + 1));
      moment.position = line.position;
      moment.velocities[0] = line.velocity / step;
    }
    for (int k = 1; k < kDepth; ++k) {
      moment.velocities[k] = velocity(i - k * stretch, i - (k - 1) * stretch);
    }
    return moment;
  };
  moments.present = moment_at(steps);

  double kept = 0;
  double whole = kTiny;
  moments.earlier.reserve(steps);
  for (int i = std::max((kDepth - 1) * stretch, back); i + ahead <= steps; ++i) {
    Moment& moment = moments.earlier.emplace_back(moment_at(i));
    moment.sequel = positions[i + ahead] - moment.position;
    kept += Dot(moment.sequel, moment.velocities[0]);
    whole += Dot(moment.velocities[0], moment.velocities[0]) * moments.lead;
  }
  moments.persistence = std::clamp(kept / whole, 0.0, 1.0);
  moments.mean_square_speed = whole / (moments.lead * static_cast<double>(moments.earlier.size()));
  return moments;
}

}  // namespace vorhalt::internal
