// Reads the flags that are not part of the request.
#ifndef VORHALT_CLIENT_CLI_OPTIONS_H_
#define VORHALT_CLIENT_CLI_OPTIONS_H_

#include <absl/status/statusor.h>

#include <vector>

#include "client/cli/flags.h"

namespace vorhalt::cli {

// Skips the arguments that set a field of the request.
absl::StatusOr<Options> ReadOptions(const std::vector<Argument>& arguments);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_OPTIONS_H_
