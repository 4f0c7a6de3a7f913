// The one step that checks a request and prepares it for the solvers. Every public call starts
// here.
#ifndef VORHALT_API_PREPARE_H_
#define VORHALT_API_PREPARE_H_

#include <optional>
#include <string_view>
#include <utility>

#include "aim/lobs.h"
#include "api/planar.h"
#include "api/target_motion.h"
#include "base/budget.h"
#include "check/shot.h"
#include "check/world.h"
#include "collide/shot.h"
#include "vorhalt/prepared_world.h"

namespace vorhalt::internal {

// How the calls differ in what they accept.
struct CallRules {
  MuzzleSpeed muzzle_speed = MuzzleSpeed::kRequired;
  Purpose purpose = Purpose::kAiming;
  // Why the call cannot give Selection::kAll. Empty: it can.
  std::string_view why_not_all = {};
};

// A weapon in a scene, checked and ready for any number of shots.
class WeaponSetup {
 public:
  // If `check` has a fault afterwards, nothing else may be called. `scene` and `weapon` must
  // outlive the setup.
  WeaponSetup(const Scene& scene, const Weapon& weapon, Selection selection, const CallRules& rules,
              const CallOptions& options, Checker& check);

  const Scene& scene() const { return scene_; }
  const FlightModel& model() const { return *model_; }
  // Of the scene, the weapon, the selection and the options.
  Features features() const { return features_; }

  // What a batch row has in place of the weapon's and the target's own.
  struct RowFigures {
    double speed = 0;
    // Named in a fault of the speed.
    std::string_view speed_field = {};
    double fire_delay = 0;
    // The caller checks what is in it.
    bool has_path = false;
  };

  // Checks a shooter and a target, and the speed at which that shooter fires.
  void CheckShot(const Shooter& shooter, const Target& target, const RowFigures& row,
                 Checker& check) const;
  // The same for a single call.
  void CheckShot(const Shooter& shooter, const Target& target, Checker& check) const;

  // For a shooter and a target that have passed CheckShot. The shot refers to both, and to the
  // curve.
  Shot ShotOf(const Shooter& shooter, const Target& target,
              const TargetCurve* curve = nullptr) const {
    Features features = features_ | FeaturesOf(shooter) | FeaturesOf(target);
    return {scene_,  *model_, weapon_,
            shooter, target,  features.AddIf(curve != nullptr, Feature::kTargetCurve),
            curve};
  }

 private:
  const Scene& scene_;
  const Weapon& weapon_;
  CallRules rules_;
  std::optional<FlightModel> model_;
  Features features_;
};

// For a search of the muzzle speed: what the engine allows, and what a game could fly.
SpeedBounds ThrowSpeedBounds(const Shot& shot);

// Ends a call: reports its work, and returns an error if it was cancelled.
std::optional<Error> FinishCall(const Budget& budget, const CallOptions& options);

// For a call whose target could not be followed far enough.
template <typename Answer>
Result<Answer> GiveUp() {
  if constexpr (requires(Answer answer) { answer.outcome; }) {
    return Answer{.outcome = Outcome::kUndecided};
  } else {
    return Error{
        "weapon.projectile.max_flight_time",
        "is too long to follow a target with a standing_height through this world; lower it"};
  }
}

// The parts that every single call has.
struct CallParts {
  const Shooter& shooter;
  const Weapon& weapon;
  const Target& target;
  Selection selection = Selection::kEarliest;
  CallRules rules = {};
};

// The whole way of a single call. check_rest(shot, check) checks the fields that only this call
// has, and solve(shot, budget) gives the answer.
template <typename Answer, typename CheckRest, typename Solve>
Result<Answer> RunCall(const Scene& scene, const CallParts& parts, const CallOptions& options,
                       const CheckRest& check_rest, const Solve& solve) {
  Checker check(scene.planar());
  const WeaponSetup setup(scene, parts.weapon, parts.selection, parts.rules, options, check);
  if (check.ok()) setup.CheckShot(parts.shooter, parts.target, check);
  if (!check.ok()) return *check.Take();
  Budget budget(options.cancel);
  Result<Answer> answer = [&]() -> Result<Answer> {
    const TargetMotion motion(scene, parts.shooter, parts.target, PathOf(parts.target), budget);
    const Shot shot = setup.ShotOf(parts.shooter, parts.target, motion.curve());
    check_rest(shot, check);
    if (!check.ok()) return *check.Take();
    Result<Answer> solved = solve(shot, budget);
    if (motion.gave_up()) solved = GiveUp<Answer>();
    return solved;
  }();
  if (auto error = FinishCall(budget, options)) answer = *std::move(error);
  return answer;
}

// The two public forms of a single call, from the function that answers it in a scene.
template <typename Request, typename Answer>
using SceneCall = Result<Answer> (*)(const Scene&, const Request&, const CallOptions&);

template <typename Request, typename Answer>
Result<Answer> CallInOwnWorld(SceneCall<Request, Answer> call, const Request& request) {
  const auto check_and_call = [&](const Request& ready) -> Result<Answer> {
    if (auto error = CheckWorld(ready.world)) return *std::move(error);
    return call(Scene(ready.world), ready, {});
  };
  return request.world.planar ? check_and_call(OntoPlane(request)) : check_and_call(request);
}

template <typename Request, typename Answer>
Result<Answer> CallInPreparedWorld(SceneCall<Request, Answer> call, const PreparedWorld& world,
                                   const Request& request, const CallOptions& options) {
  if (auto error = CheckWorldIsEmpty(request.world)) return *std::move(error);
  if (world.scene().planar()) return call(world.scene(), OntoPlane(request), options);
  return call(world.scene(), request, options);
}

}  // namespace vorhalt::internal

#endif  // VORHALT_API_PREPARE_H_
