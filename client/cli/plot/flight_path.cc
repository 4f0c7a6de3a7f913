#include "client/cli/plot/flight_path.h"

#include <algorithm>

#include "client/cli/plot/target_way.h"
#include "client/cli/plot/vector.h"

namespace vorhalt::plot {
namespace {

// The arcs of a bouncing flight share these, and so does the time for which it lies still.
constexpr int kPointsOfABouncingLine = 4 * kPointsOfALine;

}  // namespace

TrajectoryRequest Aimed(TrajectoryRequest scene, const Aim& aim) {
  Weapon& weapon = scene.weapon;
  if (aim.muzzle_speed != weapon.muzzle_speed * weapon.charge) {
    weapon.muzzle_speed = std::clamp(aim.muzzle_speed, kMinMuzzleSpeed, kMaxSpeed);
    weapon.charge = 1;
  }
  weapon.fire_delay = std::min(aim.launch_time, kMaxTime);
  scene.launch = LaunchDirection{aim.direction};
  return scene;
}

TrajectoryRequest Unhindered(TrajectoryRequest flight) {
  flight.world.ground_height.reset();
  flight.world.obstacles.clear();
  flight.world.level.reset();
  flight.shooter.own_obstacle.reset();
  flight.target.reset();
  flight.weapon.projectile.bounce.reset();
  flight.weapon.projectile.fuse_time.reset();
  return flight;
}

Result<FlightPath> Fly(TrajectoryRequest flight, double seconds) {
  Projectile& projectile = flight.weapon.projectile;
  projectile.max_flight_time = std::max(seconds, kMinTime);
  flight.sampling = SampleCount{projectile.bounce ? kPointsOfABouncingLine : kPointsOfALine};
  const Result<Trajectory> flown = SimulateTrajectory(flight);
  if (!flown.ok()) return flown.error();

  FlightPath path;
  auto next = flown->bounces.begin();
  for (const FlightState& sample : flown->samples) {
    for (; next != flown->bounces.end() && next->time <= sample.time; ++next) {
      path.points.push_back(next->point + next->normal * projectile.radius);
      path.bounces.push_back(next->point);
    }
    path.points.push_back(sample.position);
  }
  return path;
}

}  // namespace vorhalt::plot
