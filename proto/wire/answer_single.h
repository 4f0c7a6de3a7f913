// A single call of answer.h in steps, for a caller who wants its cost before it is solved, or may
// want to stop it.
#ifndef VORHALT_PROTO_WIRE_ANSWER_SINGLE_H_
#define VORHALT_PROTO_WIRE_ANSWER_SINGLE_H_

#include <optional>
#include <utility>

#include "proto/wire/answer.h"
#include "proto/wire/message_reader.h"
#include "proto/wire/message_writer.h"
#include "vorhalt/cost.h"

namespace vorhalt::wire {

// The core's call for each request.
constexpr auto SolverOf(const InterceptRequest& /*request*/) { return SolveInterceptIn; }
constexpr auto SolverOf(const TrajectoryRequest& /*request*/) { return SimulateTrajectoryIn; }
constexpr auto SolverOf(const LobRequest& /*request*/) { return SolveLobIn; }
constexpr auto SolverOf(const BounceRequest& /*request*/) { return SolveBounceIn; }
constexpr auto SolverOf(const HitChanceRequest& /*request*/) { return MaximizeHitChanceIn; }

template <typename Message>
class SingleWork {
 public:
  // The core's form of the message.
  using Request = decltype(*Read(std::declval<Message>()));

  // Converts the message, which is not needed afterwards. The rest needs an OK from here.
  absl::Status Start(const Message& message, const RequestLevels& levels = {}) {
    Result<Request> read = Read(message, levels);
    if (!read.ok()) return StatusOf(read.error());
    request_ = *std::move(read);
    return absl::OkStatus();
  }

  // May be changed between two calls of Solve, apart from its world.
  Request& request() { return request_; }

  // Before the first Solve.
  Cost cost() const { return WithReply(EstimateCost(request_)); }

  // For a request that has no world of its own, and takes that of its batch.
  Cost cost_in(const World& world) const { return WithReply(EstimateCost(world, request_)); }
  void UseWorld(const PreparedWorld& world) { world_ = world; }

  // Fills an empty response.
  template <typename Response>
  absl::Status Solve(const CallOptions& options, Response* response) {
    if (!world_) {
      Result<PreparedWorld> world = PreparedWorld::Create(std::exchange(request_.world, {}));
      if (!world.ok()) return StatusOf(world.error());
      world_ = *std::move(world);
    }
    const auto answer = SolverOf(request_)(*world_, request_, options);
    if (!answer.ok()) return StatusOf(answer.error());
    Write(*answer, response);
    return absl::OkStatus();
  }

 private:
  static Cost WithReply(Cost cost) {
    // The answer is also held as a message and as bytes. Writing those takes about this long.
    constexpr double kSecondsPerByte = 8e-9;
    cost.seconds += kSecondsPerByte * static_cast<double>(cost.answer_bytes);
    cost.answer_bytes *= 5;
    return cost;
  }

  Request request_;
  std::optional<PreparedWorld> world_;
};

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_ANSWER_SINGLE_H_
