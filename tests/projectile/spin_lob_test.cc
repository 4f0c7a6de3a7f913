// Lobs with so much spin that several curves of throws meet the target.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "tests/level/judge.h"
#include "tests/level/scenes.h"
#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// A throw along X from the origin, with a still target where the reference has it at `time`.
struct Planted {
  Scene Build() const {
    Scene scene = SceneOnEarth(speed, {});
    scene.world.wind = wind;
    scene.weapon.projectile = {
        .mass = 1, .drag_factor = drag, .max_flight_time = life, .spin = spin};
    const Vec3 direction = {std::cos(elevation * kDegree), std::sin(elevation * kDegree), 0};
    scene.target.position = Fly(scene, direction, time).PositionAt(time);
    scene.weapon.muzzle_speed = top_speed;
    return scene;
  }

  Spin spin = {};
  double speed = 0;
  double elevation = 0;
  double time = 0;
  double life = 5;
  // 0: none.
  double top_speed = 0;
  double drag = 0;
  Vec3 wind = {};
};

// Returns how many of its lobs are undecided.
int ExpectFound(const Planted& planted) {
  Scene scene = planted.Build();
  SCOPED_TRACE(Describe(scene));
  int undecided = 0;
  const auto solve = [&](const LobShape& shape, const auto& is_as_good) {
    const LobAnswer answer = Lobbed(scene, shape);
    if (answer.outcome == Outcome::kUndecided) {
      ++undecided;
      return;
    }
    ASSERT_EQ(answer.outcome, Outcome::kHit) << "shape " << shape.index();
    const Aim aim = answer.aim.value_or(Aim{});
    EXPECT_EQ(FaultOfAim(scene, aim), "");
    EXPECT_TRUE(is_as_good(aim)) << "shape " << shape.index() << " at " << aim.flight_time << " s";
  };
  const auto is_no_later = [&](const Aim& aim) { return aim.flight_time < 1.01 * planted.time; };
  solve(LobElevation{planted.elevation}, is_no_later);
  solve(LobHorizontalSpeed{planted.speed * std::cos(planted.elevation * kDegree)}, is_no_later);
  solve(LobLeastSpeed{}, [&](const Aim& aim) { return aim.muzzle_speed < 1.001 * planted.speed; });
  scene.selection = Selection::kLatest;
  solve(LobElevation{planted.elevation},
        [&](const Aim& aim) { return aim.flight_time > 0.99 * planted.time; });
  return undecided;
}

TEST(SpinLob, IsFoundOnACurveThatNeverReachesTheTopSpeed) {
  EXPECT_LE(ExpectFound({{0.33, 0, 0.3}, 31.6, 85, 2.17, 10, 0, 0.003}), 1);
  EXPECT_LE(ExpectFound({{0.33}, 14.9, 80, 2.25, 10, 0, 0, {-3, 0, -3}}), 1);
  EXPECT_LE(ExpectFound({{0.94, 0.52}, 27.9, 52, 3.73}), 1);
}

TEST(SpinLob, MayRiseAgainAfterItsApex) {
  Scene scene = Planted{{-1.41}, 12.3, 10, 3.65, 5, 20}.Build();
  Scene thrown = scene;
  thrown.weapon.muzzle_speed = 12.3;
  const ReferenceFlight flight =
      Fly(thrown, {std::cos(10 * kDegree), std::sin(10 * kDegree), 0}, 3.65);
  ASSERT_GT(flight.VelocityAt(3.65).y, 1);
  double apex = 0;
  for (int i = 0; i < 2000; ++i) apex = std::max(apex, flight.PositionAt(i * 1e-4).y);
  const LobAnswer answer = Lobbed(scene, LobApexHeight{apex});
  ASSERT_EQ(answer.outcome, Outcome::kHit);
  EXPECT_EQ(FaultOfAim(scene, answer.aim.value_or(Aim{})), "");
}

TEST(SpinLob, PlantedOnesAreFound) {
  const int count = ShotCount(25, 1'000);
  int undecided = 0;
  for (int draw = 0; draw < count; ++draw) {
    SCOPED_TRACE(draw);
    Random random("SpinLob" + std::to_string(draw));
    Planted planted = {{random.Sign() * random.Uniform(0.2, 1.5)}};
    if (random.Chance(0.3)) planted.spin.sidespin = random.Uniform(-1, 1);
    planted.speed = random.Uniform(6, 35);
    planted.elevation = random.Uniform(-10, 85);
    planted.time = random.Uniform(0.4, 4);
    planted.life = random.OneOf({5.0, 10.0});
    planted.top_speed = planted.speed * random.Uniform(1.05, 2);
    planted.drag = random.OneOf({0.0, 0.003, 0.012, 0.03});
    if (random.Chance(0.2)) planted.wind = {random.Uniform(-5, 5), 0, random.Uniform(-5, 5)};
    undecided += ExpectFound(planted);
  }
  // Each draw has four lobs.
  EXPECT_LE(undecided, 1 + 4 * count / 50);
}

}  // namespace
}  // namespace vorhalt::test
