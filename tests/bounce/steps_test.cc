// Scripted bounces against a game's loop, written again for a floor and a wall.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "tests/bounce/bounce_test.h"

namespace vorhalt::test {
namespace {

constexpr double kStep = 1.0 / 60;
constexpr double kWall = 6;
// Slower strikes make hops of a step or two, which become a slide.
constexpr double kSlowestStrike = 0.8;

struct Plane {
  Vec3 normal;
  double offset;
};
constexpr std::array kPlanes = {Plane{{0, 1, 0}, 0}, Plane{{-1, 0, 0}, -kWall}};

// One tick. It notes the speed of each strike. `before` is the share of its gravity that the rule
// adds to the velocity at which it is travelled: 1 for semi-implicit Euler, 0 for explicit Euler,
// and a half for Unreal.
void Tick(double before, const Bounce& bounce, Vec3& position, Vec3& velocity,
          std::vector<double>& strikes) {
  const bool is_unreal = before == 0.5;
  if (before == 1) velocity = velocity + kEarthGravity * kStep;
  for (double left = kStep; left > 0;) {
    const Vec3 travel = is_unreal ? velocity + kEarthGravity * (left / 2) : velocity;
    double time = left;
    const Plane* struck = nullptr;
    for (const Plane& plane : kPlanes) {
      const double closing = -Dot(travel, plane.normal);
      const double gap = Dot(position, plane.normal) - plane.offset;
      if (closing <= 0 || gap / closing >= time) continue;
      time = gap / closing;
      struck = &plane;
    }
    position = position + travel * time;
    if (is_unreal) velocity = velocity + kEarthGravity * time;
    left -= time;
    if (struck == nullptr) break;
    const Vec3 along = struck->normal * Dot(velocity, struck->normal);
    velocity = (velocity - along) * (1 - bounce.friction) - along * bounce.restitution;
    strikes.push_back(Length(along));
    // Ever smaller hops would never end the tick.
    if (bounce.drop_rest_of_step || strikes.back() < kSlowestStrike) break;
  }
  if (before == 0) velocity = velocity + kEarthGravity * kStep;
}

TEST(ScriptedBounces, FollowAGamesLoop) {
  Random random("Loops");
  std::ptrdiff_t compared = 0;
  for (int draw = 0; draw < ShotCount(300, 30'000); ++draw) {
    const int rule = draw % 3;
    const Integrator integrator = std::array{Integrator::kExplicitEuler, Integrator::kUnreal,
                                             Integrator::kSemiImplicitEuler}[rule];
    const Bounce bounce = {.restitution = random.Uniform(0.6, 0.9),
                           .friction = random.Uniform(0, 0.5),
                           .drop_rest_of_step = random.Chance(0.5)};
    Vec3 position = {0, 1.6, 0};
    Vec3 velocity = {random.Uniform(3, 15), random.Uniform(-9, 5), random.Uniform(-3, 3)};
    TrajectoryRequest request = Toss(position, velocity, bounce);
    request.world.stepping = Stepping{integrator};
    request.world.ground_height = 0;
    request.world.obstacles = {{Box{{kWall + 1, 0, 0}, {1, 50, 50}}}};
    request.weapon.projectile.fuse_time = 90 * kStep;
    std::vector<double> strikes;
    for (int tick = 0; tick < 90; ++tick) Tick(rule / 2.0, bounce, position, velocity, strikes);
    if (std::ranges::any_of(strikes, [](double speed) { return speed < kSlowestStrike; })) continue;
    const Trajectory flight = Flown(request);
    EXPECT_EQ(flight.bounces.size(), strikes.size()) << draw;
    EXPECT_TRUE(IsNear(flight.end.position, position, 1e-6)) << draw;
    compared += std::ssize(strikes);
  }
  EXPECT_GT(compared, 500);
}

}  // namespace
}  // namespace vorhalt::test
