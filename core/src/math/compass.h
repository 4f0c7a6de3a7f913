// Directions as elevation and yaw.
#ifndef VORHALT_MATH_COMPASS_H_
#define VORHALT_MATH_COMPASS_H_

#include "math/matrix.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

class Compass {
 public:
  // `up` is of unit length.
  explicit Compass(const Vec3& up);

  // The compass of a hull that is turned by `orientation`.
  Compass TurnedBy(const Quaternion& orientation) const;

  const Vec3& up() const { return axes_.z; }
  // Yaw 0 on the level.
  const Vec3& forward() const { return axes_.x; }

  // A vertical direction has yaw 0.
  Angles AnglesOf(const Vec3& direction) const;
  Vec3 DirectionOf(const Angles& angles) const;

 private:
  // Yaw 0, yaw 90, up.
  Matrix axes_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_COMPASS_H_
