// Valid requests that are far larger or costlier than a game's.
#ifndef VORHALT_TESTS_LOAD_CARELESS_REQUESTS_H_
#define VORHALT_TESTS_LOAD_CARELESS_REQUESTS_H_

#include <google/protobuf/text_format.h>

#include <stdexcept>
#include <string>

#include "proto/wire/pad.h"
#include "vorhalt/limits.h"
#include "vorhalt/v1/batch.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"

namespace vorhalt::test {

template <typename Message>
Message Parsed(const std::string& text) {
  Message message;
  if (google::protobuf::TextFormat::ParseFromString(text, &message)) return message;
  throw std::invalid_argument(text);
}

// 1025 by 1025 heights, which are 8.4 MB, well below the shots.
inline void AddTerrain(v1::World* world) {
  v1::Obstacle* terrain = world->add_obstacles();
  *terrain =
      Parsed<v1::Obstacle>("height_field { column_step { x: 1 } row_step { z: 1 } columns: 1025 }");
  wire::Pad(terrain->mutable_height_field()->mutable_heights(), kMaxHeights, -900);
}

inline v1::SolveInterceptRequest ShotOverTerrain() {
  auto request = Parsed<v1::SolveInterceptRequest>(
      "world { gravity { y: -9.81 } } weapon { muzzle_speed: 30 } target { position { x: 60 } }");
  AddTerrain(request.mutable_world());
  return request;
}

// A turret that takes minutes, with two million steps in each flight: about a second of work.
inline v1::SolveLobRequest LongLob() {
  return Parsed<v1::SolveLobRequest>(R"(
    world { gravity { y: -9.81 }
            stepping { integrator: INTEGRATOR_SEMI_IMPLICIT_EULER frame_time: 3.1e-6 } }
    weapon { projectile { mass: 1 drag_factor: 1e-4 max_flight_time: 6 }
             yaw_degrees_per_second: 0.5 }
    target { position { x: 60 } velocity { x: 0.01 } }
    least_speed {})");
}

// In vacuum, so that it is quick to solve. Its reply has 81 bytes a row.
inline v1::SolveInterceptBatchRequest WideBatch(int rows) {
  auto batch = Parsed<v1::SolveInterceptBatchRequest>(R"(
    world { gravity { y: -9.81 } }
    groups { weapon { muzzle_speed: 30 } include_launch_state: true })");
  for (int row = 0; row < rows; ++row) {
    for (const double figure : {20.0 + row % 40, 0.0, 1.0}) {
      batch.mutable_groups(0)->add_target_positions(figure);
    }
  }
  return batch;
}

// The most rows, with the terrain and the most obstacles.
inline v1::SolveInterceptBatchRequest BatchInLargeWorld() {
  v1::SolveInterceptBatchRequest batch = WideBatch(kMaxRows);
  AddTerrain(batch.mutable_world());
  auto box = Parsed<v1::Obstacle>(
      "box { center { y: -800 } half_extents { x: 1 y: 1 z: 1 } rotation { w: 1 } }");
  for (int i = 1; i < kMaxObstacles; ++i) {
    box.mutable_box()->mutable_center()->set_x(i);
    *batch.mutable_world()->add_obstacles() = box;
  }
  return batch;
}

// The most rows, each with the turret and the steps of LongLob: hours of work.
inline v1::SolveInterceptBatchRequest EndlessBatch() {
  v1::SolveInterceptBatchRequest batch = WideBatch(kMaxRows);
  *batch.mutable_world() = LongLob().world();
  *batch.mutable_groups(0)->mutable_weapon() = LongLob().weapon();
  batch.mutable_groups(0)->mutable_weapon()->set_muzzle_speed(30);
  return batch;
}

// A serialized level of 2 * cells * cells triangles: uneven ground of 200 m by 200 m around the
// origin, at about `height`.
inline std::string GroundLevel(int cells, double height) {
  v1::Level level;
  v1::Mesh& mesh = *level.add_meshes();
  mesh.mutable_origin()->set_y(height);
  const float step = 200.0F / static_cast<float>(cells);
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      mesh.add_vertices(step * static_cast<float>(column) - 100);
      mesh.add_vertices(0.01F * static_cast<float>((row * 7 + column * 13) % 10));
      mesh.add_vertices(step * static_cast<float>(row) - 100);
      if (row == cells || column == cells) continue;
      const int corner = row * (cells + 1) + column;
      for (const int offset : {0, 1, cells + 1, 1, cells + 2, cells + 1}) {
        mesh.add_triangles(corner + offset);
      }
    }
  }
  return level.SerializeAsString();
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LOAD_CARELESS_REQUESTS_H_
