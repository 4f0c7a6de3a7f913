#include "proto/wire/batch_call.h"

#include <type_traits>

#include "absl/strings/str_cat.h"
#include "proto/wire/answer.h"

namespace vorhalt::wire {
namespace {

// The place for the answer to each kind of request.
auto* ResponseTo(const InterceptRequest& /*request*/, v1::CallResult* result) {
  return result->mutable_intercept();
}
auto* ResponseTo(const LobRequest& /*request*/, v1::CallResult* result) {
  return result->mutable_lob();
}
auto* ResponseTo(const BounceRequest& /*request*/, v1::CallResult* result) {
  return result->mutable_bounce();
}
auto* ResponseTo(const HitChanceRequest& /*request*/, v1::CallResult* result) {
  return result->mutable_hit_chance();
}
auto* ResponseTo(const TrajectoryRequest& /*request*/, v1::CallResult* result) {
  return result->mutable_trajectory();
}

}  // namespace

BatchCall::BatchCall(const v1::Call& message, int index, const World* batch_world,
                     const RequestLevels& levels)
    : index_(index) {
  if (const auto error = CheckOwnFields(message)) {
    status_ = StatusOf(*error);
    return;
  }
  switch (message.request_case()) {
    case v1::Call::kIntercept:
      Start(message.intercept(), "intercept.", batch_world, levels);
      break;
    case v1::Call::kLob:
      Start(message.lob(), "lob.", batch_world, levels);
      break;
    case v1::Call::kBounce:
      Start(message.bounce(), "bounce.", batch_world, levels);
      break;
    case v1::Call::kHitChance:
      Start(message.hit_chance(), "hit_chance.", batch_world, levels);
      break;
    case v1::Call::kTrajectory:
      Start(message.trajectory(), "trajectory.", batch_world, levels);
      break;
    case v1::Call::REQUEST_NOT_SET:
      status_ = StatusOf(
          {"request", "is missing; give an intercept, lob, hit_chance, trajectory or bounce"});
  }
}

template <typename Message>
void BatchCall::Start(const Message& message, const char* name, const World* batch_world,
                      const RequestLevels& levels) {
  name_ = name;
  has_own_world_ = message.has_world();
  auto& work = work_.emplace<SingleWork<Message>>();
  status_ = work.Start(message, levels);
  if (!status_.ok()) return;
  if (has_own_world_) {
    cost_ = work.cost();
  } else if (batch_world != nullptr) {
    cost_ = work.cost_in(*batch_world);
  } else {
    status_ = StatusOf({"world", "is missing; give one to the call or to the batch"});
  }
  if constexpr (std::is_same_v<Message, v1::SimulateTrajectoryRequest>) {
    // Without its bounces, which are no samples.
    TrajectoryRequest sampled = {.sampling = work.request().sampling};
    sampled.weapon.projectile.max_flight_time = work.request().weapon.projectile.max_flight_time;
    samples_ = EstimateCost(World{}, sampled).answer_bytes /
               static_cast<std::int64_t>(sizeof(FlightState));
  }
}

void BatchCall::Solve(const std::optional<PreparedWorld>& batch_world, const CallOptions& options,
                      v1::CallResult* result) {
  const auto solve = [&](auto& work) {
    if (!has_own_world_ && batch_world) work.UseWorld(*batch_world);
    return work.Solve(options, ResponseTo(work.request(), result));
  };
  if (status_.ok()) status_ = std::visit(solve, work_);
  // Frees a world of its own, so that a batch never holds more of those than it has threads.
  work_ = {};
  if (status_.ok()) return;
  Refuse({status_.code(), absl::StrCat("calls[", index_, "].", name_, status_.message())},
         result->mutable_error());
}

}  // namespace vorhalt::wire
