#include <algorithm>
#include <string>

#include "tests/bounce/grenades.h"
#include "tests/level/judge.h"
#include "tests/level/reference_blast.h"
#include "tests/level/reference_turret.h"
#include "tests/mix/checks.h"
#include "tests/mix/reworded.h"
#include "tests/support/describe.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// A ball on the planted flight, a little before its end.
void HideTarget(Random& random, const MixedScene& mixed, Scene& scene) {
  const FlownShot shot(scene, mixed.aim);
  const double time = mixed.aim.flight_time;
  const double distance = scene.target.radius + random.Uniform(1.5, 4);
  const double before = distance / Length(shot.flight().VelocityAt(time));
  if (before > time / 2) return;
  scene.world.obstacles.push_back({Sphere{shot.flight().PositionAt(time - before), 1}});
}

Bounce AnyBounce(Random& random, const World& world) {
  const bool is_rigid = random.Chance(0.5);
  return {.restitution = random.Uniform(0.2, 0.8),
          .friction = random.Uniform(0, 0.5),
          .model = is_rigid ? BounceModel::kRigidBall : BounceModel::kScripted,
          .drop_rest_of_step = world.stepping && random.Chance(0.3)};
}

}  // namespace

Finding CheckBlast(Random& random, const MixedScene& mixed) {
  Scene scene = mixed.scene;
  scene.skip_near_miss = true;
  // A body would walk into it.
  if (!mixed.body_height && random.Chance(0.7)) HideTarget(random, mixed, scene);
  Projectile& projectile = scene.weapon.projectile;
  if (random.Chance(0.3)) projectile.fuse_time = mixed.aim.flight_time * random.Uniform(0.97, 1.2);
  const InterceptAnswer plain = Reworded(scene, mixed).Solve();
  projectile.blast_radius = random.LogUniform(1, 12);
  const InterceptAnswer one = Reworded(scene, mixed).Solve();
  if (one.outcome == Outcome::kUndecided || one.outcome == Outcome::kPointBlank ||
      plain.outcome == Outcome::kPointBlank) {
    return {"", one.outcome};
  }
  std::string fault = FaultOfAnswer(scene, one) + FaultOfRow(Reworded(scene, mixed).scene(), one);
  if (plain.outcome == Outcome::kHit) {
    const Aim& aim = plain.aims[0];
    const bool is_safe = RoomOfShooter(scene, aim, aim.flight_time) > 3;
    fault += Unless(!is_safe || one.outcome == Outcome::kHit, "the blast loses a direct hit");
  }
  if (!one.aims.empty() && one.aims[0].blast_distance) {
    const Aim& aim = one.aims[0];
    const Trajectory replay = Simulated(ReplayOf(Reworded(scene, mixed).scene(), aim));
    fault += Unless(replay.end.time == aim.flight_time &&
                        Distance(replay.end.position, aim.hit_position) < 1e-9,
                    "the burst replays otherwise");
  }
  if (fault.empty()) return {"", one.outcome};
  return {fault, one.outcome, Describe(scene) + "\n" + Describe(one)};
}

Finding CheckBounce(Random& random, const MixedScene& mixed) {
  Scene scene = mixed.scene;
  Projectile& projectile = scene.weapon.projectile;
  if (!mixed.body_height && random.Chance(0.5)) HideTarget(random, mixed, scene);
  projectile.bounce = AnyBounce(random, scene.world);
  projectile.fuse_time = mixed.aim.flight_time + random.Uniform(0, 1);
  projectile.blast_radius = random.Uniform(1, 3);

  // The first leg is a plain flight, which the references can judge.
  const Trajectory thrown = Simulated(ReplayOf(scene, mixed.aim));
  std::string fault;
  if (!thrown.bounces.empty()) {
    Aim first = mixed.aim;
    first.flight_time = thrown.bounces[0].time;
    const FlownShot shot(scene, first);
    const double margin = kContactTolerance * shot.path_length() + shot.Rounding();
    // A ball that starts against cover is moved clear of it, and a soft touch is no bounce.
    if (shot.ShrunkUntil() == 0 && !shot.FirstContact(first.flight_time * 0.99, margin))
      fault += FaultOfImpact(scene, shot, thrown.bounces[0], margin);
  }

  const Target parts = scene.target;
  // A body stays on its floor, where the throw need not get to.
  if (!mixed.body_height) {
    const double clock = mixed.aim.launch_time + thrown.end.time;
    scene = AtPoint(thrown.end.position - TargetAt(scene.target, clock), scene);
    scene.target.aim_points = parts.aim_points;
    scene.target.any_part = parts.any_part;
  }
  const Scene asked = Reworded(scene, mixed).scene();
  const BounceRequest request = {asked.world, asked.shooter, asked.weapon, asked.target};
  const BounceAnswer answer = ValueOf(SolveBounce(request));
  if (answer.outcome == Outcome::kHit) {
    fault += FaultOfHit(request, answer, scene.target) + FaultOfLaunch(scene, *answer.aim);
  } else {
    fault += Unless(answer.outcome == Outcome::kUndecided || mixed.body_height,
                    "a planted throw is denied");
  }
  // A turret throws as soon as it has turned, and so not when the planted throw left.
  const bool is_findable =
      mixed.usable && !mixed.body_height && !HasTurret(scene.weapon) &&
      thrown.ended_by == FlightEnd::kFuse &&
      Distance(thrown.end.position,
               PivotAt(scene.shooter, mixed.aim.launch_time + thrown.end.time)) > 12;
  const bool counts = is_findable || answer.outcome == Outcome::kHit;
  return {fault, counts ? answer.outcome : Outcome::kUnspecified,
          fault.empty() ? "" : Describe(scene)};
}

}  // namespace vorhalt::test
