#include "vorhalt/trajectory.h"

#include <cmath>
#include <utility>

#include "aim/mount.h"
#include "api/prepare.h"
#include "check/trajectory.h"
#include "collide/sweep.h"
#include "dynamics/landmarks.h"

namespace vorhalt {
namespace internal {
namespace {

Launch LaunchOf(const TrajectoryRequest& request, const Shot& shot) {
  const Scene& scene = shot.scene;
  Launch launch = {.speed = MuzzleSpeedOf(request.weapon), .time = request.weapon.fire_delay};
  if (const auto* aimed = std::get_if<LaunchDirection>(&request.launch)) {
    // Normalizing the direction of an Aim again could change its last bit.
    const bool unit = std::abs(Dot(aimed->direction, aimed->direction) - 1) < 1e-15;
    launch.direction = unit ? aimed->direction : Unit(aimed->direction);
  } else {
    launch.direction = scene.compass().DirectionOf(std::get<Angles>(request.launch));
    if (scene.planar()) launch.direction.z = 0;
  }
  launch.on_limit = Mount(shot, launch.time).IsOnLimit(launch.direction);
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
                            const Launch& launch, Budget& budget) {
  Budget for_sweep(budget, kMaxWork);
  const Ending ending = Sweep(shot, launch, request.target ? TargetIs::kSolid : TargetIs::kAbsent,
                              shot.model.max_time, for_sweep);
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
  const Flight launched = FlightOf(shot, launch, budget);
  Trajectory trajectory = {.ended_by = ending.by, .impact = ending.impact};
  if (ending.by == FlightEnd::kTime && shot.model.ends_by_fuse)
    trajectory.ended_by = FlightEnd::kFuse;

  Flight flight = launched;
  for (const double time : SampleTimes(request, ending.time)) {
    trajectory.samples.push_back(state_at(flight, time));
  }
  trajectory.end = trajectory.samples.back();
  budget.Spend(flight.work());

  flight = launched;
  const Point apex = HighestPoint(flight, shot.scene.compass().up(), ending.time);
  flight = launched;
  trajectory.apex = state_at(flight, apex.x);

  if (request.target) {
    const TargetTrack target = shot.TargetAt(launch.time);
    flight = launched;
    const Point closest = ClosestPoint(flight, target, ending.time);
    flight = launched;
    trajectory.closest_approach = {state_at(flight, closest.x),
                                   shot.InWorld(target.PositionAt(closest.x), launch.time),
                                   closest.y};
  }
  return trajectory;
}

Result<Trajectory> Solve(const TrajectoryRequest& request, const Shot& shot, Budget& budget) {
  const auto* flying = std::get_if<LaunchVelocity>(&request.launch);
  if (flying == nullptr) return Simulate(request, shot, LaunchOf(request, shot), budget);
  // A shot in flight is one that inherits all of its velocity and gets none from the muzzle.
  const Shooter shooter = {shot.shooter.position, flying->velocity, shot.shooter.own_obstacle};
  const Weapon weapon = {.projectile = shot.weapon.projectile};
  return Simulate(request,
                  {shot.scene, shot.model, weapon, shooter, shot.target, shot.features, shot.curve},
                  {.direction = Unit(flying->velocity)}, budget);
}

Result<Trajectory> AnswerTrajectory(const Scene& scene, const TrajectoryRequest& request,
                                    const CallOptions& options) {
  if (std::holds_alternative<std::monostate>(request.launch)) {
    return Error{"launch", "is missing; give direction, angles or launch_velocity"};
  }
  const bool in_flight = std::holds_alternative<LaunchVelocity>(request.launch);
  const CallRules rules = {in_flight ? MuzzleSpeed::kUnused : MuzzleSpeed::kRequired,
                           Purpose::kFlying};
  const Target target = request.target.value_or(Target{});
  return RunCall<Trajectory>(
      scene,
      {.shooter = request.shooter, .weapon = request.weapon, .target = target, .rules = rules},
      options,
      [&](const Shot& shot, Checker& check) { CheckTrajectory(request, scene, shot.model, check); },
      [&](const Shot& shot, Budget& budget) { return Solve(request, shot, budget); });
}

}  // namespace
}  // namespace internal

Result<Trajectory> SimulateTrajectory(const TrajectoryRequest& request) {
  return internal::CallInOwnWorld(internal::AnswerTrajectory, request);
}

Result<Trajectory> SimulateTrajectoryIn(const PreparedWorld& world,
                                        const TrajectoryRequest& request,
                                        const CallOptions& options) {
  return internal::CallInPreparedWorld(internal::AnswerTrajectory, world, request, options);
}

}  // namespace vorhalt
