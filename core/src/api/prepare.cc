#include "api/prepare.h"

namespace vorhalt::internal {

WeaponSetup::WeaponSetup(const Scene& scene, const Weapon& weapon, Selection selection,
                         const CallRules& rules, const CallOptions& options, Checker& check)
    : scene_(scene), weapon_(weapon), rules_(rules) {
  CheckWeapon(weapon, rules.muzzle_speed, scene, check);
  CheckSelection(selection, rules.why_not_all, check);
  if (!check.ok()) return;
  FlightModel& model =
      model_.emplace(scene.gravity(), scene.wind(), scene.stepping(), weapon.projectile);
  model.features.AddIf(options.general_solver_only, Feature::kGeneralSolverOnly);
  CheckModel(model, check);
  features_ = scene.features() | model.features | FeaturesOf(weapon) | FeaturesOf(selection);
}

void WeaponSetup::CheckShot(const Shooter& shooter, const Target& target, double speed,
                            std::string_view speed_field, Checker& check) const {
  CheckShooter(shooter, scene_, check);
  CheckTarget(target, scene_, check);
  if (rules_.muzzle_speed == MuzzleSpeed::kUnused) return;
  // Without a top speed, the mildest throw has to pass.
  if (rules_.muzzle_speed == MuzzleSpeed::kTopSpeed && speed == 0) speed = kMinMuzzleSpeed;
  CheckSpeed(speed_field, speed, *model_, LauncherOf(shooter, weapon_).inherited, rules_.purpose,
             check);
}

SpeedBounds ThrowSpeedBounds(const Shot& shot) {
  const double top = TopSpeed(shot.model, shot.launcher().inherited);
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
