#include "vorhalt/intercept.h"

#include <utility>

#include "aim/intercept.h"
#include "aim/near_miss.h"
#include "api/level_calls.h"
#include "check/shot.h"
#include "check/world.h"

namespace vorhalt {
namespace internal {
namespace {

InterceptAnswer AnswerOf(const Shot& shot, Selection selection, double speed) {
  const double delay = shot.weapon.fire_delay;
  const ArcProblem problem = ArcProblemOf(shot, speed, delay);
  InterceptAnswer answer;
  if (TakesFirstArc(shot.scene, shot.weapon, selection) && !problem.point_blank()) {
    const FirstArc first = FindFirstArc(shot.model, problem);
    answer.outcome = first.outcome;
    if (first.outcome == Outcome::kHit) {
      answer.aims = {AimOf(shot, {{first.direction, speed, delay}, first.flight_time})};
    }
    return answer;
  }
  const Choice choice = SolveShot(shot, selection, speed, delay);
  answer.outcome = choice.outcome;
  answer.incomplete = choice.incomplete;
  answer.ruled_out = RuledOutOf(shot, choice.candidates);
  for (const Candidate& candidate : choice.candidates) {
    if (candidate.usable()) answer.aims.push_back(AimOf(shot, candidate));
  }
  return answer;
}

}  // namespace

Result<InterceptAnswer> AnswerIn(const Scene& scene, const InterceptRequest& request) {
  const Weapon& weapon = request.weapon;
  Checker check(scene.planar());
  CheckShooter(request.shooter, scene, check);
  CheckWeapon(weapon, MuzzleSpeed::kRequired, scene, check);
  CheckTarget(request.target, scene, check);
  CheckSelection(request.selection, "", check);
  if (auto error = check.Take()) return *std::move(error);

  const FlightModel model = scene.ModelOf(weapon.projectile);
  const Shot shot = {scene, model, weapon, request.shooter, request.target};
  const double speed = weapon.muzzle_speed * weapon.charge;
  CheckModel(model, check);
  CheckSpeed("weapon.muzzle_speed", speed, model, shot.inherited_velocity(), Purpose::kAiming,
             check);
  if (auto error = check.Take()) return *std::move(error);

  InterceptAnswer answer = AnswerOf(shot, request.selection, speed);
  if (answer.outcome == Outcome::kOutOfReach && !request.skip_near_miss) {
    answer.near_miss =
        FindNearMiss(shot, speed, TopSpeed(model, shot.inherited_velocity()), weapon.fire_delay);
  }
  return answer;
}

}  // namespace internal

Result<InterceptAnswer> SolveIntercept(const InterceptRequest& request) {
  if (auto error = internal::CheckWorld(request.world)) return *std::move(error);
  return internal::AnswerIn(internal::Scene(request.world), request);
}

}  // namespace vorhalt
