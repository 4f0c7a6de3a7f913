// Makes the curve of a target that has one, and holds it for the length of a call.
#ifndef VORHALT_API_TARGET_MOTION_H_
#define VORHALT_API_TARGET_MOTION_H_

#include <memory>
#include <optional>

#include "base/budget.h"
#include "collide/body.h"
#include "collide/scene.h"
#include "motion/curves.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

class TargetMotion {
 public:
  // For input that has passed its checks. `path` stands for target.path, and may be null. It,
  // `scene` and `budget` must outlive this.
  TargetMotion(const Scene& scene, const Shooter& shooter, const Target& target,
               const TimedPath* path, Budget& budget) {
    if (path != nullptr) {
      path_.emplace(*path, target.position);
    } else if (target.standing_height) {
      other_ = std::make_unique<BodyCurve>(scene, shooter, target, budget);
    } else if (target.turn_degrees_per_second != Vec3{}) {
      other_ = std::make_unique<TurnCurve>(target.velocity, target.turn_degrees_per_second);
    }
  }

  // Null: the target is on one parabola.
  const TargetCurve* curve() const { return path_ ? &*path_ : other_.get(); }
  bool gave_up() const { return other_ && other_->gave_up(); }

 private:
  // It is in place, to spare each row of a batch an allocation.
  std::optional<PathCurve> path_;
  std::unique_ptr<TargetCurve> other_;
};

inline const TimedPath* PathOf(const Target& target) {
  return target.path ? &*target.path : nullptr;
}

}  // namespace vorhalt::internal

#endif  // VORHALT_API_TARGET_MOTION_H_
