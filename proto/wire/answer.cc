#include "proto/wire/answer.h"

#include <string>

#include "proto/wire/message_reader.h"
#include "proto/wire/message_writer.h"

namespace vorhalt::wire {
namespace {

template <typename Request, typename Solver, typename Response>
absl::Status AnswerWith(Solver solver, const Request& message, Response* response) {
  const auto request = Read(message);
  if (!request.ok()) return absl::InvalidArgumentError(request.error().Message());
  const auto answer = solver(*request);
  if (!answer.ok()) return absl::InvalidArgumentError(answer.error().Message());
  Write(*answer, response);
  return absl::OkStatus();
}

}  // namespace

absl::Status Answer(const v1::SolveInterceptRequest& request,
                    v1::SolveInterceptResponse* response) {
  return AnswerWith(SolveIntercept, request, response);
}

absl::Status Answer(const v1::SimulateTrajectoryRequest& request,
                    v1::SimulateTrajectoryResponse* response) {
  return AnswerWith(SimulateTrajectory, request, response);
}

absl::Status Answer(const v1::SolveLobRequest& request, v1::SolveLobResponse* response) {
  return AnswerWith(SolveLob, request, response);
}

absl::Status Answer(const v1::MaximizeHitChanceRequest& request,
                    v1::MaximizeHitChanceResponse* response) {
  return AnswerWith(MaximizeHitChance, request, response);
}

void Refuse(const absl::Status& status, v1::Refusal* refusal) {
  refusal->set_code(status.raw_code());
  refusal->set_message(std::string(status.message()));
}

}  // namespace vorhalt::wire
