#include "tests/mesh/bullet_mesh.h"

#include <btBulletCollisionCommon.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"

namespace vorhalt::test {
namespace {

// Seconds. Under 2 g, a chord of this duration is within 1 mm of its curve.
constexpr double kChordTime = 0.02;

btVector3 ToBullet(const Vec3& v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

btTransform At(const Vec3& origin) {
  return btTransform(btMatrix3x3::getIdentity(), ToBullet(origin));
}

// When a ball along the path first strikes the mesh, or else the path's end.
double EndOf(const std::vector<FlightState>& path, const BulletMesh& mesh, double radius) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (const auto share = mesh.Sweep(path[i - 1].position, path[i].position, radius)) {
      return path[i - 1].time + *share * (path[i].time - path[i - 1].time);
    }
  }
  return path.back().time;
}

std::string FaultOfFlight(const Level& level, const BulletMesh& mesh, const InterceptRequest& shot,
                          const Aim& aim, const std::optional<Impact>& impact, double slack) {
  const ReferenceFlight flight(shot.world, shot.weapon.projectile,
                               LaunchOf(shot.shooter, shot.weapon, aim.direction), aim.flight_time);
  const double tolerance = 2 * kAimTolerance * flight.PathLength(aim.flight_time);
  const double miss = Distance(flight.PositionAt(aim.flight_time), shot.target.position);
  if (miss > tolerance) return "an aim misses by " + Describe(miss);

  const auto path = flight.Polyline(static_cast<int>(aim.flight_time / kChordTime) + 1);
  const double radius = shot.weapon.projectile.radius;
  const double soonest = EndOf(path, mesh, radius + slack);
  const double latest = EndOf(path, mesh, radius - slack);
  const double end = impact ? impact->time : path.back().time;
  if (end < soonest || end > latest) {
    return "a flight of " + Describe(aim.flight_time) + " s ends at " + Describe(end) +
           ", but in Bullet from " + Describe(soonest) + " to " + Describe(latest);
  }
  if (!impact) return "";
  const Facet named = FacetOf(level, impact->level_mesh.value(), impact->triangle.value());
  const Vec3 center = flight.PositionAt(end);
  if (std::abs(named.DistanceTo(center) - radius) > tolerance ||
      named.DistanceTo(impact->point) > tolerance ||
      Distance(impact->point + impact->normal * radius, center) > tolerance) {
    return "at " + Describe(end) + " the ball does not touch the named triangle at the named point";
  }
  return "";
}

}  // namespace

struct BulletMesh::Parts {
  btTriangleMesh triangles;
  std::optional<btBvhTriangleMeshShape> shape;
  btCollisionObject object;
};

BulletMesh::BulletMesh(const Soup& soup) : parts_(std::make_unique<Parts>()) {
  for (const Facet& facet : soup.facets()) {
    const auto& [a, b, c] = facet.corners;
    parts_->triangles.addTriangle(ToBullet(a), ToBullet(b), ToBullet(c));
  }
  parts_->object.setCollisionShape(
      &parts_->shape.emplace(&parts_->triangles, /*useQuantizedAabbCompression=*/true));
}

BulletMesh::~BulletMesh() = default;

// It asks the mesh itself, which spares Bullet the broad phase of a whole world.
std::optional<double> BulletMesh::Sweep(const Vec3& from, const Vec3& to, double radius) const {
  const btSphereShape ball(static_cast<btScalar>(radius));
  btCollisionWorld::ClosestConvexResultCallback cast(ToBullet(from), ToBullet(to));
  btCollisionObject& object = parts_->object;
  btCollisionWorld::objectQuerySingle(&ball, At(from), At(to), &object, object.getCollisionShape(),
                                      object.getWorldTransform(), cast, 0);
  if (!cast.hasHit()) return std::nullopt;
  return cast.m_closestHitFraction;
}

std::string FaultByBullet(const Level& level, const BulletMesh& mesh, const InterceptRequest& shot,
                          const InterceptAnswer& answer, double slack) {
  std::string fault;
  for (const Aim& aim : answer.aims) fault += FaultOfFlight(level, mesh, shot, aim, {}, slack);
  for (const RuledOutAim& blocked : answer.ruled_out) {
    if (!blocked.impact) return "an aim is ruled out without an impact";
    fault += FaultOfFlight(level, mesh, shot, blocked.aim, blocked.impact, slack);
  }
  return fault;
}

}  // namespace vorhalt::test
