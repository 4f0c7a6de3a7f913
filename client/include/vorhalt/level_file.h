// Levels for the client. Unlike PreparedLevel::Create, these give a level its id and keep its
// bytes, so that the client can name it to the service and send it where it is missing. They take
// seconds for a million triangles, so call them while the game loads.
#ifndef VORHALT_LEVEL_FILE_H_
#define VORHALT_LEVEL_FILE_H_

#include <filesystem>
#include <string>

#include "vorhalt/level.h"
#include "vorhalt/result.h"

namespace vorhalt {

// In each of these, Error::field starts with "level".

// The result's serialized().data can be saved as a .level file.
Result<PreparedLevel> PrepareLevel(const Level& level);

// From the content of a .level file.
Result<PreparedLevel> PrepareLevelFromBytes(std::string data);

// From a .level file. Every error names the path.
Result<PreparedLevel> PrepareLevelFromFile(const std::filesystem::path& path);

}  // namespace vorhalt

#endif  // VORHALT_LEVEL_FILE_H_
