#include "client/cli/fit/clock.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include "client/cli/fit/roundness.h"
#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

// A float32 engine rounds the position in every frame, and in the worst case always the same way.
// A fit leaves at most this share of that worst case. Real engines leave up to a third of it in
// the fits of tests/engines.
constexpr double kDriftShare = 0.2;

// The usual time between two rows with no frame missing between them.
double ShortInterval(const Log& log) {
  std::vector<double> intervals;
  for (const LoggedShot& shot : log.shots) {
    for (std::size_t i = 1; i < shot.rows.size(); ++i) {
      intervals.push_back(shot.rows[i].time - shot.rows[i - 1].time);
    }
  }
  std::ranges::sort(intervals);
  const auto end = std::ranges::upper_bound(intervals, 1.5 * intervals[intervals.size() / 10]);
  return std::accumulate(intervals.begin(), end, 0.0) / (end - intervals.begin());
}

// Counts each interval as so many of `interval`, or with 0 as one tick.
void CountTicks(double interval, Log& log) {
  for (LoggedShot& shot : log.shots) {
    for (std::size_t i = 1; i < shot.rows.size(); ++i) {
      const Row& last = shot.rows[i - 1];
      const double ticks = interval > 0 ? (shot.rows[i].time - last.time) / interval : 1;
      shot.rows[i].tick = last.tick + std::max(1.0, std::round(ticks));
    }
  }
}

// Sets the frame time by linear regression, and returns how far a time strays from that line.
double FitFrameTime(Log& log) {
  // Each row's tick and time, less their means in its shot.
  std::vector<std::pair<double, double>> points;
  double latest = 0, most_ticks = 0, quantum = 0;
  for (const LoggedShot& shot : log.shots) {
    double tick = 0, time = 0;
    for (const Row& row : shot.rows) {
      tick += row.tick / shot.rows.size();
      time += (row.time - shot.rows[0].time) / shot.rows.size();
    }
    for (const Row& row : shot.rows) {
      points.emplace_back(row.tick - tick, row.time - shot.rows[0].time - time);
    }
    latest = std::max(latest, std::abs(shot.rows.back().time));
    most_ticks = std::max(most_ticks, shot.rows.back().tick);
    quantum = std::max(quantum, shot.time_quantum);
  }
  double covariance = 0, variance = 0, stray = 0;
  for (const auto& [tick, time] : points) {
    covariance += tick * time;
    variance += tick * tick;
  }
  const double slope = covariance / variance;
  for (const auto& [tick, time] : points) stray = std::max(stray, std::abs(time - slope * tick));

  // A clock that is summed in float32 runs fast or slow by its rounding.
  const double error =
      2 * stray / most_ticks + std::min(kFloatRounding * latest, 0.002 * slope) + 1e-12 * slope;
  const double hertz = std::round(1 / slope);
  const bool whole_hertz = hertz > 0 && std::abs(1 / hertz - slope) <= error;
  log.frame_time = whole_hertz ? 1 / hertz : Roundest({slope, std::min(error, 1e-5 * slope)});
  log.frame_time_error = whole_hertz && error < 0.1 * slope / hertz ? 0 : 2 * stray / most_ticks;
  return stray;
}

void CutLongShots(Log& log) {
  bool cut = false;
  for (LoggedShot& shot : log.shots) {
    if (std::erase_if(shot.rows, [](const Row& row) { return row.tick > kMaxTicks; }) == 0)
      continue;
    cut = true;
    shot.impact_line = 0;
  }
  if (!cut) return;
  log.warnings.push_back(absl::StrCat("only the first ", kMaxTicks, " frames of a shot are used"));
  std::erase_if(log.shots, [](const LoggedShot& shot) { return shot.rows.size() < kMinRows; });
}

Log WithTolerances(Log log, double noise) {
  CutLongShots(log);
  for (LoggedShot& shot : log.shots) {
    double farthest = 0, fastest = 0;
    for (std::size_t i = 1; i < shot.rows.size(); ++i) {
      const Row &row = shot.rows[i], &last = shot.rows[i - 1];
      farthest = std::max(farthest, Length(row.position));
      fastest = std::max(fastest, Length(row.position - last.position) /
                                      ((row.tick - last.tick) * log.frame_time));
    }
    const double ticks = shot.rows.back().tick;
    log.top_speed = std::max(log.top_speed, fastest);
    log.duration = std::max(log.duration, ticks * log.frame_time);

    const double by_time = log.frame_time_varies ? shot.time_quantum * fastest : 0;
    // An error that is even over one quantum has this root mean square.
    shot.print_error = std::hypot(shot.position_quantum, by_time) / std::sqrt(12.0);
    const double drift = kFloatRounding * ticks * (farthest + fastest * ticks * log.frame_time) / 2;
    shot.tolerance =
        1.4 * shot.print_error + kDriftShare * drift + kFloatRounding * farthest + noise;
  }
  return log;
}

}  // namespace

std::vector<Log> ReadClock(const Log& log, double noise) {
  std::vector<Log> readings;
  const LoggedShot& first = log.shots[0];
  bool exact = false;
  for (const double interval : {0.0, ShortInterval(log)}) {
    Log ticked = log;
    CountTicks(interval, ticked);
    const double stray = FitFrameTime(ticked);
    // Times from a wall clock stray by a part of a frame. A missing frame makes that a half or
    // more.
    const double rounding = first.time_quantum < 0.9 * ticked.frame_time ? first.time_quantum : 0;
    if (stray > std::max(0.3 * ticked.frame_time, 0.6 * rounding)) continue;
    exact = stray <= rounding + 1e-3 * ticked.frame_time;
    readings.push_back(WithTolerances(std::move(ticked), noise));
    break;
  }
  if (exact) return readings;

  Log timed = log;
  timed.frame_time_varies = true;
  timed.frame_time = (first.rows.back().time - first.rows[0].time) / (first.rows.size() - 1);
  for (LoggedShot& shot : timed.shots) {
    for (Row& row : shot.rows) row.tick = (row.time - shot.rows[0].time) / timed.frame_time;
  }
  readings.push_back(WithTolerances(std::move(timed), noise));
  return readings;
}

}  // namespace vorhalt::fit
