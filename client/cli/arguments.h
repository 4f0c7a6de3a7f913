// Parses a command line and writes its help, both through CLI11.
#ifndef VORHALT_CLIENT_CLI_ARGUMENTS_H_
#define VORHALT_CLIENT_CLI_ARGUMENTS_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "client/cli/commands.h"

namespace vorhalt::cli {

// `words` is the command line without the program's name. A flag is --name VALUE or --name=VALUE,
// with "_" or "-" within the name.
absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& words);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_ARGUMENTS_H_
