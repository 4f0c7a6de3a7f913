// One of a batch's single calls.
#ifndef VORHALT_PROTO_WIRE_BATCH_CALL_H_
#define VORHALT_PROTO_WIRE_BATCH_CALL_H_

#include <cstdint>
#include <optional>
#include <variant>

#include "absl/status/status.h"
#include "proto/wire/answer_single.h"
#include "proto/wire/request_levels.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::wire {

class BatchCall {
 public:
  // Converts calls[index] of a batch. `batch_world` is null if the batch has none.
  BatchCall(const v1::Call& message, int index, const World* batch_world,
            const RequestLevels& levels);

  // A call that is already refused costs nothing.
  const Cost& cost() const { return cost_; }
  // The most that its trajectory can have.
  std::int64_t samples() const { return samples_; }

  // Once only. Fills an empty result with the answer or the refusal.
  void Solve(const std::optional<PreparedWorld>& batch_world, const CallOptions& options,
             v1::CallResult* result);

 private:
  template <typename Message>
  void Start(const Message& message, const char* name, const World* batch_world,
             const RequestLevels& levels);

  int index_;
  // Of the request's field in the call, and a dot. Empty: the call itself is at fault.
  const char* name_ = "";
  absl::Status status_;
  Cost cost_;
  std::int64_t samples_ = 0;
  bool has_own_world_ = false;
  std::variant<SingleWork<v1::SolveInterceptRequest>, SingleWork<v1::SolveLobRequest>,
               SingleWork<v1::MaximizeHitChanceRequest>, SingleWork<v1::SimulateTrajectoryRequest>,
               SingleWork<v1::SolveBounceRequest>>
      work_;
};

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_BATCH_CALL_H_
