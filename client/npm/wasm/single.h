// One call, on its own or in a batch. It makes the service's checks in the service's order.
#ifndef VORHALT_CLIENT_NPM_WASM_SINGLE_H_
#define VORHALT_CLIENT_NPM_WASM_SINGLE_H_

#include <optional>
#include <type_traits>
#include <utility>

#include "messages.h"

namespace vorhalt::wasm {

constexpr auto SolverOf(const InterceptRequest& /*request*/) { return SolveInterceptIn; }
constexpr auto SolverOf(const TrajectoryRequest& /*request*/) { return SimulateTrajectoryIn; }
constexpr auto SolverOf(const LobRequest& /*request*/) { return SolveLobIn; }
constexpr auto SolverOf(const BounceRequest& /*request*/) { return SolveBounceIn; }
constexpr auto SolverOf(const HitChanceRequest& /*request*/) { return MaximizeHitChanceIn; }

inline Result<PreparedWorld> Prepare(const WorldMessage& world) {
  if (!world.level_error) return PreparedWorld::Create(world);
  return Error{"world." + world.level_error->field, world.level_error->problem};
}

// The core's request, once the message's target is in it.
template <typename Request>
Request& RequestOf(Single<Request>& message) {
  if (message.target) message.Request::target = *message.target;
  return message;
}

// Its levels must be resolved. `shared` is the world of its batch, or null.
template <typename Request>
auto Answer(Single<Request>& message, const PreparedWorld* shared) {
  const Request& request = RequestOf(message);
  using Answered = decltype(SolverOf(request)(*shared, request, {}));
  if (message.world && message.world->level_error) return Answered(Prepare(*message.world).error());
  if (!message.target && !std::is_same_v<Request, TrajectoryRequest>) {
    return Answered(Error{"target", "is missing; give at least its position"});
  }
  if (!message.world && shared == nullptr) {
    return Answered(Error{"world", "is missing; give one to the call or to the batch"});
  }
  const Result<PreparedWorld> world = message.world ? Prepare(*message.world) : *shared;
  return world.ok() ? SolverOf(request)(*world, request, {}) : Answered(world.error());
}

}  // namespace vorhalt::wasm

#endif  // VORHALT_CLIENT_NPM_WASM_SINGLE_H_
