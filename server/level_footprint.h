// What it will take to build a level, told from its bytes without parsing them.
#ifndef VORHALT_SERVER_LEVEL_FOOTPRINT_H_
#define VORHALT_SERVER_LEVEL_FOOTPRINT_H_

#include <cstdint>
#include <string_view>

namespace vorhalt::server {

// The bytes at the peak of a serialized v1::Level's build, without its own. The count stops at
// bytes that cannot be parsed, as the build will.
std::int64_t BuildBytesOf(std::string_view data);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LEVEL_FOOTPRINT_H_
