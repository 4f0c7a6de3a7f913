#include "vorhalt/prepared_world.h"

#include "api/planar.h"
#include "check/world.h"
#include "collide/scene.h"

namespace vorhalt {

Result<PreparedWorld> PreparedWorld::Create(const World& world) {
  const auto prepare = [](const World& ready) -> Result<PreparedWorld> {
    if (auto error = internal::CheckWorld(ready)) return *std::move(error);
    return PreparedWorld(std::make_shared<const internal::Scene>(ready));
  };
  return world.planar ? prepare(internal::OntoPlane(world)) : prepare(world);
}

}  // namespace vorhalt
