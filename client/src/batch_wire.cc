#include "client/src/batch_wire.h"

#include <cstddef>
#include <span>

#include "client/src/batch_solver.h"
#include "proto/wire/request_writer.h"

namespace vorhalt::internal {
namespace {

absl::Status StatusOf(const v1::Refusal& refusal) {
  const auto code = static_cast<absl::StatusCode>(refusal.code());
  return {code == absl::StatusCode::kOk ? absl::StatusCode::kUnknown : code, refusal.message()};
}

absl::Status Misfit() { return absl::InternalError("the reply does not fit the batch"); }

absl::Status ReadGroup(const v1::ShotGroupResult& result, const BatchGroup& group,
                       std::span<ShotAnswer> shots) {
  if (result.has_error() && !result.error().has_row()) return StatusOf(result.error());
  std::vector<Outcome> outcomes;
  outcomes.reserve(result.outcomes_size());
  for (const int outcome : result.outcomes()) {
    if (outcome == v1::OUTCOME_UNSPECIFIED || !v1::Outcome_IsValid(outcome)) return Misfit();
    outcomes.push_back(static_cast<Outcome>(outcome));
  }
  const std::size_t rows = group.rows.size();
  bool fits = outcomes.size() == rows;
  const auto column = [&](const google::protobuf::RepeatedField<double>& field, std::size_t width) {
    const std::span<const double> values(field.data(), field.size());
    fits &= values.size() == width * rows;
    return values;
  };
  const AnswerColumns columns = {
      .outcomes = outcomes,
      .directions = column(result.directions(), 3),
      .launch_positions = column(result.launch_positions(), 3),
      .launch_velocities = column(result.launch_velocities(), 3),
      .flight_times = column(result.flight_times(), 1),
      .launch_times = column(result.launch_times(), HasTurnRate(group.weapon) ? 1 : 0)};
  if (!fits) return Misfit();
  Scatter(columns, group.rows, shots);
  return absl::OkStatus();
}

}  // namespace

void WriteBatch(const InterceptBatch& batch, v1::SolveInterceptBatchRequest* message) {
  wire::Write(batch.world(), message->mutable_world());
  for (const BatchGroup& group : batch.groups()) {
    v1::ShotGroup* written = message->add_groups();
    wire::Write(GroupColumns(group, group.rows).view(), written);
    written->set_include_launch_state(true);
  }
}

absl::StatusOr<std::vector<ShotAnswer>> ReadReply(const v1::StreamInterceptsResponse& reply,
                                                  const InterceptBatch& batch) {
  if (reply.has_error()) return StatusOf(reply.error());
  const auto& results = reply.batch().groups();
  if (static_cast<std::size_t>(results.size()) != batch.groups().size()) return Misfit();
  std::vector<ShotAnswer> shots(batch.size());
  for (int i = 0; i < results.size(); ++i) {
    absl::Status status = ReadGroup(results[i], batch.groups()[i], shots);
    if (!status.ok()) return status;
  }
  return shots;
}

}  // namespace vorhalt::internal
