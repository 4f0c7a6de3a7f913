// A checked World, made ready for flights.
#ifndef VORHALT_COLLIDE_SCENE_H_
#define VORHALT_COLLIDE_SCENE_H_

#include <optional>
#include <vector>

#include "collide/solids.h"
#include "collide/swept_sphere.h"
#include "collide/terrain.h"
#include "dynamics/flight_model.h"
#include "math/compass.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

// Of unit length.
Vec3 UpOf(const World& world);

class Scene {
 public:
  explicit Scene(const World& world);

  const Compass& compass() const { return compass_; }
  const std::optional<Stepping>& stepping() const { return stepping_; }
  bool planar() const { return planar_; }
  int obstacle_count() const { return obstacle_count_; }
  bool has_cover() const { return ground_height_ || obstacle_count_ > 0; }

  FlightModel ModelOf(const Projectile& projectile) const {
    return {gravity_, wind_, stepping_, projectile};
  }

  // It means nothing once the work is spent.
  std::optional<Contact> FirstContact(const SweptSphere& swept, Budget& budget) const;

 private:
  Vec3 gravity_;
  Vec3 wind_;
  std::optional<Stepping> stepping_;
  Compass compass_;
  bool planar_;
  std::optional<double> ground_height_;
  int obstacle_count_;
  Solids solids_;
  std::vector<Terrain> terrains_;
  // Over several terrains, along axes about `up`.
  Matrix terrain_axes_;
  Bvh terrain_tree_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SCENE_H_
