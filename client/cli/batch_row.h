// One row of a batch as a request of its own.
#ifndef VORHALT_CLIENT_CLI_BATCH_ROW_H_
#define VORHALT_CLIENT_CLI_BATCH_ROW_H_

#include <absl/status/statusor.h>

#include "vorhalt/v1/batch.pb.h"
#include "vorhalt/v1/intercept.pb.h"

namespace vorhalt::cli {

// It has the row's aim, and also says why there is none. Both indices count from 0, and an error
// names them as the flags --group and --row.
absl::StatusOr<v1::SolveInterceptRequest> RowAsRequest(const v1::SolveInterceptBatchRequest& batch,
                                                       int group_index, int row);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_BATCH_ROW_H_
