// The world that a shot flies through. Lengths are in any one unit and times in seconds.
#ifndef VORHALT_WORLD_H_
#define VORHALT_WORLD_H_

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "vorhalt/level.h"
#include "vorhalt/obstacle.h"
#include "vorhalt/vec3.h"

namespace vorhalt {

// How a game moves a projectile by one step. docs/engines.md has each rule and its defaults.
enum class Integrator : std::int32_t {
  kUnspecified = 0,
  kSemiImplicitEuler = 1,
  kExplicitEuler = 2,
  kUnreal = 3,
  kPhysx = 4,
  kJolt = 5,
  kBullet = 6,
  kGodot = 7,
  kBox2dV2 = 8,
  kBox2dV3 = 9,
  kRapier = 10,
  kHavok = 11,
  kGodotJolt = 12,
  kChaos = 13,
  kUnity2d = 14,
};

struct Stepping {
  // Required.
  Integrator integrator = Integrator::kUnspecified;
  // Unset: the engine's defaults.
  std::optional<double> frame_time = {};
  std::optional<int> steps_per_frame = {};
};

// The air at one height along `up`.
struct AirLayer {
  double height = 0;
  // A factor on drag and lift.
  double density = 1;
  // Added to World::wind.
  Vec3 wind = {};
};

struct World {
  // Required, since no default suits every unit and axis. Vec3{} is none.
  std::optional<Vec3> gravity = {};
  // Acts through drag and spin alone.
  Vec3 wind = {};
  // Any non-zero length. Unset: against gravity, or +Y without gravity.
  std::optional<Vec3> up = {};
  // Unset: the exact, continuous flight.
  std::optional<Stepping> stepping = {};
  // A level ground, as a height along `up`. Unset: none.
  std::optional<double> ground_height = {};
  std::vector<Obstacle> obstacles = {};
  // A 2D game: every z must be 0 but for rounding, and every answer stays in that plane. `up` may
  // also be along Z.
  bool planar = false;
  // The geometry that never moves. `obstacles` then need hold only what does.
  std::optional<PreparedLevel> level = {};
  // By rising height. The air changes linearly between layers, and not at all beyond the ends.
  std::vector<AirLayer> air = {};
};

}  // namespace vorhalt

#endif  // VORHALT_WORLD_H_
