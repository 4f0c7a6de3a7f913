#include "vorhalt/trajectory.h"

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "aim/mount.h"
#include "api/prepare.h"
#include "bounce/bouncing_flight.h"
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

// Gathers the samples, the apex and the closest approach of a flight, leg by leg.
class Recorder {
 public:
  Recorder(const TrajectoryRequest& request, const Shot& shot, const Launch& launch, double end)
      : shot_(shot), launch_time_(launch.time), times_(SampleTimes(request, end)) {
    if (request.target) target_ = shot.TargetAt(launch.time);
  }

  void Add(const Leg& leg, Budget& budget) {
    Leg sampled = leg;
    std::vector<FlightState>& samples = trajectory_.samples;
    while (samples.size() < times_.size() && times_[samples.size()] <= leg.until) {
      samples.push_back(InWorld(sampled.SkipTo(times_[samples.size()])));
    }
    budget.Spend(sampled.flight.work() - leg.flight.work() + leg.flight.piece_work());

    Flight flight = leg.flight;
    const Point apex = HighestPoint(flight, shot_.scene.compass().up(), leg.until);
    if (apex.y > height_) {
      height_ = apex.y;
      trajectory_.apex = InWorld(Leg(leg).SkipTo(apex.x));
    }

    if (!target_) return;
    flight = leg.flight;
    const Point closest = ClosestPoint(flight, *target_, leg.until);
    std::optional<ClosestApproach>& approach = trajectory_.closest_approach;
    if (!approach || closest.y < approach->distance) {
      approach = {InWorld(Leg(leg).SkipTo(closest.x)),
                  shot_.InWorld(target_->PositionAt(closest.x), launch_time_), closest.y};
    }
  }

  // `end` takes the place of the last sample.
  Trajectory Finish(const Ending& ending, const std::optional<FlightState>& end) && {
    trajectory_.samples.resize(times_.size());
    if (end) trajectory_.samples.back() = InWorld(*end);
    trajectory_.end = trajectory_.samples.back();
    trajectory_.impact = ending.impact;
    const bool bursts = ending.by == FlightEnd::kTime && shot_.model.ends_by_fuse;
    trajectory_.ended_by = bursts ? FlightEnd::kFuse : ending.by;
    return std::move(trajectory_);
  }

 private:
  FlightState InWorld(FlightState state) const {
    state.position = shot_.InWorld(state.position, launch_time_);
    return state;
  }

  const Shot& shot_;
  double launch_time_;
  std::vector<double> times_;
  std::optional<TargetTrack> target_;
  double height_ = -kInfinity;
  Trajectory trajectory_;
};

Result<Trajectory> Simulate(const TrajectoryRequest& request, const Shot& shot,
                            const Launch& launch, Budget& budget) {
  const TargetIs target_is = request.target ? TargetIs::kSolid : TargetIs::kAbsent;
  const double until = shot.model.max_time;
  Budget for_sweep(budget, kMaxWork);
  std::optional<BouncedFlight> bounced;
  if (shot.weapon.projectile.bounce) {
    bounced = FlyBouncing(shot, launch, target_is, until, {}, for_sweep);
  }
  const Ending ending =
      bounced ? bounced->ending : Sweep(shot, launch, target_is, until, for_sweep);
  // A simulation has no outcome for giving up, and part of a flight must not pass for the whole.
  if (ending.by == FlightEnd::kUnspecified) {
    const bool follows_curve = !shot.model.rule && !shot.model.varying.airspeeds.empty();
    return Error{
        "weapon.projectile.max_flight_time",
        "is " + Text(shot.model.max_time) + ", but the work limit ran out after " +
            RoughText(ending.time) + " s of a flight that stays near too many obstacles or cells" +
            (follows_curve ? ", or on too steep a stretch of its drag_curve" : "") + "; lower it"};
  }
  Recorder recorder(request, shot, launch, ending.time);
  if (!bounced) {
    recorder.Add({FlightOf(shot, launch, budget), ending.time}, budget);
    return std::move(recorder).Finish(ending, std::nullopt);
  }
  // The times of the samples follow from the end, and a roll has too many legs to keep. So it flies
  // again.
  const auto record = [&](const Leg& leg) {
    recorder.Add(leg, budget);
    return true;
  };
  FlyBouncing(shot, launch, target_is, until, record, budget);
  Trajectory trajectory = std::move(recorder).Finish(ending, bounced->end);
  trajectory.bounces = std::move(bounced->bounces);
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
