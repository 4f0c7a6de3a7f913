#include "bounce/search.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "aim/choice.h"
#include "bounce/reach.h"
#include "bounce/throw_space.h"
#include "bounce/trials.h"
#include "chance/random.h"

namespace vorhalt::internal {
namespace {

// These are tuned on the planted grenades of `./dev bench bounce`, which shows both the share that
// is found and the cost.

// Each round flies so many new throws, and then refines the most promising ones so far.
constexpr int kThrowsPerRound = 48;
constexpr int kThrowsTowardTarget = 12;
constexpr int kRefinementsPerRound = 4;
constexpr int kMostRounds = 64;
constexpr std::int64_t kSearchWork = kMaxWork / 4;
// After the first hit it looks for a more robust one, for this many refinements.
constexpr int kRefinementsAfterHit = 8;
// The scattered throws that rank a hit, and the others that measure the chosen one.
constexpr int kRankingThrows = 12;
constexpr int kMeasuringThrows = 100;

constexpr double kLeastSpreadDegrees = 0.5;

// A throw that hits, and the share of the ranking throws about it that do.
struct Found {
  // A throw that is as robust is better if it goes for an earlier aim point, or passes nearer.
  bool IsBetterThan(const Found& other) const {
    if (share != other.share) return share > other.share;
    if (trial.aim_point != other.trial.aim_point) return trial.aim_point < other.trial.aim_point;
    return trial.distance < other.trial.distance;
  }

  Trial trial = {};
  double share = 0;
};

// A throw that has not been refined yet. The lower its rank, the sooner it is.
struct Start {
  Launch launch = {};
  double rank = 0;
};

class Search {
 public:
  Search(const Shot& shot, double min_charge, int min_bounces)
      : shot_(shot), trials_(shot, min_bounces), space_(shot, trials_, min_charge) {}

  void Run(int rounds, Budget& budget) {
    for (int round = 0; round < rounds && !budget.spent() && !IsDone(); ++round) {
      for (int i = 0; round == 0 && i < kThrowsTowardTarget; ++i)
        Try(space_.TowardTarget(i), budget);
      for (int i = 0; i < kThrowsPerRound; ++i) Try(space_.Anywhere(throws_++), budget);
      std::ranges::stable_sort(starts_, std::ranges::greater(), &Start::rank);
      for (int i = 0; i < kRefinementsPerRound && !budget.spent() && !IsDone(); ++i) {
        RefineNext(budget);
      }
    }
  }

  BounceAnswer Answer(Outcome without_hit, Budget& budget) const {
    BounceAnswer answer = {without_hit};
    if (best_) {
      const Trial& trial = best_->trial;
      Budget for_measuring(budget, kMaxWork);
      answer = {Outcome::kHit, AimFor(trial), trial.bounces,
                ShareThatHits(trial, Stream::kEstimate, kMeasuringThrows, for_measuring)};
    } else if (closest_.counts()) {
      answer.closest = AimFor(closest_);
      answer.closest_distance = FromCenter(closest_);
    }
    return answer;
  }

 private:
  bool IsDone() const {
    return best_ && (best_->share == 1 || refined_since_hit_ >= kRefinementsAfterHit);
  }

  double FromCenter(const Trial& trial) const {
    return Length(trial.position - shot_.TargetAt(trial.launch.time).PositionAt(trial.time));
  }

  void KeepIfClosest(const Trial& trial) {
    if (!trial.counts() || trial.hits || trial.hurts_shooter) return;
    if (!closest_.counts() || FromCenter(trial) < FromCenter(closest_)) closest_ = trial;
  }

  void Try(const std::optional<Launch>& launch, Budget& budget) {
    if (!launch || budget.spent()) return;
    const Trial trial = trials_.Fly(*launch, std::nullopt, budget);
    KeepIfClosest(trial);
    if (trial.counts())
      starts_.push_back({*launch, trial.hits ? trial.distance / 4 : trial.distance});
    // The work may run out before it is refined.
    if (trial.hits && !best_) Offer(trial, budget);
  }

  // A burst goes for the centre. A contact goes for each aim point in turn.
  std::optional<int> NextAimPoint() const {
    const int count = static_cast<int>(shot_.target.aim_points.size());
    if (count == 0 || trials_.has_fuse()) return std::nullopt;
    return static_cast<int>(refined_.size()) % count;
  }

  void RefineNext(Budget& budget) {
    // Throws that are nearer to each other than this lead to the same place.
    constexpr double kAlike = 0.02;
    const auto is_new = [&](const Launch& launch) {
      return std::ranges::none_of(refined_, [&](const Launch& other) {
        return space_.Separation(launch, other) < kAlike / 16;
      });
    };
    while (!starts_.empty() && !is_new(starts_.back().launch)) starts_.pop_back();
    if (best_) ++refined_since_hit_;
    if (starts_.empty()) return;
    const Launch launch = starts_.back().launch;
    starts_.pop_back();
    const Trial start = trials_.Fly(launch, NextAimPoint(), budget);
    refined_.push_back(launch);
    if (!start.counts()) return;
    const Trial refined = space_.Refine(start, budget);
    KeepIfClosest(refined);
    if (refined.hits) Offer(refined, budget);
  }

  void Offer(const Trial& trial, Budget& budget) {
    Found found = {trials_.Confirm(trial, budget)};
    if (!found.trial.hits) return KeepIfClosest(found.trial);
    found.share = ShareThatHits(found.trial, Stream::kSearch, kRankingThrows, budget);
    if (!best_ || found.IsBetterThan(*best_)) best_ = std::move(found);
  }

  // Of up to `count` throws that the spread has turned. Each has its own ring of equal probability
  // and its own heading, which is far more even than independent draws. The rings are taken in an
  // order that leaves the share fair if the work runs out.
  double ShareThatHits(const Trial& trial, Stream stream, int count, Budget& budget) const {
    // Shares no factor with either count.
    constexpr int kRingStride = 37;
    // The few throws that rank a hit are scattered more widely, to tell the good from the best.
    const double spread = std::max(shot_.weapon.spread_degrees, kLeastSpreadDegrees) *
                          (stream == Stream::kSearch ? 1.25 : 1);
    int flown = 0;
    int hits = 0;
    for (; flown < count && !budget.spent(); ++flown) {
      const int ring = flown * kRingStride % count;
      Random random(0, stream, ring);
      const double outside = (ring + 1 - random.Uniform()) / count;
      const double degrees = spread * std::sqrt(-2 * Log(outside));
      const SinCos heading =
          SinCosDegrees(360 * Random::LowDiscrepancy(static_cast<int>(stream), ring));
      const Launch launch =
          space_.Scattered(trial.launch, {degrees * heading.cos, degrees * heading.sin});
      if (trials_.Fly(launch, trial.aim_point, budget).hits) ++hits;
    }
    return static_cast<double>(hits) / std::max(flown, 1);
  }

  Aim AimFor(const Trial& trial) const {
    Aim aim = AimOf(shot_, {trial.launch, trial.time});
    aim.hit_position = shot_.InWorld(trial.position, trial.launch.time);
    aim.aim_point = trial.aim_point;
    if (trial.hits) aim.blast_distance = trial.blast_distance;
    return aim;
  }

  const Shot& shot_;
  Trials trials_;
  ThrowSpace space_;
  int throws_ = 0;
  // The best is last.
  std::vector<Start> starts_;
  std::vector<Launch> refined_;
  int refined_since_hit_ = 0;
  std::optional<Found> best_;
  Trial closest_;
};

}  // namespace

BounceAnswer FindBounce(const Shot& shot, double min_charge, int min_bounces, Budget& budget) {
  const bool is_beyond = IsBeyondAnyBounce(shot);
  Search search(shot, min_charge, min_bounces);
  {
    Budget for_search(budget, kSearchWork);
    search.Run(is_beyond ? 1 : kMostRounds, for_search);
  }
  return search.Answer(is_beyond ? Outcome::kOutOfReach : Outcome::kUndecided, budget);
}

}  // namespace vorhalt::internal
