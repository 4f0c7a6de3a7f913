// The world that a shot flies through. Lengths are in any one unit and times in seconds.
#ifndef VORHALT_WORLD_H_
#define VORHALT_WORLD_H_

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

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
};

struct Stepping {
  // Required.
  Integrator integrator = Integrator::kUnspecified;
  // Unset: the engine's defaults.
  std::optional<double> frame_time = {};
  std::optional<int> steps_per_frame = {};
};

struct Sphere {
  Vec3 center = {};
  double radius = 0;
};

struct Box {
  Vec3 center = {};
  // Zero is allowed: a wall needs no thickness.
  Vec3 half_extents = {};
  Quaternion rotation = {};
};

// All points within `radius` of the line from `start` to `end`.
struct Capsule {
  Vec3 start = {};
  Vec3 end = {};
  double radius = 0;
};

// Terrain, solid below its surface and absent beyond its edges. The sample in column c of row r is
//   origin + c * column_step + r * row_step + heights[r * columns + c] * up.
// Both steps lie across `up`. A planar world may give a single row, and then no row_step.
struct HeightField {
  Vec3 origin = {};
  Vec3 column_step = {};
  Vec3 row_step = {};
  // At least 2. The number of rows follows from the number of heights.
  int columns = 0;
  std::vector<double> heights = {};
  // A cell is two triangles that share the edge from (c, r) to (c + 1, r + 1), or with this set
  // the edge from (c + 1, r) to (c, r + 1).
  bool flip_diagonals = false;
};

struct Obstacle {
  // Required.
  std::variant<std::monostate, Sphere, Box, Capsule, HeightField> shape = {};
  // A height field cannot move.
  Vec3 velocity = {};
};

struct World {
  // Required, since no default suits every unit and axis. Vec3{} is none.
  std::optional<Vec3> gravity = {};
  // Acts through drag alone.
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
};

}  // namespace vorhalt

#endif  // VORHALT_WORLD_H_
