#include "tests/mesh/read_level.h"

#include <tiny_obj_loader.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "proto/wire/level_file.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

[[noreturn]] void Fail(const std::string& path, const std::string& reason) {
  throw std::invalid_argument(path + ": " + reason);
}

// As one mesh, since the objects of an OBJ file share their vertices.
Result<Level> ParseObj(const std::string& text) {
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(text, "")) return Error{"the file", "is damaged: " + reader.Error()};
  Mesh mesh = {reader.GetAttrib().vertices};
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    for (const tinyobj::index_t& index : shape.mesh.indices) {
      mesh.triangles.push_back(index.vertex_index);
    }
  }
  return Level{{std::move(mesh)}};
}

}  // namespace

Level ReadLevel(const std::string& path, double scale) {
  const bool is_obj = path.ends_with(".obj");
  if (!is_obj && !path.ends_with(".level")) Fail(path, "the name must end in .obj or .level");
  const std::ifstream file(path, std::ios::binary);
  if (!file) Fail(path, "cannot be opened");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  Result<Level> level = is_obj ? ParseObj(bytes.str()) : wire::ParseLevel(bytes.str());
  if (!level.ok()) Fail(path, level.error().Message());
  if (!level->obstacles.empty()) Fail(path, "has obstacles; the references know only meshes");
  for (Mesh& mesh : level->meshes) {
    mesh.origin = mesh.origin * scale;
    for (float& figure : mesh.vertices) figure = static_cast<float>(figure * scale);
  }
  if (const auto prepared = PreparedLevel::Create(*level); !prepared.ok()) {
    Fail(path, prepared.error().Message());
  }
  return *std::move(level);
}

}  // namespace vorhalt::test
