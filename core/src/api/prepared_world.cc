#include "vorhalt/prepared_world.h"

#include "check/world.h"
#include "collide/scene.h"

namespace vorhalt {

Result<PreparedWorld> PreparedWorld::Create(const World& world) {
  if (auto error = internal::CheckWorld(world)) return *std::move(error);
  return PreparedWorld(std::make_shared<const internal::Scene>(world));
}

}  // namespace vorhalt
