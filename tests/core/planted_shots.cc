#include "tests/core/planted_shots.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/reference_flight.h"
#include "tests/support/vacuum_reference.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

using Kind = PlantedFamily::Kind;

constexpr double kGravity = -kEarthGravity.y;

std::optional<Stepping> DrawStepping(const PlantedFamily& family, Random& random) {
  std::optional<Integrator> integrator = family.integrator;
  if (family.kind == Kind::kSpeedCap) {
    integrator = kIntegrators.at(random.Integer(0, kIntegrators.size() - 1));
  }
  if (family.kind == Kind::kCentimetres && random.Chance(0.5)) integrator = Integrator::kUnreal;
  if (!integrator) return {};
  Stepping stepping = {*integrator};
  if (random.Chance(0.5)) stepping.frame_time = random.OneOf({0.05, 1.0 / 30, 1.0 / 128});
  if (random.Chance(0.4)) stepping.steps_per_frame = random.Integer(1, 4);
  return stepping;
}

InterceptRequest DrawSetting(const PlantedFamily& family, Random& random) {
  InterceptRequest shot = {.world = {.gravity = kEarthGravity,
                                     .wind = random.InBall(12),
                                     .stepping = DrawStepping(family, random)},
                           .skip_near_miss = true};
  Weapon& weapon = shot.weapon;
  Projectile& projectile = weapon.projectile;
  const double cap = FlightRules(shot.world, projectile).max_speed;
  double speed = random.LogUniform(family.muzzle_speed.low, family.muzzle_speed.high);
  if (cap > 0) speed = std::min(speed, cap);
  weapon.muzzle_speed = speed;
  weapon.velocity_inheritance = random.OneOf({1.0, 1.0, 0.0, 0.5});
  if (random.Chance(0.5)) weapon.barrel_length = random.Uniform(0, 3);
  if (random.Chance(0.3)) projectile.max_flight_time = 60;
  if (random.Chance(family.drag_share)) {
    projectile.mass = random.LogUniform(0.01, 50);
    projectile.drag_factor = random.LogUniform(family.drag.low, family.drag.high) * kGravity *
                             projectile.mass / (speed * speed);
  }
  if (family.kind == Kind::kTailWind) {
    shot.world.wind = {random.Uniform(1.5, 3) * speed, 0, 0};
  } else if (family.drag_share == 0 || random.Chance(0.3)) {
    projectile.linear_damping = random.LogUniform(1e-3, 0.9);
  }
  if (family.kind == Kind::kSpeedCap) {
    projectile.max_speed = speed * random.OneOf({1.0, 1.05});
    weapon.velocity_inheritance = 1;
  }
  return shot;
}

// Twice the time that a vertical shot takes to rise against drag, scaled for the elevation.
double AirTime(const InterceptRequest& shot, const Vec3& direction) {
  const double k = FlightRules(shot.world, shot.weapon.projectile).drag_per_mass;
  double speed = shot.weapon.muzzle_speed * shot.weapon.charge;
  if (k > 0) speed = std::sqrt(kGravity / k) * std::atan(speed * std::sqrt(k / kGravity));
  return 2 * speed * std::max(direction.y, 0.2) / kGravity;
}

// The first time at which a target of this velocity would move along the surface of all shots
// rather than through it: its velocity relative to the shot lies in that surface's tangent plane.
std::optional<double> GrazingTime(const InterceptRequest& shot, const Vec3& direction,
                                  double duration) {
  const Across across(direction);
  const ReferenceFlight flight = Fly(shot, direction, duration);
  const auto turned = [&](const Vec3& turn) { return Fly(shot, Unit(direction + turn), duration); };
  const std::array neighbours = {turned(1e-4 * across.first), turned(-1e-4 * across.first),
                                 turned(1e-4 * across.second), turned(-1e-4 * across.second)};
  const auto overtakes = [&](double t) {
    const Vec3 normal = Cross(neighbours[0].PositionAt(t) - neighbours[1].PositionAt(t),
                              neighbours[2].PositionAt(t) - neighbours[3].PositionAt(t));
    return Dot(normal, flight.VelocityAt(t) - shot.target.velocity) > 0;
  };
  double early = duration / 100;
  double late = duration;
  if (!overtakes(early) || overtakes(late)) return {};
  for (int i = 0; i < 32; ++i) {
    const double middle = (early + late) / 2;
    (overtakes(middle) ? early : late) = middle;
  }
  return early;
}

void DrawMotion(const PlantedFamily& family, Random& random, InterceptRequest& shot) {
  const double speed = shot.weapon.muzzle_speed;
  const bool capped = family.kind == Kind::kSpeedCap;
  const bool fast = family.kind == Kind::kFastTarget || (capped && random.Chance(0.3));
  if (random.Chance(0.5)) shot.weapon.charge = random.Uniform(0.6, 1);
  if (random.Chance(0.5)) shot.weapon.fire_delay = random.Uniform(0.01, 0.5);
  shot.shooter.position = random.InBall(100);
  if (random.Chance(0.7)) {
    shot.shooter.velocity = random.InBall((capped ? 1.1 : 0.2) * speed);
  }
  if (random.Chance(0.9)) shot.target.velocity = random.InBall(fast ? 3 * speed : 12);
  if (family.kind != Kind::kEdgeOfRange && random.Chance(0.3)) {
    shot.target.acceleration = random.Chance(0.2) ? kEarthGravity : random.InBall(fast ? 30 : 5);
  }
}

// Unset: this draw is not of the family.
std::optional<PlantedShot> TryToPlant(const PlantedFamily& family, Random& random,
                                      InterceptRequest shot) {
  DrawMotion(family, random, shot);
  const double yaw =
      family.kind == Kind::kTailWind ? random.Uniform(60, 120) : random.Uniform(-180, 180);
  const Vec3 direction = CannonDirection(
      random.Uniform(family.elevation_degrees.low, family.elevation_degrees.high), yaw);
  const double longest = 0.95 * shot.weapon.projectile.max_flight_time;
  double time =
      AirTime(shot, direction) * random.Uniform(family.flight_time.low, family.flight_time.high);
  if (family.kind == Kind::kEdgeOfRange) {
    const double sign = random.Sign();
    time = GrazingTime(shot, direction, std::min(time, longest)).value_or(2 * longest);
    time *= 1 + sign * random.LogUniform(1e-4, 0.05);
  }
  if (time > longest) return {};

  const Vec3 hit = Fly(shot, direction, time).PositionAt(time);
  const double delay = shot.weapon.fire_delay;
  shot.target.position = hit - TargetAt(shot.target, delay + time);

  const Vec3 pivot = shot.shooter.position + shot.shooter.velocity * delay;
  if (Distance(TargetAt(shot.target, delay), pivot) < 1.001 * shot.weapon.barrel_length) return {};
  if (family.kind == Kind::kTailWind && VacuumReference(shot).outcome() == Outcome::kHit) return {};
  if (family.kind == Kind::kSpeedCap) {
    InterceptRequest uncapped = shot;
    uncapped.weapon.projectile.max_speed = 0;
    if (RelativeMiss(uncapped, direction, time) < 100 * kAimTolerance) return {};
  }
  return PlantedShot{shot, direction, time};
}

void ToCentimetresWithZUp(PlantedShot& planted) {
  const auto turned = [](const Vec3& v) { return Vec3{v.z, v.x, v.y}; };
  InterceptRequest& shot = planted.request;
  shot.world.gravity = turned(kEarthGravity) * 100;
  for (Vec3* vector : {&shot.world.wind, &shot.shooter.position, &shot.shooter.velocity,
                       &shot.target.position, &shot.target.velocity, &shot.target.acceleration}) {
    *vector = turned(*vector) * 100;
  }
  shot.weapon.muzzle_speed *= 100;
  shot.weapon.barrel_length *= 100;
  shot.weapon.projectile.drag_factor /= 100;
  planted.direction = turned(planted.direction);
}

}  // namespace

std::vector<PlantedShot> PlantedFamily::DrawGroup(Random& random, int rows) const {
  const InterceptRequest setting = DrawSetting(*this, random);
  std::vector<PlantedShot> shots;
  while (shots.size() < static_cast<std::size_t>(rows)) {
    if (std::optional<PlantedShot> shot = TryToPlant(*this, random, setting)) {
      if (kind == Kind::kCentimetres) ToCentimetresWithZUp(*shot);
      shots.push_back(*shot);
    }
  }
  return shots;
}

std::vector<PlantedFamily> PlantedFamilies() {
  constexpr PlantedFamily::Range kThrown = {15, 100};
  std::vector<PlantedFamily> families = {
      {.name = "LowArc", .elevation_degrees = {-10, 30}},
      {.name = "HighArc", .elevation_degrees = {55, 90}, .flight_time = {0.6, 1.2}},
      {.name = "EdgeOfRange",
       .kind = Kind::kEdgeOfRange,
       .elevation_degrees = {25, 80},
       .flight_time = {2, 2}},
      {.name = "TailWind",
       .kind = Kind::kTailWind,
       .muzzle_speed = {10, 40},
       .drag = {0.7, 3},
       .elevation_degrees = {20, 80},
       .flight_time = {0.5, 1.5}},
      {.name = "HeavyDrag", .drag = {10, 1000}, .flight_time = {0.05, 3}},
      {.name = "FastTarget", .kind = Kind::kFastTarget, .drag_share = 0.8},
      {.name = "Damping", .drag_share = 0},
      {.name = "Centimetres", .kind = Kind::kCentimetres, .muzzle_speed = kThrown},
      {.name = "SpeedCap",
       .kind = Kind::kSpeedCap,
       .muzzle_speed = kThrown,
       .drag_share = 0.3,
       .drag = {0.05, 1},
       .flight_time = {0.05, 2}}};
  for (const Integrator integrator : kIntegrators) {
    families.push_back({.name = std::string(IntegratorName(integrator)),
                        .integrator = integrator,
                        .muzzle_speed = kThrown,
                        .drag_share = 0.5});
  }
  return families;
}

}  // namespace vorhalt::test
