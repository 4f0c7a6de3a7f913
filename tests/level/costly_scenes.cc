#include "tests/level/costly_scenes.h"

#include "vorhalt/limits.h"

namespace vorhalt::test {

FlightModel InSteps(int steps) {
  // Rounding must not take the count past its limit.
  return {"InSteps",
          Stepping{Integrator::kPhysx, 6.000001 / steps},
          {.mass = 1, .drag_factor = 0.001, .max_flight_time = 6}};
}

std::vector<Obstacle> Thicket() {
  std::vector<Obstacle> rods;
  for (int i = 0; i < kMaxObstacles; ++i) {
    const double aside = 2e4 + i;
    rods.push_back({Capsule{{-1e6, -1e6, aside - 1e6}, {1e6, 1e6, aside + 1e6}, 1}});
  }
  return rods;
}

std::vector<Obstacle> StackedFields() {
  HeightField field = {{-3500, -1e7, -3500}, {1000, 0, 0}, {0, 0, 1000}, 8};
  field.heights.resize(kMaxHeights / kMaxObstacles);
  field.heights[0] = 2e7;
  return {kMaxObstacles, Obstacle{field}};
}

std::vector<Obstacle> Trench() {
  constexpr int kSide = 1025;
  HeightField field = {{-1, -100, -51.2}, {0.07, 0, 0}, {0, 0, 0.1}, kSide};
  for (int row = 0; row < kSide; ++row) {
    field.heights.insert(field.heights.end(), kSide, row == kSide / 2 ? 0 : 1000);
  }
  return {{field}};
}

}  // namespace vorhalt::test
