#include "client/cli/plot/target_way.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "client/cli/plot/vector.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::plot {
namespace {

constexpr double kDegreesPerLine = 5;
constexpr double kMostLinesOfATurn = 4096;
constexpr int kLinesOfAJump = 12;

// Cuts the time from `start` to `end` into `lines` equal parts, and adds the end of each.
void AddTimes(double start, double end, int lines, std::vector<double>& times) {
  for (int i = 1; i <= lines; ++i) times.push_back(std::lerp(start, end, 1.0 * i / lines));
}

void AddCornersAndJumps(const TimedPath& path, double duration, std::vector<double>& times) {
  const std::vector<double>& pull = path.accelerations;
  double start = 0;
  for (std::size_t i = 0; i < path.times.size() && start < duration; ++i) {
    const bool jumps =
        !pull.empty() && Vec3{pull[3 * i], pull[3 * i + 1], pull[3 * i + 2]} != Vec3{};
    AddTimes(start, std::min(path.times[i], duration), jumps ? kLinesOfAJump : 1, times);
    start = path.times[i];
  }
}

bool IsOnAParabola(const Target& target) {
  return !target.path && !target.standing_height && target.turn_degrees_per_second == Vec3{};
}

// A simulation reports where its target is. So one that starts at each time, and ends at once,
// gives the target's way by the core's own rules.
Result<std::vector<Vec3>> SimulatedPositions(World world, const Shooter& shooter,
                                             const Target& target, std::span<const double> times) {
  world.stepping.reset();
  const Result<PreparedWorld> prepared = PreparedWorld::Create(world);
  if (!prepared.ok()) return prepared.error();
  TrajectoryRequest request;
  request.shooter = {.position = shooter.position, .own_obstacle = shooter.own_obstacle};
  request.target = target;
  request.launch = LaunchDirection{{1, 0, 0}};
  request.sampling = SampleCount{2};
  request.weapon.muzzle_speed = 1;
  request.weapon.projectile.max_flight_time = kMinTime;
  std::vector<Vec3> positions;
  for (const double time : times) {
    request.weapon.fire_delay = std::min(time, kMaxTime);
    const Result<Trajectory> flight = SimulateTrajectoryIn(*prepared, request);
    if (!flight.ok()) return flight.error();
    positions.push_back(flight->closest_approach.value_or(ClosestApproach{}).target_position);
  }
  return positions;
}

}  // namespace

std::vector<double> TimesToDraw(const Target& target, double duration) {
  const Vec3& turn = target.turn_degrees_per_second;
  const double for_turn = std::sqrt(Dot(turn, turn)) * duration / kDegreesPerLine;
  std::vector<double> times = {0};
  AddTimes(0, duration,
           static_cast<int>(std::clamp(for_turn, kPointsOfALine - 1.0, kMostLinesOfATurn)), times);
  if (target.path) AddCornersAndJumps(*target.path, duration, times);
  std::ranges::sort(times);
  return times;
}

Result<std::vector<Vec3>> TargetPositions(const World& world, const Shooter& shooter,
                                          const Target& target, std::span<const double> times) {
  if (!IsOnAParabola(target)) return SimulatedPositions(world, shooter, target, times);
  std::vector<Vec3> positions;
  for (const double t : times) {
    positions.push_back(target.position + (target.velocity + target.acceleration * (t / 2)) * t);
  }
  return positions;
}

}  // namespace vorhalt::plot
