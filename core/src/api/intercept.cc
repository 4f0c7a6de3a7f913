#include "vorhalt/intercept.h"

#include "aim/intercept.h"
#include "aim/near_miss.h"
#include "api/prepare.h"

namespace vorhalt {

namespace internal {
namespace {

InterceptAnswer Solve(const InterceptRequest& request, const Shot& shot, Budget& budget) {
  const Choice choice = SolveShot(shot, request.selection, budget);
  InterceptAnswer answer = {.outcome = choice.outcome,
                            .incomplete = choice.incomplete,
                            .ruled_out = RuledOutOf(shot, choice.others)};
  if (choice.chosen) answer.aims = {AimOf(shot, *choice.chosen)};
  for (const Candidate& other : choice.others) {
    if (other.usable()) answer.aims.push_back(AimOf(shot, other));
  }
  if (answer.outcome == Outcome::kOutOfReach && !request.skip_near_miss) {
    answer.near_miss = FindNearMiss(shot, ThrowSpeedBounds(shot).most, budget);
  }
  return answer;
}

Result<InterceptAnswer> AnswerIntercept(const Scene& scene, const InterceptRequest& request,
                                        const CallOptions& options) {
  return RunCall<InterceptAnswer>(
      scene, {request.shooter, request.weapon, request.target, request.selection}, options,
      [](const Shot& /*shot*/, Checker& /*check*/) {},
      [&](const Shot& shot, Budget& budget) { return Solve(request, shot, budget); });
}

}  // namespace
}  // namespace internal

Result<InterceptAnswer> SolveIntercept(const InterceptRequest& request) {
  return internal::CallInOwnWorld(internal::AnswerIntercept, request);
}

Result<InterceptAnswer> SolveInterceptIn(const PreparedWorld& world,
                                         const InterceptRequest& request,
                                         const CallOptions& options) {
  return internal::CallInPreparedWorld(internal::AnswerIntercept, world, request, options);
}

}  // namespace vorhalt
