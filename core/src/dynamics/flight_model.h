// All that decides how one kind of projectile flies in one world.
#ifndef VORHALT_DYNAMICS_FLIGHT_MODEL_H_
#define VORHALT_DYNAMICS_FLIGHT_MODEL_H_

#include <cmath>
#include <optional>

#include "base/features.h"
#include "dynamics/force_law.h"
#include "dynamics/step_rule.h"
#include "dynamics/varying_forces.h"
#include "math/elementary.h"
#include "math/parabola.h"
#include "math/vector.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

// The promised miss: in vacuum as a share of the larger of distance and speed * time, and
// otherwise as a share of the path's length.
inline constexpr double kVacuumTolerance = 1e-12;
inline constexpr double kFlightTolerance = 5e-6;

// What one cycle of a step rule does where there is neither drag nor a cap. With g for gravity:
//   v' = keep v + push g,  x' = x + glide v + fall g.
struct Cycle {
  double keep = 1;
  double push = 0;
  double glide = 0;
  double fall = 0;
  // -log(keep), and the Decay over it.
  double decay_exponent = 0;
  Decay decay = {};
  // 1 / decay.first.
  double stretch = 1;
  // The velocity at which the first step is travelled, and the velocity after it. In each, x is the
  // factor on v and y the factor on g.
  Vec3 first_travel = {1, 0, 0};
  Vec3 first_velocity = {1, 0, 0};
};

// What a rough model keeps of a step rule. Both are 0 without one.
struct RoughRule {
  double cycle_time = 0;
  double cap = 0;
};

// The force law, the step rule, and the bounds on a flight that follow from them. The general
// solver knows the forces only through these functions and through trial flights.
struct FlightModel : ForceLaw {
  // The input must have passed its range checks. Any layers of air and the projectile's drag curve
  // must outlive the model.
  FlightModel(const Vec3& world_gravity, const Atmosphere& atmosphere,
              const std::optional<Stepping>& stepping, const Projectile& projectile);

  // A stand-in for searches, whose flights are a few long pieces and cost a tenth as much or less.
  // They are typically within 1e-3 of the path of the real ones, but nothing promises that. Only a
  // Flight can follow it, and the model must not be a parabola.
  FlightModel Roughened() const;

  // Whether the flight is one parabola.
  bool is_parabola() const { return features.Within({Feature::kGeneralSolverOnly}); }
  // Whether the position is a linear function of the launch velocity for as long as no cap acts, so
  // that linear_flight.h holds.
  bool is_linear() const {
    return features.Within({Feature::kDamping, Feature::kSteps, Feature::kGeneralSolverOnly});
  }

  // Whether `varying` has a say. The bounds and derivatives below then do not hold, unless they
  // say so.
  bool varies() const { return features.Has(Feature::kVaryingForces); }

  // The most that drag / airspeed^2 can be, also if the forces vary.
  double most_drag() const { return drag * varying.most_drag_multiple; }
  // About the most that a shot reaches which leaves at this airspeed, also if the forces vary.
  double MostAirspeed(double at_launch) const;

  // The engine's speed cap. 0: none.
  double cap() const { return rule ? rule->cap : 0; }
  // The share of the velocity that damping takes in a second, as a rate. With a step rule it is the
  // loss of one cycle over the time of a cycle.
  double braking() const { return rule ? (1 - cycle.keep) / rule->cycle_time() : damping; }

  // Gravity as it is felt when moving with the air, where damping pulls against the wind.
  Vec3 gravity_in_air() const { return gravity - wind * damping; }

  double Airspeed(const Vec3& velocity) const { return Length(velocity - wind); }
  // The rate, per second, at which damping and drag take speed from a shot. Drag counts
  // `drag_weight` times: its derivative is 1 times its rate across the airflow and 2 times along
  // it.
  double SlowingRate(const Vec3& velocity, double drag_weight) const {
    return braking() + scalar::DragRate(*this, Airspeed(velocity), drag_weight);
  }

  // About how fast drag and damping change an acceleration of this size, as a share of it in a
  // second.
  double ChangeRate(const Vec3& velocity, double acceleration) const {
    const Vec3 air = velocity - wind;
    return damping + 2 * std::sqrt(drag * (drag * Dot(air, air) + acceleration));
  }

  // The most that gravity and the wind accelerate a shot that stands still.
  double PullAtRest() const { return Length(gravity) + drag * Dot(wind, wind); }

  // x'' of the continuous flight, and very nearly that of a stepped one.
  Vec3 Acceleration(const Vec3& velocity) const {
    if (!rule) return scalar::Acceleration(*this, velocity);
    return (scalar::VelocityChange(*this, velocity, cycle.push) - velocity * (1 - cycle.keep)) /
           rule->cycle_time();
  }

  // The airspeed from which one cycle's drag would stop the projectile dead, or infinity. It holds
  // also if the forces vary.
  double StoppingAirspeed() const;

  // A curve that the projectile's further travel along the unit vector `axis` never exceeds.
  Parabola MostAdvance(const Vec3& axis, const Vec3& velocity) const;

  // How long a flight that starts at no more than `speed` surely stays below the cap. The model
  // must be linear.
  double TimeBelowCap(double speed) const;

  // Whether a shot of this muzzle speed can ever come near the cap, in any direction.
  bool MayReachCap(double muzzle_speed, const Vec3& inherited) const;

  // Those that change the flight.
  Features features;
  // The earlier of max_flight_time and the fuse.
  double max_time = 0;
  bool ends_by_fuse = false;
  // No airspeed that is below this ever rises above it.
  double terminal_airspeed = 0;
  // Unset: the continuous flight.
  std::optional<StepRule> rule;
  Cycle cycle;
  VaryingForces varying;
  // Set in place of `rule` by Roughened.
  std::optional<RoughRule> rough;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_FLIGHT_MODEL_H_
