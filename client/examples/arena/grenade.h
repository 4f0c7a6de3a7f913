// A grenade as most shooters script one. It is no rigid body: the game moves it, and asks the
// physics only what lies in its way.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_GRENADE_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_GRENADE_H_

#include "client/examples/arena/physics.h"

namespace vorhalt::arena {

class Grenade {
 public:
  // `projectile` needs a bounce with a stop_speed, and must outlive this.
  Grenade(const Projectile& projectile, const Vec3& position, const Vec3& velocity)
      : projectile_(projectile), position_(ToBullet(position)), velocity_(ToBullet(velocity)) {}

  // One tick. After a strike it stays where it is for the rest of that.
  void Step(const Physics& physics);

  const btVector3& position() const { return position_; }
  int bounces() const { return bounces_; }

 private:
  const Projectile& projectile_;
  btVector3 position_;
  btVector3 velocity_;
  int bounces_ = 0;
  bool resting_ = false;
};

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_GRENADE_H_
