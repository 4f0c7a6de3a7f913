// The service's calls as plain functions from a request message to a response message. Each fills
// an empty response, keeps no state and may run on any thread. The status codes are gRPC's. A level
// has to come with its data, and is built anew each time.
#ifndef VORHALT_PROTO_WIRE_ANSWER_H_
#define VORHALT_PROTO_WIRE_ANSWER_H_

#include <absl/status/status.h>

#include <chrono>

#include "vorhalt/result.h"
#include "vorhalt/v1/batch.pb.h"
#include "vorhalt/v1/bounce.pb.h"
#include "vorhalt/v1/hit_chance.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::wire {

using Clock = std::chrono::steady_clock;

absl::Status Answer(const v1::SolveInterceptRequest& request, v1::SolveInterceptResponse* response);
absl::Status Answer(const v1::SimulateTrajectoryRequest& request,
                    v1::SimulateTrajectoryResponse* response);
absl::Status Answer(const v1::SolveLobRequest& request, v1::SolveLobResponse* response);
absl::Status Answer(const v1::SolveBounceRequest& request, v1::SolveBounceResponse* response);
absl::Status Answer(const v1::MaximizeHitChanceRequest& request,
                    v1::MaximizeHitChanceResponse* response);

// A bad row, group or call is refused in its own result, and the status is then still OK.
absl::Status Answer(const v1::SolveInterceptBatchRequest& request,
                    v1::SolveInterceptBatchResponse* response);

// A refusal goes into the response, since the stream goes on. The request's time budget counts
// from `arrival`.
void Answer(const v1::StreamInterceptsRequest& request, Clock::time_point arrival,
            v1::StreamInterceptsResponse* response);

// The status for one of the core's errors.
absl::Status StatusOf(const Error& error);

// Writes a status that is not OK.
void Refuse(const absl::Status& status, v1::Refusal* refusal);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_ANSWER_H_
