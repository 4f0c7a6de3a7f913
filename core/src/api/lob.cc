#include "vorhalt/lob.h"

#include <utility>

#include "aim/lobs.h"
#include "api/level_calls.h"
#include "check/shot.h"
#include "check/world.h"

namespace vorhalt {
namespace internal {
namespace {

void CheckShape(const LobShape& shape, const Scene& scene, const FlightModel& model,
                Checker& check) {
  if (const auto* time = std::get_if<LobFlightTime>(&shape)) {
    check.Range("flight_time", time->seconds, kMinTime, kMaxTime);
    if (time->seconds > model.max_time) {
      check.Fail("flight_time", "is " + Text(time->seconds) +
                                    "; it must not exceed weapon.projectile.max_flight_time, " +
                                    Text(model.max_time));
    }
  } else if (const auto* apex = std::get_if<LobApexHeight>(&shape)) {
    check.Range("apex_height", apex->height, 0, kMaxLength);
    if (!(Dot(model.gravity, scene.compass().up()) < -kTiny)) {
      check.Fail("apex_height", "is " + Text(apex->height) +
                                    "; a throw has an apex only if world.gravity pulls against up");
    }
  } else if (const auto* elevation = std::get_if<LobElevation>(&shape)) {
    check.Range("elevation_degrees", elevation->degrees, -90, 90);
  } else if (const auto* across = std::get_if<LobHorizontalSpeed>(&shape)) {
    check.Range("horizontal_speed", across->speed, 0, kMaxSpeed);
  } else if (std::holds_alternative<std::monostate>(shape)) {
    check.Fail("shape",
               "is missing; give flight_time, apex_height, elevation_degrees, horizontal_speed or "
               "least_speed");
  }
}

}  // namespace

Result<LobAnswer> AnswerIn(const Scene& scene, const LobRequest& request) {
  const Weapon& weapon = request.weapon;
  Checker check(scene.planar());
  CheckShooter(request.shooter, scene, check);
  CheckWeapon(weapon, MuzzleSpeed::kOptional, scene, check);
  CheckTarget(request.target, scene, check);
  CheckSelection(request.selection, "a lob has one aim", check);
  if (auto error = check.Take()) return *std::move(error);

  const FlightModel model = scene.ModelOf(weapon.projectile);
  const Shot shot = {scene, model, weapon, request.shooter, request.target};
  const double limit = weapon.muzzle_speed * weapon.charge;
  CheckShape(request.shape, scene, model, check);
  CheckModel(model, check);
  CheckSpeed("weapon.muzzle_speed", limit > 0 ? limit : kMinMuzzleSpeed, model,
             shot.inherited_velocity(), Purpose::kAiming, check);
  if (auto error = check.Take()) return *std::move(error);

  if (ArcProblemOf(shot, limit, weapon.fire_delay).point_blank()) {
    return LobAnswer{Outcome::kPointBlank, AimOf(shot, PointBlank(shot, limit, weapon.fire_delay))};
  }
  const double top_speed = limit > 0 ? limit : TopSpeed(model, shot.inherited_velocity());
  // A turret repeats the whole search over flight times at each of about a dozen launches.
  Budget budget(HasTurnRate(weapon) ? 2 * kMaxWork : kMaxWork);
  const Choice choice =
      ChooseLob(shot, request.shape, request.selection, top_speed, weapon.fire_delay, budget);
  LobAnswer answer = {.outcome = choice.outcome, .ruled_out = RuledOutOf(shot, choice.candidates)};
  if (const Candidate* chosen = choice.chosen()) answer.aim = AimOf(shot, *chosen);
  return answer;
}

}  // namespace internal

Result<LobAnswer> SolveLob(const LobRequest& request) {
  if (auto error = internal::CheckWorld(request.world)) return *std::move(error);
  return internal::AnswerIn(internal::Scene(request.world), request);
}

}  // namespace vorhalt
