// Newton's method on the aim and the flight time of one arc, under varying forces.
#ifndef VORHALT_SOLVE_VARYING_NEWTON_H_
#define VORHALT_SOLVE_VARYING_NEWTON_H_

#include <cstdint>
#include <optional>

#include "base/budget.h"
#include "dynamics/dense_flight.h"
#include "dynamics/trial_flight.h"
#include "math/compass.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

using Precision = DenseFlight::Precision;

// The shots of one problem, by the angles of their aims on some compass.
struct ShotFamily {
  DenseFlight Fly(const Angles& angles, Precision precision = Precision::kFine) const {
    return {model, problem.launcher, compass.DirectionOf(angles), problem.speed, work, precision};
  }
  bool exhausted() const { return work > kMaxTrialWork || budget.cancelled(); }

  const FlightModel& model;
  const ArcProblem& problem;
  Compass compass;
  // Of the whole search. `budget` only cancels it.
  std::int64_t& work;
  const Budget& budget;
};

// A compass that lies on its side, so that its poles are far from the unit vector `ahead` and from
// any likely aim near it. In a planar world its equator is the plane.
inline Compass CompassAbout(const FlightModel& model, const Vec3& ahead) {
  return Compass(model.varying.planar ? Vec3{0, 0, 1}
                                      : Unit(Cross(ahead, model.varying.up), AxesAbout(ahead).x));
}

// Three shots with nearly the same aim. Their differences are the derivatives by both angles, at
// any flight time.
class Jacobian {
 public:
  // `step` is the turn between the shots, in degrees.
  Jacobian(const ShotFamily& family, const Angles& angles, const Angles& step, Precision precision);

  // How the end of the flight moves for a degree of each angle.
  struct Columns {
    Vec3 by_elevation = {};
    Vec3 by_yaw = {};
  };
  Columns At(double time);

  DenseFlight& middle() { return middle_; }

 private:
  Angles step_;
  DenseFlight middle_;
  DenseFlight raised_;
  DenseFlight turned_;
};

class NewtonSolver {
 public:
  // No step turns the aim by more than `reach`, in degrees. `family` must outlive the solver.
  // `precision` is that of the flights for as long as the steps are long.
  NewtonSolver(const ShotFamily& family, const Angles& first, const Angles& reach,
               Precision precision = Precision::kFine);

  // Starts from the aim so far, at this flight time. Empty if it does not converge.
  std::optional<Arc> Solve(double time);

  // The aim so far, its flight, and the derivatives at or near it.
  const Angles& angles() const { return angles_; }
  DenseFlight& flight() { return later_ ? *later_ : jacobian_.middle(); }
  Jacobian& jacobian() { return jacobian_; }

 private:
  Angles DifferenceStep() const;
  // The turn that would hit if the flight were linear in the aim. It moves `time` to that hit.
  std::optional<Angles> LinearStep(double& time);
  std::optional<Arc> ArcIfItHits(double time);

  const ShotFamily& family_;
  Angles reach_;
  Angles angles_;
  // Of the Jacobian's flights.
  Precision precision_;
  Jacobian jacobian_;
  // The flight of the present aim, where that is no longer the Jacobian's own.
  std::optional<DenseFlight> later_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_VARYING_NEWTON_H_
