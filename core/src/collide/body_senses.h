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

// The part along `up` that keeps `run`, which lies across it, in the plane with this normal.
inline double ClimbOnFloor(const Vec3& normal, const Vec3& run, const Vec3& up) {
  return -Dot(run, normal) / Dot(up, normal);
}

// Whether a body with this velocity rises clearly faster than a floor with this normal demands.
bool LeavesFloor(const Vec3& normal, const Vec3& velocity, const Vec3& up);

class BodySenses {
 public:
  struct Floor {
    // How far the body has to rise to stand on it.
    double rise = 0;
    // Zero if the search for it began inside an obstacle.
    Vec3 normal = {};
  };

  // What a body in the air meets.
  struct Touch {
    enum class With { kFloor, kCeiling, kWall };
    With with = With::kFloor;
    // For a ceiling or a wall a little short of the contact, so that the body is free to fall.
    double time = 0;
    // For a floor. One that is too steep to stand on counts as level.
    Floor floor = {};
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

  // The first thing that stands still and is struck by a point, or a ball, with this motion.
  std::optional<Contact> Cast(const Motion& point, double duration, double radius = 0) const;

  // The first surface from `above` over its feet to `below` under them. From inside an obstacle,
  // that is as high as `above`, and cannot be stood on.
  std::optional<Floor> FloorAt(const Vec3& center, double above, double below) const;

  // When a body that goes straight on comes within its radius of a wall. Infinite if that is not by
  // `duration`. On foot, a wall also counts if it reaches only to its knees.
  double TimeToWallOnFoot(const Vec3& center, const Vec3& velocity, double duration) const;
  // `lift` is as in FirstTouch.
  double TimeToWallInAir(const Vec3& center, const Vec3& velocity, double duration,
                         double lift) const;

  // For a body on foot: the first floor in its way that is steeper than its motion, and when its
  // feet get there. A ramp of triangles may stand on a floor that goes on under it, so FloorAt does
  // not show it.
  std::optional<Contact> RampAhead(const Motion& center, double duration) const;

  // For a body in the air, whose feet are drawn up by `lift`. One that does not move across `up`
  // has no walls: it lands on whatever it comes down on.
  std::optional<Touch> FirstTouch(const Motion& center, double duration, double lift,
                                  bool runs) const;

 private:
  Motion Raised(const Motion& motion, double by) const {
    return {motion.position + up() * by, motion.velocity, motion.acceleration};
  }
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
