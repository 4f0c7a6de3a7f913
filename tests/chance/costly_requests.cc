#include "tests/chance/costly_requests.h"

#include "tests/chance/dodgers.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

using Request = HitChanceRequest;

// Everything at its most, in an empty vacuum.
Request Fullest() {
  Random random("Costly");
  Request request = Watch(MakeDodger(Habit::kRandomStrafer, random),
                          {.noise = 0.05, .observations = kMaxObservations}, random);
  request.weapon.spread_degrees = 0.5;
  request.sample_count = kMaxChanceSamples;
  request.wanted_hit_chance = 0.1;
  return request;
}

void Drag(Request& request) { request.weapon.projectile = kDrag.projectile; }

void TinySteps(Request& request) {
  request.world.stepping = {Integrator::kSemiImplicitEuler, 1e-6};
  request.weapon.projectile = {.mass = 1, .drag_factor = 0.001, .max_flight_time = 1.9};
}

// Every flight passes through the bounds of every obstacle, and touches none.
void Thicket(Request& request) {
  for (int i = 0; i < kMaxObstacles; ++i) {
    const Vec3 shift = {0, 0, 1e-4 * i};
    request.world.obstacles.push_back(
        {Capsule{Vec3{-20, -9, 50} + shift, Vec3{90, 9, -30} + shift, 0.01}});
  }
}

// The largest height field, with a spike in every other cell of a row that the shots never cross.
void Terrain(Request& request) {
  HeightField field = {.origin = {1, -5, -5},
                       .column_step = {0.028, 0, 0},
                       .row_step = {0, 0, 0.01},
                       .columns = 1025};
  field.heights.resize(kMaxHeights);
  for (int column = 0; column < field.columns; column += 2) field.heights[column] = 50;
  request.world.obstacles.push_back({field});
}

void ManyTerrains(Request& request) {
  for (int i = 0; i < kMaxObstacles; ++i) {
    request.world.obstacles.push_back(
        {HeightField{{-50, -5, -50}, {200, 0, 0}, {0, 0, 200}, 2, {0, 0, 0, 12}}});
  }
}

void SlowTurretBehindAWall(Request& request) {
  Drag(request);
  request.weapon.yaw_degrees_per_second = 30;
  request.world.obstacles.push_back({Box{{25, 0, 0}, {0.1, 3, 50}}});
}

void Jitter(Request& request) {
  request.history.clear();
  request.weapon.fire_delay = 100;
  request.target.velocity = {};
  request.motion = RandomAcceleration{1, 0.1, kMinHoldTime, true};
}

void Spin(Request& request) {
  Jitter(request);
  request.target.velocity = {0, 0, 0.1};
  request.weapon.fire_delay = 30;
  request.motion = SteadyTurn{kMaxTargetTurnRate, 100};
}

// Its speed leaves no moment at which the target is surely out of the way.
void Zigzag(Request& request) {
  request.history.clear();
  Path path = {.speed = 3'000};
  for (int i = 0; i < kMaxWaypoints; ++i) path.waypoints.push_back(kMark + Vec3{0, 0, i % 2 * 0.4});
  request.motion = WeightedPaths{{path}};
}

// Most futures are out of reach, which takes the longest to prove.
void EdgeOfReach(Request& request) {
  request.history.clear();
  request.weapon.projectile = {.mass = 1, .drag_factor = 0.1};
  request.target.position = {16.5, 0, 0};
  request.motion = RandomAcceleration{20, 6};
}

}  // namespace

std::vector<CostlyRequest> CostlyRequests() {
  const auto with = [](const char* name, void (*change)(Request&)) {
    return CostlyRequest{name, [change] {
                           Request request = Fullest();
                           change(request);
                           return request;
                         }};
  };
  return {{"Vacuum", Fullest},
          with("Drag", Drag),
          with("TinySteps", TinySteps),
          with("Thicket", Thicket),
          with("Terrain", Terrain),
          with("ManyTerrains", ManyTerrains),
          with("SlowTurret", SlowTurretBehindAWall),
          with("Jitter", Jitter),
          with("Spin", Spin),
          with("Zigzag", Zigzag),
          with("EdgeOfReach", EdgeOfReach)};
}

}  // namespace vorhalt::test
