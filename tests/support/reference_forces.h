// The force law, written from the contract's formula.
#ifndef VORHALT_TESTS_SUPPORT_REFERENCE_FORCES_H_
#define VORHALT_TESTS_SUPPORT_REFERENCE_FORCES_H_

#include <vector>

#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::test {

// On one shot, without damping.
class ReferenceForces {
 public:
  // `direction` is the aim, of unit length.
  ReferenceForces(const World& world, const Projectile& projectile, const Vec3& direction);

  // Infinite for a motor that never burns out, and 0 without one.
  double burn_time() const;
  double thrust() const { return projectile_.motor.value_or(Motor{}).acceleration; }

  // The part of At that is gravity.
  Vec3 Gravity(bool burning) const;

  // `position` is in world space.
  Vec3 At(double time, bool burning, const Vec3& position, const Vec3& velocity) const;

 private:
  Vec3 gravity_;
  Vec3 wind_;
  Vec3 up_;
  std::vector<AirLayer> air_;
  Projectile projectile_;
  Vec3 direction_;
  Vec3 spin_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_REFERENCE_FORCES_H_
