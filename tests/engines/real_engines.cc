#include "tests/engines/real_engines.h"

#include <box2d/box2d.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <string_view>

#include "tests/engines/scripted_engines.h"
#include "tests/support/reference_flight.h"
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
  const int steps = shot.world.stepping.value().steps_per_frame.value_or(1);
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
  const int steps = shot.world.stepping.value().steps_per_frame.value_or(1);
  const float step_time = Single(shot.world.stepping.value().frame_time.value() / steps);
  for (int step = 0; step < frames * steps; ++step) {
    body->ApplyForceToCenter(ToBox2d(DragForce(shot, FromBox2d(body->GetLinearVelocity()))), true);
    world.Step(step_time, 8, 3);
    path.push_back(FromBox2d(body->GetPosition()));
  }
  return path;
}

}  // namespace

std::vector<EnginePath> FlyIn(Integrator engine, const std::vector<FiredShot>& shots) {
#ifdef VORHALT_ENGINE_SCRIPTS
  if (engine != Integrator::kBullet && engine != Integrator::kBox2dV2) {
    return FlyByScript(engine, shots);
  }
#endif
  std::vector<EnginePath> paths;
  for (const auto& [request, aim, seconds] : shots) {
    const Stepping& stepping = request.world.stepping.value();
    const int frames = static_cast<int>(std::ceil(seconds / stepping.frame_time.value()));
    const int steps = stepping.steps_per_frame.value_or(1);
    paths.push_back({*stepping.frame_time / steps, engine == Integrator::kBullet
                                                       ? FlyInBullet(request, aim, frames)
                                                       : FlyInBox2d(request, aim, frames)});
    EXPECT_EQ(paths.back().points.size(), static_cast<std::size_t>(frames * steps + 1));
  }
  return paths;
}

std::vector<Integrator> RealEngines() {
  std::vector<Integrator> engines = {Integrator::kBullet, Integrator::kBox2dV2};
#ifdef VORHALT_ENGINE_SCRIPTS
  engines.insert(engines.end(), {Integrator::kJolt, Integrator::kRapier, Integrator::kHavok});
  if (std::getenv("VORHALT_GODOT") != nullptr) {
    engines.insert(engines.end(), {Integrator::kGodot, Integrator::kGodotJolt});
  }
#endif
  return engines;
}

void InRealEngine::SetUp() {
  const bool under_node = GetParam() == Integrator::kJolt || GetParam() == Integrator::kRapier ||
                          GetParam() == Integrator::kHavok;
  if (!under_node || std::filesystem::exists(VORHALT_NODE_MODULES)) return;
  const char* ci = std::getenv("CI");
  ASSERT_FALSE(ci != nullptr && std::string_view(ci) == "true") << "CI needs the npm packages";
  GTEST_SKIP() << "its npm package is missing; ./dev test installs it";
}

std::string EngineName(const testing::TestParamInfo<Integrator>& test) {
  return std::string(IntegratorName(test.param));
}

Miss MissOf(const FiredShot& shot, const EnginePath& path) {
  const auto from_target = [&](std::size_t i) {
    const double time = shot.aim.launch_time + static_cast<double>(i) * path.interval;
    return path.points[i] - TargetAt(shot.request.target, time);
  };
  constexpr double kNever = std::numeric_limits<double>::infinity();
  Miss miss = {kNever, kNever};
  for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
    const Vec3 start = from_target(i);
    const Vec3 move = from_target(i + 1) - start;
    const double nearest = std::clamp(-Dot(start, move) / Dot(move, move), 0.0, 1.0);
    miss.closest = std::min(miss.closest, Length(start + move * nearest));
    const double share = shot.aim.flight_time / path.interval - static_cast<double>(i);
    if (share >= 0 && share < 1) miss.on_time = Length(start + move * share);
    miss.path_length += Distance(path.points[i], path.points[i + 1]) * std::clamp(share, 0.0, 1.0);
  }
  return miss;
}

}  // namespace vorhalt::test
