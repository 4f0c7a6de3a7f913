#include "vorhalt/hit_chance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aim/intercept.h"
#include "chance/difficulty.h"
#include "chance/learn.h"
#include "chance/search.h"
#include "chance/stated.h"
#include "check/hit_chance.h"
#include "check/shot.h"
#include "check/world.h"
#include "collide/sweep.h"

namespace vorhalt {
namespace internal {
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
  const Candidate* chosen = plain.chosen();
  if (chosen != nullptr && chosen->flight_time > 0) {
    search.flight_time = chosen->flight_time;
  } else if (chosen == nullptr && !plain.candidates.empty()) {
    search.flight_time = plain.candidates.front().flight_time;
  } else {
    search.flight_time = Length(shot.TargetAt(shot.weapon.fire_delay).position) / speed;
  }
  search.flight_time = std::clamp(search.flight_time, kMinTime, shot.model.max_time);
  if (chosen != nullptr) {
    search.plain = {chosen->launch, chosen->flight_time,
                    std::min(kHorizonFlights * search.flight_time, shot.model.max_time)};
  }
  return search;
}

// A planar world in which nothing tells which way is down is seen from above.
Field FieldOf(const World& world, const Scene& scene) {
  const bool from_above =
      world.planar && world.gravity == Vec3{} && !world.up && !world.ground_height;
  return {from_above ? Vec3{0, 0, 1} : scene.compass().up(), world.planar};
}

Lesson ForecastOf(const HitChanceRequest& request, const Shot& shot, const Search& search) {
  const double launch_time = search.plain ? search.plain->launch.time : shot.weapon.fire_delay;
  const Field field = FieldOf(request.world, shot.scene);
  const Past past = PastOf(request.history, shot, field.up, launch_time + search.flight_time);
  Lesson lesson = Learn(past);
  if (lesson.forecast) return lesson;
  Target target = request.target;
  target.velocity = PresentVelocity(past);
  const bool stated = !std::holds_alternative<std::monostate>(request.motion);
  return {StatedForecast(request.motion, target, field),
          stated ? MotionBasis::kStated : MotionBasis::kPresentCourse};
}

Aim FlownAim(const Shot& shot, const Launch& launch, double flight_time) {
  Aim aim = AimOf(shot, {launch, flight_time});
  aim.hit_position = shot.InWorld(FlightOf(shot, launch).SkipTo(flight_time).position, launch.time);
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
  answer.aim = answer.best_aim = finding.best_is_plain
                                     ? AimOf(shot, {best.launch, best.flight_time})
                                     : FlownAim(shot, best.launch, best.flight_time);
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
    answer.aim = FlownAim(shot, launch, best.flight_time);
    answer.hit_chance = chance_of(best, answer.aim_error_degrees);
  }
  answer.standard_error = std::sqrt(answer.hit_chance * (1 - answer.hit_chance) / samples);
}

HitChanceAnswer Maximize(const HitChanceRequest& request, const Shot& shot) {
  const double speed = shot.weapon.muzzle_speed * shot.weapon.charge;
  const Choice plain = SolveShot(shot, Selection::kEarliest, speed, shot.weapon.fire_delay);
  Search search = SearchFrom(shot, plain, speed);
  const Lesson lesson = ForecastOf(request, shot, search);
  const HitChanceAnswer undecided = {.outcome = Outcome::kUndecided, .motion_basis = lesson.basis};
  if (plain.outcome == Outcome::kUndecided) return undecided;
  search.samples = std::max(request.sample_count / kSamplesPerSearchSample, kFewestSearchSamples);
  // Learnt futures are less sure than any sample of them, so more would decide nothing.
  if (lesson.basis == MotionBasis::kStated) search.playoff_samples = request.sample_count;
  search.favour_plain =
      lesson.basis == MotionBasis::kPresentCourse || plain.outcome == Outcome::kPointBlank;

  Budget budget(kChanceWork);
  HitCounter counter(shot, *lesson.forecast, budget, request.seed, search.flight_time);
  const Finding finding = FindBestPlan(counter, search);
  HitChanceAnswer answer = {.outcome = plain.outcome, .motion_basis = lesson.basis};
  if (finding.best) {
    if (!finding.best_is_plain) answer.outcome = Outcome::kHit;
    Estimate(request, finding, counter, answer);
  } else if (plain.outcome == Outcome::kOutOfReach) {
    answer.outcome = finding.hindered;
  }
  return budget.spent() ? undecided : answer;
}

}  // namespace
}  // namespace internal

Result<HitChanceAnswer> MaximizeHitChance(const HitChanceRequest& request) {
  using namespace internal;  // NOLINT(google-build-using-namespace)
  if (auto error = CheckWorld(request.world)) return *std::move(error);
  const Scene scene(request.world);
  const Weapon& weapon = request.weapon;
  Checker check(scene.planar());
  CheckShooter(request.shooter, scene, check);
  CheckWeapon(weapon, MuzzleSpeed::kRequired, scene, check);
  CheckTarget(request.target, scene, check);
  CheckHitChance(request, check);
  if (auto error = check.Take()) return *std::move(error);

  const FlightModel model = scene.ModelOf(weapon.projectile);
  const Shot shot = {scene, model, weapon, request.shooter, request.target};
  CheckModel(model, check);
  CheckSpeed("weapon.muzzle_speed", weapon.muzzle_speed * weapon.charge, model,
             shot.inherited_velocity(), Purpose::kAiming, check);
  if (auto error = check.Take()) return *std::move(error);
  return Maximize(request, shot);
}

}  // namespace vorhalt
