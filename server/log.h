// The log on stderr, which spdlog's functions and gRPC both write to. Logging never waits for
// stderr: lines are queued, and dropped when the queue is full.
#ifndef VORHALT_SERVER_LOG_H_
#define VORHALT_SERVER_LOG_H_

#include <cstdint>
#include <string>

namespace vorhalt::server {

// Each message becomes one line of printable ASCII, whatever bytes it holds. Each level has its own
// rate limit, and gRPC's lines are limited apart from the server's, so that a flood of one kind
// hides no other. `level` is the lowest to be logged, by its name in spdlog.
void StartLog(const std::string& level, bool json);

// Gives the queued lines a moment to be written. For the end of the process.
void FlushLog();

// How many lines were dropped, by those limits or because stderr did not take them.
std::int64_t DroppedLogLines();

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LOG_H_
