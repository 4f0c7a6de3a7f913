// Scenes for the tests of weapons and cover, fixed and random.
#ifndef VORHALT_TESTS_LEVEL_SCENES_H_
#define VORHALT_TESTS_LEVEL_SCENES_H_

#include <functional>
#include <span>
#include <vector>

#include "tests/level/reference_cover.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/random.h"
#include "vorhalt/aim.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/world.h"

namespace vorhalt::test {

inline constexpr double kGravity = -kEarthGravity.y;

// Vacuum, drag, damping, both, every engine's step rule, and two of those with drag.
std::vector<FlightModel> EveryFlightModel();

// Y is up, and the shooter rests in the origin.
Scene SceneOnEarth(double muzzle_speed, const Vec3& target);
Scene SceneInSpace(double muzzle_speed, const Vec3& target);
// Replaces the scene's stepping and projectile.
Scene Under(const FlightModel& model, Scene scene);

// With a turret that turns in no time, and this fire delay.
Scene OnTargetAt(double delay, Scene scene);

// Its target is the point at this offset from the centre, with the same radius and no parts.
Scene AtPoint(const Vec3& offset, Scene scene);

// A wall without thickness across the X axis, from far below up to `top`.
Obstacle Wall(double x, double top);

// These throw where the core refuses the request, which fails a test with the reason.
InterceptAnswer Solved(const Scene& scene);
LobAnswer Lobbed(const Scene& scene, const LobShape& shape);
Trajectory Simulated(const TrajectoryRequest& request);

LobRequest LobOf(const Scene& scene, const LobShape& shape);
TrajectoryRequest ReplayOf(const Scene& scene, const Aim& aim);

// A scene whose target was put where a random shot is at some time.
struct PlantedScene {
  Scene scene;
  // Has direction, muzzle_speed, launch_time and flight_time.
  Aim aim;
};

// In an open world with any `up`, or a planar one, with a barrel, a delay and everything moving.
// The hit is not at the very edge of the weapon's reach, where tolerances decide the verdict.
// `adjust` may change the draw before the target is put in its place.
PlantedScene PlantShot(Random& random, const FlightModel& model,
                       const std::function<void(PlantedScene&)>& adjust = {});

// Sets some limits, which leave `permitted` free by at least a degree at `time`. It tilts a hull
// that is still level.
void AddLimits(Random& random, const Vec3& permitted, Scene& scene, double time = 0);
// Sets one turn rate or both, and a present aim within the limits.
void AddTurret(Random& random, Scene& scene);

// Puts solids on and near the arcs, the ground and terrain under them, and own bodies around the
// shooter and the target. There must be at least one arc.
void AddCover(Random& random, std::span<const Aim> arcs, Scene& scene);
// Takes out whatever comes within `clearance` of the aim's flight, own bodies apart.
void ClearTheWay(const Aim& aim, double clearance, Scene& scene);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_SCENES_H_
