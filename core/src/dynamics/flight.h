// One projectile's flight, as a chain of parabolas.
#ifndef VORHALT_DYNAMICS_FLIGHT_H_
#define VORHALT_DYNAMICS_FLIGHT_H_

#include <cstdint>

#include "base/budget.h"
#include "dynamics/flight_model.h"
#include "motion/motion.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

// A piece is the whole flight in vacuum, and one straight step under a step rule. Otherwise it is
// so short that a parabola stays within 2e-8 of the length of the path. Times count from the
// launch.
//
// The pieces are worked out one at a time, and do not depend on how far the caller follows them. A
// copy continues from the same piece.
class Flight {
 public:
  // `model` and `budget` must outlive the flight. It ends early if the budget is cancelled, but
  // spends nothing: callers count work() or piece_work().
  Flight(const FlightModel& model, const Vec3& position, const Vec3& velocity,
         const Budget& budget);

  const FlightModel& model() const { return *model_; }
  const Piece& piece() const { return piece_; }
  // The number of pieces before this one.
  int pieces() const { return pieces_; }
  // The work of computing and testing one piece, and of all pieces so far.
  int piece_work() const { return model_->rule ? 2 : 8; }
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

 private:
  void PlanPiece();
  void PlanStep(const StepRule& rule);
  void PlanCurve();

  const FlightModel* model_;
  const Budget* budget_;
  Piece piece_;
  int pieces_ = 0;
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
