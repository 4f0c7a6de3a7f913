// One projectile's flight, as a chain of parabolas.
#ifndef VORHALT_DYNAMICS_FLIGHT_H_
#define VORHALT_DYNAMICS_FLIGHT_H_

#include <cstdint>

#include "base/budget.h"
#include "dynamics/flight_model.h"
#include "motion/launch.h"
#include "motion/motion.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

// A piece is the whole flight in vacuum, and one straight step under a step rule. Otherwise it is
// so short that a parabola stays within 2e-8 of the length of the path, unless the model is
// rough. Times count from the launch.
//
// The pieces are worked out one at a time, and do not depend on how far the caller follows them. A
// copy continues from the same piece.
class Flight {
 public:
  // Positions are measured from the launcher's pivot. `model` and `budget` must outlive the flight.
  // It ends early if the budget is cancelled, but spends nothing: callers count work() or
  // piece_work().
  Flight(const FlightModel& model, const Launcher& launcher, const Vec3& direction, double speed,
         const Budget& budget);

  const FlightModel& model() const { return *model_; }
  const Piece& piece() const { return piece_; }
  // The number of pieces before this one.
  int pieces() const { return pieces_; }
  // The work of computing and testing one piece, and of all pieces so far.
  int piece_work() const { return (model_->rule ? 2 : 8) * (model_->varies() ? 2 : 1); }
  std::int64_t work() const { return std::int64_t{pieces_ + 1} * piece_work() + test_work_; }
  // Adds a test against a piece of something else to work(). Returns false once the call is
  // cancelled, or such tests alone have done all the work that a search may.
  bool CountTest() {
    constexpr int kWork = 10;
    test_work_ += kWork;
    return test_work_ <= kMaxWork && !budget_->cancelled();
  }
  // The length of the path before this piece, and the rate at which it grows there.
  double path() const { return path_; }
  double path_rate() const { return path_rate_; }

  // Moves to the next piece, unless this one lasts until `until`.
  bool Advance(double until);

  // Moves on to `time`, which is not before this piece.
  FlightState SkipTo(double time);

  // A curve that the further travel along the unit vector `axis` never exceeds, from a moment of
  // this piece at which the shot has `velocity`.
  Parabola MostAdvance(const Vec3& axis, const Vec3& velocity) const;

  // The acceleration at any state, without damping.
  Vec3 Push(const FlightState& state) const {
    return forces_.Push(forces_.PhaseAt(state.time), state.position, state.velocity);
  }
  // The velocity at the end of this piece. With a step rule it is the engine's, which need not be
  // the one at which the step is travelled.
  const Vec3& end_velocity() const { return next_velocity_; }

  // Goes on from another state, as after a bounce. Its time is not before this piece. With a step
  // rule, the rest of the step in which it lies is travelled at `travel`, and the engine then has
  // state.velocity.
  void Redirect(const FlightState& state, const Vec3& travel);
  // Takes a piece that surfaces dictate, as in a slide. Only another Redirect may follow it.
  void Redirect(const Piece& piece);
  // Whether a Redirect has set this piece. MostAdvance does not hold on it.
  bool is_redirected() const { return redirected_piece_ == pieces_; }
  // With a step rule: the end of the step that a Redirect at this time would finish.
  double EndOfStepAt(double time) const { return (StepAt(time) + 1) * model_->rule->step; }

 private:
  // What a Runge-Kutta step finds over some time from the start of the piece.
  struct Change {
    Vec3 mean_velocity;
    Vec3 mean_acceleration;
    // Only if the forces vary: how far the acceleration strays from its mean.
    double swing = 0;
  };

  int StepAt(double time) const;
  void StartPieceAt(double time);
  void PlanPiece();
  void PlanStep(const StepRule& rule);
  void PlanCurve();
  void PlanVaryingCurve();
  // In rough_flight.cc.
  void PlanRoughCurve(const RoughRule& rule);
  void TakeCurve(double duration, const Change& change);
  Change ChangeOver(const Vec3& acceleration, double duration) const;
  Vec3 AccelerationAtStart() const;

  const FlightModel* model_;
  const Budget* budget_;
  ShotForces forces_;
  Piece piece_;
  int pieces_ = 0;
  int redirected_piece_ = -1;
  // With a step rule: the whole steps before this piece.
  int steps_ = 0;
  // Without one: the length that the last piece would have had but for a corner of the forces.
  double smooth_duration_ = kMaxTime;
  std::int64_t test_work_ = 0;
  double path_ = 0;
  double path_rate_ = 0;
  // At the start of the piece, and at its end.
  Vec3 velocity_;
  Vec3 next_velocity_;
  Vec3 next_position_;
  // With a step rule: the change of velocity that each step of the present cycle gets.
  Vec3 change_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_FLIGHT_H_
