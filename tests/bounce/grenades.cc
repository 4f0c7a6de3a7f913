#include "tests/bounce/grenades.h"

#include <algorithm>
#include <cmath>

#include "client/examples/arena/town.h"
#include "tests/level/meshes.h"
#include "tests/mesh/floor_shots.h"
#include "tests/mesh/soup.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

Box Between(const Vec3& low, const Vec3& high) { return {(low + high) / 2, (high - low) / 2}; }

Weapon RandomGrenade(Random& random) {
  const bool is_rigid = random.Chance(0.5);
  const Bounce bounce = {random.Uniform(0.3, 0.7), random.Uniform(0, is_rigid ? 0.8 : 0.4),
                         is_rigid ? BounceModel::kRigidBall : BounceModel::kScripted};
  return {.muzzle_speed = random.Uniform(8, 20),
          .projectile = {.radius = random.OneOf({0.0, 0.05, 0.1}),
                         .bounce = bounce,
                         .fuse_time = 2,
                         .blast_radius = 1}};
}

bool AreEqual(const Impact& a, const Impact& b) {
  return a.time == b.time && a.point == b.point && a.normal == b.normal &&
         a.obstacle == b.obstacle && a.level_mesh == b.level_mesh && a.triangle == b.triangle &&
         a.level_obstacle == b.level_obstacle;
}

}  // namespace

Place ClosedRoom(Random& random) {
  const Vec3 size = {random.Uniform(8, 24), random.Uniform(3, 6), random.Uniform(8, 24)};
  constexpr Vec3 kSlab = {0.5, 0.5, 0.5};
  const Vec3 outer = size + kSlab;
  const double wall = size.x * random.Uniform(0.3, 0.7);
  const double door = random.Uniform(0.5, size.z - 2.5);
  const double door_end = door + random.Uniform(1, 2);
  std::vector<Box> boxes = {Between(-kSlab, {outer.x, 0, outer.z}),
                            Between(-kSlab, {0, outer.y, outer.z}),
                            Between(-kSlab, {outer.x, outer.y, 0}),
                            Between({-0.5, size.y, -0.5}, outer),
                            Between({size.x, -0.5, -0.5}, outer),
                            Between({-0.5, -0.5, size.z}, outer),
                            Between({wall, 0, 0}, {wall + 0.2, size.y, door}),
                            Between({wall, 0, door_end}, {wall + 0.2, size.y, size.z}),
                            Between({wall, 2.2, door}, {wall + 0.2, size.y, door_end})};
  const auto on_floor = [&](double height) {
    return Vec3{random.Uniform(0.5, size.x - 0.5), height, random.Uniform(0.5, size.z - 0.5)};
  };
  // Crates are lower than a hand, and pillars too thin to hold one with room about it.
  for (int count = random.Integer(2, 6); count > 0; --count) {
    const bool is_pillar = random.Chance(0.4);
    const double half = is_pillar ? 0.25 : random.Uniform(0.3, 0.6);
    const double half_height = is_pillar ? size.y / 2 : half;
    const double half_turn = random.Uniform(0, 45 * kDegree);
    boxes.push_back({on_floor(half_height),
                     {half, half_height, half},
                     {0, std::sin(half_turn), 0, std::cos(half_turn)}});
  }
  Place room = {{.gravity = kEarthGravity}};
  for (const Box& box : boxes) {
    room.world.obstacles.push_back({box});
    room.level.meshes.push_back(MeshOf(box));
  }
  const Soup soup(room.level);
  while (room.hands.size() < 16) {
    const Vec3 hand = on_floor(1.6);
    if (!soup.HasAnyWithin(kElbowRoom, hand)) room.hands.push_back(hand);
  }
  return room;
}

Place PlaceOf(const Level& level, Random& random) {
  Place place = {{.gravity = kEarthGravity, .level = Prepared(level)}, level};
  for (const InterceptRequest& shot : FloorShots(Soup(level), 256, random)) {
    place.hands.push_back(shot.shooter.position);
  }
  return place;
}

Place MeshTown(Random& random) {
  const arena::TownPlan plan = {.seed = static_cast<std::uint32_t>(random.Integer(1, 1'000'000))};
  return PlaceOf(arena::Triangulate(arena::LayOut(plan), {20'000, true}), random);
}

std::vector<Planted> PlantGrenades(const Place& place, int count, Random& random,
                                   const std::function<void(BounceRequest&)>& change) {
  const Soup soup(place.level);
  std::vector<Planted> planted;
  for (int draw = 0; std::ssize(planted) < count; ++draw) {
    if (draw > 1000 * count) throw std::invalid_argument("too few throws bounce one to five times");
    const Vec3& hand = place.hands[random.Integer(0, static_cast<int>(place.hands.size()) - 1)];
    BounceRequest request = {place.world, {hand}, RandomGrenade(random)};
    Aim aim = {.direction = CannonDirection(random.Uniform(-45, 75), random.Uniform(-180, 180)),
               .muzzle_speed = request.weapon.muzzle_speed};
    if (random.Chance(0.5)) {
      request.min_charge = 0.3;
      request.weapon.muzzle_speed /= random.Uniform(0.5, 1);
    }
    if (change) change(request);
    TrajectoryRequest simulation = ReplayOf(request, aim);
    simulation.target.reset();
    const Trajectory flight = ValueOf(SimulateTrajectory(simulation));
    const Vec3& burst = flight.end.position;
    if (flight.ended_by != FlightEnd::kFuse || flight.bounces.empty() ||
        flight.bounces.size() > 5 || Distance(burst, hand) <= 1) {
      continue;
    }
    request.target.position = burst;
    planted.push_back({request, soup.FirstCrossing({hand, burst - hand}, {}, 0.999).has_value()});
  }
  return planted;
}

TrajectoryRequest ReplayOf(const BounceRequest& request, const Aim& aim) {
  TrajectoryRequest replay = {request.world, request.shooter, request.weapon, request.target,
                              LaunchDirection{aim.direction}};
  if (aim.muzzle_speed > 0) replay.weapon.charge = aim.muzzle_speed / request.weapon.muzzle_speed;
  replay.weapon.fire_delay = aim.launch_time;
  return replay;
}

std::string FaultOfHit(const BounceRequest& request, const BounceAnswer& answer,
                       const Target& target) {
  if (answer.outcome != Outcome::kHit || !answer.aim) return "is no hit";
  const Aim& aim = *answer.aim;
  const Weapon& weapon = request.weapon;
  const Trajectory flight = ValueOf(SimulateTrajectory(ReplayOf(request, aim)));
  if (flight.end.time != aim.flight_time || flight.end.position != aim.hit_position ||
      !std::ranges::equal(flight.bounces, answer.bounces, AreEqual)) {
    return "does not replay";
  }
  if (std::ssize(answer.bounces) < request.min_bounces) return "has too few bounces";
  if (aim.muzzle_speed > weapon.muzzle_speed * weapon.charge ||
      aim.muzzle_speed < weapon.muzzle_speed * request.min_charge.value_or(weapon.charge)) {
    return "has a charge that the weapon lacks";
  }
  const double clock = aim.launch_time + aim.flight_time;
  const Shooter& shooter = request.shooter;
  const Vec3 thrower =
      shooter.position + (shooter.velocity + shooter.acceleration * (clock / 2)) * clock;
  if (Distance(aim.hit_position, thrower) < weapon.projectile.blast_radius * (1 - 1e-9)) {
    return "bursts at the thrower";
  }
  if (!weapon.projectile.fuse_time) {
    return flight.ended_by == FlightEnd::kTarget ? "" : "does not strike the target";
  }
  if (flight.ended_by != FlightEnd::kFuse && !flight.impact) return "does not burst";
  const double distance =
      std::max(0.0, Distance(aim.hit_position, TargetAt(target, clock)) - target.radius);
  // A mesh has a body's floor in floats.
  const double slack =
      (request.target.standing_height ? 1e-4 : 1e-6) * weapon.projectile.blast_radius;
  if (distance > weapon.projectile.blast_radius + slack) return "bursts too far away";
  return std::abs(aim.blast_distance.value_or(-1) - distance) <= slack ? ""
                                                                       : "misstates its distance";
}

}  // namespace vorhalt::test
