#include "chance/maximize.h"

#include <algorithm>
#include <cmath>

#include "aim/intercept.h"
#include "chance/aim_search.h"
#include "chance/difficulty.h"
#include "chance/motion_choice.h"
#include "collide/sweep.h"
#include "solve/varying/direct_arc.h"

namespace vorhalt::internal {
namespace {

// The work limit for everything after the baseline intercept. The Costly cases of
// `./dev bench chance` measure how long it takes to reach.
constexpr std::int64_t kChanceWork = 3 * kMaxWork;
// The search uses sample_count / kSamplesPerSearchSample samples, and at least kMinSearchSamples.
// Seeds.ScatterTheChanceByItsStandardErrorAndDoNotFlatterIt bounds the loss from too few, and the
// Samples cases of `./dev bench chance` measure the cost.
constexpr int kSamplesPerSearchSample = 6;
constexpr int kMinSearchSamples = 100;
// Bounds on the samples that calibrate the aim error. Their standard error limits how closely the
// wanted chance is met (Difficulty.MeetsTheWantedChance).
constexpr int kMinCalibrationSamples = 1'000;
constexpr int kMaxCalibrationSamples = 20'000;

// Sets the baseline, which is SolveIntercept's aim, and an estimate of the flight time even if
// there is no intercept.
AimSearchOptions InitialSearchOptions(const Shot& shot, const Choice& baseline, double speed) {
  AimSearchOptions options;
  const std::optional<Candidate>& chosen = baseline.chosen;
  if (chosen && chosen->flight_time > 0) {
    options.flight_time = chosen->flight_time;
  } else if (!chosen && !baseline.others.empty()) {
    options.flight_time = baseline.others.front().flight_time;
  } else if (shot.model.varying.thrust > 0) {
    options.flight_time =
        SoonestMeeting(shot.model, ArcProblemOf(shot, speed, shot.weapon.fire_delay));
  } else {
    options.flight_time = Length(shot.TargetAt(shot.weapon.fire_delay).start.position) / speed;
  }
  options.flight_time = std::clamp(options.flight_time, kMinTime, shot.model.max_time);
  if (chosen) {
    options.baseline = {chosen->launch, chosen->flight_time,
                        std::min(kHorizonFactor * options.flight_time, shot.model.max_time)};
  }
  options.offsets = shot.target.aim_points;
  if (chosen && chosen->blast_distance) {
    options.baseline_burst = chosen->offset;
  } else if (chosen && !chosen->aim_point) {
    // With any_part, the intercept has found a part that shows.
    options.offsets.push_back(chosen->offset);
  }
  return options;
}

// An aim whose hit position is where the projectile is after `flight_time`.
Aim SimulatedAim(const Shot& shot, const Launch& launch, double flight_time, const Budget& budget) {
  Aim aim = AimOf(shot, {launch, flight_time});
  aim.hit_position =
      shot.InWorld(FlightOf(shot, launch, budget).SkipTo(flight_time).position, launch.time);
  return aim;
}

// Estimates the chances of the search's result on independent samples, which avoids selection bias.
void EstimateChances(const HitChanceRequest& request, const Choice& baseline,
                     const AimSearchResult& result, HitCounter& counter, HitChanceAnswer& answer) {
  const Shot& shot = counter.shot();
  const CandidateAim& best = *result.best;
  const int samples = request.sample_count;
  const auto chance_of = [&](const CandidateAim& candidate, double error_degrees) {
    return counter.Run(candidate, error_degrees, Stream::kEstimate, samples).chance();
  };
  answer.aim = answer.best_aim =
      result.best_is_baseline && baseline.chosen
          ? AimOf(shot, *baseline.chosen)
          : SimulatedAim(shot, best.launch, best.flight_time, counter.budget());
  if (result.baseline && !result.best_is_baseline) {
    const auto [of_best, of_baseline] =
        counter.RunBoth(best, *result.baseline, Stream::kEstimate, samples);
    answer.best_hit_chance = of_best.chance();
    answer.intercept_hit_chance = of_baseline.chance();
  } else {
    answer.best_hit_chance = chance_of(best, 0);
    if (result.baseline) answer.intercept_hit_chance = answer.best_hit_chance;
  }
  answer.hit_chance = answer.best_hit_chance;
  if (request.wanted_hit_chance) {
    answer.aim_error_degrees =
        CalibrateAimError(counter, best, *request.wanted_hit_chance,
                          std::clamp(samples, kMinCalibrationSamples, kMaxCalibrationSamples));
  }
  if (answer.aim_error_degrees > 0) {
    Random random(request.seed, Stream::kShot, 0);
    const Launch launch = counter.WithAimError(best, answer.aim_error_degrees, random);
    answer.aim = SimulatedAim(shot, launch, best.flight_time, counter.budget());
    answer.hit_chance = chance_of(best, answer.aim_error_degrees);
  }
  answer.standard_error = std::sqrt(answer.hit_chance * (1 - answer.hit_chance) / samples);
}

}  // namespace

HitChanceAnswer Maximize(const HitChanceRequest& request, const Shot& shot, Budget& budget) {
  const double speed = MuzzleSpeedOf(shot.weapon);
  const Choice baseline = SolveShot(shot, Selection::kEarliest, budget);
  AimSearchOptions options = InitialSearchOptions(shot, baseline, speed);
  const double lead_time =
      (options.baseline ? options.baseline->launch.time : shot.weapon.fire_delay) +
      options.flight_time;
  Budget allowance(budget, kChanceWork);
  const MotionChoice motion = ChooseMotion(request, shot, lead_time, allowance);
  const MotionModel& motion_model = motion.model;
  const HitChanceAnswer undecided = {.outcome = Outcome::kUndecided,
                                     .motion_basis = motion_model.basis};
  if (baseline.outcome == Outcome::kUndecided) return undecided;
  options.samples = std::max(request.sample_count / kSamplesPerSearchSample, kMinSearchSamples);
  // Only a stated motion gets a tiebreak. The error of a fitted model outweighs the sampling error,
  // so more samples of it would not improve the choice.
  if (motion_model.basis == MotionBasis::kStated) options.tiebreak_samples = request.sample_count;
  options.baseline_wins_ties = motion_model.basis == MotionBasis::kPresentCourse ||
                               baseline.outcome == Outcome::kPointBlank ||
                               shot.features.HasAny({Feature::kTargetParts, Feature::kBlast});

  std::optional<Confinement> confinement;
  if (motion.stance) confinement.emplace(shot, *motion.stance, lead_time, allowance);
  HitCounter counter(shot, *motion_model.forecast, confinement ? &*confinement : nullptr, allowance,
                     request.seed, options.flight_time);
  const AimSearchResult result = FindBestAim(counter, options);
  HitChanceAnswer answer = {.outcome = baseline.outcome, .motion_basis = motion_model.basis};
  if (result.best) {
    if (!result.best_is_baseline) answer.outcome = Outcome::kHit;
    EstimateChances(request, baseline, result, counter, answer);
  } else if (baseline.outcome == Outcome::kOutOfReach) {
    answer.outcome = result.failure;
  }
  return allowance.spent() ? undecided : answer;
}

}  // namespace vorhalt::internal
