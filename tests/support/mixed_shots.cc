#include "tests/support/mixed_shots.h"

#include <cstddef>

#include "tests/support/vectors.h"

namespace vorhalt::test {

InterceptRequest Gun(const FlightModel& model) {
  return {.world = {.gravity = kEarthGravity, .wind = {3, 0, -4}, .stepping = model.stepping},
          .weapon = {.muzzle_speed = 80, .projectile = model.projectile},
          .skip_near_miss = true};
}

std::vector<InterceptRequest> MixedShots(const FlightModel& model, int count, Random& random,
                                         double nearest, double farthest) {
  std::vector<InterceptRequest> shots(static_cast<std::size_t>(count), Gun(model));
  for (InterceptRequest& shot : shots) {
    shot.shooter.position = random.InBall(1000);
    shot.shooter.velocity = random.InBall(5);
    const Vec3 bearing = {random.Uniform(-1, 1), 0, random.Uniform(-1, 1)};
    const Vec3 slope = {0, random.Uniform(-0.1, 0.1), 0};
    shot.target.position =
        shot.shooter.position + Unit(Unit(bearing) + slope) * random.Uniform(nearest, farthest);
    shot.target.velocity = random.InBall(10);
    if (random.Chance(0.25)) shot.target.acceleration = random.InBall(2);
  }
  return shots;
}

}  // namespace vorhalt::test
