#include "vorhalt/bounce.h"

#include "api/prepare.h"
#include "bounce/search.h"
#include "check/bounce.h"

namespace vorhalt {
namespace internal {
namespace {

Result<BounceAnswer> AnswerBounce(const Scene& scene, const BounceRequest& request,
                                  const CallOptions& options) {
  return RunCall<BounceAnswer>(
      scene, {request.shooter, request.weapon, request.target}, options,
      [&](const Shot& /*shot*/, Checker& check) { CheckBounceRequest(request, check); },
      [&](const Shot& shot, Budget& budget) {
        return FindBounce(shot, request.min_charge.value_or(request.weapon.charge),
                          request.min_bounces, budget);
      });
}

}  // namespace
}  // namespace internal

Result<BounceAnswer> SolveBounce(const BounceRequest& request) {
  return internal::CallInOwnWorld(internal::AnswerBounce, request);
}

Result<BounceAnswer> SolveBounceIn(const PreparedWorld& world, const BounceRequest& request,
                                   const CallOptions& options) {
  return internal::CallInPreparedWorld(internal::AnswerBounce, world, request, options);
}

}  // namespace vorhalt
