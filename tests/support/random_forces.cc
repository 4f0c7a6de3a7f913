#include "tests/support/random_forces.h"

#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

Motor DrawMotor(Random& random, double speed) {
  Motor motor = {.acceleration = speed * random.OneOf({0.1, 0.5, 2.0}) * random.Uniform(0.5, 1.5)};
  if (random.Chance(0.7)) motor.burn_time = random.Uniform(0.1, 3);
  motor.along_velocity = random.Chance(0.5);
  motor.ignores_gravity = random.Chance(0.3);
  return motor;
}

DragCurve DrawDragCurve(Random& random, double speed) {
  DragCurve curve;
  double airspeed = speed * random.Uniform(0, 0.6);
  for (int points = random.Integer(1, 6); points > 0; --points) {
    curve.airspeeds.push_back(airspeed);
    curve.factors.push_back(random.Uniform(0.3, 3));
    airspeed += speed * random.OneOf({0.01, 0.1, 0.4}) * random.Uniform(0.5, 1.5);
  }
  return curve;
}

// `size` is about the height that a shot can reach.
std::vector<AirLayer> DrawAir(Random& random, const InterceptRequest& shot, const Vec3& up,
                              double size) {
  std::vector<AirLayer> air;
  double height = Dot(shot.shooter.position, up) + size * random.Uniform(-0.3, 0.1);
  for (int layers = random.Integer(1, 5); layers > 0; --layers) {
    Vec3 wind = random.InBall(0.2 * shot.weapon.muzzle_speed);
    if (random.Chance(0.7)) wind = wind - up * Dot(wind, up);
    if (shot.world.planar) wind.z = 0;
    air.push_back({height, random.Uniform(0.2, 1.8), wind});
    height += size * random.OneOf({0.01, 0.1, 0.4}) * random.Uniform(0.5, 1.5);
  }
  return air;
}

Spin DrawSpin(Random& random, bool planar, const Vec3& up) {
  const double most = random.OneOf({0.1, 0.4, 1.0});
  Spin spin;
  while (spin == Spin{}) {
    if (random.Chance(0.7) && !(planar && up.z != 0)) spin.backspin = random.Uniform(-most, most);
    if (random.Chance(0.6) && !(planar && up.z == 0)) spin.sidespin = random.Uniform(-most, most);
  }
  if (random.Chance(0.6)) spin.decay = random.Uniform(0, 1);
  return spin;
}

}  // namespace

Integrator AnyIntegrator(Random& random) {
  if (random.Chance(0.15)) return Integrator::kHavok;
  return random.Chance(0.2)
             ? kFurtherIntegrators.at(random.Integer(0, kFurtherIntegrators.size() - 1))
             : kIntegrators.at(random.Integer(0, kIntegrators.size() - 1));
}

void AddVaryingForces(Random& random, Rockets rockets, InterceptRequest& shot) {
  World& world = shot.world;
  Projectile& projectile = shot.weapon.projectile;
  const Vec3 gravity = world.gravity.value_or(Vec3{});
  const Vec3 up = Unit(world.up.value_or(gravity == Vec3{} ? Vec3{0, 1, 0} : gravity * -1));
  const double speed = shot.weapon.muzzle_speed;
  for (bool any = false; !any;) {
    const auto adds = [&](bool possible) {
      const bool added = possible && random.Chance(0.35);
      any = any || added;
      return added;
    };
    if (adds(rockets == Rockets::kSome)) projectile.motor = DrawMotor(random, speed);
    if (adds(true)) projectile.spin = DrawSpin(random, world.planar, up);
    if (adds(projectile.drag_factor > 0)) projectile.drag_curve = DrawDragCurve(random, speed);
    if (adds(projectile.drag_factor > 0 || projectile.spin != Spin{}))
      world.air = DrawAir(random, shot, up, speed * speed / 20);
  }
}

}  // namespace vorhalt::test
