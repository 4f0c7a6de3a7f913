#include "check/trajectory.h"

#include <cmath>
#include <variant>

#include "check/shot.h"

namespace vorhalt::internal {
namespace {

void CheckSampling(const TrajectoryRequest& request, Checker& check) {
  if (const auto* count = std::get_if<SampleCount>(&request.sampling)) {
    check.Range("sample_count", count->count, 2, kMaxSamples);
    return;
  }
  const double interval = std::get<SampleInterval>(request.sampling).seconds;
  const double longest = request.weapon.projectile.max_flight_time;
  check.Range("sample_interval", interval, kMinTime, kMaxTime);
  if (check.ok() && longest / interval > kMaxSamples - 1) {
    check.Fail("sample_interval",
               "is " + Text(interval) + ", which gives " + Text(std::ceil(longest / interval) + 1) +
                   " samples in a weapon.projectile.max_flight_time of " + Text(longest) +
                   "; the limit is " + Text(kMaxSamples) + ", so raise the one or lower the other");
  }
}

void CheckAngles(const Angles& angles, const Scene& scene, Checker& check) {
  check.Range("angles.elevation_degrees", angles.elevation_degrees, -90, 90);
  check.Range("angles.yaw_degrees", angles.yaw_degrees, -360, 360);
  const Compass& compass = scene.compass();
  if (!check.ok() || !scene.planar() || std::abs(compass.DirectionOf(angles).z) <= 1e-12) return;
  if (compass.up().z != 0) check.InPlane("angles.elevation_degrees", angles.elevation_degrees);
  const double yaw = compass.AnglesOf(Cross(compass.up(), {0, 0, 1})).yaw_degrees;
  check.Fail("angles.yaw_degrees", "is " + Text(angles.yaw_degrees) +
                                       ", which leaves a planar world; it must be " + Text(yaw) +
                                       " or " + Text(yaw > 0 ? yaw - 180 : yaw + 180));
}

}  // namespace

void CheckTrajectory(const TrajectoryRequest& request, const Scene& scene, const FlightModel& model,
                     Checker& check) {
  CheckSampling(request, check);
  if (const auto* flying = std::get_if<LaunchVelocity>(&request.launch)) {
    check.Vector("launch_velocity", flying->velocity, kMaxSpeed);
    if (flying->velocity == Vec3{} && model.varying.thrust > 0) {
      check.Fail("launch_velocity",
                 "is (0, 0, 0), which gives a motor no direction; send a direction in its place");
    }
    CheckAirspeed(model.Airspeed(flying->velocity), model, Purpose::kFlying, check);
  } else if (const auto* aimed = std::get_if<LaunchDirection>(&request.launch)) {
    check.Direction("direction", aimed->direction);
  } else if (const auto* angles = std::get_if<Angles>(&request.launch)) {
    CheckAngles(*angles, scene, check);
  }
}

}  // namespace vorhalt::internal
