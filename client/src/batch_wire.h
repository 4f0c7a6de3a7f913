// An InterceptBatch as a message on the stream, and the reply as its answers.
#ifndef VORHALT_CLIENT_SRC_BATCH_WIRE_H_
#define VORHALT_CLIENT_SRC_BATCH_WIRE_H_

#include <absl/status/statusor.h>

#include "client/src/solutions.h"
#include "vorhalt/intercept_batch.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::internal {

// Sets no field that the batch does not use, so that an older server can take it.
void WriteBatch(const InterceptBatch& batch, v1::SolveInterceptBatchRequest* message);

// A batch without shots, whose world carries its level's data.
void WriteUpload(const World& world, v1::SolveInterceptBatchRequest* message);

// Not OK where the whole batch was refused.
absl::Status StatusOfReply(const v1::StreamInterceptsResponse& reply);

// Fails unless the reply has a well-formed answer for every shot, and one or a refusal for every
// call.
absl::StatusOr<Solutions> ReadReply(const v1::StreamInterceptsResponse& reply,
                                    const InterceptBatch& batch);

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_BATCH_WIRE_H_
