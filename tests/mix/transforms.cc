#include "tests/mix/transforms.h"

#include <functional>
#include <optional>
#include <variant>

#include "tests/level/reference_turret.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// What to do with each kind of figure.
struct Mapping {
  std::function<Vec3(const Vec3&)> point;
  // A step, a velocity or an acceleration.
  std::function<Vec3(const Vec3&)> vector = std::identity();
  // A size or a speed.
  std::function<double(double)> length = std::identity();
  std::function<Quaternion(const Quaternion&)> rotation = std::identity();
  // The axis of a turn, with its rate.
  std::function<Vec3(const Vec3&)> turn = std::identity();
};

void Apply(const Mapping& map, Obstacle& obstacle) {
  obstacle.velocity = map.vector(obstacle.velocity);
  if (auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
    *sphere = {map.point(sphere->center), map.length(sphere->radius)};
  } else if (auto* box = std::get_if<Box>(&obstacle.shape)) {
    const Vec3& half = box->half_extents;
    *box = {map.point(box->center),
            {map.length(half.x), map.length(half.y), map.length(half.z)},
            map.rotation(box->rotation)};
  } else if (auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    *capsule = {map.point(capsule->start), map.point(capsule->end), map.length(capsule->radius)};
  } else {
    auto& field = std::get<HeightField>(obstacle.shape);
    field.origin = map.point(field.origin);
    field.column_step = map.vector(field.column_step);
    field.row_step = map.vector(field.row_step);
    for (double& height : field.heights) height = map.length(height);
  }
}

void Apply(const std::function<Vec3(const Vec3&)>& map, std::vector<double>& list) {
  for (std::size_t i = 0; i < list.size(); i += 3) {
    const Vec3 mapped = map({list[i], list[i + 1], list[i + 2]});
    list[i] = mapped.x;
    list[i + 1] = mapped.y;
    list[i + 2] = mapped.z;
  }
}

// It leaves out gravity, the heights of the ground and the air, and the drag factor.
void Apply(const Mapping& map, Scene& scene) {
  auto& [world, shooter, weapon, target, selection, skip_near_miss] = scene;
  world.wind = map.vector(world.wind);
  for (Obstacle& obstacle : world.obstacles) Apply(map, obstacle);
  shooter.position = map.point(shooter.position);
  shooter.velocity = map.vector(shooter.velocity);
  shooter.hull_orientation = map.rotation(shooter.hull_orientation);
  target.position = map.point(target.position);
  target.velocity = map.vector(target.velocity);
  target.acceleration = map.vector(target.acceleration);
  shooter.acceleration = map.vector(shooter.acceleration);
  shooter.hull_degrees_per_second = map.turn(shooter.hull_degrees_per_second);
  target.turn_degrees_per_second = map.turn(target.turn_degrees_per_second);
  if (target.path) {
    Apply(map.point, target.path->positions);
    Apply(map.vector, target.path->accelerations);
  }
  for (Vec3& point : target.aim_points) point = map.vector(point);
  Vec3& offset = shooter.mount_offset;
  for (double* length :
       {&offset.x, &offset.y, &offset.z, &weapon.barrel_side_offset, &weapon.barrel_up_offset,
        &target.radius, &weapon.muzzle_speed, &weapon.barrel_length, &weapon.projectile.radius}) {
    *length = map.length(*length);
  }
  Projectile& projectile = weapon.projectile;
  if (auto& cap = projectile.max_speed) cap = map.length(*cap);
  if (auto& motor = projectile.motor) motor->acceleration = map.length(motor->acceleration);
  for (double& airspeed : projectile.drag_curve.airspeeds) airspeed = map.length(airspeed);
  for (AirLayer& layer : world.air) layer.wind = map.vector(layer.wind);
  projectile.blast_radius = map.length(projectile.blast_radius);
}

double Rounded(double value) { return static_cast<float>(value); }

}  // namespace

Scene RoundedTo32Bits(Scene scene) {
  const auto vector = [](const Vec3& v) { return Vec3{Rounded(v.x), Rounded(v.y), Rounded(v.z)}; };
  const auto rotation = [](const Quaternion& q) {
    return Quaternion{Rounded(q.x), Rounded(q.y), Rounded(q.z), Rounded(q.w)};
  };
  Apply({vector, vector, Rounded, rotation}, scene);
  Weapon& weapon = scene.weapon;
  for (std::optional<double>* figure :
       {&scene.world.ground_height, &weapon.min_elevation_degrees, &weapon.max_elevation_degrees,
        &weapon.min_yaw_degrees, &weapon.max_yaw_degrees}) {
    if (*figure) *figure = Rounded(**figure);
  }
  return scene;
}

Scene Transformed(Random& random, Scene scene) {
  World& world = scene.world;
  Projectile& projectile = scene.weapon.projectile;
  const Vec3 up = Compass(world).up;
  const bool stays_in_plane = !world.planar || up.z != 0;
  const Quaternion turn = Turn(up, stays_in_plane ? random.Uniform(-180, 180) : 0);
  const double scale = random.OneOf({0.01, 1.0, 39.37, 100.0});
  Vec3 shift = random.InBall(500);
  if (world.planar) shift.z = 0;
  // An engine's default cap is in its own unit.
  if (world.stepping) projectile.max_speed = FlightRules(world, projectile).max_speed;
  Apply({[&](const Vec3& point) { return (Rotate(turn, point) + shift) * scale; },
         [&](const Vec3& vector) { return Rotate(turn, vector) * scale; },
         [&](double length) { return length * scale; },
         [&](const Quaternion& rotation) { return Product(turn, rotation); },
         [&](const Vec3& axis) { return Rotate(turn, axis); }},
        scene);
  world.gravity = world.gravity.value_or(Vec3{}) * scale;
  if (world.ground_height) world.ground_height = (*world.ground_height + Dot(shift, up)) * scale;
  for (AirLayer& layer : world.air) layer.height = (layer.height + Dot(shift, up)) * scale;
  projectile.drag_factor /= scale;
  return scene;
}

void Move(double seconds, std::vector<Obstacle>& obstacles) {
  for (Obstacle& obstacle : obstacles) {
    const Vec3 travel = obstacle.velocity * seconds;
    Apply({[&](const Vec3& point) { return point + travel; }}, obstacle);
  }
}

Scene WithNoiseInZ(Random& random, Scene scene) {
  const auto noisy = [&](const Vec3& v) {
    return v == Vec3{} ? v : Vec3{v.x, v.y, random.Uniform(-1e-6, 1e-6)};
  };
  Apply({noisy, noisy}, scene);
  return scene;
}

}  // namespace vorhalt::test
