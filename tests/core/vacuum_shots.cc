#include "tests/core/vacuum_shots.h"

#include <algorithm>

#include "tests/support/mixed_shots.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

using Shot = InterceptRequest;

double Speed(const Shot& shot) { return shot.weapon.muzzle_speed * shot.weapon.charge; }
Vec3 Gravity(const Shot& shot) { return shot.world.gravity.value_or(Vec3{}); }
Vec3 Inherited(const Shot& shot) {
  return shot.shooter.velocity * shot.weapon.velocity_inheritance;
}

// 1, off by a hair to either side.
double NearlyOne(Random& random, double least, double most) {
  const double sign = random.Sign();
  return 1 + sign * random.LogUniform(least, most);
}

Vec3 AnyWay(Random& random, double shortest, double longest) {
  const Vec3 direction = random.Direction();
  return direction * random.LogUniform(shortest, longest);
}

Shot EverydayGroup(Random& random) {
  Shot shot = {.skip_near_miss = true};
  shot.world.gravity = random.Chance(0.5) ? kEarthGravity : AnyWay(random, 1, 30);
  shot.weapon.muzzle_speed = random.LogUniform(5, 1000);
  shot.weapon.velocity_inheritance = random.OneOf({1.0, 1.0, 0.0, 0.3});
  shot.weapon.projectile.max_flight_time = random.OneOf({300.0, 300.0, 20.0, kMaxTime});
  return shot;
}

void PlaceEverydayRow(Random& random, Shot& shot) {
  if (random.Chance(0.5)) shot.weapon.charge = random.Uniform(0.5, 1.5);
  const double speed = Speed(shot);
  const double range = speed * speed / std::max(Length(Gravity(shot)), speed / 100);
  shot.shooter.position = random.InBall(100);
  if (random.Chance(0.7)) shot.shooter.velocity = random.InBall(0.3 * speed);
  shot.target.position = shot.shooter.position + AnyWay(random, 0.01 * range, 2 * range);
  if (random.Chance(0.8)) shot.target.velocity = random.InBall(random.OneOf({0.3, 2.0}) * speed);
  if (random.Chance(0.4)) shot.target.acceleration = random.InBall(2 * Length(Gravity(shot)));
}

void NoGravity(Random& /*random*/, Shot& shot) { shot.world.gravity = Vec3{}; }

// Down to where its square underflows.
void FaintGravity(Random& random, Shot& shot) {
  shot.world.gravity = AnyWay(random, random.OneOf({1e-8, 1e-20, 1e-200}), 1e-3);
}

void FreeFall(Random& random, Shot& shot) {
  shot.target.acceleration = Gravity(shot);
  if (random.Chance(0.5)) {
    shot.target.acceleration = Gravity(shot) + AnyWay(random, 1e-15, 1e-4);
  }
}

// The three leading coefficients vanish together, exactly so along an axis.
void EqualSpeeds(Random& random, Shot& shot) {
  shot.target.acceleration = Gravity(shot);
  if (random.Chance(0.3)) {
    shot.shooter.velocity = {};
    shot.target.velocity = {random.Sign() * Speed(shot), 0, 0};
  } else {
    const double speed = Speed(shot) * NearlyOne(random, 1e-17, 1e-4);
    shot.target.velocity = Inherited(shot) + random.Direction() * speed;
  }
}

// The target touches the sphere of all shots at time t and direction d where d.(v + a t) = s.
// The charge then moves the shot just inside or outside of that.
void Grazing(Random& random, Shot& shot) {
  const double speed = Speed(shot);
  const Vec3 v = shot.target.velocity - Inherited(shot);
  const Vec3 a = shot.target.acceleration - Gravity(shot);
  const Vec3 d = Unit(Unit(a) + random.InBall(0.95));
  const double t = (speed - Dot(d, v)) / Dot(d, a);
  if (t <= 0) return;
  shot.target.position = shot.shooter.position + (speed * d - v - a * (t / 2)) * t;
  shot.weapon.charge *= NearlyOne(random, 1e-12, random.OneOf({1e-10, 1e-3}));
}

void FastBullet(Random& random, Shot& shot) {
  shot.weapon.muzzle_speed = random.LogUniform(300, 1e5);
}

void ArmsLength(Random& random, Shot& shot) {
  shot.shooter.velocity = random.InBall(10);
  shot.target.velocity = random.InBall(10);
  shot.target.position = shot.shooter.position + AnyWay(random, 1e-3, 1);
}

void SlowShot(Random& random, Shot& shot) { shot.weapon.muzzle_speed = random.Uniform(5, 40); }

// It dives through the sphere of all shots, which later falls past it.
void DivingTarget(Random& random, Shot& shot) {
  const double speed = Speed(shot);
  const Vec3 up = -Unit(Gravity(shot));
  const double height = random.LogUniform(0.01, 2) * speed * speed / Length(Gravity(shot));
  shot.target.position = shot.shooter.position + (up + random.InBall(0.3)) * height;
  const Vec3 dive = (random.InBall(0.1) - up) * speed;
  shot.target.velocity = Inherited(shot) + dive * random.Uniform(1.5, 6);
  shot.target.acceleration = {};
}

void Centimetres(Random& /*random*/, Shot& shot) {
  shot.world.gravity = Vec3{0, 0, -980};
  shot.weapon.muzzle_speed *= 100;
}

void FarFromOrigin(Random& random, Shot& shot) {
  const Vec3 offset = random.Direction() * 3e7;
  shot.shooter.position = shot.shooter.position + offset;
  shot.target.position = shot.target.position + offset;
  if (random.Chance(0.5)) shot.weapon.fire_delay = random.Uniform(0, 0.5);
}

void Barrel(Random& random, Shot& shot) { shot.weapon.barrel_length = random.LogUniform(0.1, 10); }

// Some targets are just inside or outside the muzzle's reach.
void DelayOrMuzzle(Random& random, Shot& shot) {
  if (random.Chance(0.8)) {
    shot.weapon.fire_delay = random.LogUniform(1e-3, 2);
  } else {
    const double distance = shot.weapon.barrel_length * NearlyOne(random, 1e-9, 0.5);
    shot.target.position = shot.shooter.position + random.Direction() * distance;
  }
}

void PlanarWorld(Random& random, Shot& shot) {
  shot.world.planar = true;
  shot.world.gravity = Vec3{0, random.OneOf({-9.81, 980.0, 0.0}), 0};
}

void Flatten(Random& /*random*/, Shot& shot) {
  shot.shooter.position.z = shot.shooter.velocity.z = 0;
  shot.target.position.z = shot.target.velocity.z = shot.target.acceleration.z = 0;
}

}  // namespace

std::vector<InterceptRequest> VacuumFamily::DrawGroup(Random& random, int rows) const {
  Shot group = EverydayGroup(random);
  if (vary_group != nullptr) vary_group(random, group);
  std::vector<Shot> shots(static_cast<std::size_t>(rows), group);
  for (Shot& shot : shots) {
    PlaceEverydayRow(random, shot);
    if (vary_row != nullptr) vary_row(random, shot);
  }
  return shots;
}

std::vector<VacuumFamily> VacuumFamilies() {
  return {{"Everyday"},
          {"NoGravity", NoGravity},
          {"FaintGravity", FaintGravity},
          {"FreeFall", nullptr, FreeFall},
          {"EqualSpeeds", nullptr, EqualSpeeds, 1},
          {"Grazing", nullptr, Grazing},
          {"ArmsLength", FastBullet, ArmsLength},
          {"FourRoots", SlowShot, DivingTarget, 4},
          {"Centimetres", Centimetres},
          {"FarFromOrigin", nullptr, FarFromOrigin},
          {"BarrelAndDelay", Barrel, DelayOrMuzzle},
          {"Planar", PlanarWorld, Flatten}};
}

}  // namespace vorhalt::test
