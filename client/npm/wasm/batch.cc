#include "batch.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "fields.h"
#include "single.h"
#include "vorhalt/limits.h"

namespace vorhalt::wasm {
namespace {

// Calls `use` with the call's request, if it has one.
template <typename Use>
void WithRequest(Call& call, const Use& use) {
  std::visit(
      [&]<typename Message>(Message& message) {
        if constexpr (!std::is_same_v<Message, std::monostate>) use(message);
      },
      call.request);
}

std::vector<WorldMessage*> WorldsOf(BatchRequest& batch) {
  std::vector<WorldMessage*> worlds;
  const auto add = [&](auto& message) {
    if (message.world) worlds.push_back(&*message.world);
  };
  add(batch);
  for (GroupMessage& group : batch.groups) add(group);
  for (Call& call : batch.calls) WithRequest(call, add);
  return worlds;
}

std::optional<Error> CheckCount(const char* field, std::size_t count, const char* of, int limit) {
  if (std::cmp_less_equal(count, limit)) return std::nullopt;
  return Error{field, "holds " + std::to_string(count) + " " + of + "; the limit is " +
                          std::to_string(limit)};
}

// The most that the trajectory can have.
std::int64_t SamplesOf(const TrajectoryRequest& request) {
  TrajectoryRequest sampled = {.sampling = request.sampling};
  sampled.weapon.projectile.max_flight_time = request.weapon.projectile.max_flight_time;
  return EstimateCost(World{}, sampled).answer_bytes / std::int64_t{sizeof(FlightState)};
}

// As many as usually take well under a millisecond.
std::size_t RowsInAPiece(Cost::Spread spread) {
  if (spread == Cost::Spread::kBounded) return 1024;
  return spread == Cost::Spread::kWide ? 64 : 8;
}

void Allot(const GroupMessage& group, ShotGroupResult& result) {
  const std::size_t rows = group.rows();
  result.outcomes.resize(rows);
  result.directions.resize(3 * rows);
  result.flight_times.resize(rows);
  if (group.include_launch_state) {
    result.launch_positions.resize(3 * rows);
    result.launch_velocities.resize(3 * rows);
  }
  if (group.include_details) {
    result.hull_angles.resize(2 * rows);
    result.hit_positions.resize(3 * rows);
    result.hindrances.resize(rows);
    result.aim_points.resize(rows, kNoAimPoint);
  }
  if (group.weapon.elevation_degrees_per_second || group.weapon.yaw_degrees_per_second) {
    result.launch_times.resize(rows);
  }
}

AimColumns ColumnsOf(ShotGroupResult& result) {
  return {result.outcomes,         result.directions,        result.flight_times,
          result.launch_positions, result.launch_velocities, result.launch_times,
          result.hull_angles,      result.hit_positions,     result.hindrances,
          result.aim_points};
}

}  // namespace

std::optional<Refusal> Batch::Start(Levels& levels) {
  if (auto refusal = levels.Resolve(WorldsOf(request_))) return refusal;
  if (auto error = CheckSize()) return RefusalOf(*error);
  for (GroupMessage& group : request_.groups) group.paths = request_.paths;
  if (auto error = EstimateCosts()) return RefusalOf(*error);
  if (request_.world) {
    const Result<PreparedWorld> world = Prepare(*request_.world);
    if (!world.ok()) return RefusalOf(world.error());
    world_ = *world;
  }
  response_.tick = request_.tick;
  response_.groups.resize(request_.groups.size());
  response_.calls.resize(request_.calls.size());
  return std::nullopt;
}

std::optional<Error> Batch::CheckSize() const {
  if (auto error = CheckCount("groups", request_.groups.size(), "groups", kMaxGroups)) return error;
  if (auto error = CheckCount("paths", request_.paths.size(), "paths", kMaxBatchPaths))
    return error;
  if (auto error = CheckCount("calls", request_.calls.size(), "calls", kMaxCalls)) return error;
  std::size_t rows = 0;
  for (const GroupMessage& group : request_.groups) rows += group.rows();
  return CheckCount("groups", rows, "rows in all", kMaxRows);
}

std::optional<Error> Batch::EstimateCosts() {
  const WorldMessage none;
  const WorldMessage& shared = request_.world ? *request_.world : none;
  const auto estimate = [&](const std::optional<WorldMessage>& own, const auto& request) {
    Cost cost = EstimateCost(own ? *own : shared, request);
    if (own) cost.seconds += EstimateCost(*own).seconds;
    seconds_left_ += cost.seconds;
    return cost;
  };
  for (const GroupMessage& group : request_.groups) {
    group_costs_.push_back(estimate(group.world, group));
  }
  std::int64_t samples = 0;
  for (Call& call : request_.calls) {
    Cost& cost = call_costs_.emplace_back();
    WithRequest(call, [&](auto& message) { cost = estimate(message.world, RequestOf(message)); });
    if (const auto* flight = std::get_if<Single<TrajectoryRequest>>(&call.request)) {
      samples += SamplesOf(*flight);
    }
  }
  if (samples <= kMaxBatchSamples) return std::nullopt;
  return Error{"calls", "asks for up to " + std::to_string(samples) +
                            " samples of trajectories in all; the limit is " +
                            std::to_string(kMaxBatchSamples)};
}

bool Batch::SolvePiece() {
  if (next_call_ < request_.calls.size()) {
    SolveCall(next_call_++);
    return true;
  }
  if (next_group_ == request_.groups.size()) return false;
  if (!SolveRows(next_group_)) {
    ++next_group_;
    next_row_ = 0;
  }
  return true;
}

void Batch::SolveCall(std::size_t index) {
  Call& call = request_.calls[index];
  auto& response = response_.calls[index].response;
  const auto refuse = [&](const Error& error, const std::string& name) {
    response = RefusalOf(error, "calls[" + std::to_string(index) + "]." + name);
  };
  seconds_left_ -= call_costs_[index].seconds;
  if (std::holds_alternative<std::monostate>(call.request)) {
    refuse({"request", "is missing; give an intercept, lob, hit_chance, trajectory or bounce"}, "");
  }
  WithRequest(call, [&](auto& message) {
    auto answer = Answer(message, world_ ? &*world_ : nullptr);
    if (answer.ok()) {
      response = *std::move(answer);
    } else {
      refuse(answer.error(), std::string(NameInCall(message)) + ".");
    }
  });
}

bool Batch::SolveRows(std::size_t index) {
  const GroupMessage& group = request_.groups[index];
  ShotGroupResult& result = response_.groups[index];
  const std::size_t rows = group.rows();
  // Rows go in order, so the first error is that of the lowest.
  const auto report = [&](const Error& error) {
    if (!error.row) result = {};
    if (!result.error) result.error = RefusalOf(error, "groups[" + std::to_string(index) + "].");
    return error.row.has_value();
  };
  if (next_row_ == 0) {
    if (!group.world && !world_) {
      return report({"world", "is missing; give one to the group or to the batch"});
    }
    const Result<PreparedWorld> world = group.world ? Prepare(*group.world) : *world_;
    if (!world.ok()) return report(world.error());
    group_world_ = *world;
    Allot(group, result);
  }
  const Cost& cost = group_costs_[index];
  const std::size_t count = std::min(RowsInAPiece(cost.spread), rows - next_row_);
  const std::optional<Error> error =
      SolveShotRows(group_world_.value(), group, ColumnsOf(result), next_row_, count);
  if (error && !report(*error)) return false;
  if (rows > 0)
    seconds_left_ -= cost.seconds * static_cast<double>(count) / static_cast<double>(rows);
  next_row_ += count;
  return next_row_ < rows;
}

}  // namespace vorhalt::wasm
