// The log on stderr, which spdlog's functions and gRPC both write to.
#ifndef VORHALT_SERVER_LOG_H_
#define VORHALT_SERVER_LOG_H_

#include <cstdint>
#include <string>

namespace vorhalt::server {

// Each message becomes one line of printable ASCII, whatever bytes it holds. Each level has a limit
// on its rate, and gRPC's lines have their own. `level` is one of spdlog's names.
void StartLog(const std::string& level, bool json);

// How many lines those limits have dropped.
std::int64_t DroppedLogLines();

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LOG_H_
