// Bullet's own swept tests, step by step along the flight, agree on what is struck first.
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "tests/level/level_test.h"

namespace vorhalt::test {
namespace {

// Bullet's casts stop within a millimetre or so of a surface.
constexpr double kBulletSlack = 0.005;

btVector3 ToBullet(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

btTransform At(const btVector3& origin) { return btTransform(btQuaternion::getIdentity(), origin); }

struct Body {
  std::unique_ptr<btCollisionShape> shape;
  btTransform pose;
  Vec3 velocity;
};

// Terrain has Y up, its columns along X and its rows along Z. Bullet keeps a pointer to the
// heights.
Body BodyOf(const Obstacle& obstacle) {
  Body body = {nullptr, btTransform::getIdentity(), obstacle.velocity};
  if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
    body.shape = std::make_unique<btSphereShape>(sphere->radius);
    body.pose = At(ToBullet(sphere->center));
  } else if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
    body.shape = std::make_unique<btBoxShape>(ToBullet(box->half_extents));
    body.shape->setMargin(0);
    const Quaternion& turn = box->rotation;
    body.pose = btTransform(btQuaternion(turn.x, turn.y, turn.z, turn.w), ToBullet(box->center));
  } else if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    const Vec3 axis = capsule->end - capsule->start;
    body.shape = std::make_unique<btCapsuleShape>(capsule->radius, Length(axis));
    body.pose = btTransform(shortestArcQuat({0, 1, 0}, ToBullet(Unit(axis))),
                            ToBullet(capsule->start + axis / 2));
  } else {
    const auto& field = std::get<HeightField>(obstacle.shape);
    const int rows = static_cast<int>(field.heights.size()) / field.columns;
    body.shape = std::make_unique<btHeightfieldTerrainShape>(
        field.columns, rows, field.heights.data(), -100.0, 100.0, 1, !field.flip_diagonals);
    body.shape->setLocalScaling({field.column_step.x, 1, field.row_step.z});
    body.pose = At(ToBullet(field.origin + field.column_step * ((field.columns - 1) / 2.0) +
                            field.row_step * ((rows - 1) / 2.0)));
  }
  return body;
}

// The share of a step after which the body is struck, or 1.
double Sweep(const Body& body, const Vec3& from, const Vec3& to, double radius, double slack) {
  btCollisionObject object;
  object.setCollisionShape(body.shape.get());
  btVector3 centre;
  btScalar reach = 0;
  body.shape->getBoundingSphere(centre, reach);
  if (body.pose(centre).distance(ToBullet(from)) > reach + radius + Distance(from, to) + 1)
    return 1;
  const btSphereShape ball(radius + slack);
  btCollisionWorld::ClosestConvexResultCallback cast(ToBullet(from), ToBullet(to));
  btCollisionWorld::objectQuerySingle(&ball, At(ToBullet(from)), At(ToBullet(to)), &object,
                                      body.shape.get(), body.pose, cast, 0);
  return cast.m_closestHitFraction;
}

// With all shapes grown by `slack`. Each body is swept in its own frame, in which it rests.
std::optional<Contact> BulletsFirstContact(const Scene& scene, const Aim& aim, double slack) {
  std::vector<Body> bodies;
  bodies.reserve(scene.world.obstacles.size());
  for (const Obstacle& obstacle : scene.world.obstacles) bodies.push_back(BodyOf(obstacle));
  const std::vector<FlightState> steps = FlownShot(scene, aim).flight().Polyline();
  for (std::size_t step = 1; step < steps.size(); ++step) {
    const FlightState& from = steps[step - 1];
    const FlightState& to = steps[step];
    std::optional<Contact> first;
    for (int index = 0; index < static_cast<int>(bodies.size()); ++index) {
      const Body& body = bodies[index];
      const double share =
          Sweep(body, from.position - body.velocity * (aim.launch_time + from.time),
                to.position - body.velocity * (aim.launch_time + to.time),
                scene.weapon.projectile.radius, slack);
      const double time = from.time + share * (to.time - from.time);
      if (share < 1 && (!first || time < first->time)) first = Contact{time, index};
    }
    if (first) return first;
  }
  return std::nullopt;
}

// A shot over hills and through a crowd of solids, none of which touches the muzzle.
PlantedScene ShotInALevel(Random& random) {
  Scene scene = SceneOnEarth(random.Uniform(15, 40), {0, 1000, 0});
  scene.world.stepping = Stepping{Integrator::kBullet};
  scene.weapon.projectile = {.radius = random.Uniform(0.05, 0.5), .max_flight_time = 3};
  const Aim aim = {.direction = CannonDirection(random.Uniform(0, 40), random.Uniform(-180, 180)),
                   .flight_time = 3,
                   .muzzle_speed = scene.weapon.muzzle_speed,
                   .launch_time = random.Uniform(0, 1)};
  AddCover(random, {&aim, 1}, scene);
  scene.world.ground_height.reset();
  scene.shooter.own_obstacle = scene.target.own_obstacle = std::nullopt;
  const FlownShot shot(scene, aim);
  std::erase_if(scene.world.obstacles, [&](const Obstacle& obstacle) {
    return std::holds_alternative<HeightField>(obstacle.shape) ||
           shot.ContactWith(obstacle, 0, 0.1);
  });
  HeightField hills = {{-131, 0, -127}, {10, 0, 0}, {0, 0, 8}, 27, {}, random.Chance(0.5)};
  while (hills.heights.size() < 27UL * 33) hills.heights.push_back(random.Uniform(-9, -1));
  scene.world.obstacles.push_back({hills});
  return {scene, aim};
}

TEST(BulletsSweep, AgreesOnWhatIsStruckFirstAndWhen) {
  Random random("BulletsSweep");
  const int shots = ShotCount(400, 20'000);
  // By Obstacle::shape's index, with 0 for a flight that strikes nothing.
  std::vector<int> struck(std::variant_size_v<decltype(Obstacle::shape)>);
  int grazes = 0;
  for (int shot = 0; shot < shots; ++shot) {
    SCOPED_TRACE(shot);
    const auto [scene, aim] = ShotInALevel(random);
    const Contact none = {aim.flight_time};
    const Contact soonest = BulletsFirstContact(scene, aim, kBulletSlack).value_or(none);
    const Contact latest = BulletsFirstContact(scene, aim, -kBulletSlack).value_or(none);
    const Trajectory flight = Simulated(ReplayOf(scene, aim));
    EXPECT_GE(flight.end.time, soonest.time);
    EXPECT_LE(flight.end.time, latest.time);
    if (soonest.obstacle != latest.obstacle) {
      ++grazes;
      continue;
    }
    EXPECT_EQ(flight.impact.value_or(Impact{}).obstacle, latest.obstacle);
    ++struck[latest.obstacle ? scene.world.obstacles[*latest.obstacle].shape.index() : 0];
  }
  EXPECT_LT(grazes, shots / 50);
  EXPECT_GT(*std::min_element(struck.begin(), struck.end()), shots / 50);
}

}  // namespace
}  // namespace vorhalt::test
