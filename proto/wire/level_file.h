// A level as bytes: the content of a .level file, and of LevelReference.data.
#ifndef VORHALT_PROTO_WIRE_LEVEL_FILE_H_
#define VORHALT_PROTO_WIRE_LEVEL_FILE_H_

#include <atomic>
#include <string>
#include <string_view>

#include "vorhalt/level.h"
#include "vorhalt/result.h"

namespace vorhalt::wire {

// The SHA-256, in 64 hex digits of lower case.
std::string LevelIdOf(std::string_view data);

// Checks nothing.
SerializedLevel Serialize(const Level& level);

// In both of these, Error::field starts with "level".

// Refuses what is no Level message, or one with unknown fields. The values are the core's to check.
Result<Level> ParseLevel(std::string_view data);

// Parses, checks and indexes. The result's serialized() has `id` and no data.
Result<PreparedLevel> BuildLevel(std::string_view data, std::string id,
                                 const std::atomic<bool>* cancel = nullptr);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_LEVEL_FILE_H_
