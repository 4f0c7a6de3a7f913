// The batch and stream calls of answer.h.
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "proto/wire/answer.h"
#include "proto/wire/message_reader.h"
#include "vorhalt/batch.h"
#include "vorhalt/limits.h"

namespace vorhalt::wire {
namespace {

Result<PreparedWorld> Prepare(const v1::World& message) {
  const Result<World> world = Read(message);
  if (!world.ok()) return world.error();
  return PreparedWorld::Create(*world);
}

std::optional<Error> CheckSize(const v1::SolveInterceptBatchRequest& batch) {
  if (batch.groups_size() > kMaxGroups) {
    return Error{"groups",
                 absl::StrCat("holds ", batch.groups_size(), " groups; the limit is ", kMaxGroups)};
  }
  std::size_t rows = 0;
  for (const v1::ShotGroup& group : batch.groups()) rows += group.target_positions_size() / 3;
  if (rows > kMaxRows) {
    return Error{"groups", absl::StrCat("holds ", rows, " rows in all; the limit is ", kMaxRows)};
  }
  return std::nullopt;
}

std::span<double> Allot(google::protobuf::RepeatedField<double>* column, std::size_t size) {
  column->Resize(static_cast<int>(size), 0);
  return {column->mutable_data(), size};
}

// Solves the groups of one batch, straight from and into their messages' columns.
class GroupSolver {
 public:
  // `batch_world` is what a group without a world of its own gets.
  explicit GroupSolver(const Result<PreparedWorld>& batch_world) : batch_world_(batch_world) {}

  // As SolveShotGroup: after an error without a row, `result` is empty.
  std::optional<Error> Solve(const v1::ShotGroup& message, v1::ShotGroupResult* result) {
    const Result<ShotGroup> group = Read(message);
    if (!group.ok()) return group.error();
    const Result<PreparedWorld> world =
        message.has_world() ? Prepare(message.world()) : batch_world_;
    if (!world.ok()) return world.error();

    const std::size_t rows = group->rows();
    outcomes_.resize(rows);
    AimColumns aims = {.outcomes = outcomes_,
                       .directions = Allot(result->mutable_directions(), 3 * rows),
                       .flight_times = Allot(result->mutable_flight_times(), rows)};
    if (message.include_launch_state()) {
      aims.launch_positions = Allot(result->mutable_launch_positions(), 3 * rows);
      aims.launch_velocities = Allot(result->mutable_launch_velocities(), 3 * rows);
    }
    if (group->weapon.elevation_degrees_per_second || group->weapon.yaw_degrees_per_second) {
      aims.launch_times = Allot(result->mutable_launch_times(), rows);
    }

    std::optional<Error> error = SolveShotGroup(*world, *group, aims);
    if (error && !error->row) {
      result->Clear();
      return error;
    }
    result->mutable_outcomes()->Resize(static_cast<int>(rows), 0);
    std::transform(outcomes_.begin(), outcomes_.end(), result->mutable_outcomes()->mutable_data(),
                   [](Outcome outcome) { return static_cast<int>(outcome); });
    return error;
  }

 private:
  const Result<PreparedWorld>& batch_world_;
  // The message holds outcomes as ints, which an Outcome may not alias.
  std::vector<Outcome> outcomes_;
};

// `deadline` is looked at before each group and at the end.
absl::Status AnswerBatch(const v1::SolveInterceptBatchRequest& request,
                         std::optional<Clock::time_point> deadline,
                         v1::SolveInterceptBatchResponse* response) {
  if (auto error = CheckOwnFields(request)) return absl::InvalidArgumentError(error->Message());
  if (auto error = CheckSize(request)) return absl::InvalidArgumentError(error->Message());
  const Result<PreparedWorld> world =
      request.has_world() ? Prepare(request.world())
                          : Error{"world", "is missing; give one to the group or to the batch"};
  if (request.has_world() && !world.ok())
    return absl::InvalidArgumentError(world.error().Message());

  const auto late = [&] { return deadline && Clock::now() > *deadline; };
  GroupSolver solver(world);
  response->set_tick(request.tick());
  response->mutable_groups()->Reserve(request.groups_size());
  for (int i = 0; i < request.groups_size() && !late(); ++i) {
    v1::ShotGroupResult* result = response->add_groups();
    if (const std::optional<Error> error = solver.Solve(request.groups(i), result)) {
      Refuse(absl::InvalidArgumentError(absl::StrCat("groups[", i, "].", error->Message())),
             result->mutable_error());
      if (error->row) result->mutable_error()->set_row(*error->row);
    }
  }
  if (late()) return absl::DeadlineExceededError("time_budget ran out before the batch was solved");
  return absl::OkStatus();
}

absl::Status AnswerStreamed(const v1::StreamInterceptsRequest& request, Clock::time_point arrival,
                            v1::SolveInterceptBatchResponse* response) {
  if (auto error = CheckOwnFields(request)) return absl::InvalidArgumentError(error->Message());
  if (!request.has_batch()) return absl::InvalidArgumentError("batch is missing");
  const double budget = request.time_budget();
  if (!(budget >= 0 && budget <= kMaxTime)) {
    return absl::InvalidArgumentError(
        absl::StrCat("time_budget is ", budget, "; it must be from 0 to ", kMaxTime));
  }
  std::optional<Clock::time_point> deadline;
  if (budget > 0) {
    deadline = arrival + std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(budget));
  }
  return AnswerBatch(request.batch(), deadline, response);
}

}  // namespace

absl::Status Answer(const v1::SolveInterceptBatchRequest& request,
                    v1::SolveInterceptBatchResponse* response) {
  return AnswerBatch(request, std::nullopt, response);
}

void Answer(const v1::StreamInterceptsRequest& request, Clock::time_point arrival,
            v1::StreamInterceptsResponse* response) {
  v1::SolveInterceptBatchResponse* batch = response->mutable_batch();
  const absl::Status status = AnswerStreamed(request, arrival, batch);
  if (status.ok()) return;
  batch->clear_groups();
  batch->set_tick(request.batch().tick());
  Refuse(status, response->mutable_error());
}

}  // namespace vorhalt::wire
