#include "vorhalt/trajectory.h"

#include <cmath>
#include <utility>

#include "api/level_calls.h"
#include "check/shot.h"
#include "check/world.h"
#include "collide/sweep.h"
#include "dynamics/landmarks.h"

namespace vorhalt {
namespace internal {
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

Vec3 DirectionOfAngles(const Angles& angles, const Scene& scene, Checker& check) {
  check.Range("angles.elevation_degrees", angles.elevation_degrees, -90, 90);
  check.Range("angles.yaw_degrees", angles.yaw_degrees, -360, 360);
  if (!check.ok()) return {};
  Vec3 direction = scene.compass().DirectionOf(angles);
  if (!scene.planar()) return direction;
  if (std::abs(direction.z) > 1e-12) {
    if (scene.compass().up().z != 0) {
      check.InPlane("angles.elevation_degrees", angles.elevation_degrees);
    }
    const double yaw = scene.compass().AnglesOf(Cross(scene.compass().up(), {0, 0, 1})).yaw_degrees;
    check.Fail("angles.yaw_degrees", "is " + Text(angles.yaw_degrees) +
                                         ", which leaves a planar world; it must be " + Text(yaw) +
                                         " or " + Text(yaw > 0 ? yaw - 180 : yaw + 180));
  }
  direction.z = 0;
  return direction;
}

// A shot in flight is one that inherits all its velocity and gets none from the muzzle, so
// `shooter` and `weapon` are changed to that effect.
Launch LaunchOf(const TrajectoryRequest& request, const Scene& scene, const FlightModel& model,
                Shooter& shooter, Weapon& weapon, Checker& check) {
  if (const auto* flying = std::get_if<LaunchVelocity>(&request.launch)) {
    check.Vector("launch_velocity", flying->velocity, kMaxSpeed);
    CheckAirspeed(Length(flying->velocity - model.wind), model, Purpose::kFlying, check);
    shooter.velocity = flying->velocity;
    weapon = {.projectile = weapon.projectile};
    return {};
  }
  Launch launch = {.speed = weapon.muzzle_speed * weapon.charge, .time = weapon.fire_delay};
  if (const auto* aimed = std::get_if<LaunchDirection>(&request.launch)) {
    check.Direction("direction", aimed->direction);
    // An Aim's direction is flown exactly as the solver checked it.
    const bool unit = std::abs(Dot(aimed->direction, aimed->direction) - 1) < 1e-15;
    launch.direction = unit ? aimed->direction : Unit(aimed->direction);
  } else if (const auto* angles = std::get_if<Angles>(&request.launch)) {
    launch.direction = DirectionOfAngles(*angles, scene, check);
  }
  CheckSpeed("weapon.muzzle_speed", launch.speed, model,
             shooter.velocity * weapon.velocity_inheritance, Purpose::kFlying, check);
  return launch;
}

std::vector<double> SampleTimes(const TrajectoryRequest& request, double end) {
  std::vector<double> times;
  if (const auto* count = std::get_if<SampleCount>(&request.sampling)) {
    for (int i = 0; i + 1 < count->count; ++i) times.push_back(end * i / (count->count - 1));
  } else {
    // A multiple that is the end but for rounding is left to the end.
    const double interval = std::get<SampleInterval>(request.sampling).seconds;
    for (int i = 0; i == 0 || i * interval < end * (1 - 1e-12); ++i) times.push_back(i * interval);
  }
  times.push_back(end);
  return times;
}

Result<Trajectory> Simulate(const TrajectoryRequest& request, const Shot& shot,
                            const Launch& launch) {
  Budget budget;
  const Ending ending = Sweep(shot, launch, request.target ? TargetIs::kSolid : TargetIs::kAbsent,
                              shot.model.max_time, budget);
  // A simulation has no outcome for giving up, and part of a flight must not pass for the whole.
  if (ending.by == FlightEnd::kUnspecified) {
    return Error{"weapon.projectile.max_flight_time",
                 "is " + Text(shot.model.max_time) + ", but the work limit ran out after " +
                     RoughText(ending.time) +
                     " s of a flight that stays near too many obstacles or cells; lower it"};
  }
  const auto state_at = [&](Flight& flight, double time) {
    FlightState state = flight.SkipTo(time);
    state.position = shot.InWorld(state.position, launch.time);
    return state;
  };
  const Flight launched = FlightOf(shot, launch);
  Trajectory trajectory = {.ended_by = ending.by, .impact = ending.impact};

  Flight flight = launched;
  for (const double time : SampleTimes(request, ending.time)) {
    trajectory.samples.push_back(state_at(flight, time));
  }
  trajectory.end = trajectory.samples.back();

  flight = launched;
  const Point apex = HighestPoint(flight, shot.scene.compass().up(), ending.time);
  flight = launched;
  trajectory.apex = state_at(flight, apex.x);

  if (request.target) {
    const Motion target = shot.TargetAt(launch.time);
    flight = launched;
    const Point closest = ClosestPoint(flight, target, ending.time);
    flight = launched;
    trajectory.closest_approach = {state_at(flight, closest.x),
                                   shot.InWorld(target.PositionAt(closest.x), launch.time),
                                   closest.y};
  }
  return trajectory;
}

}  // namespace

Result<Trajectory> AnswerIn(const Scene& scene, const TrajectoryRequest& request) {
  Shooter shooter = request.shooter;
  Weapon weapon = request.weapon;
  const Target target = request.target.value_or(Target{});

  Checker check(scene.planar());
  if (std::holds_alternative<std::monostate>(request.launch)) {
    check.Fail("launch", "is missing; give direction, angles or launch_velocity");
  }
  const bool in_flight = std::holds_alternative<LaunchVelocity>(request.launch);
  CheckShooter(shooter, scene, check);
  CheckWeapon(weapon, in_flight ? MuzzleSpeed::kOptional : MuzzleSpeed::kRequired, scene, check);
  CheckTarget(target, scene, check);
  CheckSampling(request, check);
  if (auto error = check.Take()) return *std::move(error);

  const FlightModel model = scene.ModelOf(weapon.projectile);
  CheckModel(model, check);
  const Launch launch = LaunchOf(request, scene, model, shooter, weapon, check);
  if (auto error = check.Take()) return *std::move(error);
  return Simulate(request, {scene, model, weapon, shooter, target}, launch);
}

}  // namespace internal

Result<Trajectory> SimulateTrajectory(const TrajectoryRequest& request) {
  if (auto error = internal::CheckWorld(request.world)) return *std::move(error);
  return internal::AnswerIn(internal::Scene(request.world), request);
}

}  // namespace vorhalt
