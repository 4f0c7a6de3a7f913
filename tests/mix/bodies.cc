#include "tests/mix/bodies.h"

#include <algorithm>
#include <cmath>

#include "tests/level/reference_turret.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// The shortest turn from one unit vector to another. `half_turn` is the axis for opposite ones.
Quaternion TurnBetween(const Vec3& from, const Vec3& to, const Vec3& half_turn) {
  const Vec3 axis = Cross(from, to);
  return Turn(Length(axis) > 1e-9 ? axis : half_turn,
              std::atan2(Length(axis), Dot(from, to)) / kDegree);
}

// A box with its x along `along` and its y along `over`. In a planar world it turns about z alone.
Box BoxAlong(const Vec3& center, const Vec3& half, const Vec3& along, const Vec3& over,
             bool planar) {
  const Quaternion first = TurnBetween({1, 0, 0}, along, {0, 0, 1});
  if (planar) return {center, {half.x, half.y, 0}, first};
  return {center, half, Product(TurnBetween(Rotate(first, {0, 1, 0}), over, along), first)};
}

}  // namespace

std::optional<BodyWay> DrawBodyWay(Random& random, Scene& scene) {
  const World& world = scene.world;
  const Vec3 gravity = world.gravity.value_or(Vec3{});
  if (gravity == Vec3{}) return std::nullopt;
  const Compass compass(world);
  const Vec3 ahead = world.planar ? Vec3{random.Sign(), 0, 0}
                                  : compass.DirectionOf({0, random.Uniform(-180, 180)});
  const bool on_ground = random.Chance(0.3);
  const double slope = on_ground || random.Chance(0.3) ? 0 : random.Uniform(-0.8, 0.8);
  const Vec3 run = (ahead + compass.up * slope) * random.Uniform(1, 8);

  Target& target = scene.target;
  target = {.radius = random.Uniform(0.2, 0.6)};
  TimedPath& path = target.path.emplace();
  const auto add = [&](double time, const Vec3& position, const Vec3& acceleration) {
    path.times.push_back(time);
    path.positions.insert(path.positions.end(), {position.x, position.y, position.z});
    path.accelerations.insert(path.accelerations.end(),
                              {acceleration.x, acceleration.y, acceleration.z});
  };
  // Over its place on the floor, the centre is at drop + climb t - g t^2 / 2.
  const double drop = random.Chance(0.3) ? random.Uniform(0.5, 6) : 0;
  // Downhill too, only a body that rises has jumped.
  const double climb =
      random.Chance(0.6) ? random.Uniform(2, 8) + std::max(0.0, -Dot(run, compass.up)) : 0;
  const double pull = Length(gravity);
  const double landing = (climb + std::sqrt(climb * climb + 2 * pull * drop)) / pull;
  const auto on_floor = [&](double time) { return run * time - compass.up * drop; };
  if (landing > 0) add(landing, on_floor(landing), gravity);
  const double stop = landing + random.Uniform(0.3, 6);
  add(stop, on_floor(stop), {});

  BodyWay way = {random.Chance(0.15) ? 0 : random.Uniform(1, 3)};
  const double height = way.standing_height * target.radius;
  const double thickness = random.OneOf({0.0, 0.3});
  way.boxes = {BoxAlong(on_floor(stop) + ahead * (target.radius + thickness), {thickness, 2, 1.5},
                        ahead, compass.up, world.planar)};
  if (on_ground) {
    way.ground_height = -drop - height;
  } else {
    const Vec3 normal = Unit(compass.up - ahead * slope);
    way.boxes.push_back(BoxAlong(on_floor(stop / 2) - compass.up * height - normal * 0.3,
                                 {Length(run) * stop / 2 + 2, 0.3, 1.5}, Unit(run), normal,
                                 world.planar));
  }
  return way;
}

void BuildBodyWay(const BodyWay& way, MixedScene& mixed) {
  Scene& scene = mixed.scene;
  World& world = scene.world;
  const Target& target = scene.target;
  const Vec3 up = Compass(world).up;
  const FlownShot shot(scene, mixed.aim);
  const double stop = target.path.value_or(TimedPath{}).times.back();
  const auto is_near_the_way = [&](std::optional<int> obstacle) {
    for (double time = 0; time < stop + 1;) {
      const double gap = shot.Gap(obstacle, TargetAt(target, time), 0);
      if (gap < way.standing_height * target.radius + 1) return true;
      // No body here is faster than 40 m/s.
      time += 0.01;
    }
    return false;
  };
  // AddCover puts own bodies first, so their indices stay.
  for (int index = static_cast<int>(world.obstacles.size()) - 1; index >= 0; --index) {
    const bool is_own = index == scene.shooter.own_obstacle || index == target.own_obstacle;
    if (!is_own && world.obstacles[index].velocity == Vec3{} && is_near_the_way(index))
      world.obstacles.erase(world.obstacles.begin() + index);
  }
  if (world.ground_height && is_near_the_way(std::nullopt)) world.ground_height.reset();

  // The planted shot is judged against the new cover alone.
  Scene added = scene;
  added.world.obstacles.clear();
  added.world.ground_height.reset();
  added.shooter.own_obstacle = added.target.own_obstacle = std::nullopt;
  if (way.ground_height)
    world.ground_height = added.world.ground_height = Dot(target.position, up) + *way.ground_height;
  for (Box box : way.boxes) {
    box.center = box.center + target.position;
    world.obstacles.push_back(added.world.obstacles.emplace_back(Obstacle{box}));
  }
  const FlownShot planted(added, mixed.aim);
  mixed.usable = mixed.usable && !planted.FirstContact(mixed.aim.flight_time, 0.02);
  mixed.roomy = mixed.roomy && !planted.FirstContact(mixed.aim.flight_time, 0.5);
  mixed.body_height = way.standing_height;
}

Target BodyOn(Target target, double height_in_radii) {
  const TimedPath path = target.path.value_or(TimedPath{});
  const auto first = [](const std::vector<double>& list) {
    return Vec3{list.at(0), list.at(1), list.at(2)};
  };
  const double time = path.times.at(0);
  target.velocity =
      (first(path.positions) - target.position) / time - first(path.accelerations) * (time / 2);
  target.path.reset();
  target.standing_height = height_in_radii * target.radius;
  return target;
}

}  // namespace vorhalt::test
