// Solving settles most aims on a coarse flight. A simulation always sweeps the fine one, and the
// two must agree, most of all on a graze.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "client/examples/arena/town.h"
#include "tests/level/level_test.h"
#include "tests/level/meshes.h"
#include "tests/mesh/floor_shots.h"
#include "tests/mesh/soup.h"
#include "tests/support/describe.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

std::vector<Aim> ArcsOf(Scene scene) {
  scene.world.level.reset();
  scene.world.obstacles.clear();
  scene.world.ground_height.reset();
  scene.selection = Selection::kAll;
  return Solved(scene).aims;
}

// Expects a batch row and a single call to take the first arc whose simulation gets to the target.
// Returns whether there is one.
bool ExpectSimulatedVerdict(const Scene& scene) {
  const std::vector<Aim> arcs = ArcsOf(scene);
  const auto clear = std::ranges::find_if(arcs, [&](const Aim& aim) {
    return Simulated(ReplayOf(scene, aim)).ended_by == FlightEnd::kTarget;
  });
  ShotBatch batch({&scene, 1});
  batch.group().target_radius = scene.target.radius;
  EXPECT_FALSE(batch.Solve(Selection::kEarliest));
  EXPECT_EQ(batch.Row(0).flight_time, clear == arcs.end() ? 0 : clear->flight_time)
      << Describe(scene);
  EXPECT_EQ(batch.Row(0).Bits(), AsRow(Solved(scene)).Bits()) << Describe(scene);
  return clear != arcs.end();
}

using Screening = ModelTest;
INSTANTIATE_TEST_SUITE_P(Mesh, Screening, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

// Some muzzles and targets lie on the floor, or nearer to it than the ball's radius.
TEST_P(Screening, AgreesWithSimulationsInATown) {
  const Level level = Triangulate(arena::LayOut({7, 3, 3, 26}), {5'000, true});
  const PreparedLevel prepared = Prepared(level);
  int blocked = 0;
  for (const Scene& plain : FloorShots(Soup(level), ShotCount(300, 20'000), random_)) {
    Scene shot = Under(GetParam(), plain);
    shot.world.level = prepared;
    shot.world.wind = random_.InBall(5);
    shot.skip_near_miss = true;
    shot.weapon.projectile.radius = random_.OneOf({0.0, 0.003, 0.05, 0.3});
    shot.target.radius = random_.OneOf({0.0, 0.5});
    shot.target.velocity = random_.InBall(random_.OneOf({0, 3}));
    shot.shooter.position.y -= random_.OneOf({0.0, 0.0, 1.68, 1.7});
    shot.target.position.y -= random_.OneOf({0.0, 0.0, 1.18, 1.2});
    if (random_.Chance(0.2)) shot.world.ground_height = random_.Uniform(-1, 1);
    blocked += ExpectSimulatedVerdict(shot) ? 0 : 1;
    if (HasFailure()) return;
  }
  EXPECT_GT(blocked, 20);
}

// A sphere or a triangle touches the flight, give or take from a micrometre to a decimetre.
TEST_P(Screening, AgreesWithSimulationsOnAGraze) {
  int grazes = 0;
  for (int draw = 0; draw < ShotCount(300, 20'000) && !HasFailure(); ++draw) {
    const double speed = random_.LogUniform(8, 75);
    Scene shot = Under(GetParam(), SceneOnEarth(speed, random_.InBall(speed * speed / 25)));
    shot.world.wind = random_.InBall(speed / 5);
    shot.skip_near_miss = true;
    Projectile& projectile = shot.weapon.projectile;
    projectile.drag_factor *= random_.LogUniform(0.05, 30);
    projectile.radius = random_.OneOf({0.0, 0.02});
    const std::vector<Aim> arcs = ArcsOf(shot);
    if (arcs.size() != 2) continue;
    Level level;
    for (const Aim& arc : arcs) {
      TrajectoryRequest part = ReplayOf(shot, arc);
      part.weapon.projectile.max_flight_time = arc.flight_time * random_.Uniform(0.05, 0.95);
      const FlightState there = Simulated(part).end;
      const Vec3 aside = Unit(Cross(there.velocity, random_.Direction()));
      const double gap = projectile.radius + random_.Sign() * random_.LogUniform(1e-6, 0.1);
      if (draw % 2 == 0) {
        shot.world.obstacles.push_back({Sphere{there.position + aside * (gap + 0.2), 0.2}});
        continue;
      }
      // One edge of this triangle is the nearest part of it.
      const Vec3 edge = Unit(Cross(aside, there.velocity));
      Mesh& mesh = level.meshes.emplace_back();
      mesh.origin = there.position + aside * gap;
      for (const Vec3& corner : {edge, -edge, aside}) {
        for (const double part_of_it : {corner.x, corner.y, corner.z})
          mesh.vertices.push_back(static_cast<float>(part_of_it));
      }
      mesh.triangles = {0, 1, 2};
    }
    if (!level.meshes.empty()) shot.world.level = Prepared(level);
    ExpectSimulatedVerdict(shot);
    ++grazes;
  }
  EXPECT_GT(grazes, 100);
}

}  // namespace
}  // namespace vorhalt::test
