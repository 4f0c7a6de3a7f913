#include "check/bounce.h"

#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// Refuses a fuse with which no throw could hit.
void CheckFuse(const Projectile& projectile, const Target& target, Checker& check) {
  if (!projectile.fuse_time) return;
  if (*projectile.fuse_time > projectile.max_flight_time &&
      !projectile.bounce.value_or(Bounce{}).max_bounces) {
    check.Fail("weapon.projectile.fuse_time",
               "is " + Text(*projectile.fuse_time) +
                   ", so no throw would burst; it must be at most the max_flight_time of " +
                   Text(projectile.max_flight_time));
  }
  if (projectile.blast_radius == 0 && target.radius == 0) {
    check.Fail("weapon.projectile.blast_radius",
               "is 0 or missing, as is target.radius; with a fuse only a burst hits, so one of "
               "them must be above 0");
  }
}

}  // namespace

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
  const double slowest = weapon.muzzle_speed * request.min_charge.value_or(weapon.charge);
  if (check.ok() && slowest > 0 && slowest < kMinMuzzleSpeed) {
    check.Fail("min_charge", "gives a speed of " + Text(slowest) + "; that must be at least " +
                                 Text(kMinMuzzleSpeed));
  }
  CheckFuse(weapon.projectile, request.target, check);
}

}  // namespace vorhalt::internal
