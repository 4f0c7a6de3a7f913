// Throws: shots of free speed. All that meet a target lie on curves in the space of muzzle velocity
// and flight time. Mostly each flight time has one throw. But where the engine's speed cap clips
// the launch, a faster throw flies much the same, and there each speed has one instead.

#ifndef VORHALT_AIM_THROWS_H_
#define VORHALT_AIM_THROWS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "dynamics/trial_flight.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

struct Throw {
  // Its speed is zero or less where the muzzle is already past the point to start from.
  Arc arc = {};
  // direction (barrel + speed time), which is about the line to the target as seen from a dropped
  // shot, and its derivative by the flight time. It varies slowly, so it guides the next guess.
  Vec3 line = {};
  Vec3 line_rate = {};
  // Whether its neighbours on the curve are found by their speed, and not by their flight time.
  bool by_speed = false;
  // For those: whether the target is leaving the reachable set at this arc.
  bool leaving = false;
  // False where no aim gets there, as in Launcher::Line.
  bool possible = true;

  double time() const { return arc.flight_time; }
  // What tells it from its neighbours.
  double place() const { return by_speed ? arc.speed : arc.flight_time; }
};

// Throws by their place, close enough together that all between two neighbours are much like them.
using ThrowRange = std::vector<Throw>;

// A speed that is enough in vacuum.
double LikelySpeed(const FlightModel& model, const ArcProblem& problem);

// Finds single throws.
class ThrowSolver {
 public:
  // The problem's speed is the most that a throw may have. `shot` and `budget` must outlive the
  // solver.
  ThrowSolver(const Shot& shot, const ArcProblem& problem, Budget& budget);

  const Shot& shot() const { return shot_; }
  const FlightModel& model() const { return shot_.model; }
  const ArcProblem& problem() const { return problem_; }
  Budget& budget() const { return budget_; }
  // Whether throws come from trial flights, and are thus good to 1e-6 and not to rounding.
  bool flown() const { return sphere_until_ < model().max_time; }
  // Whether any search so far has failed, so that throws may have been overlooked.
  bool unfinished() const { return unfinished_ || budget_.spent(); }
  void SetUnfinished() { unfinished_ = true; }

  // Whether the weapon can give this throw's speed.
  bool CanGive(const Throw& thrown) const;

  // The throw at this place on the curve of `near`. Empty if it would be clearly too fast, or on
  // failure.
  std::optional<Throw> At(double place, const Throw& near);
  // As At by time, for a caller who can try again nearer by. It gives up sooner, and a failure does
  // not leave the solver unfinished.
  std::optional<Throw> TryAt(double time, const std::optional<Throw>& near = std::nullopt);
  // The throw of this flight time whose launch the cap does not clip.
  std::optional<Throw> AtTime(double time);
  // The throw of this speed that lies on one curve with `near`. Empty where that curve turns back.
  std::optional<Throw> AtSpeed(double speed, const Throw& near);

  // Whether the cap takes so much effect from its speed that this throw has to be found by_speed.
  bool IsHeldByCap(const Arc& arc);

  // By how much the speed after the first step would exceed the cap. The model must have one.
  double SpeedOverCap(const Arc& arc) const;

  Throw ThrowOf(const Arc& arc) const;

  // The longest step to a later time that changes the line by about a quarter, and leaves a sample
  // on each corner of the target's curve and one between two corners.
  double LongestStepFrom(const Throw& thrown) const;
  // The most samples in one range.
  std::size_t max_throws() const;

 private:
  std::optional<Throw> AtTime(double time, const Throw& near);
  std::optional<Throw> Shoot(double time, const Vec3& first_line);
  // What to take from a muzzle velocity so that the cap does not clip its first step, if anything.
  std::optional<Vec3> ExcessOverCap(const Vec3& muzzle_velocity) const;
  Vec3 AfterFirstStep(const Vec3& muzzle_velocity) const;
  // `nearby` is as in FlyVaryingTrial.
  TrialFlight Fly(const Arc& arc, const TrialFlight* nearby = nullptr);

  const Shot& shot_;
  ArcProblem problem_;
  double sphere_until_;
  Budget& budget_;
  bool unfinished_ = false;
  // Set during TryAt.
  bool trying_ = false;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_THROWS_H_
