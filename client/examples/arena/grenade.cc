#include "client/examples/arena/grenade.h"

namespace vorhalt::arena {
namespace {

// It stops this far off a surface, so that its next sweep starts in the clear.
constexpr btScalar kSkin = 1e-3F;
// The least upward part of a floor's normal.
constexpr btScalar kFloor = 0.7F;

}  // namespace

void Grenade::Step(const Physics& physics) {
  if (resting_) return;
  const auto step = static_cast<btScalar>(kTickTime);
  velocity_ += ToBullet(kGravity) * step;
  const btVector3 goal = position_ + velocity_ * step;
  const std::optional<Strike> strike = physics.Sweep(position_, goal, projectile_.radius);
  if (!strike) {
    position_ = goal;
    return;
  }
  const Bounce& bounce = *projectile_.bounce;
  const btVector3 along_normal = strike->normal * velocity_.dot(strike->normal);
  position_ = strike->center + strike->normal * kSkin;
  velocity_ = (velocity_ - along_normal) * static_cast<btScalar>(1 - bounce.friction) -
              along_normal * static_cast<btScalar>(bounce.restitution);
  ++bounces_;
  resting_ = strike->normal.y() > kFloor && velocity_.length() < *bounce.stop_speed;
}

}  // namespace vorhalt::arena
