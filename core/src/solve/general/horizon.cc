#include "solve/general/horizon.h"

#include <algorithm>
#include <cmath>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// The force law that the bound is derived from.
constexpr Features kBoundedFlight = {Feature::kDrag, Feature::kDamping, Feature::kSteps,
                                     Feature::kGeneralSolverOnly};
// Room for the tolerance of an aim, as a share of the time.
constexpr double kSpare = 1.05;

}  // namespace

// Let z be a shot's velocity through the air, against gravity, and A its airspeed. A cap acts like
// a damping (FlightModel::MostAdvance), and any damping c also pulls against the wind. So
//   z' = -g - c wind - (drag A + c) z,  where the first two terms are at most -pull.
// While z > 0, z' <= -pull - drag z^2, which bounds the time and the height of the rise. After it,
// z' <= -pull - rate z for any rate >= drag A + c, so in the time t the shot drops through the air
// by at least pull t^2 / (2 + rate t).
double HorizonOf(const FlightModel& model, const ArcProblem& problem, double margin) {
  const double gravity = Length(model.gravity);
  if (!model.features.Within(kBoundedFlight) || problem.target.curve != nullptr || gravity == 0)
    return model.max_time;
  const Vec3 up = model.gravity / -gravity;
  const Launcher& launcher = problem.launcher;
  // An engine's steps apply only a share of the forces, and lag by up to a cycle.
  const double cycle = model.rule ? model.rule->cycle_time() : 0;
  const double share = model.rule ? model.cycle.push / cycle : 1;
  const double drag = share * model.drag;
  const double wind = Length(model.wind);
  const double updraft = Dot(model.wind, up);

  const double at_launch = problem.speed + Length(launcher.inherited) + wind;
  double damping = model.braking();
  if (model.cap() > 0)
    damping += (gravity + model.drag * (model.cap() + wind) * wind) / model.cap();
  const double pull = share * gravity - damping * std::abs(updraft);
  if (pull < 0.01 * gravity) return model.max_time;

  const double climb =
      std::max(0.0, std::max(0.0, problem.speed + Dot(launcher.inherited, up)) - updraft);
  double rise_time = climb / pull;
  double rise = climb * rise_time / 2;
  double rate = damping;
  if (drag > 0) {
    // The rise from an infinite speed takes pi / 2 of this unit of time.
    rise_time = std::min(rise_time, 1.571 / std::sqrt(drag * pull));
    if (drag * rise > 1e-3) rise = Log(1 + 2 * drag * rise) / (2 * drag);
    // A' <= gravity + c wind - drag A^2.
    const double terminal = std::sqrt((gravity + damping * wind) / drag);
    rate +=
        model.drag * (std::clamp(at_launch, terminal, terminal + 1 / (drag * rise_time + kTiny)) +
                      gravity * cycle);
  }

  // The target stays above a line in time, as seen from the air.
  const Parabola target = problem.target.start.Along(up);
  const double sinking = updraft - target.slope - std::min(0.0, target.bend) * model.max_time;
  const double start = rise_time + 2 * cycle;
  const double above = rise + at_launch * cycle + launcher.barrel +
                       std::sqrt(launcher.offset_squared()) + margin - target.value +
                       sinking * (sinking > 0 ? start : 0);
  // (above + sinking t) (2 + rate t) - pull t^2 is negative from its only positive zero on.
  const double height = std::max(0.0, above);
  const Parabola lead = {2 * height, height * rate + 2 * sinking, sinking * rate - pull};
  if (lead.bend >= 0) return model.max_time;
  return std::min(model.max_time, kSpare * (start + lead.FirstFall()));
}

}  // namespace vorhalt::internal
