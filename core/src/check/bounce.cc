#include "check/bounce.h"

#include "vorhalt/limits.h"

namespace vorhalt::internal {

void CheckBounce(const Bounce& bounce, const Scene& scene, Checker& check) {
  if (bounce.model < BounceModel::kUnspecified || bounce.model > BounceModel::kRigidBall) {
    check.Fail("weapon.projectile.bounce.model",
               "is " + Text(static_cast<int>(bounce.model)) + "; it must be a known BounceModel");
  }
  check.Range("weapon.projectile.bounce.restitution", bounce.restitution, 0, 1);
  check.Range("weapon.projectile.bounce.friction", bounce.friction, 0,
              bounce.model == BounceModel::kRigidBall ? kMaxFriction : 1);
  check.Range("weapon.projectile.bounce.stop_speed", bounce.stop_speed, 0, kMaxSpeed);
  check.Range("weapon.projectile.bounce.max_bounces", bounce.max_bounces.value_or(0), 0,
              kMaxBounces);
  if (bounce.drop_rest_of_step && !scene.stepping()) {
    check.Fail("weapon.projectile.bounce.drop_rest_of_step", "is set; it needs world.stepping");
  }
}

void CheckBounceRequest(const BounceRequest& request, Checker& check) {
  const Weapon& weapon = request.weapon;
  if (!weapon.projectile.bounce) {
    return check.Fail("weapon.projectile.bounce", "is missing; give at least its restitution");
  }
  check.Range("min_charge", request.min_charge, kMinCharge, weapon.charge);
  check.Range("min_bounces", request.min_bounces, 0,
              weapon.projectile.bounce->max_bounces.value_or(kMaxBounces));
}

}  // namespace vorhalt::internal
