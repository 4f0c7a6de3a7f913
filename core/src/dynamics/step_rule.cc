#include "dynamics/step_rule.h"

#include <algorithm>
#include <array>

#include "base/features.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// The share of the velocity that damping c leaves after the time h.
using DampingLaw = double (*)(double c, double h);

double Linear(double c, double h) { return std::max(0.0, 1 - c * h); }
double Implicit(double c, double h) { return 1 / (1 + c * h); }
double Power(double c, double h) { return c < 1 ? Exp(h * Log(1 - c)) : 0; }

enum class Damped { kBeforeForces, kAfterForces, kAfterFrame };

struct Engine {
  Integrator integrator = Integrator::kUnspecified;
  DampingLaw law = Linear;
  Damped damped = Damped::kBeforeForces;
  // The share of a step's motion that is made at the velocity from before it.
  double old_share = 0;
  // Whether the steps of a frame are sub-steps, which share the force that the game set.
  bool sub_steps = false;
  // The engine takes no forces, so the game gives it one impulse for the frame.
  bool impulse = false;

  // The engine's defaults.
  double frame_time = 1.0 / 60;
  int steps_per_frame = 1;
  double damping = 0;
  double max_speed = 0;
  // A cap that is given as the longest step.
  double max_step_length = 0;
};

// A new engine is a row here and a value of Integrator.
constexpr std::array kEngines = {
    Engine{.integrator = Integrator::kSemiImplicitEuler},
    Engine{.integrator = Integrator::kExplicitEuler, .old_share = 1},
    Engine{.integrator = Integrator::kUnreal, .old_share = 0.5},
    Engine{.integrator = Integrator::kPhysx, .damped = Damped::kAfterForces, .frame_time = 0.02},
    Engine{.integrator = Integrator::kJolt,
           .damped = Damped::kAfterForces,
           .sub_steps = true,
           .damping = 0.05,
           .max_speed = 500},
    Engine{.integrator = Integrator::kBullet, .law = Power, .sub_steps = true},
    Engine{.integrator = Integrator::kGodot, .damping = 0.1},
    Engine{.integrator = Integrator::kBox2dV2,
           .law = Implicit,
           .damped = Damped::kAfterForces,
           .max_step_length = 2},
    Engine{.integrator = Integrator::kBox2dV3,
           .law = Implicit,
           .sub_steps = true,
           .steps_per_frame = 4,
           .max_speed = 400},
    Engine{.integrator = Integrator::kRapier,
           .law = Implicit,
           .damped = Damped::kAfterFrame,
           .sub_steps = true,
           .steps_per_frame = 4,
           .max_speed = 400},
    Engine{.integrator = Integrator::kHavok,
           .damped = Damped::kAfterFrame,
           .sub_steps = true,
           .impulse = true,
           .steps_per_frame = 4,
           .max_speed = 200},
    Engine{.integrator = Integrator::kGodotJolt, .damping = 0.1, .max_speed = 500},
    Engine{.integrator = Integrator::kChaos, .damped = Damped::kAfterForces, .damping = 0.01},
    Engine{.integrator = Integrator::kUnity2d,
           .law = Implicit,
           .damped = Damped::kAfterForces,
           .frame_time = 0.02,
           .max_step_length = 100},
};

const Engine* Find(Integrator integrator) {
  return std::find_if(kEngines.data(), kEngines.data() + kEngines.size(),
                      [&](const Engine& engine) { return engine.integrator == integrator; });
}

}  // namespace

bool IsKnown(Integrator integrator) {
  return Find(integrator) != kEngines.data() + kEngines.size();
}

double DampingOf(Integrator integrator, const Projectile& projectile) {
  return projectile.linear_damping.value_or(Find(integrator)->damping);
}

StepRule RuleOf(const Stepping& stepping, const Projectile& projectile) {
  const Engine& engine = *Find(stepping.integrator);
  const double damping = DampingOf(stepping.integrator, projectile);
  const double frame_time = stepping.frame_time.value_or(engine.frame_time);
  const int steps = stepping.steps_per_frame.value_or(engine.steps_per_frame);

  StepRule rule;
  rule.step = frame_time / steps;
  if (engine.damped == Damped::kAfterFrame) {
    rule.cycle_keep = engine.law(damping, frame_time);
  } else {
    rule.keep = engine.law(damping, rule.step);
  }
  rule.push = engine.damped == Damped::kAfterForces ? rule.keep * rule.step : rule.step;
  rule.old_share = engine.old_share;
  const bool frames_matter = projectile.drag_factor > 0 || projectile.motor ||
                             HasLift(projectile.spin) || rule.cycle_keep != 1;
  rule.cycle_steps = engine.sub_steps && frames_matter ? steps : 1;
  rule.impulse = engine.impulse && rule.cycle_steps > 1;
  rule.cap = projectile.max_speed.value_or(engine.max_speed + engine.max_step_length / rule.step);
  return rule;
}

}  // namespace vorhalt::internal
