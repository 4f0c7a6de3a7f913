// The batch and stream calls of answer.h in steps, for a caller who shares a batch between threads
// or may want to stop early.
#ifndef VORHALT_PROTO_WIRE_ANSWER_BATCH_H_
#define VORHALT_PROTO_WIRE_ANSWER_BATCH_H_

#include <absl/status/status.h>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "proto/wire/answer.h"
#include "proto/wire/batch_call.h"
#include "proto/wire/request_levels.h"
#include "vorhalt/batch.h"
#include "vorhalt/cost.h"
#include "vorhalt/result.h"

namespace vorhalt::wire {

// Solves a batch in pieces of about a millisecond, straight from and into the messages' columns.
// Each single call is one piece, however long it takes. The response, errors included, does not
// depend on the pieces or on who solves them.
class BatchWork {
 public:
  // Converts the request, but for its columns. Both messages must outlive the work.
  BatchWork(const v1::SolveInterceptBatchRequest& request,
            v1::SolveInterceptBatchResponse* response, const CallOptions& options = {},
            const RequestLevels& levels = {});

  // Of the whole batch. One that will be refused as a whole costs nothing.
  const Cost& cost() const { return cost_; }

  // Checks the batch as a whole and prepares its world. SolvePiece needs an OK from here.
  absl::Status Start();

  // May run on several threads at once. Returns false if it found no piece to take. The response is
  // complete when the last call of each thread has returned false, unless the work was cancelled.
  bool SolvePiece();

 private:
  // A group as it was read.
  struct Input {
    Result<ShotGroup> shots;
    // Unset: the batch's.
    std::optional<Result<World>> world;
    Cost::Spread spread = {};
  };
  // A group that is being solved.
  struct Group;

  std::optional<Error> ReadRequest(const RequestLevels& levels);
  std::optional<Error> ReadPaths();
  std::optional<Error> ReadCalls(const RequestLevels& levels);
  void AddCost(const Cost& cost);

  // Solves the group's first rows, which also shows whether it is refused whole.
  void Open(int index);
  // Returns false if the group is refused whole, or the work is cancelled.
  bool Solve(Group& group, std::size_t first, std::size_t count);
  // Keeps the error of the lowest row.
  void Report(int index, const Error& error);

  const v1::SolveInterceptBatchRequest& request_;
  v1::SolveInterceptBatchResponse* const response_;
  const CallOptions options_;
  Cost cost_;
  std::optional<Error> refusal_;
  std::vector<Input> inputs_;
  std::vector<BatchCall> calls_;
  std::vector<TimedPath> paths_;
  // For the groups and calls without a world of their own: as it was read, and from Start on.
  std::optional<World> read_world_;
  std::optional<PreparedWorld> world_;

  std::mutex mutex_;
  int next_group_ = 0;
  int next_call_ = 0;
  // The groups with rows that no thread has taken yet.
  std::vector<std::shared_ptr<Group>> open_;
};

// Checks the fields around a streamed batch.
absl::Status CheckEnvelope(const v1::StreamInterceptsRequest& request);
// For a request that has passed that check. Without a time budget: the end of time.
Clock::time_point DeadlineOf(const v1::StreamInterceptsRequest& request, Clock::time_point arrival);
// The status of a batch that missed that deadline.
absl::Status OutOfTime();
// Replaces whatever `response` holds with the tick and a status that is not OK.
void Refuse(const absl::Status& status, const v1::StreamInterceptsRequest& request,
            v1::StreamInterceptsResponse* response);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_ANSWER_BATCH_H_
