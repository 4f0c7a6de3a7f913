#include "vorhalt/prepared_weapon.h"

#include "aim/intercept.h"
#include "api/prepare.h"

namespace vorhalt {

using internal::Checker;

struct PreparedWeapon::Parts {
  Parts(PreparedWorld its_world, const Weapon& its_weapon, Selection its_selection, Checker& check)
      : world(std::move(its_world)),
        weapon(its_weapon),
        selection(its_selection),
        setup(world.scene(), weapon, selection, {.why_not_all = "a prepared weapon gives one aim"},
              {}, check) {}

  PreparedWorld world;
  Weapon weapon;
  Selection selection;
  // Refers to the members above.
  internal::WeaponSetup setup;
};

Result<PreparedWeapon> PreparedWeapon::Create(const PreparedWorld& world, const Weapon& weapon,
                                              Selection selection) {
  Checker check(world.scene().planar());
  auto parts = std::make_shared<const Parts>(world, weapon, selection, check);
  if (check.ok()) {
    CheckSpeedForAnyShooter("weapon.muzzle_speed", internal::MuzzleSpeedOf(weapon),
                            parts->setup.model(), check);
  }
  if (!check.ok()) return *check.Take();
  return PreparedWeapon(std::move(parts));
}

Result<ShotAnswer> PreparedWeapon::Solve(const Shooter& shooter, const Target& target) const {
  const internal::WeaponSetup& setup = parts_->setup;
  const auto solve = [&](const Shooter& who, const Target& whom) {
    // The answer is written in place. A copy would stall on its fresh stores, for a fifth of the
    // time.
    Result<ShotAnswer> answer = ShotAnswer{Outcome::kUndecided};
    Checker check(setup.scene().planar());
    setup.CheckShot(who, whom, check);
    if (!check.ok()) {
      answer = *check.Take();
      return answer;
    }
    internal::Budget budget(nullptr);
    const internal::TargetMotion motion(setup.scene(), who, whom, internal::PathOf(whom), budget);
    const internal::Shot shot = setup.ShotOf(who, whom, motion.curve());
    const internal::Choice choice = SolveShot(shot, parts_->selection, budget);
    if (motion.gave_up()) return answer;
    answer->outcome = choice.outcome;
    if (choice.chosen) WriteAim(shot, *choice.chosen, *answer);
    return answer;
  };
  if (!setup.scene().planar()) return solve(shooter, target);
  return solve(internal::OntoPlane(shooter), internal::OntoPlane(target));
}

}  // namespace vorhalt
