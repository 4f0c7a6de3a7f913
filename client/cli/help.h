// The text of --help.
#ifndef VORHALT_CLIENT_CLI_HELP_H_
#define VORHALT_CLIENT_CLI_HELP_H_

#include <string>

#include "client/cli/flags.h"

namespace vorhalt::cli {

std::string ProgramHelp();
std::string CommandHelp(const Command& command);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_HELP_H_
