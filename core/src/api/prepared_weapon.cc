#include "vorhalt/prepared_weapon.h"

#include "aim/intercept.h"
#include "api/prepare.h"
#include "solve/fast/kernels.h"
#include "solve/general/general_solver.h"

namespace vorhalt {

using internal::Checker;

namespace {

// Whether they have no features, and would pass their checks under a weapon without a step rule.
bool ArePlainAndValid(const Shooter& shooter, const Target& target, const Checker& check) {
  return (internal::FeaturesOf(shooter) | internal::FeaturesOf(target)).Within({}) &&
         check.Fits(shooter.position, kMaxLength) && check.Fits(shooter.velocity, kMaxSpeed) &&
         check.Fits(target.position, kMaxLength) && check.Fits(target.velocity, kMaxSpeed) &&
         check.Fits(target.acceleration, kMaxAcceleration) && target.radius >= 0 &&
         target.radius <= kMaxLength;
}

// For a shot whose every feature a kernel supports, so that its first arc needs no judging. False
// if there is none, or it gives up.
bool SolveInKernel(const internal::Shot& shot, const internal::Budget& budget, ShotAnswer& answer) {
  using namespace internal;  // NOLINT(google-build-using-namespace)
  const Kernel* kernel = KernelFor(shot.features);
  if (kernel == nullptr) return false;
  const double delay = shot.weapon.fire_delay;
  const ArcProblem problem = ArcProblemOf(shot, MuzzleSpeedOf(shot.weapon), delay);
  if (problem.point_blank()) return false;
  Arcs arcs;
  RunKernelOnce(*kernel, shot.model, problem, arcs, budget);
  if (IsIncomplete(arcs, Wanted::kFirst)) return false;
  answer.outcome = arcs.count > 0 ? Outcome::kHit : Outcome::kOutOfReach;
  if (arcs.count == 0) return true;
  const Arc& arc = arcs.arcs[0];
  WriteAim(shot, {{arc.direction, arc.speed, delay}, arc.flight_time}, answer);
  return true;
}

}  // namespace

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
    const bool is_plain = ArePlainAndValid(who, whom, check);
    if (!is_plain || setup.model().rule) setup.CheckShot(who, whom, check);
    if (!check.ok()) {
      answer = *check.Take();
      return answer;
    }
    internal::Budget budget(nullptr);
    const internal::Shot plain = {setup.scene(), setup.model(), parts_->weapon,
                                  who,           whom,          setup.features()};
    if (is_plain && SolveInKernel(plain, budget, *answer)) return answer;
    const internal::TargetMotion motion(setup.scene(), who, whom, internal::PathOf(whom), budget);
    internal::Shot shot = setup.ShotOf(who, whom, motion.curve());
    shot.wants_impacts = false;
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
