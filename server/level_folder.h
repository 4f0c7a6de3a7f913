// --level_dir: the levels that a server has from its start.
#ifndef VORHALT_SERVER_LEVEL_FOLDER_H_
#define VORHALT_SERVER_LEVEL_FOLDER_H_

#include <absl/status/status.h>

#include <string>

#include "server/level_cache.h"

namespace vorhalt::server {

// Builds each *.level file of the folder, and logs its id. It stops at the first that is bad.
absl::Status PreloadLevels(const std::string& folder, LevelCache& cache);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LEVEL_FOLDER_H_
