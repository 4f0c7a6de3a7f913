// Vectors and rotations in world space.
#ifndef VORHALT_VEC3_H_
#define VORHALT_VEC3_H_

namespace vorhalt {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

// A rotation, of unit length to within kRotationSlack. The default turns nothing.
struct Quaternion {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  friend bool operator==(const Quaternion&, const Quaternion&) = default;
};

}  // namespace vorhalt

#endif  // VORHALT_VEC3_H_
