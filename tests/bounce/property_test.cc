// What holds for every bouncing flight, on random throws into awkward places.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "tests/bounce/bounce_test.h"
#include "tests/level/reference_cover.h"
#include "tests/level/reference_turret.h"
#include "tests/mesh/soup.h"
#include "tests/support/random_forces.h"
#include "tests/support/reference_flight.h"

namespace vorhalt::test {
namespace {

Bounce AnyBounce(Random& random) {
  const bool is_rigid = random.Chance(0.5);
  Bounce bounce = {random.OneOf({0.0, random.Uniform(0, 0.9), random.Uniform(0, 0.9)}),
                   random.OneOf({0.0, random.Uniform(0, 0.3), random.Uniform(0, is_rigid ? 3 : 1)}),
                   is_rigid ? kRigid : BounceModel::kScripted};
  if (random.Chance(0.3)) bounce.stop_speed = random.OneOf({0.0, 0.02, 1.0});
  return bounce;
}

// Steps, air and a motor, each now and then.
void AddAnyFlight(TrajectoryRequest& request, Random& random) {
  Projectile& projectile = request.weapon.projectile;
  if (random.Chance(0.5)) {
    request.world.stepping = {AnyIntegrator(random)};
    projectile.bounce.value().drop_rest_of_step = random.Chance(0.3);
    projectile.max_speed = random.OneOf({0.0, 0.0, 6.0});
  }
  if (random.Chance(0.3)) {
    projectile.mass = 1;
    projectile.drag_factor = 0.01;
    request.world.wind = random.InBall(8);
  }
  if (random.Chance(0.2)) projectile.linear_damping = 0.4;
  if (random.Chance(0.1)) projectile.spin = {0.4, -0.3, 0.5};
  if (random.Chance(0.1)) projectile.motor = Motor{15, random.Uniform(0.5, 2), random.Chance(0.5)};
}

// A closed shell of triangles without thickness: two pyramids on one base. It is convex, and its
// creases and corners range from nearly flat to very sharp.
struct Shell {
  explicit Shell(Random& random) {
    const int sides = random.Integer(3, 9);
    const double width = random.LogUniform(1, 8);
    const Quaternion turn =
        random.Chance(0.3) ? Quaternion{} : TurnAbout(random.Direction(), random.Uniform(0, 180));
    Mesh mesh = {.origin = random.Chance(0.2) ? random.InBall(2000) : Vec3{}};
    const auto add = [&](const Vec3& corner) {
      const Vec3 point = Rotate(turn, corner);
      for (const double figure : {point.x, point.y, point.z}) {
        mesh.vertices.push_back(static_cast<float>(figure));
      }
    };
    for (int i = 0; i < sides; ++i) {
      add(CannonDirection(0, 360.0 * i / sides) * width);
      const auto at = [&](int k) { return static_cast<std::uint32_t>(k); };
      mesh.triangles.insert(mesh.triangles.end(), {at(i), at((i + 1) % sides), at(sides), at(i),
                                                   at((i + 1) % sides), at(sides + 1)});
    }
    add({0, random.LogUniform(0.5, 20), 0});
    add({0, -random.LogUniform(0.3, 20), 0});
    center = mesh.origin;
    level = {{mesh}};
    facets = Soup(level).facets();
  }

  // Negative outside.
  double DepthOf(const Vec3& point) const {
    double depth = std::numeric_limits<double>::infinity();
    for (const Facet& facet : facets) {
      const Vec3 normal = Unit(facet.Area());
      const double side = Dot(center - facet.corners[0], normal) > 0 ? 1 : -1;
      depth = std::min(depth, side * Dot(point - facet.corners[0], normal));
    }
    return depth;
  }

  // Often right at a corner or along a crease.
  TrajectoryRequest AnyThrow(Random& random) const {
    const Facet& facet = facets[random.Integer(0, static_cast<int>(facets.size()) - 1)];
    const Vec3 crease = (facet.corners[1] + facet.corners[2]) / 2;
    const Vec3 way = random.OneOf({random.Direction(), Unit(crease - center),
                                   Unit(facet.corners[random.Integer(0, 2)] - center)});
    TrajectoryRequest request = Toss(center, way * random.LogUniform(0.1, 40), AnyBounce(random),
                                     random.OneOf({0.0, 0.001, 0.05, 0.15}));
    request.world.level = Prepared(level);
    if (random.Chance(0.15)) request.world.gravity = Vec3{};
    request.weapon.projectile.max_flight_time = 6;
    request.sampling = SampleCount{200};
    return request;
  }

  Vec3 center;
  Level level;
  std::vector<Facet> facets;
};

// A flight in a still world ends on an impact only at the limit of bounces.
bool IsJammed(const Trajectory& flight) {
  return flight.impact && std::ssize(flight.bounces) < kMaxBounces;
}

// Per unit of mass, without a rigid ball's spin, which starts at zero.
double EnergyOf(const FlightState& state, const TrajectoryRequest& request) {
  return Dot(state.velocity, state.velocity) / 2 -
         Dot(request.world.gravity.value(), state.position - request.shooter.position);
}

// The gaps that a ball is lifted by are worth up to this.
constexpr double kEnergySlack = 5e-3;

void ExpectNoGainOfEnergy(const TrajectoryRequest& request, const Trajectory& flight) {
  double most = EnergyOf(flight.samples[0], request);
  for (const FlightState& sample : flight.samples) {
    const double energy = EnergyOf(sample, request);
    ASSERT_LE(energy, most + kEnergySlack) << "at " << sample.time;
    // A rigid ball can get back what went into its spin.
    if (request.weapon.projectile.bounce.value().model != kRigid) most = std::min(most, energy);
  }
}

TEST(BounceProperties, NeverLeavesAClosedShellNorJamsInIt) {
  // A motor, and then the wind, hold it in a sharp corner without gravity.
  constexpr int kPinned = 47'531;
  Random random("Shells");
  const int count = ShotCount(600, 60'000);
  for (int draw = 0; draw < std::max(count, kPinned + 1); ++draw) {
    SCOPED_TRACE(draw);
    const Shell shell(random);
    TrajectoryRequest request = shell.AnyThrow(random);
    AddAnyFlight(request, random);
    if (draw >= count && draw != kPinned) continue;
    const Result<Trajectory> flight = SimulateTrajectory(request);
    ASSERT_TRUE(flight.ok()) << flight.error().Message();
    EXPECT_FALSE(IsJammed(*flight)) << "at " << flight->end.time;
    double least = std::numeric_limits<double>::infinity();
    for (const FlightState& sample : flight->samples) {
      least = std::min(least, shell.DepthOf(sample.position));
    }
    EXPECT_GE(least, request.weapon.projectile.radius - 1e-6);
  }
}

TEST(BounceProperties, NeverGainsEnergyFromAStillSurface) {
  Random random("Energy");
  for (int draw = 0; draw < ShotCount(600, 60'000); ++draw) {
    SCOPED_TRACE(draw);
    const TrajectoryRequest request = Shell(random).AnyThrow(random);
    ExpectNoGainOfEnergy(request, Flown(request));
  }
}

// Without friction the only place to stay is the lowest corner, however it gets there.
TEST(BounceProperties, NeverSticksOnItsWayDown) {
  // It swings by a millimetre along a crease through the corner.
  constexpr int kSwinging = 4'289;
  Random random("Funnels");
  const int count = ShotCount(300, 30'000);
  int refused = 0;
  for (int draw = 0; draw < std::max(count, kSwinging + 1); ++draw) {
    SCOPED_TRACE(draw);
    const Shell shell(random);
    TrajectoryRequest request = shell.AnyThrow(random);
    request.world.gravity = kEarthGravity;
    request.weapon.projectile = {.linear_damping = 1,
                                 .max_flight_time = 300,
                                 .bounce = Bounce{.restitution = random.Uniform(0, 0.7)}};
    if (draw >= count && draw != kSwinging) continue;
    // Creeping down a nearly level crease for minutes can use up the work.
    const Result<Trajectory> flown = SimulateTrajectory(request);
    refused += flown.ok() ? 0 : 1;
    if (!flown.ok()) continue;
    const Trajectory& flight = *flown;
    EXPECT_EQ(flight.ended_by, FlightEnd::kRest);
    // It may stay on a slope of up to 0.02.
    for (const Facet& facet : shell.facets) {
      for (const Vec3& corner : facet.corners) {
        ASSERT_LE(flight.end.position.y - corner.y,
                  0.021 * Distance(flight.end.position, corner) + 0.01);
      }
    }
  }
  EXPECT_LE(refused, count / 200);
}

World HillsAndSolids(Random& random, bool moving) {
  HeightField hills = {{-20, 0, -20}, {2, 0, 0}, {0, 0, 2}, 21};
  const double roughness = random.OneOf({0.05, 0.5, 2.0});
  for (int i = 0; i < 21 * 21; ++i) hills.heights.push_back(random.Uniform(-roughness, 0));
  World world = {.gravity = kEarthGravity, .ground_height = -1.5, .obstacles = {{hills}}};
  for (int i = 0; i < 12; ++i) {
    const Vec3 center = {random.Uniform(-5, 5), random.Uniform(-1, 1), random.Uniform(-5, 5)};
    const double size = random.Uniform(0.2, 1.5);
    Obstacle solid = {Sphere{center, size}};
    if (i % 3 == 1) solid = {Capsule{center, center + random.InBall(2), size / 2}};
    if (i % 3 == 2) {
      solid = {Box{center, {size, random.OneOf({0.0, 0.5}), 1}, TurnAbout(random.Direction(), 50)}};
    }
    if (moving && i % 2 == 0) solid.velocity = {random.Uniform(-2, 2), 0, random.Uniform(-2, 2)};
    world.obstacles.push_back(solid);
  }
  return world;
}

TEST(BounceProperties, StaysOutOfTerrainAndSolids) {
  Random random("Solids");
  for (int draw = 0; draw < ShotCount(150, 15'000); ++draw) {
    SCOPED_TRACE(draw);
    const bool moving = draw % 3 == 0;
    const bool plain = draw % 3 == 1;
    TrajectoryRequest request =
        Toss({0, 5, 0}, random.InBall(6), AnyBounce(random), random.OneOf({0.0, 0.05, 0.3}));
    request.world = HillsAndSolids(random, moving);
    request.weapon.projectile.fuse_time = 5;
    request.sampling = SampleCount{100};
    if (!plain) AddAnyFlight(request, random);
    const Trajectory flight = Flown(request);
    if (plain) ExpectNoGainOfEnergy(request, flight);
    // What moves may crush it.
    EXPECT_TRUE(moving || !IsJammed(flight)) << "at " << flight.end.time;
    const Scene scene = {.world = request.world};
    const FlownShot shapes(scene, {.direction = {0, 1, 0}});
    double least = std::numeric_limits<double>::infinity();
    for (const FlightState& sample : flight.samples) {
      ASSERT_GE(sample.position.y, -1.5 - 1e-9);
      for (int i = 0; i < std::ssize(scene.world.obstacles); ++i) {
        least = std::min(least, shapes.Gap(i, sample.position, sample.time));
      }
    }
    EXPECT_GE(least, request.weapon.projectile.radius - 1e-4);
  }
}

TEST(BounceProperties, StaysInAPlanarWorldAndInItsWalls) {
  Random random("Planar");
  for (int draw = 0; draw < ShotCount(200, 20'000); ++draw) {
    SCOPED_TRACE(draw);
    Shell shell(random);
    shell.level.meshes[0].origin = shell.center = {};
    shell.facets = Soup(shell.level).facets();
    TrajectoryRequest request = shell.AnyThrow(random);
    request.world.planar = true;
    request.launch = LaunchVelocity{{random.Uniform(-9, 9), random.Uniform(-9, 9), 0}};
    const Trajectory flight = Flown(request);
    EXPECT_FALSE(IsJammed(flight));
    ExpectNoGainOfEnergy(request, flight);
    for (const FlightState& sample : flight.samples) {
      ASSERT_EQ(sample.position.z, 0);
      ASSERT_GE(shell.DepthOf(sample.position), request.weapon.projectile.radius - 1e-6);
    }
  }
}

}  // namespace
}  // namespace vorhalt::test
