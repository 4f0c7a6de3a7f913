#include "client/examples/arena/report.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <functional>

namespace vorhalt::arena {
namespace {

using Filter = std::function<bool(const Shot&)>;
using Cell = std::function<std::string(const Battle&)>;

Cell Count(const Filter& filter) {
  return [=](const Battle& battle) {
    return std::to_string(std::ranges::count_if(battle.shots, filter));
  };
}

Cell HitRate(const Filter& filter) {
  return [=](const Battle& battle) -> std::string {
    int hits = 0;
    int shots = 0;
    for (const Shot& shot : battle.shots) {
      if (!filter(shot) || shot.fate == Fate::kIntercepted) continue;
      ++shots;
      hits += shot.fate == Fate::kHit;
    }
    if (shots == 0) return "none";
    return absl::StrFormat("%.2f%% of %5d", 100.0 * hits / shots, shots);
  };
}

Cell TickTime(double quantile) {
  return [=](const Battle& battle) {
    std::vector<double> times = battle.tick_milliseconds;
    std::ranges::sort(times);
    return absl::StrFormat("%.2f ms", times[static_cast<int>(quantile * (times.size() - 1))]);
  };
}

}  // namespace

std::string Table(const std::array<Battle, 2>& battles) {
  std::string table;
  const auto row = [&](const std::string& label, const Cell& cell) {
    absl::StrAppendFormat(&table, "%-36s%18s%18s\n", label, cell(battles[0]), cell(battles[1]));
  };
  row("", [](const Battle& battle) { return battle.name; });
  row("Shots fired", Count([](const Shot&) { return true; }));
  row("Struck another target, left out",
      Count([](const Shot& shot) { return shot.fate == Fate::kIntercepted; }));
  row("Hits on targets that held course", HitRate([](const Shot& s) { return s.course_held; }));
  for (int troop = 0; troop < std::ssize(kTroops); ++troop) {
    row(absl::StrFormat("  %s at %s", kTroops[troop].name, kTroops[troop].prey.name),
        HitRate([=](const Shot& shot) { return shot.course_held && shot.troop == troop; }));
  }
  row("Hits after a bounce",
      Count([](const Shot& shot) { return shot.fate == Fate::kHit && shot.bounces > 0; }));
  row("Hits on targets that turned", HitRate([](const Shot& shot) { return !shot.course_held; }));
  row("Tick time, median", TickTime(0.5));
  row("Tick time, 99th percentile", TickTime(0.99));
  row("Ticks aimed by the service",
      [](const Battle& battle) { return std::to_string(battle.stats.batches.service); });
  row("Ticks aimed in process", [](const Battle& battle) {
    return std::to_string(battle.stats.batches.local + battle.stats.batches.fallbacks());
  });
  return table;
}

}  // namespace vorhalt::arena
