#include "vorhalt/intercept.h"

#include <utility>

#include "aim/near_miss.h"
#include "aim/solve.h"
#include "check/shot.h"
#include "check/world.h"
#include "level_calls.h"

namespace vorhalt {
namespace internal {
namespace {

InterceptAnswer AnswerOf(const Shot& shot, Selection selection, double speed) {
  const double delay = shot.weapon.fire_delay;
  const Engagement engagement = EngagementOf(shot, speed, delay);
  InterceptAnswer answer;
  if (TakesFirstArc(shot.level, shot.weapon, selection) && !engagement.point_blank()) {
    const FirstArc first = FindFirstArc(shot.model, engagement);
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

Result<InterceptAnswer> AnswerIn(const Level& level, const InterceptRequest& request) {
  const Weapon& weapon = request.weapon;
  Checker check(level.planar());
  CheckShooter(request.shooter, level, check);
  CheckWeapon(weapon, MuzzleSpeed::kRequired, level, check);
  CheckTarget(request.target, level, check);
  CheckSelection(request.selection, "", check);
  if (auto error = check.Take()) return *std::move(error);

  const FlightModel model = level.ModelOf(weapon.projectile);
  const Shot shot = {level, model, weapon, request.shooter, request.target};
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
  return internal::AnswerIn(internal::Level(request.world), request);
}

}  // namespace vorhalt
