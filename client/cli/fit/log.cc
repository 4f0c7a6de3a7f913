#include "client/cli/fit/log.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "client/cli/fit/roundness.h"
#include "client/cli/fit/vector.h"
#include "client/cli/table/table.h"
#include "vorhalt/limits.h"
#include "vorhalt/result.h"

namespace vorhalt::fit {
namespace {

using table::Need;
using table::Quantity;

enum Place { kShot, kTime, kX, kY, kZ, kVx, kVy, kVz };

constexpr table::Column kColumns[] = {{"shot", Quantity::kLabel, Need::kUnlessLeftOutByHeader},
                                      {"time", Quantity::kTime},
                                      {"x", Quantity::kLength},
                                      {"y", Quantity::kLength},
                                      {"z", Quantity::kLength, Need::kOptional},
                                      {"vx", Quantity::kVelocity, Need::kIfNamed},
                                      {"vy", Quantity::kVelocity, Need::kIfNamed},
                                      {"vz", Quantity::kVelocity, Need::kIfNamed}};

template <typename... Words>
absl::Status Refuse(int line, const Words&... words) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, " ", words...));
}

absl::Status CheckNumbers(const table::Table& table) {
  for (const auto& [line, numbers] : table.rows) {
    for (int i = kTime; i <= kVz; ++i) {
      // A clock may count from 1970.
      const double limit = kMaxLength * (i == kTime ? table.time_units_per_second : 1);
      if (std::abs(numbers[i]) <= limit) continue;
      return Refuse(line, "has ", NumberText(numbers[i]), " for ", kColumns[i].name,
                    "; it must be from ", -limit, " to ", limit);
    }
  }
  return absl::OkStatus();
}

// Shots may be interleaved. A time that goes back starts another shot under the same name.
absl::StatusOr<std::vector<LoggedShot>> SplitShots(const table::Table& table) {
  std::vector<LoggedShot> shots;
  std::map<double, std::size_t> latest;
  for (const auto& [line, n] : table.rows) {
    const Row row = {line, n[kTime] / table.time_units_per_second, Vec3{n[kX], n[kY], n[kZ]},
                     Vec3{n[kVx], n[kVy], n[kVz]}};
    const auto [entry, is_new] = latest.try_emplace(n[kShot], shots.size());
    if (is_new || row.time < shots[entry->second].rows.back().time) {
      entry->second = shots.size();
      const std::string name = table.present[kShot]
                                   ? table.labels.at(static_cast<std::size_t>(n[kShot]))
                                   : absl::StrCat(shots.size() + 1);
      shots.push_back(
          {is_new || !table.present[kShot] ? name : absl::StrCat(name, " (line ", line, ")")});
    }
    std::vector<Row>& rows = shots[entry->second].rows;
    if (rows.empty() || row.time - rows.back().time >= kMinTime) {
      rows.push_back(row);
    } else if (row.position != rows.back().position) {
      return Refuse(line, "has the time of line ", rows.back().line,
                    " at another position; print the times with more decimals, and give each "
                    "shot its own number");
    }
  }
  return shots;
}

void SetQuanta(const table::Table& table, std::vector<LoggedShot>& shots) {
  Precision times, positions, velocities;
  for (const table::Row& row : table.rows) {
    times.Include(row.numbers[kTime]);
    for (const int i : {kX, kY, kZ}) positions.Include(row.numbers[i]);
    for (const int i : {kVx, kVy, kVz}) velocities.Include(row.numbers[i]);
  }
  const double per_second = table.time_units_per_second;
  for (LoggedShot& shot : shots) {
    for (const Row& row : shot.rows) {
      shot.time_quantum = std::max(shot.time_quantum, times.At(row.time * per_second) / per_second);
      for (const auto axis : kAxes) {
        shot.position_quantum = std::max(shot.position_quantum, positions.At(row.position.*axis));
        shot.velocity_quantum = std::max(shot.velocity_quantum, velocities.At(row.velocity.*axis));
      }
    }
  }
}

// The mean velocity from row i to the next.
Vec3 Travel(const std::vector<Row>& rows, std::size_t i) {
  return (rows[i + 1].position - rows[i].position) / (rows[i + 1].time - rows[i].time);
}

// A body may wait at the muzzle for its first step. The last row of that wait is the launch.
void DropWait(std::vector<Row>& rows) {
  std::size_t still = 0;
  while (still + 3 < rows.size() && rows[still + 1].position == rows[0].position) ++still;
  if (still == 0) return;
  // A shot that starts from rest stays put for one step under the explicit Euler rule.
  const Vec3 first = Travel(rows, still);
  if (still == 1 && Length(first) < 2 * Length(Travel(rows, 2) - first)) return;
  rows.erase(rows.begin(), rows.begin() + still);
}

// An impact is a spike in the acceleration, of one or two rows. A motor that burns out or a cap
// that sets in is a step in it.
void CutAtImpact(LoggedShot& shot) {
  std::vector<Row>& rows = shot.rows;
  if (rows.size() < kMinRows) return;
  // Of the acceleration at row i: its size, and the most that rounding adds to it.
  std::vector<double> push(rows.size() + 2), noise(rows.size());
  const double usual = (rows.back().time - rows.front().time) / (rows.size() - 1);
  for (std::size_t i = 1; i + 1 < rows.size(); ++i) {
    const double before = rows[i].time - rows[i - 1].time, after = rows[i + 1].time - rows[i].time;
    const double span = (before + after) / 2;
    push[i] = Length(Travel(rows, i) - Travel(rows, i - 1)) / span;
    const double time_error =
        shot.time_quantum + 2 * kFloatRounding * std::min(std::abs(rows[i].time), 1e4 * usual);
    const double error = shot.position_quantum + 4 * kFloatRounding * Length(rows[i].position) +
                         time_error * Length(Travel(rows, i - 1));
    noise[i] = 3 * error / (std::min(before, after) * span);
  }
  // The first two rows have only later ones to be held against.
  double most_before = std::max({push[4], push[5], push[6]});
  for (std::size_t i = 1; i + 1 < rows.size(); ++i) {
    if (push[i] > 3 * std::max(most_before, push[i + 2]) + noise[i]) {
      shot.impact_line = rows[i + 1].line;
      // Row i may be the first that the impact has touched.
      rows.resize(i);
      return;
    }
    if (i > 1) most_before = std::max(push[i], push[i - 1]);
  }
  // An impact near the end of the last frame would make no spike.
  rows.pop_back();
}

// Keeps the shots that tell the most: the longer ones, from the slowest to the fastest.
void KeepMostTelling(std::vector<LoggedShot>& shots) {
  std::ranges::stable_sort(shots, std::greater(), [](const auto& s) { return s.rows.size(); });
  shots.resize(std::max(kMaxShots, shots.size() / 2));
  std::ranges::stable_sort(shots, {}, [](const auto& s) { return Length(Travel(s.rows, 0)); });
  std::vector<LoggedShot> kept;
  kept.reserve(kMaxShots);
  for (std::size_t i = 0; i < kMaxShots; ++i) {
    kept.push_back(shots[i * (shots.size() - 1) / (kMaxShots - 1)]);
  }
  std::ranges::sort(kept, {}, [](const LoggedShot& shot) { return shot.rows[0].line; });
  shots = std::move(kept);
}

void KeepFreeFlight(std::vector<LoggedShot> shots, Log& log) {
  std::vector<int> short_ones;
  for (LoggedShot& shot : shots) {
    DropWait(shot.rows);
    CutAtImpact(shot);
    const bool moves = shot.rows.front().position != shot.rows.back().position;
    if (moves) log.most_rows = std::max(log.most_rows, shot.rows.size());
    if (moves && shot.rows.size() >= kMinRows) {
      log.shots.push_back(std::move(shot));
    } else {
      short_ones.push_back(shot.rows[0].line);
    }
  }
  if (!short_ones.empty() && !log.shots.empty()) {
    log.warnings.push_back(absl::StrCat("shots with fewer than ", kMinRows,
                                        " rows of free flight are left out: ", short_ones.size(),
                                        ", the first at line ", short_ones[0]));
  }
  if (log.shots.size() > kMaxShots) {
    log.warnings.push_back(absl::StrCat("only ", kMaxShots, " of the ", log.shots.size(),
                                        " shots are used: long ones, from slow to fast"));
    KeepMostTelling(log.shots);
  }
}

}  // namespace

absl::StatusOr<Log> ReadLog(absl::string_view text) {
  const absl::StatusOr<table::Table> table = table::Read(text, kColumns);
  if (!table.ok()) return table.status();
  if (table->rows.empty()) return absl::InvalidArgumentError("no line has a position");
  if (absl::Status status = CheckNumbers(*table); !status.ok()) return status;
  const std::vector<bool>& present = table->present;
  Log log = {.planar = !present[kZ], .has_velocities = present[kVx]};
  if (present[kVy] != present[kVx] || present[kVz] != (present[kVx] && present[kZ])) {
    return absl::InvalidArgumentError(
        "the header must name a velocity for each of x, y and z that it has, or for none");
  }
  if (!table->warning.empty()) log.warnings.push_back(table->warning);

  absl::StatusOr<std::vector<LoggedShot>> shots = SplitShots(*table);
  if (!shots.ok()) return shots.status();
  SetQuanta(*table, *shots);
  KeepFreeFlight(*std::move(shots), log);
  return log;
}

}  // namespace vorhalt::fit
