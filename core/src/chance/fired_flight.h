// The flight of the shot that is fired at one sampled trajectory after another.
#ifndef VORHALT_CHANCE_FIRED_FLIGHT_H_
#define VORHALT_CHANCE_FIRED_FLIGHT_H_

#include <optional>
#include <vector>

#include "base/budget.h"
#include "chance/flight_fan.h"
#include "collide/shot.h"
#include "dynamics/flight.h"

namespace vorhalt::internal {

// A shot whose hit chance is to be estimated.
struct CandidateAim {
  Launch launch = {};
  // The seconds from the launch to the intended arrival. At most `horizon`.
  double flight_time = 0;
  // The seconds after the launch for which contacts count.
  double horizon = 0;
};

// Bounds on the projectile's velocity along `axis` up to the horizon. They are of use only if
// `slowest` is positive.
struct AxialSpeedBounds {
  Vec3 axis = {};
  double slowest = 0;
  double fastest = 0;
  // The most speed across the axis. Not set for a parabola.
  double across = 0;
};

class FiredFlight {
 public:
  // `shot` and `budget` must outlive it. The shots are scattered about the candidate with a
  // standard deviation of `degrees`, and their flights may be off by `tolerance`.
  FiredFlight(const Shot& shot, const CandidateAim& candidate, double degrees, double tolerance,
              Budget& budget);

  // Starts the next shot. Without scatter that must be the candidate's own.
  void Fire(const Launch& launch);

  // The piece that contains `time`, until the next call.
  const Piece& At(double time);

  const AxialSpeedBounds& bounds() const { return bounds_; }

  // A curve that the further travel along a unit vector never exceeds, from the state `now`.
  Parabola MostAdvance(const Vec3& axis, const Motion& now) const;

 private:
  void StartFlight(const Launch& launch);
  // Of the flight that has been started.
  AxialSpeedBounds BoundsOfFlight();

  const Shot& shot_;
  CandidateAim candidate_;
  bool is_scattered_;
  Budget& budget_;

  // Without scatter all samples share one flight, so its pieces are kept.
  std::optional<Flight> flight_;
  Launch launch_;
  std::vector<Piece> pieces_;
  AxialSpeedBounds bounds_;

  std::optional<FlightFan> fan_;
  AxialSpeedBounds fan_bounds_;
  // Set while the shot is one of the fan's.
  std::optional<FlightFan::Terms> terms_;
  Piece fan_piece_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_FIRED_FLIGHT_H_
