#include "aim/turret.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace vorhalt::internal {
namespace {

// The launch times that one shot may try: the 768 of the narrowest gaps, and as many to home in.
constexpr int kMaxLaunches = 1536;
// For one launch, besides its arcs.
constexpr int kLaunchWork = 100;
// Shares of the longest turn: the widest gap between two tries, the narrowest that is searched for
// a passing chance, and the precision of the answer.
constexpr double kWidest = 1.0 / 6;
constexpr double kNarrowest = 1.0 / 512;
constexpr double kPrecision = 1e-8;

class TurretSearch {
 public:
  TurretSearch(const Shot& shot, const ArcsAtLaunch& arcs_at, double fire_delay, Budget& budget)
      : mount_(shot),
        arcs_at_(arcs_at),
        budget_(budget),
        last_(std::max(fire_delay, mount_.LongestTurn() * (1 + kPrecision))),
        window_(last_ - fire_delay) {
    Try(0, fire_delay);
  }

  const Mount& mount() const { return mount_; }
  const Arcs& at_first_launch() const { return tries_.front().arcs; }
  bool unfinished() const { return unfinished_; }
  // The most arcs that any launch so far has had.
  int most_arcs() const { return most_arcs_; }

  struct Chance {
    double launch_time = 0;
    Arc arc = {};
  };

  // Walks the tries in order, and adds more between two of them for as long as a first chance
  // could hide there. Empty also if the work is spent.
  std::optional<Chance> FirstChance(int rank) {
    Look early = LookAt(0, rank);
    if (early.ready()) return Chance{early.time, *early.arc};
    brackets_ = {kInfinity, kInfinity, kInfinity};
    for (std::size_t next = 1; early.time < last_;) {
      std::optional<double> between;
      if (next == tries_.size()) {
        between = std::min(last_, early.time + kWidest * window_);
      } else {
        const Look late = LookAt(next, rank);
        between = late.ready() ? HomeIn(early, late) : Split(early, late);
        if (!between) {
          if (late.ready()) return Chance{late.time, *late.arc};
          early = late;
          ++next;
          continue;
        }
      }
      if (tries_.size() == kMaxLaunches) budget_.Exhaust();
      if (!budget_.spent()) Try(next, *between);
      if (budget_.spent()) break;
    }
    return std::nullopt;
  }

 private:
  struct Attempt {
    double time = 0;
    Arcs arcs = {};
  };

  // One arc at one launch. Where it does not exist, it is infinitely late.
  struct Look {
    double time = 0;
    Lateness lateness = {};
    std::optional<Arc> arc = {};

    bool ready() const { return lateness.worst() <= 0; }
  };

  void Try(std::size_t position, double time) {
    const Arcs arcs = arcs_at_(time);
    budget_.Spend(kLaunchWork);
    unfinished_ = unfinished_ || arcs.rest != Arcs::Rest::kNone;
    most_arcs_ = std::max(most_arcs_, arcs.count);
    tries_.insert(tries_.begin() + static_cast<std::ptrdiff_t>(position), {time, arcs});
  }

  Look LookAt(std::size_t position, int rank) const {
    const Attempt& attempt = tries_[position];
    if (rank >= attempt.arcs.count) return {attempt.time};
    const Arc& arc = attempt.arcs.arcs[rank];
    return {attempt.time, mount_.LatenessOf(arc.direction, attempt.time), arc};
  }

  // The launch time to try between one that is too early and one that is not.
  std::optional<double> HomeIn(const Look& early, const Look& late) {
    const double width = late.time - early.time;
    const double middle = early.time + width / 2;
    const double precision = kPrecision * window_ + 1e-15 * late.time;
    if (width <= precision) return std::nullopt;
    const bool stalls = width > brackets_[0] / 2;
    brackets_ = {brackets_[1], brackets_[2], width};
    if (!early.arc || stalls) return middle;
    // Each part has its own secant, since a throw of least speed may ride on a limit all the while.
    const auto zero = [&](double before, double after) {
      return before > 0 ? early.time + width * before / (before - after) : early.time;
    };
    const double secant = std::max(zero(early.lateness.by_turn, late.lateness.by_turn),
                                   zero(early.lateness.by_limits, late.lateness.by_limits));
    // Pushed towards the middle, so that the bracket closes from both sides.
    const double push = 0.05 * width * width / window_ + 0.4 * precision;
    return secant + std::clamp(middle - secant, -push, push);
  }

  // The same between two that are too early, if a passing chance could hide there.
  std::optional<double> Split(const Look& early, const Look& late) const {
    const double width = late.time - early.time;
    const double middle = early.time + width / 2;
    if (width <= kNarrowest * window_ || (!early.arc && !late.arc)) return std::nullopt;
    if (!early.arc || !late.arc) return middle;
    const double swing = mount_.LatenessBetween(early.arc->direction, late.arc->direction);
    if (early.lateness.worst() + late.lateness.worst() < 2 * swing) return middle;
    return std::nullopt;
  }

  Mount mount_;
  const ArcsAtLaunch& arcs_at_;
  Budget& budget_;
  double last_;
  double window_;
  // By time.
  std::vector<Attempt> tries_;
  // The widths of HomeIn's last brackets, the oldest first.
  std::array<double, 3> brackets_ = {};
  int most_arcs_ = 0;
  bool unfinished_ = false;
};

}  // namespace

void ChooseWithTurret(const Shot& shot, Selection selection, const ArcsAtLaunch& arcs_at,
                      double fire_delay, Budget& budget, Choice& choice) {
  const bool first_only = selection != Selection::kLatest && selection != Selection::kAll;
  TurretSearch search(shot, arcs_at, fire_delay, budget);
  choice.Clear();
  for (int rank = 0; rank == 0 || rank < search.most_arcs(); ++rank) {
    const auto chance = search.FirstChance(rank);
    if (budget.spent()) break;
    if (chance) {
      const auto candidate = Judge(shot, search.mount(), chance->arc, chance->launch_time, budget);
      if (!candidate) break;
      choice.others.push_back(*candidate);
      if (first_only && candidate->usable()) break;
    } else if (rank < search.at_first_launch().count) {
      const Arc& arc = search.at_first_launch().arcs[rank];
      const Hindrance limit = search.mount().LimitBrokenBy(arc.direction);
      choice.others.push_back({{arc.direction, arc.speed, fire_delay},
                               arc.flight_time,
                               limit == Hindrance::kUnspecified ? Hindrance::kTurnRate : limit});
    }
  }
  std::stable_sort(
      choice.others.begin(), choice.others.end(),
      [](const Candidate& a, const Candidate& b) { return a.flight_time < b.flight_time; });
  choice.Conclude(selection, search.unfinished() || budget.spent());
}

}  // namespace vorhalt::internal
