// Finds the frame time of a log, and the tick of each row.
#ifndef VORHALT_CLIENT_CLI_FIT_CLOCK_H_
#define VORHALT_CLIENT_CLI_FIT_CLOCK_H_

#include <vector>

#include "client/cli/fit/log.h"

namespace vorhalt::fit {

// The ways to read the log's times, likeliest first: as ticks of a fixed frame time, some of which
// may be missing, and as they stand. There is at least one. `noise` is a length that the user
// allows for beyond rounding. The log must have a shot.
std::vector<Log> ReadClock(const Log& log, double noise);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_CLOCK_H_
