// Checks a level.
#ifndef VORHALT_CHECK_LEVEL_H_
#define VORHALT_CHECK_LEVEL_H_

#include <optional>

#include "vorhalt/level.h"
#include "vorhalt/result.h"

namespace vorhalt::internal {

// A level that passes can be made into a LevelGeometry.
std::optional<Error> CheckLevel(const Level& level);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_LEVEL_H_
