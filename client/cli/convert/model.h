// Triangles as a file gives them, and their way into a level's meshes.
#ifndef VORHALT_CLIENT_CLI_CONVERT_MODEL_H_
#define VORHALT_CLIENT_CLI_CONVERT_MODEL_H_

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "vorhalt/level.h"

namespace vorhalt::convert {

using Position = std::array<double, 3>;

// An object or group of an OBJ file, or a node of a glTF scene.
struct Part {
  std::string name;
  // Three for each triangle.
  std::vector<Position> corners = {};
};

struct Model {
  // Each has a triangle.
  std::vector<Part> parts;
  std::vector<std::string> warnings;
};

// Is told which share of a step is done, from 0 to 1.
using OnProgress = std::function<void(double)>;

enum class Up { kY, kZ };

// From a file's coordinates to the game's, in the order of the members.
struct Frame {
  // Where these differ, the model makes a quarter turn about X.
  Up file_up = Up::kY;
  Up game_up = Up::kY;
  // The game's axis, from 0 for X, that changes its sign.
  std::optional<int> mirror = {};
  double scale = 1;
};

// One mesh for each part, with its triangles in their order. Equal corners become one vertex.
std::vector<Mesh> ToMeshes(const Model& model, const Frame& frame, const OnProgress& progress);

// Lets a reader stop before a file fills the memory.
absl::Status CheckCounts(std::size_t meshes, std::size_t triangles);

template <typename... Pieces>
absl::Status Fault(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

// The start of a text from a file, for a message.
std::string Excerpt(absl::string_view text);

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_MODEL_H_
