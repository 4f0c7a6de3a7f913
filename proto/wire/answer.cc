#include "proto/wire/answer.h"

#include <string>

#include "proto/wire/answer_single.h"

namespace vorhalt::wire {
namespace {

template <typename Message, typename Response>
absl::Status AnswerSingle(const Message& message, Response* response) {
  SingleWork<Message> work;
  RequestLevels levels(LevelReferencesOf(message));
  absl::Status status = levels.BuildRest();
  if (status.ok()) status = work.Start(message, levels);
  return status.ok() ? work.Solve({}, response) : status;
}

}  // namespace

absl::Status Answer(const v1::SolveInterceptRequest& request,
                    v1::SolveInterceptResponse* response) {
  return AnswerSingle(request, response);
}

absl::Status Answer(const v1::SimulateTrajectoryRequest& request,
                    v1::SimulateTrajectoryResponse* response) {
  return AnswerSingle(request, response);
}

absl::Status Answer(const v1::SolveLobRequest& request, v1::SolveLobResponse* response) {
  return AnswerSingle(request, response);
}

absl::Status Answer(const v1::SolveBounceRequest& request, v1::SolveBounceResponse* response) {
  return AnswerSingle(request, response);
}

absl::Status Answer(const v1::MaximizeHitChanceRequest& request,
                    v1::MaximizeHitChanceResponse* response) {
  return AnswerSingle(request, response);
}

absl::Status StatusOf(const Error& error) {
  return error.cancelled ? absl::CancelledError("the call was cancelled")
                         : absl::InvalidArgumentError(error.Message());
}

void Refuse(const absl::Status& status, v1::Refusal* refusal) {
  refusal->set_code(status.raw_code());
  refusal->set_message(std::string(status.message()));
}

}  // namespace vorhalt::wire
