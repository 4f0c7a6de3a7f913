// Random rockets, spinning balls, drag curves and layers of air, against Boost.odeint and the step
// rules written again. tests/mix adds cover, turrets and the rest.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

#include "tests/core/expect.h"
#include "tests/level/scenes.h"
#include "tests/projectile/draws.h"
#include "tests/support/aim_judge.h"
#include "tests/support/random_forces.h"

namespace vorhalt::test {
namespace {

// In any direction, for up to 20 s, at a target that may be as fast as the shot.
PlantedScene DrawShot(Random& random, bool stepped) {
  FlightModel model = random.Chance(0.6) ? kDrag : kVacuum;
  if (stepped) model.stepping = Stepping{AnyIntegrator(random)};
  if (random.Chance(0.2)) model.projectile.linear_damping = random.Uniform(0, 0.3);
  return PlantShot(random, model, [&](PlantedScene& draw) {
    auto& [scene, aim] = draw;
    Projectile& projectile = scene.weapon.projectile;
    AddVaryingForces(random, Rockets::kSome, scene);
    if (stepped && random.Chance(0.3))
      projectile.max_speed = aim.muzzle_speed * random.Uniform(1.02, 2);
    if (projectile.motor && !projectile.motor->along_velocity && random.Chance(0.3)) {
      aim.muzzle_speed = scene.weapon.muzzle_speed = 0;
    }
    if (random.Chance(0.3)) {
      const Vec3 any = random.Direction();
      aim.direction = Unit({any.x, any.y, scene.world.planar ? 0 : any.z});
    }
    if (random.Chance(0.2)) aim.flight_time = random.LogUniform(0.2, 20);
    if (random.Chance(0.1)) scene.target.velocity = scene.target.velocity * 6;
    projectile.max_flight_time = random.OneOf({25.0, 25.0, 25.0, kDefaultMaxFlightTime});
    scene.skip_near_miss = true;
  });
}

class RocketAccuracy : public testing::TestWithParam<bool> {
 protected:
  static Random RandomFor(int draw) {
    return Random(std::string(GetParam() ? "Stepped" : "Continuous") + std::to_string(draw));
  }
};

TEST_P(RocketAccuracy, SimulationsAgreeWithTheReference) {
  for (const int draw : Draws(ShotCount(300, 30'000), {5'869, 8'291, 17'034})) {
    Random random = RandomFor(draw);
    const auto [scene, aim] = DrawShot(random, GetParam());
    TrajectoryRequest request = Replay(scene, aim.direction);
    request.target.reset();
    request.weapon.projectile.fuse_time = aim.flight_time;
    const Trajectory flight = Simulated(request);
    const ReferenceFlight reference = Fly(scene, aim.direction, aim.flight_time);
    ASSERT_EQ(flight.ended_by, FlightEnd::kFuse);
    ASSERT_EQ(flight.end.time, aim.flight_time);
    for (const FlightState& sample : flight.samples) {
      const double allowed =
          (GetParam() ? 1e-10 : 1e-7) * reference.PathLength(sample.time) + 1e-12;
      if (const auto near = IsNear(sample.position, reference.PositionAt(sample.time), allowed);
          !near) {
        ADD_FAILURE() << "draw " << draw << " at " << sample.time << " s: " << near.message()
                      << "\n"
                      << Describe(scene);
        break;
      }
    }
  }
}

TEST_P(RocketAccuracy, PlantedShotsAreFound) {
  const int count = ShotCount(300, 30'000);
  std::string lost;
  int lost_count = 0;
  int late_count = 0;
  for (const int draw :
       Draws(count, GetParam() ? std::vector{2'348, 2'449, 7'260, 13'645, 18'539, 18'748}
                               : std::vector{9'616, 22'600, 29'524})) {
    Random random = RandomFor(draw);
    PlantedScene planted = DrawShot(random, GetParam());
    Scene& scene = planted.scene;
    const double time = planted.aim.flight_time;
    const InterceptAnswer earliest = Solved(scene);
    scene.selection = Selection::kAll;
    const InterceptAnswer all = Solved(scene);
    const auto describe = [&] {
      return "draw " + std::to_string(draw) + ": " + Describe(scene) + "\nplanted " +
             Describe(planted.aim.direction) + " for " + Describe(time) + " s\n" + Describe(all);
    };
    for (const Aim& aim : all.aims) {
      EXPECT_LE(RelativeMiss(scene, aim.direction, aim.flight_time), kAimTolerance) << describe();
    }
    const bool is_late = !earliest.aims.empty() && earliest.aims[0].flight_time > 1.001 * time;
    late_count += is_late ? 1 : 0;
    if (earliest.outcome == Outcome::kUndecided || is_late) {
      lost += " " + std::to_string(draw);
      ++lost_count;
    } else if (earliest.aims.empty() || all.aims.empty()) {
      ADD_FAILURE() << "no aim for " << describe();
    } else {
      EXPECT_EQ(earliest.aims[0], all.aims[0]) << describe();
      const auto is_planted = [&](const Aim& aim) {
        return std::abs(aim.flight_time - time) < 1e-3 * time;
      };
      EXPECT_TRUE(all.incomplete || std::ranges::any_of(all.aims, is_planted)) << describe();
    }
  }
  std::cout << lost_count << " of " << count << " are not found:" << lost << "; " << late_count
            << " of them get a later arc\n";
  EXPECT_LE(lost_count, (count + 999) / 1000);
  EXPECT_LE(late_count, count / 2500);
}

TEST_P(RocketAccuracy, ATargetThatIsPlainlyTooFarIsOutOfReach) {
  for (int draw = 0; draw < ShotCount(40, 3'000); ++draw) {
    Random random = RandomFor(draw);
    auto [scene, aim] = DrawShot(random, GetParam());
    const Projectile& projectile = scene.weapon.projectile;
    const double life = projectile.max_flight_time;
    const double push = Length(scene.world.gravity.value_or(Vec3{})) +
                        projectile.motor.value_or(Motor{}).acceleration;
    // Several times as far as any shot can get, even if an engine's steps speed a spinning ball up.
    const double distance = (projectile.spin == Spin{} ? 3 : 1000) * (100 + push * life / 2) * life;
    scene.target = {.position = scene.shooter.position + aim.direction * distance};
    EXPECT_EQ(Solved(scene).outcome, Outcome::kOutOfReach)
        << "draw " << draw << ": " << Describe(scene);
  }
}

INSTANTIATE_TEST_SUITE_P(Flights, RocketAccuracy, testing::Bool(),
                         [](const auto& test) { return test.param ? "Stepped" : "Continuous"; });

}  // namespace

}  // namespace vorhalt::test
