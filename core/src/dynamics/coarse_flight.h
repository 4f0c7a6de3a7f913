// A flight as a few long parabolas, each with the distance by which the real flight may be off it.
#ifndef VORHALT_DYNAMICS_COARSE_FLIGHT_H_
#define VORHALT_DYNAMICS_COARSE_FLIGHT_H_

#include <optional>

#include "base/budget.h"
#include "dynamics/flight.h"

namespace vorhalt::internal {

struct CoarsePiece : Piece {
  // At each time of the piece, the flight is within this of it.
  double error = 0;
};

// Fits one parabola to the flight's next pieces, from the time `from` of its present one to at most
// `until`. It leaves the flight at the last of them.
CoarsePiece FitAhead(Flight& flight, double from, double until, Budget& budget);

class CoarseFlight {
 public:
  // For the times up to `until`. The errors are typically a third of `tolerance`, or less. The
  // arguments are otherwise as for a Flight.
  CoarseFlight(const FlightModel& model, const Launcher& launcher, const Launch& launch,
               double until, double tolerance, Budget& budget);

  // Whether the tolerance has any effect.
  static bool FollowsTolerance(const FlightModel& model) {
    return !model.is_parabola() && !model.rule && !model.varies();
  }

  // Empty after the last piece, or once the budget is spent.
  std::optional<CoarsePiece> Next();
  bool has_ended() const { return pieces_ == 0; }

 private:
  CoarsePiece RungeKuttaStep(double duration);

  const FlightModel& model_;
  Budget& budget_;
  double until_;
  // At the start of the next piece.
  double time_ = 0;
  Vec3 position_;
  Vec3 velocity_;
  // Of those two.
  double position_error_ = 0;
  double velocity_error_ = 0;
  // The pieces that are left, for a flight that is not fitted.
  int pieces_ = 1;
  // For a flight that is.
  std::optional<Flight> fine_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_COARSE_FLIGHT_H_
