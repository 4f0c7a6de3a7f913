#include "client/cli/plot/scene.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <utility>

#include "client/cli/plot/flight_path.h"
#include "client/cli/plot/target_way.h"
#include "client/cli/plot/vector.h"

namespace vorhalt::plot {
namespace {

// Of the target's path, where no shot sets a time.
constexpr double kDefaultSeconds = 1;

Vec3 PivotOf(const Shooter& shooter) {
  return shooter.position + Rotated(shooter.mount_offset, shooter.hull_orientation);
}

std::string FlightTime(double seconds) { return absl::StrFormat("%.3g s", seconds); }

class SceneBuilder {
 public:
  template <typename Request>
  explicit SceneBuilder(const Request& request)
      : scene_{request.world, PivotOf(request.shooter), request.target},
        covered_{request.world, request.shooter, request.weapon, request.target},
        open_(Unhindered(covered_)) {
    scene_.arrival = scene_.target ? scene_.target->position : scene_.shooter;
    scene_.blast_radius = request.weapon.projectile.blast_radius;
  }

  void Add(Line line) { scene_.lines.push_back(std::move(line)); }
  void Add(const Impact& impact) { scene_.impacts.push_back(impact.point); }

  // An aim that strikes nothing before its end, or else `impact`.
  void Add(Role role, const Aim& aim, const std::optional<Impact>& impact = {}) {
    const TrajectoryRequest flight = Aimed(open_, aim);
    if (!impact) {
      AddFlight(role, aim, flight);
      if (role == Role::kShot) AddBurst(aim.hit_position);
      return;
    }
    std::vector<Vec3> whole = PathOf(flight, aim, aim.flight_time).points;
    NoteArrival(aim, whole);
    Add(*impact);
    if (impact->time < aim.flight_time) Add({Role::kBeyondCover, std::move(whole)});
    Add({role, PathOf(flight, aim, impact->time).points});
  }

  void Add(const std::vector<RuledOutAim>& aims) {
    for (const RuledOutAim& entry : aims) {
      Add(Role::kRuledOut, entry.aim, entry.impact);
      if (entry.hindrance == Hindrance::kOwnBlast) AddBurst(entry.aim.hit_position);
    }
  }

  void AddBouncing(Role role, const Aim& aim) {
    AddFlight(role, aim, Aimed(covered_, aim));
    AddBurst(aim.hit_position);
  }

  // `flight` is the simulation of `aim`.
  void AddFlight(Role role, const Aim& aim, const TrajectoryRequest& flight) {
    FlightPath path = PathOf(flight, aim, aim.flight_time);
    NoteArrival(aim, path.points);
    scene_.bounces.insert(scene_.bounces.end(), path.bounces.begin(), path.bounces.end());
    Add({role, std::move(path.points), role == Role::kBestAim ? "" : FlightTime(aim.flight_time)});
  }

  // Nothing, for a shot that does not burst.
  void AddBurst(const Vec3& position) {
    const Projectile& projectile = covered_.weapon.projectile;
    if (projectile.fuse_time || projectile.blast_radius > 0) scene_.bursts.push_back(position);
  }

  Result<Scene> Finish() && {
    if (error_) return *std::move(error_);
    if (scene_.target) {
      std::vector<double> times = TimesToDraw(*scene_.target, duration_.value_or(kDefaultSeconds));
      times.push_back(scene_.arrival_time);
      Result<std::vector<Vec3>> way =
          TargetPositions(scene_.world, covered_.shooter, *scene_.target, times);
      if (!way.ok()) return way.error();
      Line path = {Role::kTargetPath, *std::move(way)};
      scene_.target_on_arrival = path.points.back();
      path.points.pop_back();
      if (std::ranges::count(path.points, path.points[0]) < std::ssize(path.points)) {
        Add(std::move(path));
      }
    }
    std::ranges::stable_sort(scene_.lines, {}, &Line::role);
    return std::move(scene_);
  }

 private:
  FlightPath PathOf(const TrajectoryRequest& flight, const Aim& aim, double seconds) {
    if (seconds >= kMinTime) {
      Result<FlightPath> path = Fly(flight, seconds);
      if (path.ok()) return *std::move(path);
      error_ = path.error();
    }
    return {{aim.launch_position}, {}};
  }

  // The first arc that is added is the one that the plot is about.
  void NoteArrival(const Aim& aim, const std::vector<Vec3>& arc) {
    const double end = aim.launch_time + aim.flight_time;
    if (!duration_) {
      scene_.arrival_time = end;
      scene_.arrival = aim.hit_position;
      scene_.main_arc = arc;
    }
    duration_ = std::max(duration_.value_or(0), end);
  }

  Scene scene_;
  // The request's scene, with all that a shot can strike and without. Neither has a launch.
  TrajectoryRequest covered_;
  TrajectoryRequest open_;
  // Until the last arc arrives. Unset: there is none.
  std::optional<double> duration_;
  std::optional<Error> error_;
};

}  // namespace

Result<Scene> MakeScene(const InterceptRequest& request, const InterceptAnswer& answer) {
  SceneBuilder builder(request);
  for (const Aim& aim : answer.aims) builder.Add(Role::kShot, aim);
  if (answer.near_miss) builder.Add(Role::kNearMiss, answer.near_miss->aim);
  builder.Add(answer.ruled_out);
  return std::move(builder).Finish();
}

Result<Scene> MakeScene(const LobRequest& request, const LobAnswer& answer) {
  SceneBuilder builder(request);
  if (answer.aim) builder.Add(Role::kShot, *answer.aim);
  builder.Add(answer.ruled_out);
  return std::move(builder).Finish();
}

Result<Scene> MakeScene(const BounceRequest& request, const BounceAnswer& answer) {
  SceneBuilder builder(request);
  if (answer.aim) builder.AddBouncing(Role::kShot, *answer.aim);
  if (answer.closest) builder.AddBouncing(Role::kNearMiss, *answer.closest);
  return std::move(builder).Finish();
}

Result<Scene> MakeScene(const HitChanceRequest& request, const HitChanceAnswer& answer) {
  SceneBuilder builder(request);
  if (answer.aim) builder.Add(Role::kShot, *answer.aim);
  if (answer.best_aim && answer.best_aim != answer.aim) {
    builder.Add(Role::kBestAim, *answer.best_aim);
  }
  if (!request.history.empty()) {
    Line past = {Role::kHistory, {}};
    for (const Observation& seen : request.history) past.points.push_back(seen.position);
    builder.Add(std::move(past));
  }
  const auto* routes = std::get_if<WeightedPaths>(&request.motion);
  if (routes != nullptr && answer.motion_basis == MotionBasis::kStated) {
    for (const Path& path : routes->paths) {
      Line route = {Role::kRoute, {request.target.position}};
      route.points.insert(route.points.end(), path.waypoints.begin(), path.waypoints.end());
      builder.Add(std::move(route));
    }
  }
  Result<Scene> scene = std::move(builder).Finish();
  // The target does not hold its course, so the best guess at its place is the best aim's.
  if (scene.ok() && answer.best_aim) scene->target_on_arrival = answer.best_aim->hit_position;
  return scene;
}

Result<Scene> MakeScene(const TrajectoryRequest& request, const Trajectory& answer) {
  if (answer.samples.empty()) return Error{"samples", "is empty"};
  const bool in_flight = std::holds_alternative<LaunchVelocity>(request.launch);
  Aim aim = {.launch_position = answer.samples[0].position,
             .flight_time = answer.end.time,
             .hit_position = answer.end.position,
             .launch_time = in_flight ? 0 : request.weapon.fire_delay};
  // A miss that strikes nothing falls for minutes, which would shrink the rest to a dot.
  if (answer.ended_by == FlightEnd::kTime && answer.closest_approach) {
    const FlightState& closest = answer.closest_approach->projectile;
    if (closest.time > 0) {
      aim.flight_time = std::min(aim.flight_time, 1.25 * closest.time);
      aim.hit_position = closest.position;
    }
  }
  SceneBuilder builder(request);
  builder.AddFlight(Role::kShot, aim,
                    request.weapon.projectile.bounce ? request : Unhindered(request));
  if (aim.flight_time == answer.end.time) builder.AddBurst(answer.end.position);
  if (answer.impact) builder.Add(*answer.impact);
  Result<Scene> scene = std::move(builder).Finish();
  // A shot in flight has no mount.
  if (scene.ok() && in_flight) scene->shooter = request.shooter.position;
  if (scene.ok() && answer.closest_approach) {
    scene->arrival_time = aim.launch_time + answer.closest_approach->projectile.time;
    scene->target_on_arrival = answer.closest_approach->target_position;
  }
  return scene;
}

}  // namespace vorhalt::plot
