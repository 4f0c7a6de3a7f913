#include "chance/maximize.h"

#include <algorithm>
#include <cmath>

#include "aim/intercept.h"
#include "chance/difficulty.h"
#include "chance/learn.h"
#include "chance/search.h"
#include "chance/stated.h"
#include "collide/sweep.h"

namespace vorhalt::internal {
namespace {

// On all that follows the plain intercept. tests/chance/chance_bench.cc measures how long it takes.
constexpr std::int64_t kChanceWork = 3 * kMaxWork;
// The aim is chosen on one sample for each so many that estimate its chance, within these bounds.
constexpr int kSamplesPerSearchSample = 6;
constexpr int kFewestSearchSamples = 100;
// A wanted chance is no better met than these can tell.
constexpr int kFewestCalibrationSamples = 1'000;
constexpr int kMostCalibrationSamples = 20'000;

// The plain intercept, and how long a shot flies even where there is none.
Search SearchFrom(const Shot& shot, const Choice& plain, double speed) {
  Search search;
  const std::optional<Candidate>& chosen = plain.chosen;
  if (chosen && chosen->flight_time > 0) {
    search.flight_time = chosen->flight_time;
  } else if (!chosen && !plain.others.empty()) {
    search.flight_time = plain.others.front().flight_time;
  } else {
    search.flight_time = Length(shot.TargetAt(shot.weapon.fire_delay).position) / speed;
  }
  search.flight_time = std::clamp(search.flight_time, kMinTime, shot.model.max_time);
  if (chosen) {
    search.plain = {chosen->launch, chosen->flight_time,
                    std::min(kHorizonFlights * search.flight_time, shot.model.max_time)};
  }
  return search;
}

Lesson ForecastOf(const HitChanceRequest& request, const Shot& shot, const Search& search) {
  const double launch_time = search.plain ? search.plain->launch.time : shot.weapon.fire_delay;
  const Field field = {shot.scene.top_down() ? Vec3{0, 0, 1} : shot.scene.compass().up(),
                       shot.scene.planar()};
  const Past past = PastOf(request.history, shot, field.up, launch_time + search.flight_time);
  Lesson lesson = Learn(past);
  if (lesson.forecast) return lesson;
  Target target = request.target;
  target.velocity = PresentVelocity(past);
  const bool stated = !std::holds_alternative<std::monostate>(request.motion);
  return {StatedForecast(request.motion, target, field),
          stated ? MotionBasis::kStated : MotionBasis::kPresentCourse};
}

Aim FlownAim(const Shot& shot, const Launch& launch, double flight_time, const Budget& budget) {
  Aim aim = AimOf(shot, {launch, flight_time});
  aim.hit_position =
      shot.InWorld(FlightOf(shot, launch, budget).SkipTo(flight_time).position, launch.time);
  return aim;
}

// Estimates the chances of what the search has found, on samples that it has not seen.
void Estimate(const HitChanceRequest& request, const Finding& finding, HitCounter& counter,
              HitChanceAnswer& answer) {
  const Shot& shot = counter.shot();
  const Plan& best = *finding.best;
  const int samples = request.sample_count;
  const auto chance_of = [&](const Plan& plan, double error_degrees) {
    return counter.Run(plan, error_degrees, Stream::kEstimate, samples).chance();
  };
  answer.aim = answer.best_aim =
      finding.best_is_plain ? AimOf(shot, {best.launch, best.flight_time})
                            : FlownAim(shot, best.launch, best.flight_time, counter.budget());
  answer.hit_chance = answer.best_hit_chance = chance_of(best, 0);
  if (finding.plain) {
    answer.intercept_hit_chance =
        finding.best_is_plain ? answer.hit_chance : chance_of(*finding.plain, 0);
  }
  if (request.wanted_hit_chance) {
    answer.aim_error_degrees =
        AimErrorFor(counter, best, *request.wanted_hit_chance,
                    std::clamp(samples, kFewestCalibrationSamples, kMostCalibrationSamples));
  }
  if (answer.aim_error_degrees > 0) {
    Random random(request.seed, Stream::kShot, 0);
    const Launch launch = counter.WithError(best.launch, answer.aim_error_degrees, random);
    answer.aim = FlownAim(shot, launch, best.flight_time, counter.budget());
    answer.hit_chance = chance_of(best, answer.aim_error_degrees);
  }
  answer.standard_error = std::sqrt(answer.hit_chance * (1 - answer.hit_chance) / samples);
}

}  // namespace

HitChanceAnswer Maximize(const HitChanceRequest& request, const Shot& shot, Budget& budget) {
  const double speed = MuzzleSpeedOf(shot.weapon);
  const Choice plain = SolveShot(shot, Selection::kEarliest, budget);
  Search search = SearchFrom(shot, plain, speed);
  const Lesson lesson = ForecastOf(request, shot, search);
  const HitChanceAnswer undecided = {.outcome = Outcome::kUndecided, .motion_basis = lesson.basis};
  if (plain.outcome == Outcome::kUndecided) return undecided;
  search.samples = std::max(request.sample_count / kSamplesPerSearchSample, kFewestSearchSamples);
  // Learnt futures are less sure than any sample of them, so more would decide nothing.
  if (lesson.basis == MotionBasis::kStated) search.playoff_samples = request.sample_count;
  search.favour_plain =
      lesson.basis == MotionBasis::kPresentCourse || plain.outcome == Outcome::kPointBlank;

  Budget allowance(budget, kChanceWork);
  HitCounter counter(shot, *lesson.forecast, allowance, request.seed, search.flight_time);
  const Finding finding = FindBestPlan(counter, search);
  HitChanceAnswer answer = {.outcome = plain.outcome, .motion_basis = lesson.basis};
  if (finding.best) {
    if (!finding.best_is_plain) answer.outcome = Outcome::kHit;
    Estimate(request, finding, counter, answer);
  } else if (plain.outcome == Outcome::kOutOfReach) {
    answer.outcome = finding.hindered;
  }
  return allowance.spent() ? undecided : answer;
}

}  // namespace vorhalt::internal
