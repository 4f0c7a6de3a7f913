// The digests of calls in levels. As in digest_calls.cc, no expression draws twice outside braces.
#include <atomic>
#include <cstdint>
#include <vector>

#include "client/examples/arena/town.h"
#include "tests/core/digest_calls.h"
#include "tests/mesh/floor_shots.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

Level DrawTown(Random& random, int most_triangles) {
  const arena::TownPlan plan = {.seed = static_cast<std::uint32_t>(random.Integer(0, 1000)),
                                .lots_along_x = 2,
                                .lots_along_z = 2,
                                .center = random.InBall(3000)};
  return Triangulate(LayOut(plan), {random.Integer(0, most_triangles), true});
}

void AddObstacles(Random& random, Level& level) {
  const Vec3 center = level.meshes.back().origin;
  HeightField hills = {center - Vec3{8, 0, 8}, {4, 0, 0}, {0, 0, 4}, 5};
  hills.float_heights.resize(25);
  for (float& height : hills.float_heights) height = static_cast<float>(random.Uniform(-2, 1));
  level.obstacles = {{hills}, {Sphere{center + random.InBall(10), 4}}};
  level.up = Vec3{0, 1, 0};
}

Weapon DrawWeapon(Random& random) {
  return {.muzzle_speed = random.Uniform(25, 35),
          .projectile = {.mass = 1,
                         .drag_factor = random.OneOf({0.0, 0.002}),
                         .radius = random.OneOf({0.0, 0.05, 0.4}),
                         .gravity_scale = random.OneOf({1.0, 0.7, 1.6})},
          .clearance = random.OneOf({0.0, 0.1})};
}

void DigestDetails(const std::vector<InterceptRequest>& shots, Digest& digest) {
  ShotBatch batch(shots);
  std::vector<double> hull_angles(2 * shots.size());
  std::vector<double> hit_positions(3 * shots.size());
  std::vector<Hindrance> hindrances(shots.size());
  batch.aims().hull_angles = hull_angles;
  batch.aims().hit_positions = hit_positions;
  batch.aims().hindrances = hindrances;
  digest.Add(batch.Solve(Selection::kEarliest));
  digest.Add(hull_angles, hit_positions, hindrances);
  for (std::size_t row = 0; row < shots.size(); ++row) {
    for (const std::uint64_t word : batch.Row(row).Bits()) digest.Add(word);
  }
}

}  // namespace

void DigestLevel(Random& random, Digest& digest) {
  Level level = DrawTown(random, 3000);
  AddObstacles(random, level);
  std::vector<InterceptRequest> shots = FloorShots(Soup(level), 40, random);
  World world = shots[0].world;
  world.level = *PreparedLevel::Create(level);
  if (random.Chance(0.5)) world.stepping = Stepping{static_cast<Integrator>(random.Integer(1, 10))};
  for (InterceptRequest& shot : shots) {
    shot.world = world;
    shot.weapon = DrawWeapon(random);
    shot.selection = Selection::kAll;
    digest.Add(*SolveIntercept(shot));
    const LaunchVelocity launch = {random.InBall(20)};
    digest.Add(*SimulateTrajectory({world, shot.shooter, shot.weapon, {}, launch, SampleCount{2}}));
  }
  DigestDetails(shots, digest);

  const InterceptRequest& shot = shots[0];
  digest.Add(*SolveLob({world, shot.shooter, shot.weapon, shot.target, LobLeastSpeed{}}));
  HitChanceRequest dodger = {world, shot.shooter, shot.weapon, shot.target};
  dodger.target.radius = 0.5;
  dodger.motion = RandomAcceleration{3, 8};
  dodger.sample_count = 100;
  digest.Add(*MaximizeHitChance(dodger));
}

void DigestLevelTree(Random& random, Digest& digest) {
  const Level level = DrawTown(random, 10'000);
  const PreparedLevel prepared = *PreparedLevel::Create(level);
  // The difference leaves out the sizes of the standard library's own types.
  digest.Add(prepared.memory_bytes() - PreparedLevel::Create({})->memory_bytes());
  const PreparedWorld world =
      *PreparedWorld::Create({.gravity = Vec3{0, -10, 0}, .level = prepared});
  for (int i = 0; i < 300; ++i) {
    const TrajectoryRequest flight = {
        .shooter = {level.meshes.back().origin + Vec3{0, 10, 0} + random.InBall(10)},
        .launch = LaunchVelocity{random.InBall(20)}};
    std::atomic<std::int64_t> work = 0;
    digest.Add(SimulateTrajectoryIn(world, flight, {.work_done = &work})->end);
    digest.Add(work.load());
  }
}

}  // namespace vorhalt::test
