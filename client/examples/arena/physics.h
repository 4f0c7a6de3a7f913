// The arena in Bullet, which moves all shots but the grenades, and alone says what they strike.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_PHYSICS_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_PHYSICS_H_

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "client/examples/arena/scene.h"

namespace vorhalt::arena {

// In place of a target's number: the ground or the town.
inline constexpr int kScenery = -1;

struct Contact {
  int target = kScenery;
  // The shot's centre.
  btVector3 point = {0, 0, 0};
};

// Where a moving ball first touches the scenery.
struct Strike {
  btVector3 center;
  // Towards the ball.
  btVector3 normal;
};

class Physics {
 public:
  // With the ground and the town.
  Physics();
  Physics(const Physics&) = delete;
  Physics& operator=(const Physics&) = delete;
  ~Physics();

  // Targets are numbered from 0.
  void AddTarget(double radius);
  void MoveTarget(int target, const btVector3& position);

  // A motor pushes along `aim`. `projectile` must outlive the shot.
  void AddShot(int shot, const Projectile& projectile, const Vec3& position, const Vec3& velocity,
               const Vec3& aim = {});
  void RemoveShot(int shot);
  btVector3 ShotPosition(int shot) const;

  // One tick. Returns the first contact of each shot that has one.
  std::map<int, Contact> Step();

  // These two see the ground and the town alone.
  std::optional<Strike> Sweep(const btVector3& from, const btVector3& to, double radius) const;
  bool IsInSight(const btVector3& from, const btVector3& to) const;

 private:
  class Engine;
  class Body;
  class ShotBody;

  const std::unique_ptr<Engine> engine_;
  std::vector<std::unique_ptr<Body>> scenery_;
  std::vector<std::unique_ptr<Body>> targets_;
  std::map<int, std::unique_ptr<ShotBody>> shots_;
};

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_PHYSICS_H_
