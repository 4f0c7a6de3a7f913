#include "vorhalt/hit_chance.h"

#include "api/prepare.h"
#include "chance/maximize.h"
#include "check/hit_chance.h"

namespace vorhalt {

namespace internal {
namespace {

Result<HitChanceAnswer> AnswerHitChance(const Scene& scene, const HitChanceRequest& request,
                                        const CallOptions& options) {
  return RunCall<HitChanceAnswer>(
      scene, {request.shooter, request.weapon, request.target}, options,
      [&](const Shot& /*shot*/, Checker& check) { CheckHitChance(request, check); },
      [&](const Shot& shot, Budget& budget) { return Maximize(request, shot, budget); });
}

}  // namespace
}  // namespace internal

Result<HitChanceAnswer> MaximizeHitChance(const HitChanceRequest& request) {
  return internal::CallInOwnWorld(internal::AnswerHitChance, request);
}

Result<HitChanceAnswer> MaximizeHitChanceIn(const PreparedWorld& world,
                                            const HitChanceRequest& request,
                                            const CallOptions& options) {
  return internal::CallInPreparedWorld(internal::AnswerHitChance, world, request, options);
}

}  // namespace vorhalt
