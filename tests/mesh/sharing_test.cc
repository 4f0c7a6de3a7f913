// One level serves many threads, worlds and requests.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <latch>
#include <thread>
#include <vector>

#include "client/examples/arena/town.h"
#include "proto/wire/level_file.h"
#include "proto/wire/request_writer.h"
#include "tests/level/meshes.h"
#include "tests/level/scenes.h"
#include "tests/mesh/floor_shots.h"
#include "tests/support/shot_batch.h"

namespace vorhalt::test {
namespace {

TEST(SharedLevel, GivesEachOfManyThreadsTheBitsThatItGetsAlone) {
  constexpr int kThreads = 8;
  const Level level = Triangulate(arena::LayOut({}), {20'000, true});
  Random random("SharedLevel");
  const std::vector<Scene> shots = FloorShots(Soup(level), ShotCount(500, 5'000), random);
  // Each thread has a world of its own, with its own wind.
  const auto solve = [&](const PreparedLevel& prepared, int thread) {
    std::vector<Scene> own = shots;
    own[0] = Under(thread % 2 == 0 ? kVacuum : kDrag, own[0]);
    own[0].world.wind.x = thread;
    own[0].world.level = prepared;
    own[0].weapon.projectile.radius = 0.02 * thread;
    ShotBatch batch(own);
    EXPECT_FALSE(batch.Solve(Selection::kEarliest));
    std::vector<std::array<std::uint64_t, 12>> bits;
    bits.reserve(own.size());
    for (std::size_t row = 0; row < own.size(); ++row) bits.push_back(batch.Row(row).Bits());
    return bits;
  };

  const PreparedLevel shared = Prepared(level);
  std::array<decltype(solve(shared, 0)), kThreads> together;
  std::latch start(kThreads);
  std::array<std::thread, kThreads> threads;
  for (int i = 0; i < kThreads; ++i) {
    threads[i] = std::thread([&, i] {
      start.arrive_and_wait();
      together[i] = solve(shared, i);
    });
  }
  for (std::thread& thread : threads) thread.join();

  const PreparedLevel unshared = Prepared(level);
  for (int i = 0; i < kThreads; ++i) EXPECT_TRUE(together[i] == solve(unshared, i)) << i;
  EXPECT_FALSE(together[0] == solve(Prepared({}), 0)) << "the level must block some shots";
}

TEST(SharedLevel, AddsUnderAHundredBytesToARequest) {
  const Level level = Triangulate(arena::LayOut({}), {100'000});
  Scene shot = SceneOnEarth(30, {20, 0, 0});
  v1::SolveInterceptRequest without;
  wire::Write(shot, &without);
  const SerializedLevel serialized = wire::Serialize(level);
  shot.world.level = *PreparedLevel::Create(level, serialized);
  v1::SolveInterceptRequest with;
  wire::Write(shot, &with);
  EXPECT_EQ(with.world().level().id(), serialized.id);
  EXPECT_LT(with.ByteSizeLong() - without.ByteSizeLong(), 100);
}

}  // namespace
}  // namespace vorhalt::test
