// What a target with a standing_height feels of the scene: its floor, and the walls ahead.
// Positions are those of its centre, measured from where that is in the request. docs/targets.md
// has the rules.
#ifndef VORHALT_COLLIDE_BODY_SENSES_H_
#define VORHALT_COLLIDE_BODY_SENSES_H_

#include <optional>

#include "base/budget.h"
#include "collide/scene.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

class BodySenses {
 public:
  struct Floor {
    // How far the body has to rise to stand on it.
    double rise = 0;
    // Zero if the search for it began inside an obstacle.
    Vec3 normal = {};
  };

  // `scene` and `budget` must outlive the senses. Every answer is worthless if the budget is spent
  // afterwards.
  BodySenses(const Scene& scene, const Shooter& shooter, const Target& target, Budget& budget);

  const Vec3& up() const { return scene_.compass().up(); }
  double height() const { return height_; }
  double radius() const { return radius_; }
  // The highest step that it takes in its stride, up or down.
  double step() const { return step_; }
  // It looks at its floor once in this distance.
  double stride() const { return stride_; }
  // Heights that differ by less are the same.
  double precision() const { return 2e-4 * stride_; }

  bool CanStandOn(const Vec3& normal) const;

  // The first thing that stands still and is struck by a point with this motion.
  std::optional<Contact> Cast(const Motion& point, double duration) const;

  // The first surface from `above` over its feet to `below` under them. From inside an obstacle,
  // that is as high as `above`, and cannot be stood on.
  std::optional<Floor> FloorAt(const Vec3& center, double above, double below) const;

  // When a body that goes straight on comes within its radius of a wall. Infinite if that is not by
  // `duration`. On foot, a wall also counts if it reaches only to its knees.
  double TimeToWall(const Vec3& center, const Vec3& velocity, double duration, bool on_foot) const;

 private:
  double TimeToWallFrom(const Vec3& point, const Vec3& velocity, double duration,
                        bool on_foot) const;

  const Scene& scene_;
  Budget& budget_;
  SweptSphere ray_;
  double height_;
  double radius_;
  double stride_;
  double step_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_BODY_SENSES_H_
