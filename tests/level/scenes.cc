#include "tests/level/scenes.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "tests/level/reference_turret.h"
#include "tests/support/aim_judge.h"
#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

template <typename T>
T AnswerOf(Result<T> result) {
  if (!result.ok()) throw std::invalid_argument(result.error().Message());
  return *std::move(result);
}

Vec3 InWorld(const World& world, const Vec3& vector) {
  return {vector.x, vector.y, world.planar ? 0 : vector.z};
}

Quaternion RandomTurn(Random& random, const World& world, double most_degrees) {
  const Vec3 axis = world.planar ? Vec3{0, 0, 1} : random.Direction();
  return Turn(axis, random.Uniform(-most_degrees, most_degrees));
}

void Shift(const Vec3& offset, Target& target) {
  target.position = target.position + offset;
  for (std::size_t i = 0; target.path && i < target.path->positions.size(); i += 3) {
    target.path->positions[i] += offset.x;
    target.path->positions[i + 1] += offset.y;
    target.path->positions[i + 2] += offset.z;
  }
}

bool IsTopDown(const World& world) { return world.planar && world.up; }

World RandomWorld(Random& random) {
  const double gravity = random.Uniform(5, 20);
  switch (random.Integer(0, 7)) {
    case 0:
      return {.gravity = Vec3{0, 0, -gravity}};
    case 1:
    case 2:
      return {.gravity = random.Direction() * gravity};
    case 3:
      return {.gravity = Vec3{0, -gravity, 0}, .planar = true};
    case 4:
      return {.gravity = Vec3{}, .up = Vec3{0, 0, 1}, .planar = true};
    default:
      return {.gravity = Vec3{0, -gravity, 0}};
  }
}

Obstacle RandomSolid(Random& random, const World& world, const Vec3& centre, double clock) {
  Obstacle solid;
  if (random.Chance(0.4)) solid.velocity = InWorld(world, random.InBall(12));
  const Vec3 start = centre - solid.velocity * clock;
  const double radius = random.LogUniform(0.1, 2.5);
  const Vec3 half_axis = InWorld(world, random.InBall(4));
  Vec3 half = {random.LogUniform(0.2, 3), random.LogUniform(0.2, 3), random.LogUniform(0.2, 3)};
  switch (random.Integer(0, 3)) {
    case 0:
      solid.shape = Sphere{start, radius};
      break;
    case 1:
      solid.shape = Capsule{start - half_axis, start + half_axis, radius / 2};
      break;
    case 2:
      half = {0, 2 * half.y, 2 * half.z};
      [[fallthrough]];
    default:
      solid.shape = Box{start, InWorld(world, half),
                        random.Chance(0.8) ? RandomTurn(random, world, 180) : Quaternion{}};
  }
  return solid;
}

// Hills about as high as `level`, on a turned and sheared grid that often ends under the flight.
HeightField RandomTerrain(Random& random, const World& world, const Vec3& from, const Vec3& to,
                          double level) {
  const Compass compass(world);
  const double width = (Distance(from, to) + 10) * random.Uniform(0.5, 2);
  const int rows = world.planar ? 1 : random.Integer(2, 20);
  HeightField field = {.columns = random.Integer(2, 20), .flip_diagonals = random.Chance(0.5)};
  if (world.planar) {
    field.column_step = {random.Sign() * width / (field.columns - 1), 0, 0};
  } else {
    const double yaw = random.Uniform(-180, 180);
    const double between = random.OneOf({90.0, -90.0, 60.0});
    field.column_step = compass.DirectionOf({0, yaw}) * (width / (field.columns - 1));
    field.row_step = compass.DirectionOf({0, yaw + between}) * (width / (rows - 1));
  }
  field.origin =
      (from + to - field.column_step * (field.columns - 1) - field.row_step * (rows - 1)) / 2;
  for (int sample = 0; sample < rows * field.columns; ++sample) {
    field.heights.push_back(level - Dot(field.origin, compass.up) + random.Uniform(-5, 3));
  }
  return field;
}

}  // namespace

std::vector<FlightModel> EveryFlightModel() {
  std::vector<FlightModel> models = {
      kVacuum,
      kDrag,
      kDamped,
      kDampedDrag,
      {"UnrealWithDrag", Stepping{Integrator::kUnreal}, kDrag.projectile},
      {"RapierWithDrag", Stepping{Integrator::kRapier}, kDampedDrag.projectile}};
  for (const Integrator integrator : kIntegrators) {
    FlightModel& model = models.emplace_back(FlightModel{IntegratorName(integrator)});
    model.stepping = Stepping{integrator};
    if (integrator != Integrator::kUnreal) model.projectile.linear_damping = 0.04;
  }
  return models;
}

Scene SceneOnEarth(double muzzle_speed, const Vec3& target) {
  return {.world = {.gravity = kEarthGravity},
          .weapon = {.muzzle_speed = muzzle_speed},
          .target = {.position = target}};
}

Scene SceneInSpace(double muzzle_speed, const Vec3& target) {
  Scene scene = SceneOnEarth(muzzle_speed, target);
  scene.world.gravity = Vec3{};
  return scene;
}

Scene Under(const FlightModel& model, Scene scene) {
  scene.world.stepping = model.stepping;
  scene.weapon.projectile = model.projectile;
  return scene;
}

Scene OnTargetAt(double delay, Scene scene) {
  scene.weapon.elevation_degrees_per_second = scene.weapon.yaw_degrees_per_second = std::nullopt;
  scene.weapon.fire_delay = delay;
  return scene;
}

Scene AtPoint(const Vec3& offset, Scene scene) {
  Shift(offset, scene.target);
  scene.target.aim_points.clear();
  scene.target.any_part = false;
  return scene;
}

Obstacle Wall(double x, double top) { return {Box{{x, top - 1000, 0}, {0, 1000, 1000}}}; }

InterceptAnswer Solved(const Scene& scene) { return AnswerOf(SolveIntercept(scene)); }

LobAnswer Lobbed(const Scene& scene, const LobShape& shape) {
  return AnswerOf(SolveLob(LobOf(scene, shape)));
}

Trajectory Simulated(const TrajectoryRequest& request) {
  return AnswerOf(SimulateTrajectory(request));
}

LobRequest LobOf(const Scene& scene, const LobShape& shape) {
  return {scene.world, scene.shooter, scene.weapon, scene.target, shape, scene.selection};
}

TrajectoryRequest ReplayOf(const Scene& scene, const Aim& aim) {
  TrajectoryRequest request = Replay(scene, aim.direction);
  request.weapon.muzzle_speed = aim.muzzle_speed;
  request.weapon.charge = 1;
  request.weapon.fire_delay = aim.launch_time;
  return request;
}

PlantedScene PlantShot(Random& random, const FlightModel& model,
                       const std::function<void(PlantedScene&)>& adjust) {
  while (true) {
    PlantedScene planted = {.scene = Under(model, {.world = RandomWorld(random)}), .aim = {}};
    auto& [world, shooter, weapon, target, selection, skip_near_miss] = planted.scene;
    const auto sometimes = [&](double low, double high) {
      return random.Chance(0.6) ? random.Uniform(low, high) : 0;
    };
    world.wind = InWorld(world, random.InBall(8));
    shooter.position = InWorld(world, random.InBall(200));
    shooter.velocity = InWorld(world, random.Direction()) * sometimes(0, 6);
    weapon.muzzle_speed = random.Uniform(18, 55);
    weapon.charge = 1 - sometimes(0, 0.3);
    weapon.velocity_inheritance = 1 - sometimes(0, 1);
    weapon.barrel_length = sometimes(0.2, 3);
    weapon.fire_delay = sometimes(0, 1);
    weapon.projectile.radius = sometimes(0.01, 0.4);
    weapon.projectile.drag_factor *= random.LogUniform(0.5, 8);
    weapon.projectile.max_flight_time = 15;

    Aim& aim = planted.aim;
    const Angles angles = {random.Uniform(-15, 80), random.Uniform(-180, 180)};
    aim.direction = Unit(InWorld(world, Compass(world).DirectionOf(angles)));
    aim.muzzle_speed = weapon.muzzle_speed * weapon.charge;
    aim.launch_time = weapon.fire_delay;
    aim.flight_time = random.Uniform(0.6, 5);

    target.radius = sometimes(0.1, 1);
    target.velocity = InWorld(world, random.Direction()) * sometimes(0, 8);
    target.acceleration = InWorld(world, random.Direction()) * sometimes(0, 1);
    if (adjust) adjust(planted);
    Shift(FlownShot(planted.scene, aim).flight().PositionAt(aim.flight_time) -
              TargetAt(target, aim.launch_time + aim.flight_time),
          target);
    const double distance =
        Distance(TargetAt(target, aim.launch_time), PivotAt(shooter, aim.launch_time));
    if (distance > 6 && std::abs(Squareness(planted.scene, aim)) > 0.1) return planted;
  }
}

void AddLimits(Random& random, const Vec3& permitted, Scene& scene, double time) {
  Quaternion& hull = scene.shooter.hull_orientation;
  if (hull == Quaternion{}) hull = RandomTurn(random, scene.world, random.OneOf({25.0, 180.0}));
  const Angles aim =
      Compass(scene.world).AnglesOf(RotateBack(HullAt(scene.shooter, time), permitted));
  Weapon& weapon = scene.weapon;
  if (random.Chance(0.6)) {
    weapon.min_elevation_degrees = std::max(-90.0, aim.elevation_degrees - random.Uniform(1, 50));
  }
  if (random.Chance(0.6)) {
    weapon.max_elevation_degrees = std::min(90.0, aim.elevation_degrees + random.Uniform(1, 50));
  }
  if (random.Chance(0.6)) {
    weapon.min_yaw_degrees = aim.yaw_degrees - random.LogUniform(1, 170);
    weapon.max_yaw_degrees = aim.yaw_degrees + random.LogUniform(1, 170);
  }
}

void AddTurret(Random& random, Scene& scene) {
  Weapon& weapon = scene.weapon;
  const int axes = random.Integer(0, 3);
  if (axes != 0) weapon.elevation_degrees_per_second = random.LogUniform(20, 200);
  if (axes != 1) weapon.yaw_degrees_per_second = random.LogUniform(40, 400);
  scene.shooter.present_aim = {
      random.Uniform(weapon.min_elevation_degrees.value_or(-90),
                     weapon.max_elevation_degrees.value_or(90)),
      random.Uniform(weapon.min_yaw_degrees.value_or(-180), weapon.max_yaw_degrees.value_or(180))};
}

void AddCover(Random& random, std::span<const Aim> arcs, Scene& scene) {
  World& world = scene.world;
  const Aim& first = arcs.front();
  const Vec3 from = PivotAt(scene.shooter, first.launch_time);
  const Vec3 to = TargetAt(scene.target, first.launch_time + first.flight_time);
  if (random.Chance(0.4)) {
    scene.shooter.own_obstacle = static_cast<int>(world.obstacles.size());
    world.obstacles.push_back({Sphere{scene.shooter.position, 3.5}, scene.shooter.velocity});
  }
  if (random.Chance(0.4)) {
    scene.target.own_obstacle = static_cast<int>(world.obstacles.size());
    world.obstacles.push_back({Box{to, InWorld(world, {2, 2, 2})}});
  }
  for (const Aim& arc : arcs) {
    const FlownShot shot(scene, arc);
    for (int count = random.OneOf({1, 2, 4, 12}); count > 0; --count) {
      const double time = random.Uniform(0, 1) * arc.flight_time;
      const Vec3 centre = shot.flight().PositionAt(time) + InWorld(world, random.InBall(5));
      world.obstacles.push_back(RandomSolid(random, world, centre, arc.launch_time + time));
    }
  }
  if (IsTopDown(world)) return;
  const Vec3 up = Compass(world).up;
  const double lowest = std::min(Dot(from, up), Dot(to, up));
  if (random.Chance(0.5)) world.ground_height = lowest - random.Uniform(0, 3);
  if (random.Chance(0.5)) {
    const double level = random.Chance(0.7) ? lowest : Dot(from + to, up) / 2;
    world.obstacles.push_back({RandomTerrain(random, world, from, to, level)});
  }
}

void ClearTheWay(const Aim& aim, double clearance, Scene& scene) {
  const FlownShot shot(scene, aim);
  std::vector<Obstacle>& obstacles = scene.world.obstacles;
  while (const auto contact = shot.FirstContact(aim.flight_time, clearance)) {
    // AddCover puts own bodies first, so their indices stay.
    if (contact->obstacle) {
      obstacles.erase(obstacles.begin() + *contact->obstacle);
    } else {
      scene.world.ground_height.reset();
    }
  }
}

}  // namespace vorhalt::test
