#include "tests/engines/real_engines.h"

#include <box2d/box2d.h>
#include <btBulletDynamicsCommon.h>

#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// The game's own part: neither engine has drag.
Vec3 DragForce(const InterceptRequest& shot, const Vec3& velocity) {
  const Vec3 air = shot.world.wind - velocity;
  return shot.weapon.projectile.drag_factor * Length(air) * air;
}

float Single(double value) { return static_cast<float>(value); }

btVector3 ToBullet(const Vec3& v) { return {Single(v.x), Single(v.y), Single(v.z)}; }
Vec3 FromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
b2Vec2 ToBox2d(const Vec3& v) { return {Single(v.x), Single(v.y)}; }
Vec3 FromBox2d(const b2Vec2& v) { return {v.x, v.y, 0}; }

void RecordBulletStep(btDynamicsWorld* world, btScalar /*step*/) {
  static_cast<std::vector<Vec3>*>(world->getWorldUserInfo())
      ->push_back(FromBullet(world->getCollisionObjectArray()[0]->getWorldTransform().getOrigin()));
}

}  // namespace

std::vector<Vec3> FlyInBullet(const InterceptRequest& shot, const Aim& aim, int frames) {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.setGravity(ToBullet(shot.world.gravity.value()));

  const Projectile& projectile = shot.weapon.projectile;
  btSphereShape shape(0.1F);
  btRigidBody::btRigidBodyConstructionInfo info(Single(projectile.mass), nullptr, &shape);
  info.m_startWorldTransform.setOrigin(ToBullet(aim.launch_position));
  if (projectile.linear_damping) info.m_linearDamping = Single(*projectile.linear_damping);
  btRigidBody body(info);
  body.setLinearVelocity(ToBullet(aim.launch_velocity));
  world.addRigidBody(&body);

  std::vector<Vec3> path = {aim.launch_position};
  world.setInternalTickCallback(RecordBulletStep, &path);
  const float frame_time = Single(shot.world.stepping.value().frame_time.value());
  const int steps = shot.world.stepping.value().steps_per_frame.value();
  for (int frame = 0; frame < frames; ++frame) {
    body.applyCentralForce(ToBullet(DragForce(shot, FromBullet(body.getLinearVelocity()))));
    world.stepSimulation(frame_time, steps, frame_time / Single(steps));
  }
  world.removeRigidBody(&body);
  return path;
}

std::vector<Vec3> FlyInBox2d(const InterceptRequest& shot, const Aim& aim, int frames) {
  b2World world(ToBox2d(shot.world.gravity.value()));
  const Projectile& projectile = shot.weapon.projectile;
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  definition.position = ToBox2d(aim.launch_position);
  definition.linearVelocity = ToBox2d(aim.launch_velocity);
  if (projectile.linear_damping) definition.linearDamping = Single(*projectile.linear_damping);
  b2Body* body = world.CreateBody(&definition);
  const b2MassData mass = {Single(projectile.mass), {0, 0}, 0};
  body->SetMassData(&mass);

  std::vector<Vec3> path = {aim.launch_position};
  const int steps = shot.world.stepping.value().steps_per_frame.value();
  const float step_time = Single(shot.world.stepping.value().frame_time.value() / steps);
  for (int step = 0; step < frames * steps; ++step) {
    body->ApplyForceToCenter(ToBox2d(DragForce(shot, FromBox2d(body->GetLinearVelocity()))), true);
    world.Step(step_time, 8, 3);
    path.push_back(FromBox2d(body->GetPosition()));
  }
  return path;
}

}  // namespace vorhalt::test
