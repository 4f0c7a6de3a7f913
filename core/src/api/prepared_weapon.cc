#include "vorhalt/prepared_weapon.h"

#include "aim/intercept.h"
#include "check/shot.h"

namespace vorhalt {

using namespace internal;  // NOLINT(google-build-using-namespace)

namespace {

ShotAnswer AnswerWith(Outcome outcome, const Shot& shot, const Launch& launch, double flight_time) {
  return {.outcome = outcome,
          .direction = launch.direction,
          .launch_position = shot.InWorld(shot.Muzzle(launch), launch.time),
          .launch_velocity = shot.Velocity(launch),
          .flight_time = flight_time,
          .launch_time = launch.time};
}

}  // namespace

struct PreparedWeapon::Parts {
  PreparedWorld world;
  Weapon weapon;
  FlightModel model;
  Selection selection;
  bool takes_first_arc;
};

Result<PreparedWeapon> PreparedWeapon::Create(const PreparedWorld& world, const Weapon& weapon,
                                              Selection selection) {
  const Scene& scene = world.scene();
  Checker check(scene.planar());
  CheckWeapon(weapon, MuzzleSpeed::kRequired, scene, check);
  CheckSelection(selection, "a prepared weapon gives one aim", check);
  if (auto error = check.Take()) return *std::move(error);

  const FlightModel model = scene.ModelOf(weapon.projectile);
  CheckModel(model, check);
  CheckSpeedForAnyShooter("weapon.muzzle_speed", weapon.muzzle_speed * weapon.charge, model, check);
  if (auto error = check.Take()) return *std::move(error);
  return PreparedWeapon(std::make_shared<const Parts>(
      Parts{world, weapon, model, selection, TakesFirstArc(scene, weapon, selection)}));
}

Result<ShotAnswer> PreparedWeapon::Solve(const Shooter& shooter, const Target& target) const {
  const auto& [world, weapon, model, selection, takes_first_arc] = *parts_;
  const Shot shot = {world.scene(), model, weapon, shooter, target};
  const double speed = weapon.muzzle_speed * weapon.charge;
  Checker check(shot.scene.planar());
  CheckShooter(shooter, shot.scene, check);
  CheckTarget(target, shot.scene, check);
  if (model.rule) {
    CheckSpeed("weapon.muzzle_speed", speed, model, shot.inherited_velocity(), Purpose::kAiming,
               check);
  }
  if (!check.ok()) return *check.Take();

  const ArcProblem problem = ArcProblemOf(shot, speed, weapon.fire_delay);
  if (takes_first_arc && !problem.point_blank()) {
    const FirstArc first = FindFirstArc(model, problem);
    if (first.outcome != Outcome::kHit) return ShotAnswer{first.outcome};
    return AnswerWith(first.outcome, shot, {first.direction, speed, weapon.fire_delay},
                      first.flight_time);
  }
  const Choice choice = SolveShot(shot, selection, speed, weapon.fire_delay);
  const Candidate* chosen = choice.chosen();
  if (chosen == nullptr) return ShotAnswer{choice.outcome};
  return AnswerWith(choice.outcome, shot, chosen->launch, chosen->flight_time);
}

}  // namespace vorhalt
