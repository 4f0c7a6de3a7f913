// The geometry of a game that never moves, indexed once for any number of worlds.
#ifndef VORHALT_LEVEL_H_
#define VORHALT_LEVEL_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vorhalt/obstacle.h"
#include "vorhalt/result.h"
#include "vorhalt/vec3.h"

namespace vorhalt {

namespace internal {
class LevelGeometry;
}  // namespace internal

// A soup of triangles. They may overlap, leave holes and be wound either way. Each blocks from both
// sides, and nothing counts as inside. One without area has no effect.
struct Mesh {
  // x, y, z for each vertex, measured from `origin`.
  std::vector<float> vertices = {};
  // Three indices of vertices for each triangle.
  std::vector<std::uint32_t> triangles = {};
  Vec3 origin = {};
};

struct Level {
  std::vector<Mesh> meshes = {};
  // None may have a velocity.
  std::vector<Obstacle> obstacles = {};
  // Required with a height field. Where it is set, a world that uses the level must have the same.
  std::optional<Vec3> up = {};
};

// A level as a server knows it. The core only carries this along, for the client.
struct SerializedLevel {
  // The SHA-256 of `data`, in 64 hex digits.
  std::string id = {};
  // The content of a .level file.
  std::string data = {};
};

// A level that is checked and indexed. It is only ever read, so any number of worlds and threads
// may use it. It keeps no reference to the Level that it was made from, and copies share their
// data.
class PreparedLevel {
 public:
  // Error::field starts with "level.". Any thread may set `cancel`, as with CallOptions.
  static Result<PreparedLevel> Create(const Level& level, SerializedLevel serialized = {},
                                      const std::atomic<bool>* cancel = nullptr);

  const SerializedLevel& serialized() const { return *serialized_; }
  // All that it keeps in memory.
  std::size_t memory_bytes() const;

  // For the core's own use.
  const std::shared_ptr<const internal::LevelGeometry>& geometry() const { return geometry_; }

  // Whether one is a copy of the other.
  friend bool operator==(const PreparedLevel&, const PreparedLevel&) = default;

 private:
  PreparedLevel(std::shared_ptr<const internal::LevelGeometry> geometry,
                std::shared_ptr<const SerializedLevel> serialized)
      : geometry_(std::move(geometry)), serialized_(std::move(serialized)) {}

  std::shared_ptr<const internal::LevelGeometry> geometry_;
  std::shared_ptr<const SerializedLevel> serialized_;
};

}  // namespace vorhalt

#endif  // VORHALT_LEVEL_H_
