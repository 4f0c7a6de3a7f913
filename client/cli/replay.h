// `vorhalt replay`: solves the requests that a server has captured again, in this process.
#ifndef VORHALT_CLIENT_CLI_REPLAY_H_
#define VORHALT_CLIENT_CLI_REPLAY_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "client/cli/commands.h"

namespace vorhalt::cli {

inline constexpr char kReplaySummary[] = "Solves the requests in a server's --capture_dir again";

// `words` are those after "replay".
absl::StatusOr<Output> Replay(const std::vector<std::string>& words);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_REPLAY_H_
