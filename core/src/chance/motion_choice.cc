#include "chance/motion_choice.h"

#include <variant>

#include "chance/parametric_forecast.h"
#include "chance/present_velocity.h"
#include "collide/body.h"

namespace vorhalt::internal {

MotionChoice ChooseMotion(const HitChanceRequest& request, const Shot& shot, double lead_time,
                          Budget& budget) {
  const MovementSpace space = {shot.scene.top_down() ? Vec3{0, 0, 1} : shot.scene.compass().up(),
                               shot.scene.planar()};
  const bool stated = !std::holds_alternative<std::monostate>(request.motion);
  const MotionBasis basis = stated ? MotionBasis::kStated : MotionBasis::kPresentCourse;
  const Target& given = request.target;
  if (given.path) {
    return {.model = {ParametricForecast(request.motion, {}, shot.curve, space), basis}};
  }

  PreparedHistory history = PrepareHistory(request, space.up, lead_time);
  MotionChoice choice = {.stance = TakeStance(shot, history, budget)};
  const bool turns = given.turn_degrees_per_second != Vec3{};
  if (!turns) choice.model = FitMotionModel(history);
  if (choice.model.forecast) return choice;

  Target target = given;
  target.velocity = PresentVelocity(history).velocity;
  target.acceleration = history.acceleration;
  if (choice.stance) {
    choice.stance->jumps = false;
    target.velocity = Across(target.velocity, space.up);
  }
  const TargetCurve* course = nullptr;
  if (choice.stance && choice.stance->in_scene && !stated) {
    // There is one future, so it can afford the exact walk that an intercept takes.
    target.velocity =
        history.velocity ? given.velocity : target.velocity + space.up * choice.stance->climb;
    target.acceleration = given.acceleration;
    choice.stance.reset();
    if (target.velocity == given.velocity) {
      course = shot.curve;
    } else {
      choice.course = std::make_unique<BodyCurve>(shot.scene, shot.shooter, target, budget);
    }
  } else if (turns) {
    choice.course = std::make_unique<TurnCurve>(target.velocity, given.turn_degrees_per_second);
  }
  if (choice.course) course = choice.course.get();
  choice.model = {ParametricForecast(request.motion, target, course, space), basis};
  return choice;
}

}  // namespace vorhalt::internal
