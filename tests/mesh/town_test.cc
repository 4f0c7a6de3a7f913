// The generated levels have what the other tests count on.
#include "client/examples/arena/town.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "tests/level/meshes.h"
#include "tests/mesh/floor_shots.h"
#include "tests/mesh/soup.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

std::size_t TriangleCount(const Level& level) {
  std::size_t count = 0;
  for (const Mesh& mesh : level.meshes) count += mesh.triangles.size() / 3;
  return count;
}

TEST(Town, GivesTheSameVerdictsWithAnyNumberOfTriangles) {
  const arena::Town town = arena::LayOut({});
  Random random("Town");
  std::vector<InterceptRequest> shots = FloorShots(Soup(Triangulate(town)), 1000, random);
  const auto flight_times = [&](const Level& level) {
    shots[0].world.level = Prepared(level);
    shots[0].weapon.projectile.radius = 0.05;
    ShotBatch batch(shots);
    EXPECT_FALSE(batch.Solve(Selection::kEarliest));
    return std::vector(batch.aims().flight_times.begin(), batch.aims().flight_times.end());
  };
  const std::vector<double> coarse = flight_times(Triangulate(town));
  EXPECT_GT(std::ranges::count(coarse, 0), 100) << "blocked shots";
  for (const int count : {3'001, 50'000}) {
    for (const bool faults : {false, true}) {
      const Level level = Triangulate(town, {count, faults});
      EXPECT_EQ(TriangleCount(level), count);
      EXPECT_TRUE(flight_times(level) == coarse) << count << ", " << faults;
    }
  }
}

TEST(Town, HasFaultsOnlyWhereTheyAreAskedFor) {
  const arena::Town town = arena::LayOut({});
  for (const bool faults : {false, true}) {
    const Level level = Triangulate(town, {10'000, faults});
    const Soup soup(level);
    const auto any = [&](const auto& holds) { return std::ranges::any_of(soup.facets(), holds); };
    EXPECT_EQ(soup.facets().size() < TriangleCount(level), faults) << "without area";
    EXPECT_EQ(any([](const Facet& facet) { return Length(facet.Area()) < 1e-4; }), faults)
        << "slivers";
    EXPECT_EQ(any([](const Facet& facet) { return facet.Area().y < -0.1; }), faults)
        << "floors that face down";
  }
}

}  // namespace
}  // namespace vorhalt::test
