#include "api/prepare.h"

#include "aim/mount.h"
#include "check/projectile.h"
#include "check/target.h"

namespace vorhalt::internal {

WeaponSetup::WeaponSetup(const Scene& scene, const Weapon& weapon, Selection selection,
                         const CallRules& rules, const CallOptions& options, Checker& check)
    : scene_(scene), weapon_(weapon), rules_(rules) {
  CheckWeapon(weapon, rules.muzzle_speed, scene, check);
  CheckSelection(selection, rules.why_not_all, check);
  if (!check.ok()) return;
  FlightModel& model =
      model_.emplace(scene.gravity(), scene.atmosphere(), scene.stepping(), weapon.projectile);
  model.features.AddIf(options.general_solver_only, Feature::kGeneralSolverOnly);
  CheckModel(model, check);
  features_ = scene.features() | model.features | FeaturesOf(weapon) | FeaturesOf(selection);
}

void WeaponSetup::CheckShot(const Shooter& shooter, const Target& target, const RowFigures& row,
                            Checker& check) const {
  CheckShooter(shooter, weapon_, scene_, check);
  CheckTarget(target, row.has_path, scene_, check);
  if (rules_.muzzle_speed == MuzzleSpeed::kUnused) return;
  // Without a top speed, the mildest throw has to pass.
  const bool mildest = rules_.muzzle_speed == MuzzleSpeed::kTopSpeed && row.speed == 0;
  const auto check_speed = [&](const Vec3& pivot_velocity) {
    CheckSpeed(row.speed_field, mildest ? kMinMuzzleSpeed : row.speed, *model_,
               scalar::InheritedVelocity(pivot_velocity, weapon_.velocity_inheritance),
               rules_.purpose, check);
  };
  if (!model_->rule || !FeaturesOf(shooter).Has(Feature::kMovingMount) || !check.ok())
    return check_speed(shooter.velocity);
  // The pivot's velocity changes, and a turret may fire at any time up to its longest turn.
  check_speed(PivotOf(shooter, row.fire_delay).velocity);
  if (rules_.purpose != Purpose::kAiming) return;
  const double last = Mount(ShotOf(shooter, target), 0).LongestTurn();
  if (last > row.fire_delay) check_speed(PivotOf(shooter, last).velocity);
}

void WeaponSetup::CheckShot(const Shooter& shooter, const Target& target, Checker& check) const {
  CheckShot(
      shooter, target,
      {MuzzleSpeedOf(weapon_), "weapon.muzzle_speed", weapon_.fire_delay, target.path.has_value()},
      check);
  if (target.path) CheckPath(*target.path, target.position, "target.path", check);
}

SpeedBounds ThrowSpeedBounds(const Shot& shot) {
  const double top = TopSpeed(shot.model, shot.LauncherAt(shot.weapon.fire_delay).inherited);
  const SpeedBounds sane = SaneSpeedsOf(shot);
  return {std::min(top, sane.usual), std::min(top, sane.most)};
}

std::optional<Error> FinishCall(const Budget& budget, const CallOptions& options) {
  if (budget.cancelled()) {
    return Error{.field = "cancel", .problem = "was set before the call ended", .cancelled = true};
  }
  if (options.work_done != nullptr) *options.work_done += budget.used();
  return std::nullopt;
}

}  // namespace vorhalt::internal
