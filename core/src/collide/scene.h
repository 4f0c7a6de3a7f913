// A checked World, with its obstacles indexed for collision tests.
#ifndef VORHALT_COLLIDE_SCENE_H_
#define VORHALT_COLLIDE_SCENE_H_

#include <memory>
#include <optional>
#include <vector>

#include "base/features.h"
#include "collide/level_geometry.h"
#include "collide/obstacle_set.h"
#include "collide/swept_sphere.h"
#include "dynamics/varying_forces.h"
#include "math/compass.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

// Of unit length.
Vec3 UpOf(const World& world);

class Scene {
 public:
  explicit Scene(const World& world);

  const Vec3& gravity() const { return gravity_; }
  const Vec3& wind() const { return wind_; }
  const Compass& compass() const { return compass_; }
  Atmosphere atmosphere() const { return {wind_, air_, compass_.up(), planar_}; }
  const std::optional<Stepping>& stepping() const { return stepping_; }
  Features features() const { return features_; }
  // Whether this is a 2D game that is seen from above: nothing in it says which way is down.
  bool top_down() const { return top_down_; }
  bool planar() const { return planar_; }
  int obstacle_count() const { return obstacle_count_; }
  const std::optional<double>& ground_height() const { return ground_height_; }
  // Null: none.
  const LevelGeometry* level() const { return level_.get(); }
  // Whether anything but the ground can block a shot.
  bool has_obstacles() const { return features_.Has(Feature::kObstacles); }
  bool has_cover() const { return ground_height_ || has_obstacles(); }
  bool has_moving_cover() const { return has_moving_cover_; }

  // The first thing that the sphere strikes. The answer is worthless if `budget` is spent
  // afterwards.
  std::optional<Contact> FirstContact(const SweptSphere& swept, Budget& budget) const;

  // The surface that is nearest the centre of a sphere, whose duration is 0. Those beyond its
  // radius may be left out, and the ground counts only if the centre is under it. A centre within
  // `slack` of a wall without thickness is measured from the side that its velocity points to.
  Separation NearestSurface(const SweptSphere& sphere, double slack, Budget& budget) const;

 private:
  Features features_;
  bool top_down_;
  Vec3 gravity_;
  Vec3 wind_;
  std::vector<AirLayer> air_;
  std::optional<Stepping> stepping_;
  Compass compass_;
  bool planar_;
  std::optional<double> ground_height_;
  int obstacle_count_;
  bool has_moving_cover_;
  ObstacleSet obstacles_;
  std::shared_ptr<const LevelGeometry> level_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SCENE_H_
