// The distance from a point to a triangle.

#ifndef VORHALT_COLLIDE_TRIANGLE_H_
#define VORHALT_COLLIDE_TRIANGLE_H_

#include <array>

#include "collide/time_of_impact.h"
#include "math/vector.h"

namespace vorhalt::internal {

// It may have no area.
struct Triangle {
  std::array<Vec3, 3> corners = {};

  // Twice the area, as a vector along the normal that the order of the corners gives.
  Vec3 Area() const { return Cross(corners[1] - corners[0], corners[2] - corners[0]); }

  Vec3 ClosestPointTo(const Vec3& point) const;
};

// From a triangle without thickness, whose unit normal along Area() is `normal`. A point within
// `skin` of it belongs to the side to which it moves. If it slides, that is the side on which its
// acceleration holds it.
Separation SeparationFromSheet(const Triangle& sheet, const Vec3& normal, const Motion& point,
                               double skin);

// From the solid that lies under `top`, along the unit vector `up`, and has no bottom. A point
// inside it or within `skin` of it gets its distance from the plane of `top`.
Separation SeparationFromPrism(const Triangle& top, const Vec3& up, const Vec3& point, double skin);

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_TRIANGLE_H_
