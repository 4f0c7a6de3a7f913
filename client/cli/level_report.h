// A level as text for people.
#ifndef VORHALT_CLIENT_CLI_LEVEL_REPORT_H_
#define VORHALT_CLIENT_CLI_LEVEL_REPORT_H_

#include <string>
#include <vector>

#include "vorhalt/level.h"

namespace vorhalt::cli {

// Both need a level that has passed the core's checks.

// Its id, counts and bounds.
std::string LevelSummary(const Level& level, const SerializedLevel& serialized);

// A line for each mesh. `names` has one for each, which may be empty.
std::string MeshList(const Level& level, const std::vector<std::string>& names);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_LEVEL_REPORT_H_
