// What it will take to build a level, told from its bytes without parsing them.
#ifndef VORHALT_SERVER_LEVEL_FOOTPRINT_H_
#define VORHALT_SERVER_LEVEL_FOOTPRINT_H_

#include <chrono>
#include <cstdint>
#include <string_view>

namespace vorhalt::server {

struct LevelFootprint {
  // At the peak of the build, without the level's own bytes.
  std::int64_t build_bytes = 0;
  std::chrono::nanoseconds build_time = {};
};

// Of a serialized v1::Level. The count stops at bytes that cannot be parsed, as the build will.
LevelFootprint FootprintOf(std::string_view data);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LEVEL_FOOTPRINT_H_
