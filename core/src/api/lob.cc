#include "vorhalt/lob.h"

#include "aim/lobs.h"
#include "api/prepare.h"
#include "check/lob.h"

namespace vorhalt {

namespace internal {
namespace {

constexpr CallRules kLobRules = {.muzzle_speed = MuzzleSpeed::kTopSpeed,
                                 .why_not_all = "a lob has one aim"};

LobAnswer Solve(const LobRequest& request, const Shot& shot, Budget& call_budget) {
  const double limit = MuzzleSpeedOf(shot.weapon);
  const double delay = shot.weapon.fire_delay;
  const SpeedBounds bounds = limit > 0 ? SpeedBounds{limit, limit} : ThrowSpeedBounds(shot);
  // A turret repeats the whole search over flight times at each of dozens of launches.
  Budget budget(call_budget, shot.features.Has(Feature::kTurnRate) ? 2 * kMaxWork : kMaxWork);
  const auto up_to = [&](double speed) {
    return ChooseLob(shot, request.shape, request.selection, speed, delay, budget);
  };
  Choice choice = up_to(bounds.usual);
  if (!choice.chosen && bounds.most > bounds.usual) choice = up_to(bounds.most);
  LobAnswer answer = {.outcome = choice.outcome,
                      .ruled_out = RuledOutOf(shot, choice.others),
                      .max_muzzle_speed = choice.outcome == Outcome::kPointBlank ? 0 : bounds.most};
  if (choice.chosen) answer.aim = AimOf(shot, *choice.chosen);
  return answer;
}

Result<LobAnswer> AnswerLob(const Scene& scene, const LobRequest& request,
                            const CallOptions& options) {
  return RunCall<LobAnswer>(
      scene, {request.shooter, request.weapon, request.target, request.selection, kLobRules},
      options,
      [&](const Shot& shot, Checker& check) {
        CheckShape(request.shape, scene, shot.model, check);
      },
      [&](const Shot& shot, Budget& budget) { return Solve(request, shot, budget); });
}

}  // namespace
}  // namespace internal

Result<LobAnswer> SolveLob(const LobRequest& request) {
  return internal::CallInOwnWorld(internal::AnswerLob, request);
}

Result<LobAnswer> SolveLobIn(const PreparedWorld& world, const LobRequest& request,
                             const CallOptions& options) {
  return internal::CallInPreparedWorld(internal::AnswerLob, world, request, options);
}

}  // namespace vorhalt
