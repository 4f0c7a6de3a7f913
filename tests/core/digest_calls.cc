#include "tests/core/digest_calls.h"

#include <array>
#include <cmath>
#include <vector>

#include "tests/support/random_forces.h"
#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"
#include "vorhalt/batch.h"
#include "vorhalt/prepared_weapon.h"

namespace vorhalt::test {
namespace {

// Draws the parts of requests in one world. No expression here draws twice, except inside braces,
// since compilers differ in the order in which they evaluate the rest.
class Drawer {
 public:
  explicit Drawer(Random& random) : random_(random) {
    const double pull = random_.Uniform(5, 15);
    switch (random_.Integer(0, 7)) {
      case 0:
        up_ = {0, 0, 1};
        side_ = {0, 1, 0};
        break;
      case 1:
        up_ = {0, 0.6, 0.8};
        side_ = {0, 0.8, -0.6};
        world_.up = up_ * 2;
        break;
      case 2:
        world_.planar = true;
        break;
      default:
        break;
    }
    world_.gravity = random_.Chance(0.9) ? up_ * -pull : Vec3{};
    if (world_.gravity == Vec3{}) world_.up = up_;
    world_.wind = Ball(8);
    if (random_.Chance(0.5)) AddStepping();
    if (random_.Chance(0.6)) AddCover();
  }

  const World& world() const { return world_; }

  Weapon DrawWeapon() {
    Weapon weapon = {.muzzle_speed = random_.Uniform(20, 45),
                     .projectile = DrawProjectile(),
                     .charge = 1 - Sometimes(0, 0.3),
                     .velocity_inheritance = 1 - Sometimes(0, 1),
                     .barrel_length = Sometimes(0.2, 2),
                     .fire_delay = Sometimes(0, 0.5)};
    if (world_.stepping && random_.Chance(0.3)) {
      weapon.projectile.max_speed = weapon.muzzle_speed * random_.Uniform(1, 1.3);
    }
    if (random_.Chance(0.3)) {
      weapon.min_elevation_degrees = random_.Uniform(-30, 20);
      weapon.max_elevation_degrees = random_.Uniform(30, 85);
    }
    if (random_.Chance(0.2)) {
      weapon.min_yaw_degrees = random_.Uniform(-200, 0);
      weapon.max_yaw_degrees = random_.Uniform(10, 150);
    }
    if (random_.Chance(0.15)) weapon.elevation_degrees_per_second = random_.Uniform(30, 120);
    if (random_.Chance(0.15)) weapon.yaw_degrees_per_second = random_.Uniform(60, 240);
    return weapon;
  }

  Shooter DrawShooter() {
    Shooter shooter = {Ball(1) + up_ * 3, random_.Chance(0.6) ? Ball(6) : Vec3{}, OwnObstacle()};
    if (random_.Chance(0.3)) shooter.hull_orientation = Rotation(0.2);
    shooter.present_aim = {random_.Uniform(20, 30), random_.Uniform(0, 10)};
    return shooter;
  }

  Target DrawTarget(double nearest, double farthest) {
    const Vec3 place = Place(nearest, farthest);
    return {place + up_ * Sometimes(0, 10), random_.Chance(0.7) ? Ball(6) : Vec3{},
            random_.Chance(0.3) ? Ball(1) : Vec3{}, Sometimes(0.1, 1), OwnObstacle()};
  }

  Vec3 Ball(double radius) {
    Vec3 v = random_.InBall(radius);
    if (world_.planar) v.z = 0;
    return v;
  }

  double Sometimes(double low, double high) {
    return random_.Chance(0.5) ? random_.Uniform(low, high) : 0;
  }

 private:
  void AddStepping() {
    world_.stepping = Stepping{static_cast<Integrator>(random_.Integer(1, 10))};
    if (random_.Chance(0.3)) world_.stepping->frame_time = random_.Uniform(0.01, 0.04);
    if (random_.Chance(0.2)) world_.stepping->steps_per_frame = random_.Integer(1, 3);
  }

  Projectile DrawProjectile() {
    Projectile projectile = {.radius = Sometimes(0.02, 0.3),
                             .max_flight_time = random_.Uniform(6, 12)};
    if (random_.Chance(0.4)) {
      projectile.mass = 2;
      projectile.drag_factor = random_.Uniform(0.001, 0.02);
    }
    if (random_.Chance(0.3)) projectile.linear_damping = random_.Uniform(0, 0.2);
    return projectile;
  }

  // At height 0.
  Vec3 Place(double nearest, double farthest) {
    const double ahead = random_.Uniform(-1, 1);
    const double aside = world_.planar ? 0 : random_.Uniform(-1, 1);
    return Unit(Vec3{ahead, 0, 0} + side_ * aside) * random_.Uniform(nearest, farthest);
  }

  Quaternion Rotation(double size) {
    Vec3 axis = random_.InBall(size);
    if (world_.planar) axis.x = axis.y = 0;
    return {axis.x, axis.y, axis.z, std::sqrt(1 - Dot(axis, axis))};
  }

  std::optional<int> OwnObstacle() {
    if (world_.obstacles.empty() || random_.Chance(0.7)) return std::nullopt;
    return random_.Integer(0, static_cast<int>(world_.obstacles.size()) - 1);
  }

  void AddCover() {
    if (random_.Chance(0.6)) world_.ground_height = -Sometimes(0, 2);
    for (int count = random_.OneOf({0, 3, 12}); count > 0; --count) {
      const Vec3 centre = Place(10, 50) + up_ * 2;
      const Vec3 half = Ball(6);
      Obstacle solid = {Sphere{centre, random_.Uniform(1, 5)}};
      if (count % 3 == 1) solid.shape = Capsule{centre - half, centre + half, 1.5};
      if (count % 3 == 2) solid.shape = Box{centre, {Sometimes(0, 2), 5, 6}, Rotation(0.7)};
      if (random_.Chance(0.3)) solid.velocity = Ball(4);
      world_.obstacles.push_back(solid);
    }
    for (int count = random_.OneOf({0, 0, 1, 2}); count > 0; --count) {
      HeightField field = {.origin = {-60.0 + 50 * (count - 1), 0, 0},
                           .column_step = {10, 0, 0},
                           .columns = 12,
                           .flip_diagonals = random_.Chance(0.5)};
      if (!world_.planar) {
        field.origin = field.origin - side_ * 60;
        field.row_step = side_ * 12;
      }
      field.heights.resize(world_.planar ? 12 : 120);
      for (double& height : field.heights) height = random_.Uniform(-5, 2);
      world_.obstacles.push_back({field});
    }
  }

  Random& random_;
  World world_;
  Vec3 up_ = {0, 1, 0};
  // With the X axis, it spans the plane across `up_`.
  Vec3 side_ = {0, 0, 1};
};

InterceptRequest DrawIntercept(Drawer& draw, double nearest, double farthest) {
  return {draw.world(), draw.DrawShooter(), draw.DrawWeapon(), draw.DrawTarget(nearest, farthest)};
}

Selection OneAim(Random& random) {
  return random.OneOf({Selection::kEarliest, Selection::kEarliest, Selection::kLatest});
}

void Append(const Vec3& v, std::vector<double>& column) {
  column.insert(column.end(), {v.x, v.y, v.z});
}

// Solves these shots as a group, with every column or with those of the motion alone.
void DigestGroup(const World& world, ShotGroup group, const std::vector<InterceptRequest>& shots,
                 bool every_column, Digest& digest) {
  std::array<std::vector<double>, 9> in;
  std::array<std::vector<std::int32_t>, 2> own;
  for (const InterceptRequest& shot : shots) {
    Append(shot.shooter.position, in[0]);
    Append(shot.shooter.velocity, in[1]);
    Append(shot.target.position, in[2]);
    Append(shot.target.velocity, in[3]);
    Append(shot.target.acceleration, in[4]);
    in[5].push_back(shot.weapon.charge);
    in[6].push_back(shot.weapon.fire_delay);
    if (!every_column) continue;
    const Quaternion& hull = shot.shooter.hull_orientation;
    in[7].insert(in[7].end(), {hull.x, hull.y, hull.z, hull.w});
    const Angles& present = shot.shooter.present_aim;
    in[8].insert(in[8].end(), {present.elevation_degrees, present.yaw_degrees});
    own[0].push_back(shot.shooter.own_obstacle.value_or(kNoObstacle));
    own[1].push_back(shot.target.own_obstacle.value_or(kNoObstacle));
  }
  group = {group.weapon, group.selection,     in[0],  in[1],  in[2], in[3], in[4], in[5],
           in[6],        group.target_radius, own[0], own[1], in[7], in[8]};

  const std::size_t rows = shots.size();
  std::vector<Outcome> outcomes(rows);
  std::vector<std::vector<double>> out;
  for (const std::size_t width : {3, 1, 3, 3, 1}) out.emplace_back(width * rows);
  const Result<PreparedWorld> prepared = PreparedWorld::Create(world);
  if (!prepared.ok()) return digest.Add(prepared.error());
  digest.Add(SolveShotGroup(*prepared, group, {outcomes, out[0], out[1], out[2], out[3], out[4]}));
  digest.Add(outcomes, out);
}

void DigestPrepared(const InterceptRequest& shot, Digest& digest) {
  const Result<PreparedWorld> world = PreparedWorld::Create(shot.world);
  if (!world.ok()) return digest.Add(world.error());
  const Result<PreparedWeapon> weapon = PreparedWeapon::Create(*world, shot.weapon, shot.selection);
  if (!weapon.ok()) return digest.Add(weapon.error());
  digest.Add(weapon->Solve(shot.shooter, shot.target));
}

// A straight run, a zigzag or a random walk that ends at the target's position.
std::vector<Observation> DrawHistory(Drawer& draw, Random& random, const Target& target) {
  const int kind = random.Integer(0, 2);
  const double noise = draw.Sometimes(0.001, 0.05);
  Vec3 velocity = draw.Ball(5);
  Vec3 position = target.position;
  std::vector<Observation> history(random.OneOf({8, 150, 400}));
  for (std::size_t back = 1; back <= history.size(); ++back) {
    if (kind == 1 && back % 12 == 0) velocity = -velocity;
    if (kind == 2 && random.Chance(0.1)) velocity = draw.Ball(5);
    position = position - velocity * 0.05;
    history[history.size() - back] = {-0.05 * static_cast<double>(back),
                                      position + draw.Ball(noise)};
  }
  return history;
}

}  // namespace

void DigestIntercept(Random& random, Digest& digest) {
  Drawer draw(random);
  InterceptRequest shot = DrawIntercept(draw, 0, 110);
  shot.selection = static_cast<Selection>(random.Integer(0, 3));
  shot.skip_near_miss = true;
  digest.Add(SolveIntercept(shot));
}

void DigestNearMiss(Random& random, Digest& digest) {
  Drawer draw(random);
  digest.Add(SolveIntercept(DrawIntercept(draw, 120, 300)));
}

void DigestBatch(Random& random, Digest& digest) {
  Drawer draw(random);
  const ShotGroup group = {
      .weapon = draw.DrawWeapon(), .selection = OneAim(random), .target_radius = 0.5};
  std::vector<InterceptRequest> shots(random.OneOf({1, 7, 70}));
  for (InterceptRequest& shot : shots) {
    shot = {{}, draw.DrawShooter(), draw.DrawWeapon(), draw.DrawTarget(0, 110)};
    if (random.Chance(0.01)) shot.weapon.charge = -1;
  }
  DigestGroup(draw.world(), group, shots, random.Chance(0.5), digest);
}

void DigestPreparedWeapon(Random& random, Digest& digest) {
  Drawer draw(random);
  InterceptRequest shot = DrawIntercept(draw, 0, 110);
  shot.selection = OneAim(random);
  DigestPrepared(shot, digest);
}

void DigestLob(Random& random, Digest& digest) {
  Drawer draw(random);
  LobRequest lob = {draw.world(), draw.DrawShooter(), draw.DrawWeapon(), draw.DrawTarget(0, 70)};
  if (random.Chance(0.3)) lob.weapon.muzzle_speed = 0;
  const double size = random.Uniform(0.1, 1);
  lob.shape = random.OneOf<LobShape>({LobFlightTime{5 * size}, LobApexHeight{30 * size},
                                      LobElevation{80 * size}, LobHorizontalSpeed{25 * size},
                                      LobLeastSpeed{}});
  lob.selection = OneAim(random);
  digest.Add(SolveLob(lob));
}

void DigestTrajectory(Random& random, Digest& digest) {
  Drawer draw(random);
  InterceptRequest shot = DrawIntercept(draw, 5, 60);
  shot.skip_near_miss = true;
  TrajectoryRequest flight = {shot.world, shot.shooter, shot.weapon};
  if (random.Chance(0.6)) flight.target = shot.target;
  const Result<InterceptAnswer> aimed = SolveIntercept(shot);
  if (random.Chance(0.5) && aimed.ok() && !aimed->aims.empty()) {
    flight.launch = LaunchDirection{aimed->aims.front().direction};
  } else if (random.Chance(0.5)) {
    flight.launch = LaunchVelocity{draw.Ball(30)};
  } else {
    flight.launch = Angles{random.Uniform(-30, 90), random.OneOf({90.0, -90.0, 17.0})};
  }
  if (random.Chance(0.5)) flight.sampling = SampleInterval{random.Uniform(0.2, 1)};
  digest.Add(SimulateTrajectory(flight));
}

void DigestProjectile(Random& random, Digest& digest) {
  Drawer draw(random);
  InterceptRequest shot = DrawIntercept(draw, 5, 60);
  shot.skip_near_miss = true;
  shot.weapon.elevation_degrees_per_second = shot.weapon.yaw_degrees_per_second = std::nullopt;
  if (shot.world.stepping) shot.world.stepping->integrator = AnyIntegrator(random);
  if (random.Chance(0.7)) AddVaryingForces(random, Rockets::kSome, shot);
  shot.weapon.projectile.blast_radius = draw.Sometimes(1, 5);
  if (random.Chance(0.2)) shot.weapon.projectile.fuse_time = random.Uniform(0.5, 3);
  digest.Add(SolveIntercept(shot));
  digest.Add(SolveLob({shot.world, shot.shooter, shot.weapon, shot.target, LobFlightTime{2}}));
  if (random.Chance(0.8)) return;
  HitChanceRequest dodger = {shot.world, shot.shooter, shot.weapon, shot.target};
  dodger.target.radius += 0.5;
  dodger.weapon.spread_degrees = draw.Sometimes(0.1, 1);
  dodger.motion = RandomAcceleration{3, 8};
  dodger.sample_count = 100;
  digest.Add(MaximizeHitChance(dodger));
}

void DigestBounce(Random& random, Digest& digest) {
  Drawer draw(random);
  BounceRequest request = {draw.world(), draw.DrawShooter(), draw.DrawWeapon()};
  request.world.ground_height = -1;
  Projectile& projectile = request.weapon.projectile;
  projectile.bounce = {random.Uniform(0.2, 0.8), random.Uniform(0, 0.5),
                       random.OneOf({BounceModel::kScripted, BounceModel::kRigidBall})};
  projectile.fuse_time = 2;
  projectile.blast_radius = 2;
  const Result<Trajectory> flight = SimulateTrajectory(
      {request.world, request.shooter, request.weapon, {}, LaunchDirection{draw.Ball(1)}});
  digest.Add(flight);
  if (!flight.ok() || random.Chance(0.9)) return;
  request.target.position = flight->end.position;
  request.min_charge = 0.3;
  digest.Add(SolveBounce(request));
}

void DigestHitChance(Random& random, Digest& digest) {
  Drawer draw(random);
  HitChanceRequest dodger = {draw.world(), draw.DrawShooter(), draw.DrawWeapon(),
                             draw.DrawTarget(5, 50)};
  dodger.target.radius += 0.5;
  dodger.weapon.spread_degrees = draw.Sometimes(0.1, 1);
  const Vec3 at = dodger.target.position;
  const std::vector<Path> paths = {{{at + draw.Ball(9), at + draw.Ball(9)}, 4, 2},
                                   {{at + draw.Ball(9)}, 3}};
  dodger.motion = random.OneOf<StatedMotion>({std::monostate{},
                                              RandomAcceleration{3, 8, 0.3, random.Chance(0.5)},
                                              SteadyTurn{40, 10}, WeightedPaths{paths}});
  if (random.Chance(0.5)) dodger.history = DrawHistory(draw, random, dodger.target);
  if (random.Chance(0.3)) dodger.wanted_hit_chance = random.Uniform(0.05, 0.6);
  dodger.seed = random.Integer(0, 1000);
  dodger.sample_count = 120;
  digest.Add(MaximizeHitChance(dodger));
}

void DigestRefusals(Random& random, Digest& digest) {
  Drawer draw(random);
  InterceptRequest shot = DrawIntercept(draw, 10, 50);
  Projectile& projectile = shot.weapon.projectile;
  *random.OneOf({&shot.world.wind.x, &shot.shooter.position.y, &shot.shooter.velocity.x,
                 &shot.shooter.hull_orientation.w, &shot.shooter.present_aim.yaw_degrees,
                 &shot.weapon.muzzle_speed, &shot.weapon.charge, &shot.weapon.barrel_length,
                 &shot.weapon.fire_delay, &projectile.mass, &projectile.drag_factor,
                 &projectile.max_flight_time, &shot.target.acceleration.z, &shot.target.radius}) =
      random.OneOf({-1e20, 1e20});
  const auto& [world, shooter, weapon, target, selection, skip_near_miss] = shot;
  digest.Add(SolveIntercept(shot));
  digest.Add(SolveLob({world, shooter, weapon, target, LobLeastSpeed{}}));
  digest.Add(SimulateTrajectory({world, shooter, weapon, target, LaunchDirection{{1, 0, 0}}}));
  digest.Add(MaximizeHitChance({world, shooter, weapon, target}));
  DigestPrepared(shot, digest);
  DigestGroup(world, {.weapon = weapon, .target_radius = target.radius}, {shot}, true, digest);
}

}  // namespace vorhalt::test
