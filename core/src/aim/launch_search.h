// Searches the launch times for the first at which a turret can be on an arc. Such a time is called
// a chance.

#ifndef VORHALT_AIM_LAUNCH_SEARCH_H_
#define VORHALT_AIM_LAUNCH_SEARCH_H_

#include <map>
#include <optional>
#include <vector>

#include "aim/mount.h"
#include "aim/turret.h"

namespace vorhalt::internal {

// Seconds. A chance that lasts this long is always found.
inline constexpr double kShortestChance = 0.02;

struct Chance {
  double launch_time = 0;
  Arc arc = {};
};

// It solves for the arcs on a grid of launch times. Between two of them each arc is taken to move
// at constant rates, give or take a margin, and the interval is split for as long as that leaves
// room for a chance.
class LaunchSearch {
 public:
  // `shot`, `arcs` and `budget` must outlive the search.
  LaunchSearch(const Shot& shot, const ArcsOverTime& arcs, double fire_delay, Budget& budget);

  // At the first launch.
  const Mount& mount() const { return mount_; }
  // Whether some launch may have had more arcs than were found.
  bool unfinished() const { return unfinished_ || budget_.spent(); }
  // Whether any launch so far has had this arc. Ranks count from 0, by flight time.
  bool HasSeen(int rank) const { return rank < most_arcs_; }

  const Arcs& ArcsAt(double time, Wanted wanted);

  // Empty also if the budget is spent. For rank 0 it needs only the first arc of each launch. It
  // may overlook a chance that comes after `until`.
  std::optional<Chance> FirstChance(int rank, double until);

  // Whether a later arc might be ready sooner than `first` and also have a shorter flight.
  bool MayHaveRival(const Chance& first);

  // A pair of arcs can appear and vanish again between two times of the grid. This makes the grid
  // so fine that none does, and returns false if that changes nothing.
  bool RefineGrid();
  // The same only up to this launch time, and for arcs from this rank on.
  void RefineGridUntil(double time, int from_rank) {
    fine_until_ = time;
    fine_from_rank_ = from_rank;
  }

 private:
  // One arc at one launch.
  struct Sample {
    double time = 0;
    // Of the arcs at that launch, as far as they were wanted.
    int count = 0;
    std::optional<Arc> arc = {};
    Angles pose = {};
    Shortfall shortfall = {};

    bool ready() const { return shortfall.by_turn <= 0 && shortfall.by_limits <= 0; }
  };

  Sample SampleAt(double time);
  double NextOnGrid(const Sample& sample) const;
  double FineStep(double time) const;
  double HullDegreesPerSecond() const { return Length(shot_.shooter.hull_degrees_per_second); }
  // The share of its distance by which the target moves, as seen from the pivot.
  double ShareMoved(const Sample& early, const Sample& late) const;
  std::optional<Sample> FirstReady(const Sample& early, const Sample& late, int guesses);
  std::optional<double> SplitAtGap(const Sample& early, const Sample& late) const;
  std::optional<double> SplitAlongArc(const Sample& early, const Sample& late, int guesses) const;
  Sample PastTheLimit(const Sample& ready);
  std::vector<Span> GapsUntil(double until) const;
  std::optional<double> EndOfGapAt(double time) const;
  // Whether the search may settle for `almost_`.
  bool IsPastAlmost(double time) const;

  const Shot& shot_;
  Mount mount_;
  const ArcsOverTime& arcs_;
  Budget& budget_;
  double first_;
  double last_;
  // Seconds: that of a launch time.
  double precision_;
  // The grid is fine up to this launch time, for arcs from this rank on.
  double fine_until_ = -kInfinity;
  int fine_from_rank_ = 0;
  std::map<double, Arcs> solved_;
  // The launches at which the first call of FirstChance found no arc at all. Later calls skip them.
  std::optional<std::vector<Span>> gaps_;
  int most_arcs_ = 0;
  bool unfinished_ = false;

  // Of the present call of FirstChance: its arc, and the first launch that only just fails.
  int rank_ = 0;
  std::optional<Sample> almost_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_LAUNCH_SEARCH_H_
