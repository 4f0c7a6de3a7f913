// The throws of SolveBounce for a rigid ball, flown in Bullet.
#include <btBulletDynamicsCommon.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

#include "tests/bounce/bounce_test.h"
#include "tests/support/percentile.h"

namespace vorhalt::test {
namespace {

btScalar Single(double value) { return static_cast<btScalar>(value); }
btVector3 ToBullet(const Vec3& v) { return {Single(v.x), Single(v.y), Single(v.z)}; }

// Where the ball is when its fuse ends. Bullet multiplies the restitutions and the frictions of two
// bodies, so the room has 1 for both.
Vec3 BurstInBullet(const BounceRequest& request, const Aim& aim, bool splits_all) {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  std::deque<btBoxShape> shapes;
  std::deque<btRigidBody> bodies;
  const Projectile& projectile = request.weapon.projectile;
  btSphereShape sphere(Single(projectile.radius));
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.setGravity(ToBullet(kEarthGravity));
  // By default it pushes a ball out of an overlap of less than 4 cm by adding to its speed.
  if (splits_all) world.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
  for (const Obstacle& obstacle : request.world.obstacles) {
    const auto& [center, half, turn] = std::get<Box>(obstacle.shape);
    btBoxShape& shape = shapes.emplace_back(ToBullet(half));
    shape.setMargin(1e-3F);
    btRigidBody& wall = bodies.emplace_back(0, nullptr, &shape);
    wall.setWorldTransform(btTransform(
        {Single(turn.x), Single(turn.y), Single(turn.z), Single(turn.w)}, ToBullet(center)));
    wall.setRestitution(1);
    wall.setFriction(1);
    world.addRigidBody(&wall);
  }
  btVector3 inertia;
  sphere.calculateLocalInertia(1, inertia);
  btRigidBody& ball = bodies.emplace_back(1, nullptr, &sphere, inertia);
  ball.setWorldTransform(btTransform(btQuaternion::getIdentity(), ToBullet(aim.launch_position)));
  ball.setLinearVelocity(ToBullet(aim.launch_velocity));
  ball.setRestitution(Single(projectile.bounce.value().restitution));
  ball.setFriction(Single(projectile.bounce.value().friction));
  world.addRigidBody(&ball);
  const double step = request.world.stepping.value().frame_time.value();
  for (long left = std::lround(aim.flight_time / step); left > 0; --left)
    world.stepSimulation(Single(step), 0);
  const btVector3& end = ball.getWorldTransform().getOrigin();
  return {end.x(), end.y(), end.z()};
}

struct Rate {
  int hertz;
  bool splits_all;
  // A little below the share of docs/bounces.md, for the fewer throws of a quick run.
  double least_share;

  friend std::ostream& operator<<(std::ostream& out, const Rate& rate) {
    return out << rate.hertz << (rate.splits_all ? "Split" : "Default");
  }
};

class RigidBallInBullet : public testing::TestWithParam<Rate> {};

TEST_P(RigidBallInBullet, MostlyBurstsWithinReach) {
  Random random("Bullet");
  const auto as_in_bullet = [](BounceRequest& request) {
    request.world.stepping = Stepping{Integrator::kBullet, 1.0 / GetParam().hertz};
    request.weapon.projectile.radius = 0.1;
    request.weapon.projectile.bounce.value().model = kRigid;
  };
  std::vector<double> errors;
  double within = 0;
  while (std::ssize(errors) < ShotCount(50, 500)) {
    for (const Planted& planted : PlantGrenades(ClosedRoom(random), 5, random, as_in_bullet)) {
      const BounceAnswer answer = ValueOf(SolveBounce(planted.request));
      if (!answer.aim) continue;
      const Vec3 burst = BurstInBullet(planted.request, *answer.aim, GetParam().splits_all);
      errors.push_back(Distance(burst, answer.aim->hit_position));
      within += Distance(burst, planted.request.target.position) <= 1 ? 1 : 0;
    }
  }
  const double share = within / static_cast<double>(errors.size());
  std::printf("%d Hz: %.1f%% burst within reach; off by %.2f m at the median, %.2f m at p90\n",
              GetParam().hertz, 100 * share, Percentile(errors, 50), Percentile(errors, 90));
  EXPECT_GE(share, GetParam().least_share);
}

INSTANTIATE_TEST_SUITE_P(Rates, RigidBallInBullet,
                         testing::Values(Rate{60, false, 0.8}, Rate{60, true, 0.8},
                                         Rate{240, true, 0.85}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
