// A batch's response as text for people.
#ifndef VORHALT_CLIENT_CLI_BATCH_REPORT_H_
#define VORHALT_CLIENT_CLI_BATCH_REPORT_H_

#include <string>

#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::cli {

// A table for each group, and the single command's report for each call.
std::string Report(const v1::SolveInterceptBatchResponse& response);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_BATCH_REPORT_H_
