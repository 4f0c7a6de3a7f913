#include "chance/motion_choice.h"

#include <utility>
#include <variant>

#include "chance/doubt.h"
#include "chance/parametric_forecast.h"
#include "chance/present_velocity.h"
#include "chance/state_filter.h"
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
  const bool learns = !turns && history.observations.size() >= kMinFitObservations;
  MotionModel& model = choice.model;
  if (learns) model = FitRegressionModel(history);
  if (!model.forecast && !model.has_stopped) {
    history.filtered = FilterHistory(history);
    if (learns && !model.has_left_its_course) model = FitNearestNeighbourModel(history);
  }
  if (model.forecast) {
    model.forecast = WithDoubt(std::move(model.forecast), model.doubt, history, space);
    return choice;
  }

  // A history that is long enough to learn from, and yet fits nothing, shows a target that changes
  // its ways.
  const double lead_times = learns && !stated ? DurationOf(history.observations) / lead_time : 0;
  const double doubt = lead_times >= kMinLeadTimes ? DoubtAfter(lead_times) : 0;
  Target target = given;
  target.velocity = model.has_stopped ? Vec3{} : PresentVelocity(history).velocity;
  target.acceleration = history.acceleration;
  if (choice.stance) {
    choice.stance->jumps = false;
    target.velocity = Across(target.velocity, space.up);
  }
  const TargetCurve* course = nullptr;
  if (choice.stance && choice.stance->in_scene && !stated && doubt == 0) {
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
  model = {
      WithDoubt(ParametricForecast(request.motion, target, course, space), doubt, history, space),
      basis};
  return choice;
}

}  // namespace vorhalt::internal
