// The command line from its arguments to its exit code, with the network handed in.
#ifndef VORHALT_CLIENT_CLI_RUN_H_
#define VORHALT_CLIENT_CLI_RUN_H_

#include <iosfwd>
#include <string>
#include <vector>

#include "client/cli/commands.h"

namespace vorhalt::cli {

// `words` is the command line without the program's name. Returns the exit code. Progress is
// shown on `errors` if that is a terminal.
int Run(const std::vector<std::string>& words, const Transport& transport, std::istream& in,
        std::ostream& out, std::ostream& errors, bool errors_are_terminal = false);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_RUN_H_
