#ifndef VORHALT_CHECK_WORLD_H_
#define VORHALT_CHECK_WORLD_H_

#include <optional>

#include "vorhalt/result.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

// A world that passes can be made into a Scene.
std::optional<Error> CheckWorld(const World& world);

// For a request that comes with a PreparedWorld, where a world of its own would have no effect.
std::optional<Error> CheckWorldIsEmpty(const World& world);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_WORLD_H_
