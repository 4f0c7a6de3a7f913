#include "client/cli/convert/model.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "vorhalt/limits.h"

namespace vorhalt::convert {
namespace {

Position InGame(Position p, const Frame& frame) {
  if (frame.file_up != frame.game_up) {
    p = frame.game_up == Up::kZ ? Position{p[0], -p[2], p[1]} : Position{p[0], p[2], -p[1]};
  }
  if (frame.mirror) p[*frame.mirror] = -p[*frame.mirror];
  for (double& coordinate : p) coordinate *= frame.scale;
  return p;
}

// All meshes share it, so that a corner that two of them have rounds to the same float in both and
// leaves no crack. It is zero, as in the game, unless the model is far off for its size.
Position CommonOrigin(const Model& model, const Frame& frame) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  // Beyond this many sizes, floats from zero would lose more than four bits.
  constexpr double kFar = 16;
  Position low = {kInfinity, kInfinity, kInfinity};
  Position high = {-kInfinity, -kInfinity, -kInfinity};
  for (const Part& part : model.parts) {
    for (const Position& corner : part.corners) {
      const Position p = InGame(corner, frame);
      for (int i = 0; i < 3; ++i) {
        low[i] = std::min(low[i], p[i]);
        high[i] = std::max(high[i], p[i]);
      }
    }
  }
  const double size = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
  Position origin = {};
  for (int i = 0; i < 3; ++i) {
    if (std::abs(low[i]) > kFar * size) origin[i] = std::round(low[i]) + 0;
  }
  return origin;
}

}  // namespace

std::vector<Mesh> ToMeshes(const Model& model, const Frame& frame, const OnProgress& progress) {
  const Position origin = CommonOrigin(model, frame);
  std::vector<Mesh> meshes;
  for (const Part& part : model.parts) {
    progress(static_cast<double>(meshes.size()) / model.parts.size());
    Mesh& mesh = meshes.emplace_back();
    mesh.origin = {origin[0], origin[1], origin[2]};
    mesh.triangles.reserve(part.corners.size());
    absl::flat_hash_map<std::array<float, 3>, std::uint32_t> indices;
    for (const Position& corner : part.corners) {
      const Position p = InGame(corner, frame);
      std::array<float, 3> vertex;
      // Adding 0 turns -0 into 0.
      for (int i = 0; i < 3; ++i) vertex[i] = static_cast<float>(p[i] - origin[i]) + 0;
      const auto [entry, is_new] = indices.try_emplace(vertex, mesh.vertices.size() / 3);
      if (is_new) mesh.vertices.insert(mesh.vertices.end(), vertex.begin(), vertex.end());
      mesh.triangles.push_back(entry->second);
    }
  }
  return meshes;
}

absl::Status CheckCounts(std::size_t meshes, std::size_t triangles) {
  if (meshes > kMaxMeshes) return Fault("it has more than the limit of ", kMaxMeshes, " meshes");
  if (triangles > kMaxTriangles) {
    return Fault("it has more than the limit of ", kMaxTriangles, " triangles");
  }
  return absl::OkStatus();
}

std::string Excerpt(absl::string_view text) {
  constexpr std::size_t kMaxBytes = 200;
  return absl::StrCat(text.substr(0, kMaxBytes), text.size() > kMaxBytes ? "..." : "");
}

}  // namespace vorhalt::convert
