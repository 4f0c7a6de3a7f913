#include "client/examples/arena/physics.h"

#include <btBulletDynamicsCommon.h>

#include <utility>

namespace vorhalt::arena {
namespace {

// Collision groups. Shots strike solids, and nothing else collides.
constexpr int kShots = 1;
constexpr int kTargets = 2;
constexpr int kScenic = 4;
constexpr int kSolids = kTargets | kScenic;

struct EngineParts {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
};

btIndexedMesh ViewOf(const Mesh& mesh) {
  btIndexedMesh view;
  view.m_numTriangles = static_cast<int>(mesh.triangles.size() / 3);
  view.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(mesh.triangles.data());
  view.m_triangleIndexStride = 3 * sizeof(mesh.triangles[0]);
  view.m_numVertices = static_cast<int>(mesh.vertices.size() / 3);
  view.m_vertexBase = reinterpret_cast<const unsigned char*>(mesh.vertices.data());
  view.m_vertexStride = 3 * sizeof(mesh.vertices[0]);
  return view;
}

struct MeshParts {
  explicit MeshParts(const Mesh& mesh) { arrays.addIndexedMesh(ViewOf(mesh)); }

  btTriangleIndexVertexArray arrays;
};

// It reads the mesh's own arrays, which must outlive it.
class MeshShape : private MeshParts, public btBvhTriangleMeshShape {
 public:
  explicit MeshShape(const Mesh& mesh)
      : MeshParts(mesh), btBvhTriangleMeshShape(&arrays, /*useQuantizedAabbCompression=*/true) {}
};

}  // namespace

class Physics::Engine : private EngineParts, public btDiscreteDynamicsWorld {
 public:
  Engine() : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration) {}

  // Whether this manifold comes from continuous collision detection: the sweep of a shot over the
  // last step met the other body. A shell covers more than a target's width in one step.
  bool IsSwept(btPersistentManifold* manifold) const {
    return m_predictiveManifolds.findLinearSearch2(manifold) >= 0;
  }
};

// It is in the world for as long as it exists.
class Physics::Body {
 public:
  Body(Engine& engine, int number, std::unique_ptr<btCollisionShape> shape, const Vec3& position,
       int group, double mass = 0)
      : engine_(engine),
        shape_(std::move(shape)),
        rigid_(static_cast<btScalar>(mass), nullptr, shape_.get()) {
    rigid_.getWorldTransform().setOrigin(ToBullet(position));
    rigid_.setUserIndex(number);
    engine_.addRigidBody(&rigid_, group, group == kShots ? kSolids : kShots);
  }
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body() { engine_.removeRigidBody(&rigid_); }

  btRigidBody& rigid() { return rigid_; }

 private:
  Engine& engine_;
  const std::unique_ptr<btCollisionShape> shape_;
  btRigidBody rigid_;
};

class Physics::ShotBody : public Body {
 public:
  ShotBody(Engine& engine, int number, const Projectile& projectile, const Vec3& position,
           const Vec3& aim)
      : Body(engine, number, std::make_unique<btSphereShape>(projectile.radius), position, kShots,
             projectile.mass),
        projectile_(projectile),
        aim_(ToBullet(aim)) {}

  // The game's own part, since Bullet has neither drag nor motors.
  void BeginStep() {
    start_ = rigid().getWorldTransform().getOrigin();
    const btVector3 air = ToBullet(kWind) - rigid().getLinearVelocity();
    rigid().applyCentralForce(static_cast<btScalar>(projectile_.drag_factor) * air.length() * air);
    const std::optional<Motor>& motor = projectile_.motor;
    if (motor && steps_ * kTickTime < motor->burn_time.value_or(kMaxTime)) {
      rigid().applyCentralForce(aim_ *
                                static_cast<btScalar>(projectile_.mass * motor->acceleration));
    }
    ++steps_;
  }

  // Where it was before the last step.
  const btVector3& start() const { return start_; }

 private:
  const Projectile& projectile_;
  const btVector3 aim_;
  btVector3 start_ = {0, 0, 0};
  int steps_ = 0;
};

Physics::Physics() : engine_(std::make_unique<Engine>()) {
  engine_->setGravity(ToBullet(kGravity));
  const auto add = [&](std::unique_ptr<btCollisionShape> shape, const Vec3& position) {
    scenery_.push_back(
        std::make_unique<Body>(*engine_, kScenery, std::move(shape), position, kScenic));
  };
  add(std::make_unique<btBoxShape>(btVector3(400, 10, 400)), {0, -10, 0});
  for (const Mesh& mesh : TheLevel().meshes) add(std::make_unique<MeshShape>(mesh), mesh.origin);
}

Physics::~Physics() = default;

void Physics::AddTarget(double radius) {
  targets_.push_back(std::make_unique<Body>(
      *engine_, targets_.size(), std::make_unique<btSphereShape>(radius), Vec3{}, kTargets));
  targets_.back()->rigid().setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
}

void Physics::MoveTarget(int target, const btVector3& position) {
  btRigidBody& body = targets_[target]->rigid();
  body.getWorldTransform().setOrigin(position);
  engine_->updateSingleAabb(&body);
}

void Physics::AddShot(int shot, const Projectile& projectile, const Vec3& position,
                      const Vec3& velocity, const Vec3& aim) {
  shots_[shot] = std::make_unique<ShotBody>(*engine_, shot, projectile, position, aim);
  btRigidBody& body = shots_[shot]->rigid();
  body.setLinearVelocity(ToBullet(velocity));
  body.setCcdMotionThreshold(static_cast<btScalar>(projectile.radius));
  body.setCcdSweptSphereRadius(static_cast<btScalar>(projectile.radius));
}

void Physics::RemoveShot(int shot) { shots_.erase(shot); }

btVector3 Physics::ShotPosition(int shot) const {
  return shots_.at(shot)->rigid().getWorldTransform().getOrigin();
}

std::map<int, Contact> Physics::Step() {
  for (const auto& [shot, body] : shots_) body->BeginStep();
  engine_->stepSimulation(static_cast<btScalar>(kTickTime), /*maxSubSteps=*/0);

  std::map<int, Contact> contacts;
  btDispatcher& dispatcher = *engine_->getDispatcher();
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    btPersistentManifold* manifold = dispatcher.getManifoldByIndexInternal(i);
    const btCollisionObject* shot = manifold->getBody0();
    const btCollisionObject* solid = manifold->getBody1();
    if (shot->isStaticOrKinematicObject()) std::swap(shot, solid);
    for (int j = 0; j < manifold->getNumContacts(); ++j) {
      const btManifoldPoint& point = manifold->getContactPoint(j);
      const int number = shot->getUserIndex();
      // An overlap is from the start of the step, and so comes before what the sweep met.
      if (engine_->IsSwept(manifold)) {
        contacts.emplace(number, Contact{solid->getUserIndex(), point.getPositionWorldOnB()});
      } else if (point.getDistance() <= 0) {
        contacts[number] = {solid->getUserIndex(), shots_.at(number)->start()};
      }
    }
  }
  return contacts;
}

std::optional<Strike> Physics::Sweep(const btVector3& from, const btVector3& to,
                                     double radius) const {
  const btSphereShape ball(static_cast<btScalar>(radius));
  const auto at = [](const btVector3& center) {
    return btTransform(btQuaternion::getIdentity(), center);
  };
  btCollisionWorld::ClosestConvexResultCallback first(from, to);
  first.m_collisionFilterGroup = kShots;
  first.m_collisionFilterMask = kScenic;
  engine_->convexSweepTest(&ball, at(from), at(to), first);
  if (!first.hasHit()) return std::nullopt;
  return Strike{from.lerp(to, first.m_closestHitFraction), first.m_hitNormalWorld};
}

bool Physics::IsInSight(const btVector3& from, const btVector3& to) const {
  btCollisionWorld::ClosestRayResultCallback first(from, to);
  first.m_collisionFilterGroup = kShots;
  first.m_collisionFilterMask = kScenic;
  engine_->rayTest(from, to, first);
  return !first.hasHit();
}

}  // namespace vorhalt::arena
