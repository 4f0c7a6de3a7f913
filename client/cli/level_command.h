// `vorhalt level`: converts models and heightmaps, or describes a .level file.
#ifndef VORHALT_CLIENT_CLI_LEVEL_COMMAND_H_
#define VORHALT_CLIENT_CLI_LEVEL_COMMAND_H_

#include "client/cli/commands.h"

namespace vorhalt::cli {

absl::StatusOr<Output> MakeLevel(const Invocation& invocation, const Transport&, std::istream& in);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_LEVEL_COMMAND_H_
