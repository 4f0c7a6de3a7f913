// Levels, and shots in them, for the client's tests.
#ifndef VORHALT_TESTS_E2E_CLIENT_LEVELS_H_
#define VORHALT_TESTS_E2E_CLIENT_LEVELS_H_

#include <cstdint>
#include <vector>

#include "tests/e2e/client_fixture.h"

namespace vorhalt::test {

// A wall across the X axis, of 2 * cells * cells triangles. It is too high for the low arc of
// ShotOverWall, and lets the high one pass.
inline Level WallLevel(std::uint32_t cells = 4, float x = 50) {
  Mesh wall;
  const float step = 200.0F / cells;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      wall.vertices.insert(wall.vertices.end(), {x, step * row - 100, step * column - 100});
      if (row == cells || column == cells) continue;
      const std::uint32_t low = row * (cells + 1) + column;
      const std::uint32_t high = low + cells + 1;
      wall.triangles.insert(wall.triangles.end(), {low, low + 1, high, high, low + 1, high + 1});
    }
  }
  return {.meshes = {wall}};
}

inline InterceptRequest ShotOverWall(const PreparedLevel& level) {
  InterceptRequest shot = Gun(kVacuum);
  shot.world.level = level;
  shot.target.position = {100, 0, 0};
  return shot;
}

inline Volley VolleyIn(const PreparedLevel& level) {
  Random random("VolleyInLevel");
  std::vector<InterceptRequest> shots = MixedShots(kVacuum, 20, random);
  shots[0] = ShotOverWall(level);
  return Volley(shots);
}

// Has the client make that shot as a blocking call, and expects the core's answer.
inline void CallIn(const PreparedLevel& level, const Client& client) {
  const InterceptRequest shot = ShotOverWall(level);
  const Result<InterceptAnswer> answer = client.SolveIntercept(shot);
  ASSERT_TRUE(answer.ok()) << answer.error().Message();
  EXPECT_EQ(answer->aims, SolveIntercept(shot)->aims);
  // The low arc would take 1.3 s.
  EXPECT_GT(answer->aims.at(0).flight_time, 10);
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_E2E_CLIENT_LEVELS_H_
