#include "client/src/batch_wire.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "client/src/batch_rows.h"
#include "client/src/batch_solver.h"
#include "proto/wire/request_writer.h"
#include "proto/wire/response_reader.h"

namespace vorhalt::internal {
namespace {

absl::Status StatusOf(const v1::Refusal& refusal) {
  const auto code = static_cast<absl::StatusCode>(refusal.code());
  return {code == absl::StatusCode::kOk ? absl::StatusCode::kUnknown : code, refusal.message()};
}

absl::Status Misfit() { return absl::InternalError("the reply does not fit the batch"); }

// The service names aim points only among the details.
bool NeedsDetails(const InterceptBatch& batch, const BatchGroup& group) {
  return batch.includes_details() || !group.target_aim_points.empty();
}

// Whether each row has one of the group's aim points, or none. A game will index its own with them.
bool AimPointsFit(std::span<const std::int32_t> column, const BatchGroup& group) {
  return column.size() == group.rows.size() && std::ranges::all_of(column, [&](std::int32_t index) {
           return index >= kNoAimPoint && index < std::ssize(group.target_aim_points);
         });
}

absl::Status ReadGroup(const v1::ShotGroupResult& result, const BatchGroup& group, bool detailed,
                       Solutions& solutions) {
  if (result.has_error() && !result.error().has_row()) return StatusOf(result.error());
  std::vector<Outcome> outcomes;
  outcomes.reserve(result.outcomes_size());
  for (const int outcome : result.outcomes()) {
    if (outcome == v1::OUTCOME_UNSPECIFIED || !v1::Outcome_IsValid(outcome)) return Misfit();
    outcomes.push_back(static_cast<Outcome>(outcome));
  }
  std::vector<Hindrance> hindrances;
  hindrances.reserve(result.hindrances_size());
  for (const int hindrance : result.hindrances()) {
    hindrances.push_back(static_cast<Hindrance>(hindrance));
  }
  const std::size_t rows = group.rows.size();
  bool fits = outcomes.size() == rows && hindrances.size() == (detailed ? rows : 0);
  const auto column = [&](const google::protobuf::RepeatedField<double>& field, std::size_t width) {
    const std::span<const double> values(field.data(), field.size());
    fits &= values.size() == width * rows;
    return values;
  };
  std::span<const std::int32_t> aim_points;
  if (!group.target_aim_points.empty()) {
    aim_points = std::span(result.aim_points().data(), result.aim_points_size());
    fits &= AimPointsFit(aim_points, group);
  }
  const AnswerColumns columns = {
      .outcomes = outcomes,
      .directions = column(result.directions(), 3),
      .launch_positions = column(result.launch_positions(), 3),
      .launch_velocities = column(result.launch_velocities(), 3),
      .flight_times = column(result.flight_times(), 1),
      .launch_times = column(result.launch_times(), HasTurnRate(group.weapon) ? 1 : 0),
      .hull_angles = column(result.hull_angles(), detailed ? 2 : 0),
      .hit_positions = column(result.hit_positions(), detailed ? 3 : 0),
      .hindrances = hindrances,
      .aim_points = aim_points};
  if (!fits) return Misfit();
  Scatter(columns, group.rows, 0, solutions);
  return absl::OkStatus();
}

// The place of each kind of request in a call.
auto* PlaceOf(const InterceptRequest& /*request*/, v1::Call* call) {
  return call->mutable_intercept();
}
auto* PlaceOf(const LobRequest& /*request*/, v1::Call* call) { return call->mutable_lob(); }
auto* PlaceOf(const HitChanceRequest& /*request*/, v1::Call* call) {
  return call->mutable_hit_chance();
}
auto* PlaceOf(const TrajectoryRequest& /*request*/, v1::Call* call) {
  return call->mutable_trajectory();
}
auto* PlaceOf(const BounceRequest& /*request*/, v1::Call* call) { return call->mutable_bounce(); }

template <typename Request>
void WriteCall(const Request& request, v1::Call* call) {
  static const std::string kNoWorld = [] {
    v1::World world;
    wire::Write(World{}, &world);
    return world.SerializeAsString();
  }();
  auto* message = PlaceOf(request, call);
  wire::Write(request, message);
  if (message->world().SerializeAsString() == kNoWorld) {
    message->clear_world();
  } else {
    // The service would use that world. It refuses an empty call, and the core then names the
    // fault.
    call->Clear();
  }
}

// Unset: the result holds no answer.
std::optional<CallAnswer> ReadCall(const v1::CallResult& result) {
  if (result.has_intercept()) return Result(wire::Read(result.intercept()));
  if (result.has_lob()) return Result(wire::Read(result.lob()));
  if (result.has_hit_chance()) return Result(wire::Read(result.hit_chance()));
  if (result.has_trajectory()) return Result(wire::Read(result.trajectory()));
  if (result.has_bounce()) return Result(wire::Read(result.bounce()));
  return std::nullopt;
}

}  // namespace

void WriteBatch(const InterceptBatch& batch, v1::SolveInterceptBatchRequest* message) {
  wire::Write(batch.world(), message->mutable_world());
  for (const BatchGroup& group : batch.groups()) {
    v1::ShotGroup* written = message->add_groups();
    wire::Write(ColumnsOf(group, 0, group.rows.size(), batch.paths()), written);
    written->set_include_launch_state(true);
    written->set_include_details(NeedsDetails(batch, group));
  }
  for (const TimedPath& path : batch.paths()) wire::Write(path, message->add_paths());
  for (const BatchCall& call : batch.calls()) {
    std::visit([&](const auto& request) { WriteCall(request, message->add_calls()); }, call);
  }
}

void WriteUpload(const World& world, v1::SolveInterceptBatchRequest* message) {
  wire::Write(world, message->mutable_world());
  message->mutable_world()->mutable_level()->set_data(world.level->serialized().data);
}

absl::Status StatusOfReply(const v1::StreamInterceptsResponse& reply) {
  return reply.has_error() ? StatusOf(reply.error()) : absl::OkStatus();
}

absl::StatusOr<Solutions> ReadReply(const v1::StreamInterceptsResponse& reply,
                                    const InterceptBatch& batch) {
  if (reply.has_error()) return StatusOf(reply.error());
  const auto& groups = reply.batch().groups();
  const auto& calls = reply.batch().calls();
  if (groups.size() != std::ssize(batch.groups()) || calls.size() != std::ssize(batch.calls())) {
    return Misfit();
  }
  Solutions solutions = Solutions::For(batch);
  for (int i = 0; i < groups.size(); ++i) {
    const BatchGroup& group = batch.groups()[i];
    absl::Status status = ReadGroup(groups[i], group, NeedsDetails(batch, group), solutions);
    if (!status.ok()) return status;
  }
  for (int i = 0; i < calls.size(); ++i) {
    if (calls[i].has_error()) continue;
    const std::optional<CallAnswer>& answer = solutions.calls[i] = ReadCall(calls[i]);
    if (!answer || answer->index() != batch.calls()[i].index()) return Misfit();
  }
  return solutions;
}

}  // namespace vorhalt::internal
