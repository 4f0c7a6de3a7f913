// All that decides how one kind of projectile flies in one world.
#ifndef VORHALT_DYNAMICS_FLIGHT_MODEL_H_
#define VORHALT_DYNAMICS_FLIGHT_MODEL_H_

#include <optional>

#include "dynamics/step_rule.h"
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

// What one cycle of a step rule does where there is neither drag nor a cap:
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
  // In and after the first step: x is the effect of v, and y that of g.
  Vec3 first_travel = {1, 0, 0};
  Vec3 first_velocity = {1, 0, 0};
};

struct FlightModel {
  // The input must have passed its range checks.
  FlightModel(const Vec3& world_gravity, const Vec3& world_wind,
              const std::optional<Stepping>& stepping, const Projectile& projectile);

  // The flight is one parabola.
  bool is_parabola() const { return !rule && drag == 0 && damping == 0; }
  double cap() const { return rule ? rule->cap : 0; }
  // The share of the velocity that damping takes in a second, at its first rate.
  double braking() const { return rule ? (1 - cycle.keep) / rule->cycle_time() : damping; }

  // Gravity as it is felt when moving with the air, where damping pulls against the wind.
  Vec3 gravity_in_air() const { return gravity - wind * damping; }

  // x'' of the continuous flight, and very nearly that of a stepped one.
  Vec3 Acceleration(const Vec3& velocity) const;

  // The airspeed from which one cycle's drag would stop the projectile dead, or infinity.
  double StoppingAirspeed() const;

  // A curve that the projectile's further travel along the unit vector `axis` never exceeds.
  Parabola MostAdvance(const Vec3& axis, const Vec3& velocity) const;

  // How long a flight that starts at no more than `speed` surely stays below the cap. Only for
  // flights without drag.
  double TimeBelowCap(double speed) const;

  Vec3 gravity;
  // Zero without drag.
  Vec3 wind;
  // drag_factor / mass.
  double drag = 0;
  // Per second, as given to the engine.
  double damping = 0;
  double max_time = 0;
  // No airspeed that is below this ever rises above it.
  double terminal_airspeed = 0;
  // Unset: the continuous flight.
  std::optional<StepRule> rule;
  Cycle cycle;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_FLIGHT_MODEL_H_
