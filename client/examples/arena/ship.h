// A ship that sails in a circle beside the town, and rolls. On its hull +Z is forward.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_SHIP_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_SHIP_H_

#include <LinearMath/btQuaternion.h>

#include <array>

#include "client/examples/arena/scene.h"

namespace vorhalt::arena {

inline constexpr int kTicksPerLap = 30 * kTicksPerSecond;
inline constexpr std::array<Vec3, 5> kDeckOutline = {
    {{-3, 3, -11}, {3, 3, -11}, {3, 3, 10}, {0, 3, 15}, {-3, 3, 10}}};

// The place of its nth gun on the hull.
Vec3 PlaceAboard(int n);

// The ship in one tick.
class Ship {
 public:
  explicit Ship(int tick);

  // Of a place on the hull, in world space.
  btVector3 PositionOf(const Vec3& place) const;
  btVector3 VelocityOf(const Vec3& place) const;

  // With a gun at this place.
  Shooter AsShooter(const Vec3& place) const;

 private:
  btVector3 position_;
  btVector3 velocity_;
  btVector3 acceleration_;
  btQuaternion orientation_;
  // In radians a second.
  btVector3 angular_velocity_;
};

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_SHIP_H_
