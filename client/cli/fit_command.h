// vorhalt fit: a game's settings from its logged shots.
#ifndef VORHALT_CLIENT_CLI_FIT_COMMAND_H_
#define VORHALT_CLIENT_CLI_FIT_COMMAND_H_

#include "client/cli/commands.h"

namespace vorhalt::cli {

absl::StatusOr<Output> FitLog(const Invocation& invocation, const Transport& transport,
                              std::istream& in);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_FIT_COMMAND_H_
