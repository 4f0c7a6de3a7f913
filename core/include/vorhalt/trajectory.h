// Where a shot goes.
#ifndef VORHALT_TRAJECTORY_H_
#define VORHALT_TRAJECTORY_H_

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/prepared_world.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

// Any non-zero length. This is the form that replays an Aim; where a turret had to turn, also set
// the weapon's fire_delay to the aim's launch_time.
struct LaunchDirection {
  Vec3 direction = {};
};

// A shot already in flight: it starts now, at the shooter's position, with just this velocity.
// Of the weapon only the projectile counts. Its motor, spin and fuse start now, as if it had been
// aimed along this velocity.
struct LaunchVelocity {
  Vec3 velocity = {};
};

// Evenly spaced in time, from 2 to kMaxSamples.
struct SampleCount {
  int count = kDefaultSamples;
};

// A sample at each multiple. max_flight_time may hold at most kMaxSamples of them.
struct SampleInterval {
  double seconds = 0;
};

struct TrajectoryRequest {
  World world = {};
  Shooter shooter = {};
  Weapon weapon = {};
  // With a target, a hit ends the flight and the closest approach is reported.
  std::optional<Target> target = {};
  // Required. Angles are in world space, whatever the hull's orientation.
  std::variant<std::monostate, LaunchDirection, Angles, LaunchVelocity> launch = {};
  // Both ends of the flight are always samples.
  std::variant<SampleCount, SampleInterval> sampling = {};
};

struct FlightState {
  // From the launch.
  double time = 0;
  Vec3 position = {};
  // With stepping: the engine's velocity after its last whole step.
  Vec3 velocity = {};
};

enum class FlightEnd : std::int32_t {
  kUnspecified = 0,
  kTime = 1,
  kGround = 2,
  kObstacle = 3,
  kTarget = 4,
  kLevel = 5,
  kFuse = 6,
  // A bouncing projectile has come to rest.
  kRest = 7,
};

struct ClosestApproach {
  FlightState projectile = {};
  Vec3 target_position = {};
  // Between the centres.
  double distance = 0;
};

struct Trajectory {
  std::vector<FlightState> samples = {};
  FlightEnd ended_by = FlightEnd::kUnspecified;
  FlightState end = {};
  // The highest point along `up`, which may be either end.
  FlightState apex = {};
  // Up to the end of the flight. Set where the request has a target.
  std::optional<ClosestApproach> closest_approach = {};
  // For kGround, kObstacle and kLevel.
  std::optional<Impact> impact = {};
  // The strikes that the flight went on from, in order.
  std::vector<Impact> bounces = {};
};

Result<Trajectory> SimulateTrajectory(const TrajectoryRequest& request);

// The same in a world that is already prepared. Leave request.world empty.
Result<Trajectory> SimulateTrajectoryIn(const PreparedWorld& world,
                                        const TrajectoryRequest& request,
                                        const CallOptions& options = {});

}  // namespace vorhalt

#endif  // VORHALT_TRAJECTORY_H_
