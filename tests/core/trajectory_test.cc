// SimulateTrajectory against closed forms and the reference flight.
#include "vorhalt/trajectory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "tests/core/expect.h"
#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"

namespace vorhalt::test {
namespace {

// As shares of the path's length.
constexpr double kContinuousTolerance = 1e-7;
constexpr double kRounding = 1e-11;

constexpr double kGravity = -kEarthGravity.y;

Trajectory Simulate(const TrajectoryRequest& request) {
  return Answer(SimulateTrajectory(request));
}

// From the origin, in still air.
TrajectoryRequest Thrown(const Vec3& gravity, const Projectile& projectile, const Vec3& velocity) {
  return {.world = {.gravity = gravity},
          .weapon = {.projectile = projectile},
          .launch = LaunchVelocity{velocity}};
}

// The simulation and the reference both have to match the closed form.
void ExpectClosedForm(const TrajectoryRequest& request, Vec3 (*position)(double)) {
  const ReferenceFlight reference(request.world, request.weapon.projectile,
                                  {.velocity = std::get<LaunchVelocity>(request.launch).velocity},
                                  request.weapon.projectile.max_flight_time);
  const Trajectory flown = Simulate(request);
  ASSERT_EQ(flown.samples.size(), static_cast<std::size_t>(kDefaultSamples));
  for (const FlightState& sample : flown.samples) {
    const double path = reference.PathLength(sample.time);
    EXPECT_TRUE(IsNear(sample.position, position(sample.time), kContinuousTolerance * path));
    EXPECT_TRUE(IsNear(reference.PositionAt(sample.time), position(sample.time), 1e-10 * path));
  }
}

TEST(ClosedFormTest, Vacuum) {
  ExpectClosedForm(Thrown(kEarthGravity, {.max_flight_time = 9}, {30, 40, -5}), [](double t) {
    return Vec3{30, 40, -5} * t + kEarthGravity * (t * t / 2);
  });
}

TEST(ClosedFormTest, DragWithoutGravity) {
  ExpectClosedForm(
      Thrown({}, {.mass = 2, .drag_factor = 0.1, .max_flight_time = 60}, {300, 0, 400}),
      [](double t) {
        return Vec3{0.6, 0, 0.8} * (std::log1p(25 * t) / 0.05);
      });
}

TEST(ClosedFormTest, WindCarriesAShotFromRest) {
  TrajectoryRequest request =
      Thrown({}, {.mass = 1, .drag_factor = 0.1, .max_flight_time = 20}, {});
  request.world.wind = {10, 0, 0};
  ExpectClosedForm(request, [](double t) { return Vec3{10 * (t - std::log1p(t)), 0, 0}; });
}

TEST(ClosedFormTest, DampingIgnoresTheWind) {
  TrajectoryRequest request =
      Thrown(kEarthGravity, {.linear_damping = 0.5, .max_flight_time = 12}, {30, 40, 0});
  request.world.wind = {0, 0, 50};
  ExpectClosedForm(request, [](double t) {
    const Vec3 terminal = kEarthGravity / 0.5;
    return terminal * t - (Vec3{30, 40, 0} - terminal) * (std::expm1(-0.5 * t) / 0.5);
  });
}

// With terminal speed u the shot rises as ln cos and falls as -ln cosh, in units of u^2 / g.
TEST(ClosedFormTest, VerticalFlightThroughItsApex) {
  static constexpr double kTerminal = 25;
  static constexpr double kHeightUnit = kTerminal * kTerminal / kGravity;
  static const double kPhase = std::atan(60 / kTerminal);
  const TrajectoryRequest request =
      Thrown(kEarthGravity, {.mass = 1, .drag_factor = 1 / kHeightUnit, .max_flight_time = 15},
             {0, 60, 0});
  ExpectClosedForm(request, [](double t) {
    const double phase = kGravity * t / kTerminal - kPhase;
    const double below_apex = phase < 0 ? std::log(std::cos(phase)) : -std::log(std::cosh(phase));
    return Vec3{0, kHeightUnit * (below_apex - std::log(std::cos(kPhase))), 0};
  });
  const FlightState apex = Simulate(request).apex;
  EXPECT_NEAR(apex.time, kPhase * kTerminal / kGravity, 1e-6);
  EXPECT_NEAR(apex.position.y, -kHeightUnit * std::log(std::cos(kPhase)), 1e-5);
}

InterceptRequest RandomFlight(Random& random, std::optional<Integrator> integrator) {
  InterceptRequest shot = {.world = {.gravity = random.InBall(15), .wind = random.InBall(20)},
                           .shooter = {random.InBall(10), random.InBall(10)},
                           .weapon = {.muzzle_speed = random.Uniform(5, 40),
                                      .projectile = {.max_flight_time = random.Uniform(0.5, 12)},
                                      .charge = random.Uniform(0.3, 1),
                                      .velocity_inheritance = random.Uniform(0, 1),
                                      .barrel_length = random.Uniform(0, 2),
                                      .fire_delay = random.Uniform(0.01, 1)}};
  Projectile& projectile = shot.weapon.projectile;
  if (random.Chance(0.7)) {
    projectile.mass = random.Uniform(1, 3);
    projectile.drag_factor = random.LogUniform(1e-5, integrator ? 0.1 : 3);
  }
  if (random.Chance(0.5)) projectile.linear_damping = random.OneOf({0.0, 1e-9, 0.02, 0.9});
  if (!integrator) return shot;
  Stepping& stepping = shot.world.stepping.emplace(Stepping{*integrator});
  if (random.Chance(0.5)) stepping.frame_time = random.Uniform(0.005, 0.05);
  if (random.Chance(0.5)) stepping.steps_per_frame = random.Integer(1, 5);
  if (random.Chance(0.4)) projectile.max_speed = shot.weapon.muzzle_speed * random.Integer(0, 1);
  return shot;
}

void ExpectReferenceFlight(const InterceptRequest& shot, const Vec3& direction) {
  SCOPED_TRACE(Describe(direction) + " in " + Describe(shot));
  TrajectoryRequest request = Replay(shot, direction * 7);
  request.target.reset();
  const Trajectory flown = Simulate(request);
  const double duration = shot.weapon.projectile.max_flight_time;
  const ReferenceFlight reference = Fly(shot, direction, duration);
  const double tolerance = shot.world.stepping ? kRounding : kContinuousTolerance;
  ASSERT_EQ(flown.ended_by, FlightEnd::kTime);
  ASSERT_EQ(flown.end.time, duration);
  for (const FlightState& sample : flown.samples) {
    const FlightState expected = reference.At(sample.time);
    ASSERT_TRUE(IsNear(sample.position, expected.position,
                       tolerance * reference.PathLength(sample.time) + 1e-14))
        << "at " << sample.time;
    // A stepped velocity jumps, and a time within rounding of the jump may get either side.
    const double slack = 10 * tolerance * (Length(expected.velocity) + shot.weapon.muzzle_speed);
    const auto matches = [&](double shift) {
      const double time = std::min(duration, sample.time * (1 + shift));
      return IsNear(sample.velocity, reference.VelocityAt(time), slack);
    };
    ASSERT_TRUE(matches(-1e-14) ? matches(-1e-14) : matches(1e-14)) << "at " << sample.time;
  }
}

TEST(IntegratorTest, ContinuousFlightMatchesOdeint) {
  Random random("odeint");
  for (int i = 0; i < ShotCount(300, 30'000) && !HasFailure(); ++i) {
    const InterceptRequest shot = RandomFlight(random, std::nullopt);
    ExpectReferenceFlight(shot, random.Direction());
  }
}

TEST(IntegratorTest, EachStepRuleIsFollowedToRounding) {
  for (const Integrator integrator : kIntegrators) {
    Random random(IntegratorName(integrator));
    for (int i = 0; i < ShotCount(60, 5000) && !HasFailure(); ++i) {
      const InterceptRequest shot = RandomFlight(random, integrator);
      ExpectReferenceFlight(shot, random.Direction());
    }
  }
}

TEST(IntegratorTest, ALongFallEndsAtTheEnginesOwnCap) {
  for (const auto& [integrator, cap] :
       {std::pair(Integrator::kJolt, 500.0), std::pair(Integrator::kBox2dV2, 120.0),
        std::pair(Integrator::kBox2dV3, 400.0), std::pair(Integrator::kRapier, 400.0)}) {
    TrajectoryRequest request = Thrown({0, -100, 0}, {.max_flight_time = 10}, {20, 0, 0});
    request.world.stepping = Stepping{integrator};
    EXPECT_NEAR(Length(Simulate(request).end.velocity), cap, 1e-9) << IntegratorName(integrator);
    request.weapon.projectile.max_speed = 0;
    EXPECT_GT(Length(Simulate(request).end.velocity), 700) << IntegratorName(integrator);
  }
}

// Each tick: move, keep 99% of the velocity, lose 0.05 blocks a tick to gravity.
TEST(IntegratorTest, FliesAMinecraftArrow) {
  TrajectoryRequest request =
      Thrown({0, -20, 0}, {.linear_damping = 0.2, .max_flight_time = 2}, {48, 36, 0});
  request.world.stepping = Stepping{Integrator::kExplicitEuler, 0.05};
  Vec3 position;
  Vec3 per_tick = {2.4, 1.8, 0};
  for (int tick = 0; tick < 40; ++tick) {
    position = position + per_tick;
    per_tick = per_tick * 0.99 - Vec3{0, 0.05, 0};
  }
  EXPECT_TRUE(IsNear(Simulate(request).end.position, position, 1e-11));
}

TEST(LaunchTest, AShotInFlightTakesOnlyTheProjectileFromTheWeapon) {
  TrajectoryRequest request = Thrown({}, {.max_flight_time = 2}, {3, 0, 4});
  request.shooter = {.position = {1, 2, 3}, .velocity = {50, 0, 0}};
  request.weapon.muzzle_speed = 99;
  request.weapon.barrel_length = 5;
  request.weapon.fire_delay = 1;
  request.target = Target{.position = {7, 2, 21}, .velocity = {0, 0, -5}};
  const Trajectory flown = Simulate(request);
  EXPECT_EQ(flown.samples.at(0).position, (Vec3{1, 2, 3}));
  EXPECT_EQ(flown.samples.at(0).velocity, (Vec3{3, 0, 4}));
  EXPECT_EQ(flown.ended_by, FlightEnd::kTarget);
}

class FlightTest : public testing::TestWithParam<FlightModel> {
 protected:
  static constexpr Vec3 kDirection = {0.8, 0.6, 0};
  static constexpr double kDuration = 14;

  static InterceptRequest Shot() {
    InterceptRequest shot = Gun(GetParam());
    shot.weapon.projectile.max_flight_time = kDuration;
    return shot;
  }
  static TrajectoryRequest Request(const std::optional<Target>& target = {}) {
    TrajectoryRequest request = Replay(Shot(), kDirection);
    request.target = target;
    return request;
  }
  static ReferenceFlight Reference() { return Fly(Shot(), kDirection, kDuration); }

  // A target of this velocity that is `offset` from the shot at `time`.
  static Target Crossing(double time, const Vec3& velocity, const Vec3& offset = {}) {
    return {.position = Reference().PositionAt(time) + offset - velocity * time,
            .velocity = velocity};
  }
};

TEST_P(FlightTest, SamplesAreEvenAndHoldBothEnds) {
  TrajectoryRequest request = Request();
  request.world.ground_height = -1;
  for (const int count : {2, 7, 1000}) {
    request.sampling = SampleCount{count};
    const Trajectory flown = Simulate(request);
    ASSERT_EQ(flown.samples.size(), static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
      ASSERT_NEAR(flown.samples[i].time, flown.end.time * i / (count - 1), 1e-13);
    }
    EXPECT_EQ(flown.samples.back().time, flown.end.time);
    EXPECT_EQ(flown.samples.back().position, flown.end.position);
  }
}

TEST_P(FlightTest, AnIntervalSamplesEachMultipleAndTheEndOnce) {
  TrajectoryRequest request = Request();
  for (const auto& [seconds, count] :
       {std::pair(0.5, 29U), std::pair(3.0, 6U), std::pair(20.0, 2U)}) {
    request.sampling = SampleInterval{seconds};
    const Trajectory flown = Simulate(request);
    ASSERT_EQ(flown.samples.size(), count);
    for (unsigned i = 0; i < count; ++i) {
      EXPECT_EQ(flown.samples[i].time, std::min(i * seconds, kDuration));
    }
    EXPECT_EQ(flown.end.position, Simulate(Request()).end.position);
  }
}

TEST_P(FlightTest, TheApexIsTheHighestPoint) {
  const std::vector<FlightState> line = Reference().Polyline(20'000);
  const FlightState highest =
      std::ranges::max(line, {}, [](const FlightState& state) { return state.position.y; });
  TrajectoryRequest request = Request();
  const FlightState apex = Simulate(request).apex;
  EXPECT_NEAR(apex.position.y, highest.position.y, 5e-5);
  EXPECT_NEAR(apex.time, highest.time, 1e-3);

  request.weapon.projectile.max_flight_time = 1.01;
  EXPECT_EQ(Simulate(request).apex.time, 1.01);
  request.launch = Angles{-10, 0};
  EXPECT_EQ(Simulate(request).apex.time, 0);
}

TEST_P(FlightTest, EndsWhereItsCentreMeetsTheGround) {
  TrajectoryRequest request = Request();
  request.weapon.projectile.radius = 0.5;
  // The launch touches the ground and leaves it.
  request.world.ground_height = 0;
  const Trajectory flown = Simulate(request);
  EXPECT_EQ(flown.ended_by, FlightEnd::kGround);
  EXPECT_GT(flown.end.time, 5);
  EXPECT_NEAR(flown.end.position.y, 0, 1e-4);
  EXPECT_TRUE(IsNear(flown.end.position, Reference().PositionAt(flown.end.time), 1e-4));
  ASSERT_TRUE(flown.impact.has_value());
  const Impact impact = flown.impact.value_or(Impact{});
  EXPECT_EQ(impact.time, flown.end.time);
  EXPECT_TRUE(IsNear(impact.point, flown.end.position, 1e-4));
  EXPECT_TRUE(IsNear(impact.normal, {0, 1, 0}, 1e-15));
  EXPECT_FALSE(impact.obstacle.has_value());

  request.launch = Angles{-10, 0};
  EXPECT_NEAR(Simulate(request).end.time, 0, 1e-6);
}

TEST_P(FlightTest, EndsWhereTheRadiiTouch) {
  TrajectoryRequest request = Request();
  request.weapon.projectile.radius = 0.25;
  Target& target = request.target.emplace(Crossing(3.003, {-5, 0, 8}));
  target.radius = 1;
  const Trajectory flown = Simulate(request);
  EXPECT_EQ(flown.ended_by, FlightEnd::kTarget);
  EXPECT_LT(flown.end.time, 3.003);
  const double slack = 1.1 * kAimTolerance * Reference().PathLength(flown.end.time);
  EXPECT_NEAR(Distance(flown.end.position, TargetAt(target, flown.end.time)), 1.25, slack);
  EXPECT_NEAR(flown.closest_approach.value_or(ClosestApproach{}).distance, 1.25, slack);
  EXPECT_FALSE(flown.impact.has_value());
}

TEST_P(FlightTest, ATargetOnTheGroundWinsTheTie) {
  TrajectoryRequest request = Request(Crossing(12.345, {}));
  request.world.ground_height = Reference().PositionAt(12.345).y;
  EXPECT_EQ(Simulate(request).ended_by, FlightEnd::kTarget);
}

// Each of these is within reach for less than a thousandth of a step.
TEST_P(FlightTest, NothingTunnels) {
  Random random("tunnel");
  const ReferenceFlight reference = Reference();
  for (int i = 0; i < ShotCount(40, 4000); ++i) {
    const double time = random.Uniform(0.1, 13);
    const Vec3 velocity = random.Direction() * 3000;
    const Vec3 side = Unit(Cross(velocity, reference.VelocityAt(time)));
    for (const double offset : {0.0, 0.019, 0.03}) {
      Target target = Crossing(time, velocity, side * offset);
      target.radius = 0.02;
      const Trajectory flown = Simulate(Request(target));
      ASSERT_EQ(flown.ended_by, offset < 0.02 ? FlightEnd::kTarget : FlightEnd::kTime) << time;
      ASSERT_NEAR(flown.closest_approach.value_or(ClosestApproach{}).projectile.time, time, 2e-5);
    }
  }
}

TEST_P(FlightTest, TheClosestApproachIsTheLeastDistanceOfTheWholeFlight) {
  Random random("closest");
  const ReferenceFlight reference = Reference();
  for (int i = 0; i < ShotCount(12, 1000); ++i) {
    const Target target = {Vec3{200, 50, 0} + random.InBall(300), random.InBall(60),
                           random.InBall(15)};
    const ClosestApproach closest =
        Simulate(Request(target)).closest_approach.value_or(ClosestApproach{});
    const double time = closest.projectile.time;
    EXPECT_TRUE(IsNear(closest.projectile.position, reference.PositionAt(time), 1e-4));
    EXPECT_TRUE(IsNear(closest.target_position, TargetAt(target, time), 1e-9));
    EXPECT_NEAR(closest.distance, Distance(closest.projectile.position, closest.target_position),
                1e-9);
    for (int step = 0; step <= 3000; ++step) {
      const double t = kDuration * step / 3000;
      ASSERT_LE(closest.distance, Distance(reference.PositionAt(t), TargetAt(target, t)) + 1e-4)
          << "target " << i << " is nearer at " << t << " than at " << time;
    }
  }
  EXPECT_FALSE(Simulate(Request()).closest_approach.has_value());
}

INSTANTIATE_TEST_SUITE_P(Models, FlightTest, testing::ValuesIn(kFlightModels),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
