#include "api/planar.h"

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <variant>

#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// `rest` is the size of the other components.
void Snap(double& value, double rest) {
  if (std::abs(value) <= kPlanarSlack + kPlanarSlackShare * rest) value = 0;
}

void Snap(Vec3& v) { Snap(v.z, std::abs(v.x) + std::abs(v.y)); }

// A direction has any length, so only the share counts. It may also point straight out of the
// plane.
void SnapDirection(Vec3& v) {
  const double in_plane = std::abs(v.x) + std::abs(v.y);
  if (std::abs(v.z) <= kPlanarSlack * in_plane) v.z = 0;
  if (in_plane <= kPlanarSlack * std::abs(v.z)) v.x = v.y = 0;
}

// In a planar world everything turns about z.
void SnapTurn(Vec3& turn) {
  Snap(turn.x, std::abs(turn.z));
  Snap(turn.y, std::abs(turn.z));
}

// x, y, z in turn.
void Snap(std::vector<double>& list) {
  for (std::size_t i = 0; i + 2 < list.size(); i += 3)
    Snap(list[i + 2], std::abs(list[i]) + std::abs(list[i + 1]));
}

void Snap(std::monostate /*none*/) {}
void Snap(Sphere& sphere) { Snap(sphere.center); }

void Snap(Box& box) {
  Snap(box.center);
  Snap(box.rotation.x, 1);
  Snap(box.rotation.y, 1);
}

void Snap(Capsule& capsule) {
  Snap(capsule.start);
  Snap(capsule.end);
}

void Snap(HeightField& field) {
  Snap(field.origin);
  Snap(field.column_step);
}

template <typename Request>
void SnapShot(Request& request) {
  request.world = OntoPlane(std::move(request.world));
  request.shooter = OntoPlane(request.shooter);
}

}  // namespace

World OntoPlane(World world) {
  if (world.gravity) Snap(*world.gravity);
  Snap(world.wind);
  for (AirLayer& layer : world.air) Snap(layer.wind);
  if (world.up) SnapDirection(*world.up);
  world.obstacles = OntoPlane(std::move(world.obstacles));
  return world;
}

std::vector<Obstacle> OntoPlane(std::vector<Obstacle> obstacles) {
  for (Obstacle& obstacle : obstacles) {
    Snap(obstacle.velocity);
    std::visit([](auto& shape) { Snap(shape); }, obstacle.shape);
  }
  return obstacles;
}

Shooter OntoPlane(Shooter shooter) {
  Snap(shooter.position);
  Snap(shooter.velocity);
  Snap(shooter.hull_orientation.x, 1);
  Snap(shooter.hull_orientation.y, 1);
  Snap(shooter.acceleration);
  SnapTurn(shooter.hull_degrees_per_second);
  Snap(shooter.mount_offset);
  return shooter;
}

Target OntoPlane(Target target) {
  Snap(target.position);
  Snap(target.velocity);
  Snap(target.acceleration);
  SnapTurn(target.turn_degrees_per_second);
  if (target.path) target.path = OntoPlane(*std::move(target.path));
  for (Vec3& point : target.aim_points) Snap(point);
  return target;
}

TimedPath OntoPlane(TimedPath path) {
  Snap(path.positions);
  Snap(path.accelerations);
  return path;
}

InterceptRequest OntoPlane(InterceptRequest request) {
  SnapShot(request);
  request.target = OntoPlane(request.target);
  return request;
}

LobRequest OntoPlane(LobRequest request) {
  SnapShot(request);
  request.target = OntoPlane(request.target);
  return request;
}

BounceRequest OntoPlane(BounceRequest request) {
  SnapShot(request);
  request.target = OntoPlane(request.target);
  return request;
}

TrajectoryRequest OntoPlane(TrajectoryRequest request) {
  SnapShot(request);
  if (request.target) request.target = OntoPlane(*request.target);
  if (auto* aimed = std::get_if<LaunchDirection>(&request.launch)) SnapDirection(aimed->direction);
  if (auto* flying = std::get_if<LaunchVelocity>(&request.launch)) Snap(flying->velocity);
  return request;
}

HitChanceRequest OntoPlane(HitChanceRequest request) {
  SnapShot(request);
  request.target = OntoPlane(request.target);
  for (Observation& observation : request.history) Snap(observation.position);
  if (auto* turn = std::get_if<SteadyTurn>(&request.motion); turn != nullptr && turn->axis) {
    SnapDirection(*turn->axis);
  }
  if (auto* weighted = std::get_if<WeightedPaths>(&request.motion)) {
    for (Path& path : weighted->paths) {
      for (Vec3& waypoint : path.waypoints) Snap(waypoint);
    }
  }
  return request;
}

}  // namespace vorhalt::internal
