#include "c/read_world.h"

#include <cstddef>
#include <string>
#include <vector>

#include "c/handles.h"
#include "c/read_value.h"
#include "c/sized.h"

namespace vorhalt::internal::c {
namespace {

// The count is checked first, so that a wild one is never read or allocated.
bool CheckInput(std::string_view field, const void* array, std::size_t count, std::size_t limit,
                FirstError& check) {
  if (count <= limit) return CheckArray(field, array, count, check);
  check.Fail(field,
             "has a count of " + std::to_string(count) + "; the limit is " + std::to_string(limit));
  return false;
}

// Copies `count` items of `width` values each. `room` is how many the world or level may still
// have.
template <typename T>
std::vector<T> Copy(std::string_view field, const T* values, std::size_t count, std::size_t width,
                    std::size_t& room, FirstError& check) {
  if (!CheckInput(field, values, count, room, check)) return {};
  room -= count;
  return {values, values + count * width};
}

// Reads an array of structs that have the caller's size, with `last` as in Load. convert(element,
// check) names fields relative to the element.
template <typename T, typename Field, typename Convert>
auto ReadArray(const std::string& field, const T* array, std::size_t count, std::size_t limit,
               Field T::*last, const Convert& convert, FirstError& check) {
  std::vector<decltype(convert(*array, check))> elements;
  if (!CheckInput(field, array, count, limit, check)) return elements;
  elements.reserve(count);
  std::size_t stride = 0;
  for (std::size_t i = 0; i < count && check.ok(); ++i) {
    const auto* theirs =
        reinterpret_cast<const T*>(reinterpret_cast<const char*>(array) + i * stride);
    const std::string name = field + "[" + std::to_string(i) + "]";
    if (i == 0) stride = theirs->struct_size;
    if (theirs->struct_size != stride) {
      check.Fail(name + ".struct_size", "is " + std::to_string(theirs->struct_size) +
                                            "; it must be the first one's, " + NumberText(stride));
      break;
    }
    FirstError own;
    elements.push_back(convert(Load(name, theirs, last, check), own));
    if (const auto error = own.Take()) check.Fail(name + "." + error->field, error->problem);
  }
  return elements;
}

HeightField HeightFieldOf(const vorhalt_obstacle& obstacle, std::size_t& room, FirstError& check) {
  const vorhalt_height_field& in = obstacle.height_field;
  HeightField field = {From(in.origin), From(in.column_step), From(in.row_step), in.columns};
  field.flip_diagonals = in.flip_diagonals != 0;
  if (obstacle.float_heights == nullptr) {
    field.heights = Copy("height_field.heights", in.heights, in.height_count, 1, room, check);
  } else if (in.heights == nullptr) {
    field.float_heights =
        Copy("float_heights", obstacle.float_heights, in.height_count, 1, room, check);
  } else {
    check.Fail("float_heights", "is set, and so is height_field.heights; give one");
  }
  return field;
}

Obstacle ObstacleOf(const vorhalt_obstacle& in, std::size_t& room, FirstError& check) {
  if (in.shape < VORHALT_SHAPE_SPHERE || in.shape > VORHALT_SHAPE_HEIGHT_FIELD) {
    FailTag("shape", in.shape, "VORHALT_SHAPE_", check);
  }
  const auto is = [&](vorhalt_shape shape, std::string_view field, const auto& member) {
    return Chosen(in.shape == shape, field, member, "shape", check);
  };
  Obstacle obstacle = {.velocity = From(in.velocity)};
  if (is(VORHALT_SHAPE_SPHERE, "sphere", in.sphere)) {
    obstacle.shape = Sphere{From(in.sphere.center), in.sphere.radius};
  }
  if (is(VORHALT_SHAPE_BOX, "box", in.box)) {
    obstacle.shape = Box{From(in.box.center), From(in.box.half_extents), From(in.box.rotation)};
  }
  if (is(VORHALT_SHAPE_CAPSULE, "capsule", in.capsule)) {
    obstacle.shape = Capsule{From(in.capsule.start), From(in.capsule.end), in.capsule.radius};
  }
  if (is(VORHALT_SHAPE_HEIGHT_FIELD, "height_field", in.height_field)) {
    obstacle.shape = HeightFieldOf(in, room, check);
  }
  is(VORHALT_SHAPE_HEIGHT_FIELD, "float_heights", in.float_heights != nullptr);
  return obstacle;
}

// Those of a world's or a level's definition.
template <typename Def>
std::vector<Obstacle> ReadObstacles(const char* field, const Def& def, std::size_t limit,
                                    std::size_t most_heights, FirstError& check) {
  std::size_t room = most_heights;
  const auto convert = [&](const vorhalt_obstacle& in, FirstError& own) {
    return ObstacleOf(in, room, own);
  };
  return ReadArray(field, def.obstacles, def.obstacle_count, limit, &vorhalt_obstacle::sphere,
                   convert, check);
}

std::vector<Mesh> ReadMeshes(const vorhalt_level_def& def, FirstError& check) {
  std::size_t vertex_room = kMaxVertices;
  std::size_t triangle_room = kMaxTriangles;
  const auto convert = [&](const vorhalt_mesh& in, FirstError& own) {
    return Mesh{Copy("vertices", in.vertices, in.vertex_count, 3, vertex_room, own),
                Copy("triangles", in.triangles, in.triangle_count, 3, triangle_room, own),
                From(in.origin)};
  };
  return ReadArray("level.meshes", def.meshes, def.mesh_count, kMaxMeshes,
                   &vorhalt_mesh::triangle_count, convert, check);
}

std::vector<AirLayer> ReadAir(const vorhalt_world_def& def, FirstError& check) {
  std::vector<AirLayer> air;
  for (const vorhalt_air_layer& layer :
       CheckedArray("world.air", def.air, "world.air_count", def.air_count, kMaxTableRows, check)) {
    const std::string density = "world.air[" + std::to_string(air.size()) + "].density";
    air.push_back({layer.height, From(density, layer.density, check).value_or(AirLayer{}.density),
                   From(layer.wind)});
  }
  return air;
}

}  // namespace

World Read(const vorhalt_world_def* def, FirstError& check) {
  const auto in = Load("world", def, &vorhalt_world_def::gravity, check);
  World world = {
      .gravity = From(in.gravity),
      .wind = From(in.wind),
      .ground_height = From("world.ground_height", in.ground_height, check),
      .obstacles = ReadObstacles("world.obstacles", in, kMaxObstacles, kMaxHeights, check),
      .planar = in.planar != 0,
      .air = ReadAir(in, check)};
  if (in.level != nullptr) world.level = in.level->prepared;
  if (From(in.up) != Vec3{}) world.up = From(in.up);
  if (!AllZero(&in.stepping, sizeof(in.stepping))) {
    world.stepping = {static_cast<Integrator>(in.stepping.integrator),
                      From("world.stepping.frame_time", in.stepping.frame_time, check)};
    if (const int steps = in.stepping.steps_per_frame; steps != 0) {
      world.stepping->steps_per_frame = steps;
    }
  }
  return world;
}

Level Read(const vorhalt_level_def* def, FirstError& check) {
  const auto in = Load("level", def, &vorhalt_level_def::mesh_count, check);
  Level level = {ReadMeshes(in, check),
                 ReadObstacles("level.obstacles", in, kMaxLevelObstacles, kMaxLevelHeights, check)};
  if (From(in.up) != Vec3{}) level.up = From(in.up);
  return level;
}

}  // namespace vorhalt::internal::c
