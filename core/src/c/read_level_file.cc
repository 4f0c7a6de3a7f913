// The numbers of the fields are those of proto/vorhalt/v1/world.proto. As in Protobuf, a message
// that comes twice is merged, and of an obstacle's shapes the last counts.
#include "c/read_level_file.h"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "c/read_value.h"
#include "c/wire_reader.h"
#include "vorhalt/limits.h"
#include "vorhalt/version.h"

namespace vorhalt::internal::c {
namespace {

template <typename T>
void ReadField(WireReader& in, T& field) {
  in.Read(field);
}

void ReadField(WireReader& in, Vec3& v);

// Reads the present field into the one of `fields` that has its number. They are numbered from 1.
template <typename... Fields>
void ReadOneOf(WireReader& in, Fields&... fields) {
  if (in.number() < 1 || in.number() > sizeof...(fields)) return in.Refuse();
  std::uint64_t number = 0;
  ((++number == in.number() ? ReadField(in, fields) : void()), ...);
}

template <typename... Fields>
void ReadMessage(WireReader& outer, Fields&... fields) {
  for (WireReader in = outer.Message(); in.Next();) ReadOneOf(in, fields...);
}

void ReadField(WireReader& in, Vec3& v) { ReadMessage(in, v.x, v.y, v.z); }

// `rotated` says whether the box's rotation has come yet. One that comes starts as zeros, and not
// as the identity.
void ReadBox(WireReader& outer, Box& box, bool& rotated) {
  for (WireReader in = outer.Message(); in.Next();) {
    if (in.number() == 3) {
      Quaternion& q = box.rotation;
      if (!rotated) q = {0, 0, 0, 0};
      rotated = true;
      ReadMessage(in, q.x, q.y, q.z, q.w);
    } else {
      ReadOneOf(in, box.center, box.half_extents);
    }
  }
}

template <typename Shape>
Shape& ShapeOf(Obstacle& obstacle) {
  if (!std::holds_alternative<Shape>(obstacle.shape)) obstacle.shape = Shape{};
  return std::get<Shape>(obstacle.shape);
}

void ReadObstacle(WireReader& outer, Obstacle& obstacle) {
  bool rotated = false;
  for (WireReader in = outer.Message(); in.Next();) {
    switch (in.number()) {
      case 1: {
        auto& sphere = ShapeOf<Sphere>(obstacle);
        ReadMessage(in, sphere.center, sphere.radius);
        break;
      }
      case 2:
        rotated = rotated && std::holds_alternative<Box>(obstacle.shape);
        ReadBox(in, ShapeOf<Box>(obstacle), rotated);
        break;
      case 3: {
        auto& capsule = ShapeOf<Capsule>(obstacle);
        ReadMessage(in, capsule.start, capsule.end, capsule.radius);
        break;
      }
      case 4: {
        auto& height_field = ShapeOf<HeightField>(obstacle);
        ReadMessage(in, height_field.origin, height_field.column_step, height_field.row_step,
                    height_field.columns, height_field.heights, height_field.flip_diagonals,
                    height_field.float_heights);
        break;
      }
      case 8:
        ReadField(in, obstacle.velocity);
        break;
      default:
        in.Refuse();
    }
  }
}

// An empty part is two bytes in the file and a hundred in memory, so their number is limited here.
bool HasTooManyParts(const Level& level) {
  return level.meshes.size() > std::size_t{kMaxMeshes} ||
         level.obstacles.size() > std::size_t{kMaxLevelObstacles};
}

}  // namespace

Level ReadLevelFile(const void* data, std::size_t size, FirstError& check) {
  // No bytes are a valid message, but far more often an export or a read that failed.
  if (size == 0) check.Fail("level.data", "is empty");
  if (!CheckArray("level.data", data, size, check)) return {};

  Level level;
  WireReader::Input input = {static_cast<const unsigned char*>(data), size};
  for (WireReader in(input); !HasTooManyParts(level) && in.Next();) {
    switch (in.number()) {
      case 1: {
        Mesh& mesh = level.meshes.emplace_back();
        ReadMessage(in, mesh.vertices, mesh.triangles, mesh.origin);
        break;
      }
      case 2:
        ReadObstacle(in, level.obstacles.emplace_back());
        break;
      case 3:
        if (!level.up) level.up = Vec3{};
        ReadField(in, *level.up);
        break;
      default:
        in.Refuse();
    }
  }
  if (input.fault) {
    check.Fail("level.data", "cannot be read at byte " + std::to_string(*input.fault) + " of " +
                                 std::to_string(size) +
                                 ": it is damaged, is no level, or is newer than vorhalt " +
                                 Version() + "; `vorhalt level` makes one from OBJ or glTF");
  }
  if (HasTooManyParts(level)) {
    check.Fail("level.data", "holds too many parts; the limit is " + std::to_string(kMaxMeshes) +
                                 " meshes and " + std::to_string(kMaxLevelObstacles) +
                                 " obstacles");
  }
  return level;
}

}  // namespace vorhalt::internal::c
