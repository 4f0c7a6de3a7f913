// Surrogate optimization. The exact aims at the sampled trajectories give a cheap, nearly smooth
// approximation of any aim's hit count. Its local maxima are the candidates, and simulated flights
// choose among them. The surrogate knows about cover only along each exact aim, so where cover
// blocks hits, the candidate is also refined on simulated flights.
#include "chance/aim_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "aim/find_arcs.h"
#include "chance/sample_aims.h"
#include "chance/surrogate.h"

namespace vorhalt::internal {
namespace {

// The number of sample aims that are scored as starting points, and the number of those that are
// refined to a local maximum. The WeightedPaths tests cover forecasts with several modes, and
// `./dev bench chance` measures the cost.
constexpr std::size_t kMaxStarts = 64;
constexpr std::size_t kMaxLocalMaxima = 3;
// A starting point is refined only if it scores more than this fraction of the best one's score.
// The same tests and benchmark apply.
constexpr double kMinStartScoreRatio = 0.6;
// If cover, limits or range cost more than this fraction of the shots, the search tries to avoid
// them. The Cover, Limits and Radii tests cover each case.
constexpr double kSignificantFraction = 0.03;
// A grazing shot falls short of the target's centre by this fraction of the contact radius
// (Radii.BringATargetWithinReachWhoseCentreIsNot).
constexpr double kGrazingShortfall = 0.95;
// The floor, and the walls of a corner.
constexpr std::size_t kMaxBurstFaces = 3;

const SampleAim& NearestAim(std::span<const SampleAim> aims, const Vec3& direction) {
  return *std::ranges::min_element(
      aims, {}, [&](const SampleAim& aim) { return aim.SquaredMiss(direction); });
}

// The first and the smallest step of a pattern search, in contact radii of miss, and its iteration
// limit.
struct StepSchedule {
  double first;
  double last;
  int max_iterations;
};

class AimSearch {
 public:
  AimSearch(HitCounter& counter, const AimSearchOptions& options)
      : counter_(counter), options_(options) {}

  AimSearchResult Run() {
    const Shot& shot = counter_.shot();
    result_.baseline = options_.baseline;
    const double delay = shot.weapon.fire_delay;
    const ArcFamily low = InitialFamily(false);
    const bool obstructed = SearchFamily(low);
    const bool many_out_of_reach = in_reach_ < (1 - kSignificantFraction) * options_.samples;
    // A point within the target's radius adds nothing while the centre can be shot at.
    const auto search_offsets = [&](ArcFamily family) {
      for (const Vec3& offset : options_.offsets) {
        const bool may_gain =
            obstructed || many_out_of_reach || Length(offset) >= shot.target.radius;
        family.offset = offset;
        if (may_gain && offset != Vec3{} && most_hits_ < options_.samples) SearchFamily(family);
      }
    };
    search_offsets(low);
    SearchBursts(low);
    if (obstructed) {
      const ArcFamily high = InitialFamily(true);
      SearchFamily(high);
      if (most_hits_ == 0) search_offsets(high);
      SearchBursts(high);
    }
    // A turret may have to wait for the target to come within its limits.
    if (obstructed && options_.baseline && options_.baseline->launch.time > delay) {
      const CandidateAim& baseline = *options_.baseline;
      SearchFamily({.earliest_launch = baseline.launch.time,
                    .flight_time = baseline.flight_time,
                    .direction = baseline.launch.direction});
    }
    if (many_out_of_reach && shot.target.radius + shot.weapon.projectile.radius > 0) {
      ArcFamily grazing = low;
      grazing.shortfall = kGrazingShortfall * counter_.radius();
      SearchFamily(grazing);
    }
    if (result_.baseline && (most_hits_ == 0 || BaselineWins())) {
      result_.best = result_.baseline;
      result_.best_is_baseline = true;
    }
    return result_;
  }

 private:
  // Its first guess for Newton's method is the arc to a stationary target at the target's position.
  ArcFamily InitialFamily(bool high_arc) const {
    const Shot& shot = counter_.shot();
    const double delay = shot.weapon.fire_delay;
    ArcProblem problem = ArcProblemOf(shot, MuzzleSpeedOf(shot.weapon), delay);
    problem.target = {{problem.target.start.position}};
    ArcFamily family = {.high_arc = high_arc,
                        .earliest_launch = delay,
                        .flight_time = options_.flight_time,
                        .direction = options_.baseline ? options_.baseline->launch.direction
                                                       : Unit(problem.target.start.position)};
    if (!high_arc && !options_.baseline && !shot.model.varies()) return family;
    const Arcs arcs =
        FindArcs(shot, problem, high_arc ? Wanted::kAll : Wanted::kFirst, counter_.budget());
    if (arcs.count == 0) return family;
    family.flight_time = arcs.found().back().flight_time;
    family.direction = arcs.found().back().direction;
    return family;
  }

  // Aims at the foot of each future on the faces nearest the target, and beside it as the baseline
  // does.
  void SearchBursts(ArcFamily family) {
    const Shot& shot = counter_.shot();
    if (!shot.features.Has(Feature::kBlast) || !shot.scene.has_cover() ||
        Bounces(shot.weapon.projectile) || most_hits_ == options_.samples) {
      return;
    }
    const Launch launch = {.time = family.earliest_launch};
    const double time = family.high_arc ? family.flight_time : options_.flight_time;
    const std::vector<BurstSite> sites = FindBurstSites(shot, launch, time, counter_.budget());
    const auto search = [&](const BurstSite& site) {
      family.surface = {site.position + shot.PivotAt(launch.time).position, site.normal};
      if (most_hits_ < options_.samples) SearchFamily(family);
    };
    std::vector<Vec3> normals;
    for (const BurstSite& site : sites) {
      const auto is_alike = [&](const Vec3& normal) { return Dot(normal, site.normal) > 0.7; };
      if (normals.size() == kMaxBurstFaces || std::ranges::any_of(normals, is_alike)) continue;
      normals.push_back(site.normal);
      search(site);
    }
    if (!options_.baseline_burst || sites.empty() || family.high_arc) return;
    family.offset = *options_.baseline_burst;
    const Vec3 burst = shot.TrackOf(family.offset, launch.time).PositionAt(time);
    search(std::ranges::min(sites, {},
                            [&](const BurstSite& site) { return Length(site.position - burst); }));
  }

  HitCount CountHits(const CandidateAim& candidate) {
    return counter_.Run(candidate, 0, Stream::kSearch, options_.samples);
  }

  bool BaselineWins() {
    double baseline = CountHits(*result_.baseline).hits;
    double best = most_hits_;
    // The best candidate was selected on these same samples, so a small advantage may be luck.
    // Taking both counts as Poisson, their difference has the standard deviation
    // sqrt(best + baseline).
    const bool close = best > baseline && best - baseline < 2 * std::sqrt(best + baseline);
    if (close && options_.tiebreak_samples > options_.samples) {
      const auto [of_baseline, of_best] = counter_.RunBoth(
          *result_.baseline, *result_.best, Stream::kSearch, options_.tiebreak_samples);
      baseline = of_baseline.hits;
      best = of_best.hits;
    }
    return baseline > best || (baseline == best && options_.baseline_wins_ties);
  }

  // Evaluates the candidates of one family. Returns whether limits or cover rule out a significant
  // fraction of its aims.
  bool SearchFamily(const ArcFamily& family) {
    const std::vector<SampleAim> aims = SolveSampleAims(counter_, family, options_.samples);
    in_reach_ = static_cast<double>(aims.size());
    if (aims.empty()) return false;
    family_ = family;
    const double longest_flight = std::ranges::max(aims, {}, &SampleAim::flight_time).flight_time;
    horizon_ = std::min(kHorizonFactor * longest_flight, counter_.shot().model.max_time);
    if (result_.baseline && !family.high_arc) {
      result_.baseline->horizon = std::max(result_.baseline->horizon, horizon_);
    }

    std::vector<SampleAim> clear;
    clear.reserve(aims.size());
    std::ranges::copy_if(aims, std::back_inserter(clear),
                         [](const SampleAim& aim) { return !aim.blocked; });
    const auto outside = std::ranges::count_if(aims, &SampleAim::outside_limits);
    const auto blocked = std::ssize(aims) - std::ssize(clear);
    if (blocked > 0) {
      result_.failure = Outcome::kBlocked;
    } else if (outside > 0 && result_.failure != Outcome::kBlocked) {
      result_.failure = Outcome::kOutsideLimits;
    }
    const auto many = [&](std::ptrdiff_t count) {
      return static_cast<double>(count) > kSignificantFraction * static_cast<double>(aims.size());
    };

    for (const Launch& maximum : LocalMaxima(clear, kMaxLocalMaxima)) {
      EvaluateCandidate(maximum, clear);
    }
    // Part of the target may be exposed even though its centre is behind cover.
    if (many(blocked)) {
      for (const Launch& maximum : LocalMaxima(aims, 1)) EvaluateCandidate(maximum, aims);
    }
    return many(blocked + outside);
  }

  std::optional<Launch> LaunchToward(const Vec3& direction, double speed) const {
    return counter_.mount().LaunchToward({direction, speed, family_.earliest_launch});
  }

  // Multistart local search on the surrogate. A start is skipped if an earlier start or maximum
  // passes within sqrt(2) contact radii of its sample.
  std::vector<Launch> LocalMaxima(std::span<const SampleAim> aims, std::size_t max_count) const {
    const auto score = [&](std::span<ScoredLaunch> launches) { ScoreBySurrogate(aims, launches); };
    std::vector<ScoredLaunch> starts;
    for (std::size_t i = 0; i < std::min(aims.size(), kMaxStarts) && !counter_.budget().cancelled();
         ++i) {
      if (const auto launch = LaunchToward(aims[i].launch.direction, aims[i].launch.speed)) {
        starts.push_back({*launch, 0, i});
      }
    }
    score(starts);
    std::ranges::stable_sort(starts, std::ranges::greater(), &ScoredLaunch::score);

    std::vector<Launch> origins;
    std::vector<Launch> maxima;
    for (const ScoredLaunch& start : starts) {
      if (maxima.size() == max_count || start.score <= kMinStartScoreRatio * starts.front().score) {
        break;
      }
      const SampleAim& aim = aims[start.aim_index];
      const auto known = [&](const Launch& maximum) {
        return aim.SquaredMiss(maximum.direction) < 2;
      };
      if (std::ranges::any_of(maxima, known) || std::ranges::any_of(origins, known)) continue;
      origins.push_back(start.launch);
      maxima.push_back(PatternSearch(start, aim, {0.5, 0.05, 12}, score).launch);
    }
    return maxima;
  }

  // Maximizes by pattern search the score that `score` sets. Each iteration tries six directions
  // around the best aim, or two in a planar world. The miss gradients of `aim` convert a step from
  // contact radii to an angle.
  template <typename Score>
  ScoredLaunch PatternSearch(ScoredLaunch best, const SampleAim& aim, const StepSchedule& schedule,
                             const Score& score) const {
    const bool planar = counter_.shot().scene.planar();
    double step = schedule.first;
    for (int iteration = 0; iteration < schedule.max_iterations && step >= schedule.last;
         ++iteration) {
      if (counter_.budget().cancelled()) break;
      const ScoredLaunch from = best;
      const Matrix axes = AxesAbout(from.launch.direction);
      std::array<ScoredLaunch, 6> tries;
      std::size_t count = 0;
      for (int degrees = 0; degrees < 360; degrees += planar ? 180 : 60) {
        const SinCos turn = SinCosDegrees(degrees + (planar ? 0 : 30 * iteration));
        const Vec3 step_direction = axes.Times({turn.cos, turn.sin, 0});
        const double miss_rate = std::sqrt(Square(Dot(aim.miss_gradient_x, step_direction)) +
                                           Square(Dot(aim.miss_gradient_y, step_direction)));
        const auto launch = LaunchToward(
            Unit(axes.z + step_direction * (step / std::max(miss_rate, 1.0))), from.launch.speed);
        if (launch) tries[count++] = {*launch};
      }
      score(std::span(tries).first(count));
      for (const ScoredLaunch& tried : std::span(tries).first(count)) {
        if (tried.score > best.score) best = tried;
      }
      // Halve the step if nothing improved. But if the first iteration found only scores of zero,
      // repeat it with the pattern rotated by 30 degrees.
      if (best.score == from.score && (best.score > 0 || iteration > 0)) step /= 2;
    }
    return best;
  }

  // Counts a candidate's hits with simulated flights, refines it if cover blocks many of them, and
  // keeps it if it is the best so far.
  void EvaluateCandidate(const Launch& maximum, std::span<const SampleAim> aims) {
    const SampleAim& aim = NearestAim(aims, maximum.direction);
    const auto simulate = [&](const Launch& launch) {
      if (!counter_.MayFire(launch, aim.flight_time)) {
        return HitCount{.shots = options_.samples, .blocked = options_.samples};
      }
      return CountHits({launch, aim.flight_time, horizon_});
    };
    const HitCount count = simulate(maximum);
    ScoredLaunch best = {maximum, static_cast<double>(count.hits)};
    if (count.blocked > kSignificantFraction * count.hits &&
        count.hits + count.blocked > most_hits_) {
      best = PatternSearch(best, aim, {0.95, 0.1, 6}, [&](std::span<ScoredLaunch> tries) {
        for (ScoredLaunch& tried : tries) tried.score = simulate(tried.launch).hits;
      });
    }
    // Keep the first feasible aim even if it has no hits: the target is in reach, although the
    // chance is too small for these samples to show.
    const bool first_in_reach = !result_.best && !aim.blocked && !aim.outside_limits &&
                                counter_.MayFire(best.launch, aim.flight_time);
    if (best.score <= most_hits_ && !first_in_reach) return;
    most_hits_ = best.score;
    result_.best = {best.launch, NearestAim(aims, best.launch.direction).flight_time, horizon_};
    if (const auto burst = family_.surface ? counter_.BurstOf(best.launch, horizon_) : std::nullopt)
      result_.best->flight_time = burst->time;
  }

  HitCounter& counter_;
  const AimSearchOptions& options_;
  ArcFamily family_;
  // The number of sampled trajectories that the latest family can reach.
  double in_reach_ = 0;
  double horizon_ = 0;
  AimSearchResult result_;
  double most_hits_ = 0;
};

}  // namespace

AimSearchResult FindBestAim(HitCounter& counter, const AimSearchOptions& options) {
  return AimSearch(counter, options).Run();
}

}  // namespace vorhalt::internal
