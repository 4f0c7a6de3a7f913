// An InterceptBatch as a message on the stream, and the reply as its answers.
#ifndef VORHALT_CLIENT_SRC_BATCH_WIRE_H_
#define VORHALT_CLIENT_SRC_BATCH_WIRE_H_

#include <absl/status/statusor.h>

#include <vector>

#include "vorhalt/intercept_batch.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::internal {

void WriteBatch(const InterceptBatch& batch, v1::SolveInterceptBatchRequest* message);

// Fails unless the reply has a well-formed answer for every shot.
absl::StatusOr<std::vector<ShotAnswer>> ReadReply(const v1::StreamInterceptsResponse& reply,
                                                  const InterceptBatch& batch);

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_BATCH_WIRE_H_
