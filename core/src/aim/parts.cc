#include "aim/parts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "aim/bursts.h"
#include "aim/nearest_approach.h"
#include "collide/sweep.h"
#include "math/elementary.h"
#include "math/matrix.h"

namespace vorhalt::internal {
namespace {

// The search for any part tries rings on the disc that the target shows to the shot, the smallest
// first.
struct Ring {
  // Of the disc's radius.
  double share;
  int points;
};
constexpr std::array kRings = {Ring{0.25, 8}, Ring{0.5, 12}, Ring{0.75, 16}, Ring{0.9, 20},
                               Ring{0.985, 32}};
// Each halves the doubt about where the cover ends.
constexpr int kEdgeHalvings = 5;

// One point's candidates in the selection's order. An index in it is called a rank: 0 is the direct
// shot, unless the selection is the latest.
using Ranking = std::vector<Candidate>;
constexpr int kAllRanks = std::numeric_limits<int>::max();

// Of the longest run of set flags in a ring of them, the middle one. Empty if none is set.
std::optional<int> MiddleOfLongestRun(const std::vector<bool>& flags) {
  const auto count = static_cast<int>(flags.size());
  std::optional<int> middle;
  int longest = 0;
  for (int end = 0, run = 0; end < 2 * count; ++end) {
    run = flags[end % count] ? std::min(run + 1, count) : 0;
    if (run <= longest) continue;
    longest = run;
    middle = (end - run / 2) % count;
  }
  return middle;
}

class PartSearch {
 public:
  PartSearch(const Shot& shot, Selection selection, double speed, const PointSolver& solve,
             Budget& budget)
      : shot_(shot), selection_(selection), speed_(speed), solve_(solve), budget_(budget) {}

  Choice Run() {
    Choice choice;
    bool any = true;
    for (std::size_t rank = 0; any && !point_blank_ && (!found_ || selection_ == Selection::kAll);
         ++rank) {
      const std::size_t before = choice.others.size();
      AddRank(rank, choice.others);
      any = choice.others.size() > before;
    }
    if (point_blank_ && !found_) return *point_blank_;
    choice.Conclude(Selection::kAll, unfinished_ || budget_.spent());
    choice.incomplete = choice.incomplete && selection_ == Selection::kAll;
    std::ranges::stable_sort(choice.others, {}, &Candidate::flight_time);
    return choice;
  }

 private:
  Ranking RankingIn(const Choice& choice) {
    unfinished_ = unfinished_ || choice.incomplete || choice.outcome == Outcome::kUndecided;
    if (choice.outcome == Outcome::kPointBlank) return {};
    Ranking ranking = choice.others;
    if (selection_ == Selection::kLatest) std::ranges::reverse(ranking);
    if (choice.chosen) ranking.push_back(*choice.chosen);
    if (selection_ == Selection::kAll)
      std::ranges::stable_sort(ranking, {}, &Candidate::flight_time);
    return ranking;
  }

  Ranking RankingAt(const Vec3& offset, std::optional<int> aim_point, int ranks = kAllRanks) {
    if (budget_.spent()) return {};
    Shot at_point = shot_;
    at_point.aim_offset = offset;
    at_point.arcs_wanted = ranks;
    Choice choice = solve_(at_point);
    const auto place = [&](Candidate& candidate) {
      candidate.offset = offset;
      candidate.aim_point = aim_point;
    };
    std::ranges::for_each(choice.others, place);
    if (choice.chosen) place(*choice.chosen);
    if (choice.outcome == Outcome::kPointBlank && !point_blank_) point_blank_ = choice;
    return RankingIn(choice);
  }

  // The aim points, and then the centre. Each is solved when it is first needed.
  const Ranking& RankingOf(std::size_t point) {
    if (point < rankings_.size()) return rankings_[point];
    const std::vector<Vec3>& points = shot_.target.aim_points;
    if (point < points.size())
      return rankings_.emplace_back(RankingAt(points[point], static_cast<int>(point)));
    const auto same = std::ranges::find(points, Vec3{});
    Ranking center = same != points.end() ? rankings_[same - points.begin()] : RankingAt({}, {});
    if (center.empty() && !point_blank_ && shot_.target.any_part) {
      if (const Vec3 offset = OffsetIntoReach(); offset != Vec3{}) center = RankingAt(offset, {});
    }
    for (Candidate& candidate : center) candidate.aim_point.reset();
    return rankings_.emplace_back(std::move(center));
  }

  // For a centre that is out of reach: halfway between the nearest shot and the target's edge. Zero
  // if no shot comes within its radius.
  Vec3 OffsetIntoReach() const {
    const double delay = shot_.weapon.fire_delay;
    const ArcProblem problem = ArcProblemOf(shot_, speed_, delay);
    const Proximity nearest = NearestApproach(shot_.model, problem, budget_);
    if (!(nearest.gap < shot_.target.radius)) return {};
    const Vec3 end =
        FlightOf(shot_, {nearest.direction, speed_, delay}, budget_).SkipTo(nearest.time).position;
    return Unit(end - problem.target.PositionAt(nearest.time)) *
           ((nearest.gap + shot_.target.radius) / 2);
  }

  // Adds the candidates of one rank, up to the first that is usable.
  void AddRank(std::size_t rank, std::vector<Candidate>& candidates) {
    const Target& target = shot_.target;
    const std::size_t count =
        target.aim_points.size() + (target.any_part || target.aim_points.empty() ? 1 : 0);
    const std::size_t first = candidates.size();
    for (std::size_t point = 0; point < count && !point_blank_; ++point) {
      const Ranking& ranking = RankingOf(point);
      if (rank >= ranking.size()) continue;
      candidates.push_back(ranking[rank]);
      if (!ranking[rank].usable() && target.any_part && point == target.aim_points.size()) {
        if (const auto part = SearchDisc(ranking[rank], rank)) candidates.push_back(*part);
      }
      if (!candidates.back().usable()) continue;
      found_ = true;
      return;
    }
    const Candidate* direct = candidates.size() > first ? &candidates[first] : nullptr;
    if (point_blank_ || !shot_.features.Has(Feature::kBlast) || (direct == nullptr && rank > 0))
      return;
    const auto solve = [&](Shot at_site, int ranks) {
      at_site.arcs_wanted = ranks;
      return RankingIn(solve_(at_site));
    };
    if (const auto burst = FindBurstOnSurface(shot_, direct, rank, speed_, solve, budget_)) {
      candidates.push_back(*burst);
      found_ = true;
    }
  }

  // Until there is an aim, one of an earlier rank is as welcome.
  std::optional<Candidate> UsableAt(const Vec3& offset, std::size_t rank) {
    const Ranking ranking = RankingAt(offset, std::nullopt, static_cast<int>(rank) + 1);
    for (std::size_t i = found_ ? rank : 0; i <= rank && i < ranking.size(); ++i) {
      if (ranking[i].usable()) return ranking[i];
    }
    return std::nullopt;
  }

  // Looks about the point of `middle`, which cannot be used.
  std::optional<Candidate> SearchDisc(const Candidate& middle, std::size_t rank) {
    const double radius =
        std::sqrt(std::max(0.0, Square(shot_.target.radius) - Dot(middle.offset, middle.offset)));
    if (radius == 0) return std::nullopt;
    const Vec3 arrival =
        FlightOf(shot_, middle.launch, budget_).SkipTo(middle.flight_time).velocity -
        shot_.TargetAt(middle.launch.time).VelocityAt(middle.flight_time);
    // In a planar world, x is the axis that lies in the plane. Otherwise it points up the disc, so
    // that each ring tries its top, and a scene that is turned about `up` gets the same points.
    Matrix axes = AxesAbout(Unit(arrival));
    if (const Vec3 side = Cross(axes.z, shot_.scene.compass().up());
        !shot_.scene.planar() && Length(side) > 1e-6) {
      axes.y = Unit(side);
      axes.x = Cross(axes.y, axes.z);
    }
    const auto offset_of = [&](int point, int points, double share) {
      const SinCos way = SinCosDegrees(360.0 * point / points);
      const Vec3 offset = middle.offset + axes.Times({way.cos, way.sin, 0}) * (share * radius);
      return offset / std::max(1.0, Length(offset) / shot_.target.radius);
    };
    double hidden = 0;
    for (const Ring& ring : kRings) {
      const int points = shot_.scene.planar() ? 2 : ring.points;
      std::vector<bool> usable(points);
      for (int i = 0; i < points; ++i)
        usable[i] = UsableAt(offset_of(i, points, ring.share), rank).has_value();
      if (const std::optional<int> point = MiddleOfLongestRun(usable)) {
        const auto at = [&](double share) {
          return UsableAt(offset_of(*point, points, share), rank);
        };
        return WithMostRoom(at, hidden, ring.share);
      }
      hidden = ring.share;
    }
    return std::nullopt;
  }

  // On a line out from the middle of the disc, the share `seen` is usable and `hidden` is not. This
  // takes the middle of the usable stretch, between the cover's edge and the target's or more
  // cover.
  template <typename At>
  static std::optional<Candidate> WithMostRoom(const At& at, double hidden, double seen) {
    const auto edge_towards = [&](double unusable) {
      double usable = seen;
      for (int i = 0; i < kEdgeHalvings; ++i) {
        const double share = (usable + unusable) / 2;
        (at(share) ? usable : unusable) = share;
      }
      return usable;
    };
    const std::optional<Candidate> best = at((edge_towards(hidden) + edge_towards(1)) / 2);
    return best ? best : at(seen);
  }

  const Shot& shot_;
  Selection selection_;
  double speed_;
  const PointSolver& solve_;
  Budget& budget_;
  std::vector<Ranking> rankings_;
  std::optional<Choice> point_blank_;
  bool found_ = false;
  bool unfinished_ = false;
};

}  // namespace

Choice ChooseAmongParts(const Shot& shot, Selection selection, double speed,
                        const PointSolver& solve, Budget& budget) {
  return PartSearch(shot, selection, speed, solve, budget).Run();
}

}  // namespace vorhalt::internal
