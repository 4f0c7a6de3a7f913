// What a surface does to a ball that strikes it, slides on it or rolls on it. It knows no scene.
// docs/bounces.md states the rules.
#ifndef VORHALT_BOUNCE_CONTACT_LAW_H_
#define VORHALT_BOUNCE_CONTACT_LAW_H_

#include "bounce/touches.h"
#include "dynamics/flight.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

struct Ball : FlightState {
  // The angular velocity times the radius, which spares a rigid ball the need for a size.
  Vec3 spin = {};
};

// One piece of the way along some surfaces.
struct Slide {
  Ball BallAfter(const Ball& start, double time) const {
    return {{start.time + time, piece.motion.PositionAt(time), piece.motion.VelocityAt(time)},
            start.spin + spin_rate * time};
  }

  Piece piece = {};
  Vec3 spin_rate = {};
};

// Forces and impulses are per unit of mass.
class ContactLaw {
 public:
  // Both must outlive it. Of `flight` it takes only the forces.
  ContactLaw(const Bounce& bounce, const Flight& flight);

  double stop_speed() const { return stop_speed_; }
  // Seconds. A ball does not bounce if the forces would take its speed off the surface in this
  // time. That ends the endless series of ever smaller hops.
  double settling_time() const { return settling_time_; }

  // All that acts on the ball but the surfaces.
  Vec3 ForceOn(const FlightState& ball) const {
    return flight_.Push(ball) - ball.velocity * model_.braking();
  }
  bool IsDriven(double time) const { return time < model_.varying.burn_time; }

  void Rebound(const Contact& contact, Ball& ball) const;

  // For a touch that is too soft to be a bounce: takes away the velocity into the surfaces, with
  // friction at `contact`. False if they close in on the ball and leave it no way out.
  bool Absorb(const Touches& touches, const Contact& contact, Ball& ball) const;

  // Whether the errors of an engine's steps can give a hop back all that this bounce takes, so that
  // it would go on for ever. `pressure` is the force towards the surface.
  bool StepsCanMakeUp(double approach, double pressure) const;

  // Those of the touches on which the ball stays, since `force` presses it there and it hardly
  // moves off them. It then does not at all.
  Touches Settle(Touches touches, const Vec3& force, Ball& ball) const;

  bool ComesToRest(Touches touches, const Ball& ball) const;

  // For at most `longest` seconds. `load` is from supports.KeepLoaded.
  Slide PlanSlide(const Touches& supports, const Load& load, const Ball& ball,
                  double longest) const;

 private:
  // The velocity of the ball's surface against the other, where they touch.
  Vec3 Slip(const Ball& ball, const Vec3& surface_velocity, const Vec3& lever) const;
  // The change of the slip for a unit impulse of friction.
  double Mobility(const Vec3& lever) const;
  Vec3 SpinBy(const Vec3& impulse, const Vec3& lever) const;
  // Coulomb friction, with this impulse along the normal.
  void Rub(const Contact& contact, double normal_impulse, Ball& ball) const;
  // How long the forces of the air and the motor may be taken as constant.
  double SteadyTime(const Ball& ball) const;

  const Bounce& bounce_;
  const Flight& flight_;
  const FlightModel& model_;
  bool is_rigid_;
  // Whether a slide is a strike in each of the engine's steps.
  bool rubs_by_step_;
  double stop_speed_;
  double settling_time_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_CONTACT_LAW_H_
