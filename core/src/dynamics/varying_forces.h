// Forces that depend on more than the velocity: a motor, a drag curve, layers of air, and spin.
// vorhalt/shot.h has the law. Flights without them take the shorter one of force_law.inc.
#ifndef VORHALT_DYNAMICS_VARYING_FORCES_H_
#define VORHALT_DYNAMICS_VARYING_FORCES_H_

#include <span>

#include "dynamics/force_law.h"
#include "motion/motion.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::internal {

// What a flight needs to know of the world, besides its gravity and stepping.
struct Atmosphere {
  Vec3 wind = {};
  std::span<const AirLayer> layers = {};
  // Of unit length.
  Vec3 up = {0, 1, 0};
  bool planar = false;
};

// What all shots of one projectile in one world share. The defaults are no such force.
struct VaryingForces {
  VaryingForces() = default;
  // Refers to the layers and to the projectile's drag curve, which must outlive it.
  VaryingForces(const Atmosphere& atmosphere, const Projectile& projectile);

  Vec3 up = {};
  bool planar = false;
  std::span<const AirLayer> layers;
  std::span<const double> airspeeds;
  std::span<const double> factors;
  Spin spin = {};

  double thrust = 0;
  // 0 without a motor, and infinite for one that never burns out.
  double burn_time = 0;
  bool along_velocity = false;
  bool ignores_gravity = false;

  // Bounds on the density times the curve's factor.
  double least_drag_multiple = 1;
  double most_drag_multiple = 1;
  // Bounds on the rate at which lift turns the velocity, in radians a second, and on the speed of
  // the wind.
  double most_turn = 0;
  double most_wind = 0;
};

// Of one step, to bring its end near to a corner of the forces.
inline constexpr int kMostCuts = 3;

// The forces on one shot, whose aim fixes its thrust and its spin. Positions are measured from the
// pivot at the launch, and times from the launch.
class ShotForces {
 public:
  // `law` and `forces` must outlive it. `height` is that of the pivot along `up`.
  ShotForces(const ForceLaw& law, const VaryingForces& forces, const Vec3& direction,
             double height);

  // What the forces owe to the time, and which smooth part of them holds.
  struct Phase {
    bool burning = false;
    // The share of the spin that is left.
    double spin = 1;
    // The first layer above the shot, and the first point of the drag curve above its airspeed.
    // -1: wherever it is.
    int layer = -1;
    int point = -1;
  };
  // The motor is out at its burn time, and so within `rounding` before it.
  Phase PhaseAt(double time, double rounding = 0) const;
  // For an integrator's step from this state. The forces keep their slopes beyond the next corner,
  // so that a step which ends just past it loses none of its order.
  Phase PhaseOfStep(double time, const Vec3& position, const Vec3& velocity) const;
  // For a time within a stretch that the burn-out does not divide, which includes its ends.
  Phase Later(Phase start, double time) const {
    if (forces_->spin.decay > 0) start.spin = PhaseAt(time).spin;
    return start;
  }

  Vec3 Gravity(const Phase& phase) const {
    return phase.burning && forces_->ignores_gravity ? Vec3{} : law_->gravity;
  }
  // The acceleration without damping, which each engine applies in its own way.
  Vec3 Push(const Phase& phase, const Vec3& position, const Vec3& velocity) const;
  // Of the continuous flight.
  Vec3 Acceleration(const Phase& phase, const Vec3& position, const Vec3& velocity) const {
    return Push(phase, position, velocity) - velocity * law_->damping;
  }

  // How far an integrator may step, at most by `wanted`. A step ends at the burn-out, and about at
  // the next corner of the drag curve or the air, since its order holds only where the forces are
  // smooth and it could pass over a thin layer.
  double SmoothStep(double time, const Vec3& position, const Vec3& velocity,
                    const Vec3& acceleration, double wanted) const;

  // For a step from `from`, which has this phase, to `to`: the share of it after which it has just
  // passed a corner. 1 if it has passed none, or ends as near to it as SmoothStep intends.
  double ShareToCorner(const Phase& start, const Motion& from, const Motion& to) const;

  // The rate, per second, at which the forces respond to a change of the velocity. An explicit step
  // must be short beside its inverse.
  double Stiffness(const Phase& phase, const Vec3& position, const Vec3& velocity) const;

  const Vec3& direction() const { return direction_; }

 private:
  struct Air {
    double density = 1;
    Vec3 wind = {};
  };

  Air AirAt(const Vec3& position, int layer = -1) const;
  double DragFactorAt(double airspeed, int point = -1) const;

  const ForceLaw* law_;
  const VaryingForces* forces_;
  Vec3 direction_;
  Vec3 spin_;
  double height_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_VARYING_FORCES_H_
