#include "proto/wire/answer_batch.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <span>
#include <utility>

#include "proto/wire/message_reader.h"
#include "proto/wire/pad.h"
#include "vorhalt/limits.h"

namespace vorhalt::wire {

// The number of rows in a piece. Where `most` is more than `first`, each piece is sized from the
// time that the last one took.
struct Pace {
  std::size_t first;
  std::size_t most;
};

// A message holds enums as ints, which the core's enums may not alias. So they are copied.
template <typename Enum>
class EnumColumn {
 public:
  EnumColumn(google::protobuf::RepeatedField<int>* column, std::size_t rows) : values_(rows) {
    Pad(column, static_cast<int>(rows), 0);
    numbers_ = column->mutable_data();
  }

  std::span<Enum> values() { return values_; }

  void CopyToMessage(std::size_t first, std::size_t count) const {
    for (std::size_t row = first; row < std::min(first + count, values_.size()); ++row) {
      numbers_[row] = static_cast<int>(values_[row]);
    }
  }

 private:
  std::vector<Enum> values_;
  int* numbers_;
};

namespace {

constexpr std::chrono::milliseconds kPieceTime(1);

Pace PaceOf(Cost::Spread spread) {
  if (spread == Cost::Spread::kBounded) return {1024, 1024};
  return spread == Cost::Spread::kWide ? Pace{8, 128} : Pace{1, 8};
}

bool HasTurnRate(const v1::Weapon& weapon) {
  return weapon.has_elevation_degrees_per_second() || weapon.has_yaw_degrees_per_second();
}

std::size_t NextPiece(Pace pace, std::size_t rows, Clock::duration time) {
  const std::size_t fitting = rows * kPieceTime / std::max(time, Clock::duration(1));
  // A power of two fills the SIMD vectors.
  return std::bit_floor(std::clamp<std::size_t>(fitting, 1, pace.most));
}

Result<PreparedWorld> Prepare(const Result<World>& world) {
  return world.ok() ? PreparedWorld::Create(*world) : world.error();
}

std::optional<Error> CheckSize(const v1::SolveInterceptBatchRequest& batch) {
  if (batch.groups_size() > kMaxGroups) {
    return Error{"groups",
                 absl::StrCat("holds ", batch.groups_size(), " groups; the limit is ", kMaxGroups)};
  }
  if (batch.paths_size() > kMaxBatchPaths) {
    return Error{"paths", absl::StrCat("holds ", batch.paths_size(), " paths; the limit is ",
                                       kMaxBatchPaths)};
  }
  if (batch.calls_size() > kMaxCalls) {
    return Error{"calls",
                 absl::StrCat("holds ", batch.calls_size(), " calls; the limit is ", kMaxCalls)};
  }
  std::size_t rows = 0;
  for (const v1::ShotGroup& group : batch.groups()) rows += group.target_positions_size() / 3;
  if (rows > kMaxRows) {
    return Error{"groups", absl::StrCat("holds ", rows, " rows in all; the limit is ", kMaxRows)};
  }
  return std::nullopt;
}

std::span<double> Allot(google::protobuf::RepeatedField<double>* column, std::size_t size) {
  Pad(column, static_cast<int>(size), 0);
  return {column->mutable_data(), size};
}

// All but the columns of enums.
AimColumns AllotAims(const v1::ShotGroup& message, std::size_t rows, v1::ShotGroupResult* result) {
  AimColumns aims = {.directions = Allot(result->mutable_directions(), 3 * rows),
                     .flight_times = Allot(result->mutable_flight_times(), rows)};
  if (message.include_launch_state()) {
    aims.launch_positions = Allot(result->mutable_launch_positions(), 3 * rows);
    aims.launch_velocities = Allot(result->mutable_launch_velocities(), 3 * rows);
  }
  if (message.include_details()) {
    aims.hull_angles = Allot(result->mutable_hull_angles(), 2 * rows);
    aims.hit_positions = Allot(result->mutable_hit_positions(), 3 * rows);
    Pad(result->mutable_aim_points(), static_cast<int>(rows), kNoAimPoint);
    aims.aim_points = {result->mutable_aim_points()->mutable_data(), rows};
  }
  if (HasTurnRate(message.weapon()))
    aims.launch_times = Allot(result->mutable_launch_times(), rows);
  return aims;
}

absl::Status AnswerBatch(const v1::SolveInterceptBatchRequest& request, Clock::time_point deadline,
                         v1::SolveInterceptBatchResponse* response) {
  RequestLevels levels(LevelReferencesOf(request));
  if (absl::Status status = levels.BuildRest(); !status.ok()) return status;
  BatchWork work(request, response, {}, levels);
  if (absl::Status status = work.Start(); !status.ok()) return status;
  do {
    if (Clock::now() > deadline) return OutOfTime();
  } while (work.SolvePiece());
  return absl::OkStatus();
}

}  // namespace

struct BatchWork::Group {
  int index;
  PreparedWorld world;
  ShotGroup shots;
  Pace pace;
  AimColumns aims;
  EnumColumn<Outcome> outcomes;
  EnumColumn<Hindrance> hindrances;
  // Both under the mutex, once the group is shared.
  std::size_t next_row = 0;
  std::size_t piece = pace.first;
};

BatchWork::BatchWork(const v1::SolveInterceptBatchRequest& request,
                     v1::SolveInterceptBatchResponse* response, const CallOptions& options,
                     const RequestLevels& levels)
    : request_(request), response_(response), options_(options) {
  refusal_ = ReadRequest(levels);
  if (refusal_) cost_ = {};
}

std::optional<Error> BatchWork::ReadRequest(const RequestLevels& levels) {
  if (auto error = CheckOwnFields(request_)) return error;
  if (auto error = CheckSize(request_)) return error;
  if (request_.has_world()) {
    Result<World> world = Read(request_.world(), levels);
    if (!world.ok()) return world.error();
    read_world_ = *std::move(world);
    cost_.seconds += EstimateCost(*read_world_).seconds;
  }
  if (auto error = ReadPaths()) return error;
  inputs_.reserve(request_.groups_size());
  for (const v1::ShotGroup& message : request_.groups()) {
    Input& input = inputs_.emplace_back(Input{Read(message), std::nullopt});
    const World* world = read_world_ ? &*read_world_ : nullptr;
    if (message.has_world()) {
      world = input.world.emplace(Read(message.world(), levels)).ok() ? &**input.world : nullptr;
      if (world != nullptr) cost_.seconds += EstimateCost(*world).seconds;
    }
    // Its result, even if that is only a refusal, and the Input.
    cost_.answer_bytes += 300 + sizeof(Input);
    if (world == nullptr || !input.shots.ok()) continue;
    input.shots->paths = paths_;
    const Cost cost = EstimateCost(*world, *input.shots);
    AddCost(cost);
    input.spread = cost.spread;
    const int row_bytes =
        48 + (message.include_launch_state() ? 48 : 0) + (message.include_details() ? 52 : 0);
    cost_.answer_bytes += static_cast<std::int64_t>(input.shots->rows()) * row_bytes;
  }
  return ReadCalls(levels);
}

std::optional<Error> BatchWork::ReadPaths() {
  paths_.reserve(request_.paths_size());
  for (const v1::TimedPath& message : request_.paths()) {
    Result<TimedPath> path = Read(message);
    if (!path.ok())
      return Error{absl::StrCat("paths[", paths_.size(), "].", path.error().field),
                   path.error().problem};
    const std::int64_t figures = std::int64_t{message.times_size()} + message.positions_size() +
                                 message.accelerations_size();
    cost_.working_bytes += static_cast<std::int64_t>(sizeof(TimedPath) + sizeof(double) * figures);
    paths_.push_back(*std::move(path));
  }
  return std::nullopt;
}

std::optional<Error> BatchWork::ReadCalls(const RequestLevels& levels) {
  // Of an answer with two aims, as a message and as bytes.
  constexpr int kResultBytes = 2000;
  std::int64_t samples = 0;
  std::int64_t working_bytes = 0;
  calls_.reserve(request_.calls_size());
  for (int i = 0; i < request_.calls_size(); ++i) {
    const BatchCall& call =
        calls_.emplace_back(request_.calls(i), i, read_world_ ? &*read_world_ : nullptr, levels);
    Cost cost = call.cost();
    // It is given back when the call ends.
    working_bytes = std::max(working_bytes, std::exchange(cost.working_bytes, 0));
    cost.answer_bytes += kResultBytes + sizeof(BatchCall);
    AddCost(cost);
    samples += call.samples();
  }
  cost_.working_bytes += working_bytes;
  if (samples <= kMaxBatchSamples) return std::nullopt;
  return Error{"calls",
               absl::StrCat("asks for up to ", samples,
                            " samples of trajectories in all; the limit is ", kMaxBatchSamples)};
}

void BatchWork::AddCost(const Cost& cost) {
  cost_.seconds += cost.seconds;
  cost_.spread = std::max(cost_.spread, cost.spread);
  cost_.answer_bytes += cost.answer_bytes;
  cost_.working_bytes += cost.working_bytes;
}

absl::Status BatchWork::Start() {
  if (refusal_) return StatusOf(*refusal_);
  if (read_world_) {
    Result<PreparedWorld> world = PreparedWorld::Create(*std::exchange(read_world_, std::nullopt));
    if (!world.ok()) return StatusOf(world.error());
    world_ = *std::move(world);
  }
  response_->set_tick(request_.tick());
  response_->mutable_groups()->Reserve(request_.groups_size());
  for (int i = 0; i < request_.groups_size(); ++i) response_->add_groups();
  for (int i = 0; i < request_.calls_size(); ++i) response_->add_calls();
  return absl::OkStatus();
}

bool BatchWork::SolvePiece() {
  std::unique_lock lock(mutex_);
  // The calls go first. They cannot be shared, so the rows then even out the threads' loads.
  if (next_call_ < request_.calls_size()) {
    const int index = next_call_++;
    lock.unlock();
    calls_[index].Solve(world_, options_, response_->mutable_calls(index));
    return true;
  }
  if (open_.empty()) {
    if (next_group_ == request_.groups_size()) return false;
    const int index = next_group_++;
    lock.unlock();
    Open(index);
    return true;
  }
  const std::shared_ptr<Group> group = open_.back();
  const std::size_t first = group->next_row;
  const std::size_t count = std::min(group->piece, group->shots.rows() - first);
  group->next_row += count;
  if (group->next_row == group->shots.rows()) open_.pop_back();
  lock.unlock();
  Solve(*group, first, count);
  return true;
}

void BatchWork::Open(int index) {
  const v1::ShotGroup& message = request_.groups(index);
  Input& input = inputs_[index];
  const Result<ShotGroup>& shots = input.shots;
  if (!shots.ok()) return Report(index, shots.error());
  if (!message.has_world() && !world_) {
    return Report(index, {"world", "is missing; give one to the group or to the batch"});
  }
  Result<PreparedWorld> world =
      input.world ? Prepare(*std::exchange(input.world, std::nullopt)) : *world_;
  if (!world.ok()) return Report(index, world.error());

  const std::size_t rows = shots->rows();
  v1::ShotGroupResult* result = response_->mutable_groups(index);
  Group group = {
      .index = index,
      .world = *std::move(world),
      .shots = *shots,
      .pace = PaceOf(input.spread),
      .aims = AllotAims(message, rows, result),
      .outcomes = {result->mutable_outcomes(), rows},
      .hindrances = {result->mutable_hindrances(), message.include_details() ? rows : 0}};
  group.aims.outcomes = group.outcomes.values();
  group.aims.hindrances = group.hindrances.values();
  group.next_row = std::min(group.piece, rows);
  if (!Solve(group, 0, group.next_row) || group.next_row == rows) return;
  const std::lock_guard lock(mutex_);
  open_.push_back(std::make_shared<Group>(std::move(group)));
}

bool BatchWork::Solve(Group& group, std::size_t first, std::size_t count) {
  const bool paced = group.pace.most > group.pace.first && first + count < group.shots.rows();
  const Clock::time_point start = paced ? Clock::now() : Clock::time_point();
  if (const auto error =
          SolveShotRowsIn(group.world, group.shots, group.aims, first, count, options_)) {
    // Other threads may still be writing into the result.
    if (error->cancelled) return false;
    Report(group.index, *error);
    if (!error->row) return false;
  }
  group.outcomes.CopyToMessage(first, count);
  group.hindrances.CopyToMessage(first, count);
  if (paced) {
    const std::size_t piece = NextPiece(group.pace, count, Clock::now() - start);
    const std::lock_guard lock(mutex_);
    group.piece = piece;
  }
  return true;
}

void BatchWork::Report(int index, const Error& error) {
  const std::lock_guard lock(mutex_);
  v1::ShotGroupResult* result = response_->mutable_groups(index);
  if (!error.row) result->Clear();
  if (result->has_error() && result->error().row() < *error.row) return;
  Refuse(absl::InvalidArgumentError(absl::StrCat("groups[", index, "].", error.Message())),
         result->mutable_error());
  if (error.row) result->mutable_error()->set_row(*error.row);
}

absl::Status CheckEnvelope(const v1::StreamInterceptsRequest& request) {
  if (auto error = CheckOwnFields(request)) return StatusOf(*error);
  if (!request.has_batch()) return absl::InvalidArgumentError("batch is missing");
  const double budget = request.time_budget();
  if (budget >= 0 && budget <= kMaxTime) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("time_budget is ", budget, "; it must be from 0 to ", kMaxTime));
}

Clock::time_point DeadlineOf(const v1::StreamInterceptsRequest& request,
                             Clock::time_point arrival) {
  if (request.time_budget() == 0) return Clock::time_point::max();
  return arrival +
         std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(request.time_budget()));
}

absl::Status OutOfTime() {
  return absl::DeadlineExceededError("time_budget ran out before the batch was solved");
}

void Refuse(const absl::Status& status, const v1::StreamInterceptsRequest& request,
            v1::StreamInterceptsResponse* response) {
  response->mutable_batch()->clear_groups();
  response->mutable_batch()->clear_calls();
  response->mutable_batch()->set_tick(request.batch().tick());
  Refuse(status, response->mutable_error());
}

absl::Status Answer(const v1::SolveInterceptBatchRequest& request,
                    v1::SolveInterceptBatchResponse* response) {
  return AnswerBatch(request, Clock::time_point::max(), response);
}

void Answer(const v1::StreamInterceptsRequest& request, Clock::time_point arrival,
            v1::StreamInterceptsResponse* response) {
  absl::Status status = CheckEnvelope(request);
  if (status.ok()) {
    status = AnswerBatch(request.batch(), DeadlineOf(request, arrival), response->mutable_batch());
  }
  if (!status.ok()) Refuse(status, request, response);
}

}  // namespace vorhalt::wire
