#include "tests/mix/mixed_scenes.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "tests/level/reference_turret.h"
#include "tests/mix/bodies.h"
#include "tests/mix/transforms.h"
#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/random_forces.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

FlightModel DrawModel(Random& random) {
  FlightModel model = kVacuum;
  if (random.Chance(0.5)) model.projectile = kDrag.projectile;
  if (random.Chance(0.6)) {
    model.stepping = Stepping{kIntegrators.at(random.Integer(0, kIntegrators.size() - 1))};
    if (random.Chance(0.3)) model.stepping->frame_time = random.OneOf({1.0 / 30, 0.02, 1.0 / 64});
  }
  if (random.Chance(0.3)) model.projectile.linear_damping = random.Uniform(0, 0.2);
  return model;
}

Angles OnHull(const Scene& scene, const Aim& aim) {
  return Compass(scene.world)
      .AnglesOf(RotateBack(HullAt(scene.shooter, aim.launch_time), aim.direction));
}

// Puts the aim right on a limit, or makes its elevation the only one.
void TightenLimits(Random& random, const Aim& aim, Scene& scene) {
  const Angles angles = OnHull(scene, aim);
  Weapon& weapon = scene.weapon;
  const int kind = random.Integer(0, 3);
  if (kind == 0 || kind == 1) weapon.min_elevation_degrees = angles.elevation_degrees;
  if (kind == 0 || kind == 2) weapon.max_elevation_degrees = angles.elevation_degrees;
  if (kind == 3) {
    weapon.min_yaw_degrees = angles.yaw_degrees;
    weapon.max_yaw_degrees = angles.yaw_degrees + random.Uniform(1, 170);
  }
}

// A turret that can be on the aim by its launch time, and has to wait for some of that.
void AddReadyTurret(Random& random, const Aim& aim, Scene& scene) {
  Weapon& weapon = scene.weapon;
  weapon.fire_delay = random.Chance(0.5) ? 0 : random.Uniform(0, aim.launch_time);
  const Angles angles = OnHull(scene, aim);
  const auto start = [&](double angle, std::optional<double>& rate, double low, double high) {
    if (random.Chance(0.8)) rate = random.LogUniform(5, 200);
    const double turn = std::min(170.0, rate.value_or(100) * aim.launch_time);
    return std::clamp(angle + random.Uniform(-1, 1) * turn, low, high);
  };
  scene.shooter.present_aim = {
      start(angles.elevation_degrees, weapon.elevation_degrees_per_second,
            weapon.min_elevation_degrees.value_or(-90), weapon.max_elevation_degrees.value_or(90)),
      start(angles.yaw_degrees, weapon.yaw_degrees_per_second,
            weapon.min_yaw_degrees.value_or(-360), weapon.max_yaw_degrees.value_or(360))};
  if (!HasTurret(weapon)) weapon.fire_delay = aim.launch_time;
}

double LongestTurn(const Scene& scene) {
  const Weapon& weapon = scene.weapon;
  const Angles& present = scene.shooter.present_aim;
  const auto time = [](double angle, double low, double high, const std::optional<double>& rate) {
    return rate ? std::max(angle - low, high - angle) / *rate : 0;
  };
  return std::max(
      time(present.elevation_degrees, weapon.min_elevation_degrees.value_or(-90),
           weapon.max_elevation_degrees.value_or(90), weapon.elevation_degrees_per_second),
      time(present.yaw_degrees, weapon.min_yaw_degrees.value_or(present.yaw_degrees - 180),
           weapon.max_yaw_degrees.value_or(present.yaw_degrees + 180),
           weapon.yaw_degrees_per_second));
}

// Whether the planted launch is one that a turret waits for, and it is still possible 20 ms later.
bool HasLongChance(const Scene& scene, const Aim& aim) {
  const double later = aim.launch_time + 0.02;
  if (later > LongestTurn(scene) || !CanTurnTo(scene, aim)) return false;
  Scene then = OnTargetAt(later, scene);
  then.selection = Selection::kAll;
  then.skip_near_miss = true;
  return std::ranges::any_of(Solved(then).aims, [&](const Aim& other) {
    return Distance(other.direction, aim.direction) < 0.2 && CanTurnTo(scene, other);
  });
}

// A box, a slope of terrain or the ground, whose surface lies `gap` behind `point` at `clock`.
// `away` is the way that the flight leads from there, relative to `velocity`.
std::optional<Obstacle> SurfaceAt(Random& random, const World& world, const Vec3& point,
                                  const Vec3& away, const Vec3& velocity, double clock,
                                  double gap) {
  const Compass compass(world);
  Vec3 normal = away + random.InBall(0.85);
  if (world.planar) normal.z = 0;
  normal = Unit(normal);
  const Vec3 on_surface = point - normal * gap;
  const double rise = Dot(normal, compass.up);
  if (velocity == Vec3{} && rise > 0.5 && !world.planar && random.Chance(0.6)) {
    constexpr int kSamples = 9;
    const double cell = random.LogUniform(0.1, 2);
    HeightField field = {{}, compass.forward * cell, compass.side * cell, kSamples};
    field.origin = on_surface - (field.column_step + field.row_step) * random.Uniform(3, 5);
    for (int row = 0; row < kSamples; ++row) {
      for (int column = 0; column < kSamples; ++column) {
        const Vec3 foot = field.origin + field.column_step * column + field.row_step * row;
        field.heights.push_back(Dot(on_surface - foot, normal) / rise);
      }
    }
    return Obstacle{field};
  }
  // The box's x is the normal.
  const Vec3 axis = Cross({1, 0, 0}, normal);
  if (Length(axis) < 1e-3) return std::nullopt;
  const double thickness = random.OneOf({0.0, 0.1, 2.0});
  return Obstacle{Box{on_surface - normal * thickness - velocity * clock,
                      {thickness, 3, world.planar ? 0.0 : 3.0},
                      Turn(axis, std::acos(normal.x) / kDegree)},
                  velocity};
}

// Puts the muzzle, the target or both on a surface, or nearer to it than the ball's radius.
void AddSurfaces(Random& random, const Aim& aim, Scene& scene) {
  World& world = scene.world;
  const FlownShot shot(scene, aim);
  const double radius = scene.weapon.projectile.radius;
  for (const bool at_target : {false, true}) {
    if (random.Chance(0.4)) continue;
    const double time = at_target ? aim.flight_time : 0;
    const double clock = aim.launch_time + time;
    // The surface carries the target along.
    const Target& target = scene.target;
    if (at_target &&
        (target.acceleration != Vec3{} || target.path || target.turn_degrees_per_second != Vec3{}))
      continue;
    const Vec3 velocity = at_target ? scene.target.velocity : Vec3{};
    const Vec3 point = at_target ? TargetAt(scene.target, clock) : shot.launch().position;
    const double step = at_target ? -1e-3 : 1e-3;
    const Vec3 away =
        (shot.flight().PositionAt(time + step) - shot.flight().PositionAt(time)) / 1e-3 + velocity;
    const double passing = 4 * (radius + 0.02) / Length(away);
    if (passing > 0.1) continue;

    const Vec3 up = Compass(world).up;
    const double other_end = Dot(shot.flight().PositionAt(aim.flight_time - time) - point, up);
    if (velocity == Vec3{} && Dot(away, up) > 1 && other_end > 0.1 && random.Chance(0.4)) {
      world.ground_height = Dot(point, up);
      continue;
    }
    const double gap = random.Chance(0.6) ? 0 : random.Uniform(0, radius);
    const auto surface = SurfaceAt(random, world, point, Unit(away), velocity, clock, gap);
    if (!surface || shot.ContactWith(*surface, aim.flight_time - (at_target ? passing : 0), 0.02,
                                     at_target ? 0 : passing)) {
      continue;
    }
    world.obstacles.push_back(*surface);
  }
}

// From the origin, in legs of any length, some of them jumps.
TimedPath DrawPath(Random& random, const World& world) {
  const auto in_world = [&](const Vec3& v) { return Vec3{v.x, v.y, world.planar ? 0 : v.z}; };
  const double longest = random.OneOf({0.1, 1.0, 4.0});
  const double speed = random.LogUniform(2, 20);
  TimedPath path;
  Vec3 position;
  for (double time = 0, end = random.Uniform(1, 12); time < end;) {
    const double duration = longest * random.Uniform(0.1, 1);
    const Vec3 push = random.Chance(0.3) ? in_world(random.InBall(12)) : Vec3{};
    position = position + in_world(random.InBall(speed)) * duration;
    path.times.push_back(time += duration);
    path.positions.insert(path.positions.end(), {position.x, position.y, position.z});
    path.accelerations.insert(path.accelerations.end(), {push.x, push.y, push.z});
  }
  return path;
}

void AddMotion(Random& random, Scene& scene) {
  auto& [world, shooter, weapon, target, selection, skip_near_miss] = scene;
  const auto in_world = [&](const Vec3& v) { return Vec3{v.x, v.y, scene.world.planar ? 0 : v.z}; };
  const auto axis = [&] {
    return scene.world.planar ? Vec3{0, 0, random.Sign()} : random.Direction();
  };
  const int curve = random.Integer(0, 3);
  if (curve > 0) target.acceleration = {};
  if (curve == 1) target.turn_degrees_per_second = axis() * random.LogUniform(2, 200);
  if (curve > 1) target.path = DrawPath(random, world);
  shooter.hull_orientation = Turn(axis(), random.Uniform(1, 25));
  if (random.Chance(0.5)) {
    shooter.acceleration = in_world(random.InBall(0.5));
    shooter.hull_degrees_per_second = axis() * random.Uniform(0, 20);
    shooter.mount_offset = in_world(random.InBall(8));
  }
  if (random.Chance(0.5)) return;
  const bool from_above = world.planar && world.up;
  if (!world.planar || from_above) weapon.barrel_side_offset = random.Uniform(-0.8, 0.8);
  if (!from_above) weapon.barrel_up_offset = random.Uniform(-0.5, 0.5);
}

// Moves the target aside, so that the planted shot meets one of its parts.
void AddParts(Random& random, MixedScene& mixed) {
  const auto offset_within = [&](double radius) {
    const Vec3 offset = random.InBall(radius);
    return Vec3{offset.x, offset.y, mixed.scene.world.planar ? 0 : offset.z};
  };
  Aim& aim = mixed.aim;
  aim.hit_position = TargetAt(mixed.scene.target, aim.launch_time + aim.flight_time);
  const double radius = mixed.scene.target.radius;
  const bool any_part = radius > 0 && random.Chance(0.5);
  std::vector<Vec3> points(any_part ? random.OneOf({0, 0, 2}) : random.Integer(1, 4));
  for (Vec3& point : points) point = random.Chance(0.2) ? Vec3{} : offset_within(1.5);
  if (!any_part) aim.aim_point = random.Integer(0, static_cast<int>(points.size()) - 1);
  const Vec3 offset = aim.aim_point ? points[*aim.aim_point] : offset_within(0.8 * radius);
  mixed.scene = AtPoint(-offset, mixed.scene);
  mixed.scene.target.aim_points = points;
  mixed.scene.target.any_part = any_part;
}

enum class Emphasis { kNone, kClipped, kMoving, kBody };

// With `rockets` it may have any engine, and mostly has varying forces.
MixedScene Draw(Random& random, Emphasis emphasis, bool with_parts = false,
                std::optional<Rockets> rockets = {}) {
  std::optional<BodyWay> way;
  const bool clipped = emphasis == Emphasis::kClipped;
  const bool turret = !clipped && random.Chance(0.3);
  FlightModel model = DrawModel(random);
  while (clipped && !model.stepping) model = DrawModel(random);
  const bool varies = rockets && (!model.stepping || random.Chance(0.7));
  if (rockets && model.stepping) {
    model.stepping->integrator = varies ? AnyIntegrator(random) : Integrator::kHavok;
  }
  const bool capped = model.stepping && random.Chance(0.4);
  auto [scene, aim] = PlantShot(random, model, [&](PlantedScene& draw) {
    if (clipped) {
      draw.scene.weapon.projectile.max_speed = draw.aim.muzzle_speed * random.Uniform(1.02, 1.1);
      draw.scene.weapon.velocity_inheritance = 1;
      Vec3 run = draw.aim.direction + random.InBall(0.9);
      if (draw.scene.world.planar) run.z = 0;
      draw.scene.shooter.velocity = run * (draw.aim.muzzle_speed * random.Uniform(0.1, 0.4));
    } else if (capped) {
      draw.scene.weapon.projectile.max_speed = draw.aim.muzzle_speed * random.Uniform(1.02, 1.3);
      draw.scene.shooter.velocity = draw.scene.shooter.velocity * random.Uniform(1, 2);
    }
    if (varies) AddVaryingForces(random, *rockets, draw.scene);
    if (turret) {
      draw.scene.weapon.fire_delay = draw.aim.launch_time = random.LogUniform(0.05, 6);
      draw.scene.target.velocity = draw.scene.target.velocity * random.Uniform(1, 4);
    }
    if (emphasis == Emphasis::kMoving) AddMotion(random, draw.scene);
    if (emphasis == Emphasis::kBody) way = DrawBodyWay(random, draw.scene);
  });
  MixedScene mixed = {.scene = {}, .aim = aim, .rounded = random.Chance(0.4) && !way};
  const FlownShot shot(scene, aim);

  if (random.Chance(0.5)) {
    const bool permitted = random.Chance(0.85);
    AddLimits(random, aim.direction + (permitted ? Vec3{} : random.InBall(1.5)), scene,
              aim.launch_time);
    mixed.usable = permitted;
    // Rounding must move the hit by less than the tolerance.
    const bool exact_enough = !mixed.rounded || shot.path_length() > 60;
    if (permitted && exact_enough && !turret && random.Chance(clipped ? 0.8 : 0.3))
      TightenLimits(random, aim, scene);
  }
  if (turret) {
    AddReadyTurret(random, aim, scene);
    mixed.usable = mixed.usable && (!HasTurret(scene.weapon) || HasLongChance(scene, aim));
  }
  if (random.Chance(0.5)) {
    AddCover(random, {&aim, 1}, scene);
    mixed.roomy = random.Chance(0.5);
    if (random.Chance(0.8)) {
      ClearTheWay(aim, mixed.roomy ? 0.5 : 0.02, scene);
    } else {
      mixed.usable = false;
    }
  }
  if (random.Chance(0.3)) {
    AddSurfaces(random, aim, scene);
    mixed.roomy = false;
  }
  mixed.scene = mixed.rounded ? RoundedTo32Bits(scene) : scene;
  mixed.reworded = random.Chance(0.5);
  if (with_parts) AddParts(random, mixed);
  if (way) BuildBodyWay(*way, mixed);
  return mixed;
}

MixedScene DrawUntilFit(Random& random, Emphasis emphasis, bool with_parts,
                        std::optional<Rockets> rockets = {}) {
  while (true) {
    MixedScene mixed = Draw(random, emphasis, with_parts, rockets);
    // Its floor is often in the way, and a world without gravity has no bodies.
    if (emphasis == Emphasis::kBody &&
        (!mixed.body_height || (!mixed.usable && random.Chance(0.7))))
      continue;
    // Right above its pivot, a barrel with an offset has two aims, of which the solver gives one.
    const Weapon& weapon = mixed.scene.weapon;
    const double level = std::cos(OnHull(mixed.scene, mixed.aim).elevation_degrees * kDegree);
    const double aside = level * FlownShot(mixed.scene, mixed.aim).path_length();
    if (aside > 3 * std::hypot(weapon.barrel_side_offset, weapon.barrel_up_offset)) return mixed;
  }
}

MixedScene DrawAny(Random& random, std::optional<Rockets> rockets) {
  const Emphasis emphasis = random.OneOf(
      {Emphasis::kNone, Emphasis::kNone, Emphasis::kNone, Emphasis::kMoving, Emphasis::kBody});
  return DrawUntilFit(random, emphasis, random.Chance(0.1), rockets);
}

}  // namespace

std::string Describe(const MixedScene& mixed) {
  const Scene& scene = mixed.scene;
  Aim aim = mixed.aim;
  aim.hull_angles = OnHull(scene, aim);
  const Angles& present = scene.shooter.present_aim;
  std::string target = scene.target.any_part ? ", any part" : "";
  for (const Vec3& point : scene.target.aim_points) target += ", aim point " + Describe(point);
  if (mixed.body_height) target += ", a body of " + Describe(*mixed.body_height) + " radii";
  return Describe(InterceptAnswer{.aims = {aim}}) + target + ", present aim " +
         Describe(present.elevation_degrees) + " and " + Describe(present.yaw_degrees) + ", " +
         std::to_string(scene.world.obstacles.size()) + " obstacles" +
         (scene.world.ground_height ? ", ground" : "") + (mixed.rounded ? ", rounded" : "") +
         (mixed.reworded ? ", reworded" : "");
}

bool HasParts(const Target& target) { return target.any_part || !target.aim_points.empty(); }

bool HasTurret(const Weapon& weapon) {
  return weapon.elevation_degrees_per_second || weapon.yaw_degrees_per_second;
}

bool CanTurnTo(const Scene& scene, const Aim& aim) {
  return TurnTime(scene.weapon, scene.shooter.present_aim, OnHull(scene, aim)) <= aim.launch_time;
}

MixedScene DrawScene(Random& random) { return Draw(random, Emphasis::kNone); }

MixedScene DrawMovingScene(Random& random) {
  return DrawUntilFit(random, Emphasis::kMoving, false);
}

MixedScene DrawBodyScene(Random& random) { return DrawUntilFit(random, Emphasis::kBody, false); }

MixedScene DrawPartScene(Random& random) {
  return DrawUntilFit(
      random, random.OneOf({Emphasis::kNone, Emphasis::kNone, Emphasis::kMoving, Emphasis::kBody}),
      true);
}

MixedScene DrawRocketScene(Random& random) { return DrawAny(random, Rockets::kSome); }

MixedScene DrawSpinScene(Random& random) { return DrawAny(random, Rockets::kNone); }

MixedScene DrawAnyScene(Random& random) {
  return DrawAny(random, random.Chance(0.25) ? std::optional(Rockets::kSome) : std::nullopt);
}

MixedScene DrawClippedScene(Random& random) { return Draw(random, Emphasis::kClipped); }

MixedScene DrawApproach(Random& random) {
  MixedScene mixed = DrawScene(random);
  auto& [world, shooter, weapon, target, selection, skip_near_miss] = mixed.scene;
  const Compass compass(world);
  Vec3 way = compass.DirectionOf({0, random.Uniform(-180, 180)});
  if (world.planar) way = {random.Sign(), 0, 0};
  weapon.muzzle_speed *= 0.5;
  const double range = std::pow(weapon.muzzle_speed * weapon.charge, 2) /
                       std::max(5.0, Length(world.gravity.value_or(Vec3{})));
  target.velocity = shooter.velocity - way * random.Uniform(2, 10);
  target.position = shooter.position + way * (range * random.Uniform(1, 2) + 10);
  AddTurret(random, mixed.scene);
  mixed.usable = false;
  return mixed;
}

}  // namespace vorhalt::test
