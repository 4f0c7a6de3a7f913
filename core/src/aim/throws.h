// Throws of free speed. For each flight time, just one muzzle velocity meets the target.
#ifndef VORHALT_AIM_THROWS_H_
#define VORHALT_AIM_THROWS_H_

#include <optional>
#include <vector>

#include "aim/find_arcs.h"
#include "base/budget.h"

namespace vorhalt::internal {

struct Throw {
  // Its speed is zero or less where the muzzle is already past the point to start from.
  Arc arc = {};
  // About the line to the target as seen from a dropped shot, and its rate of change. It varies
  // slowly with the flight time, so it guides the next guess.
  Vec3 line = {};
  Vec3 line_rate = {};

  double time() const { return arc.flight_time; }
};

// Throws by flight time, close enough together that all between two neighbours are much like them.
using ThrowRange = std::vector<Throw>;

class ThrowSolver {
 public:
  // The problem's speed is the most that a throw may have. `shot` and `budget` must outlive the
  // solver.
  ThrowSolver(const Shot& shot, const ArcProblem& problem, Budget& budget);

  const FlightModel& model() const { return model_; }
  const ArcProblem& problem() const { return problem_; }
  Budget& budget() const { return budget_; }

  // Whether throws come from trial flights, and are thus good to 1e-6 and not to rounding.
  bool flown() const { return sphere_until_ < model_.max_time; }

  // Whether any search so far has failed, so that throws may have been overlooked.
  bool unfinished() const { return unfinished_ || budget_.spent(); }

  // Whether the weapon can give this throw's speed.
  bool CanGive(const Throw& thrown) const;

  // Empty if it would be clearly too fast, or on failure. `near` is a throw of a similar time.
  std::optional<Throw> At(double time, const Throw& near);

  // The same without a throw to start from.
  std::optional<Throw> At(double time);

  // All flight times that need no more than the top speed.
  std::vector<ThrowRange> Survey();

 private:
  Throw OnSphere(double time) const;
  std::optional<Throw> Shoot(double time, const Vec3& line);
  Throw ThrowOf(const Arc& arc) const;
  ThrowRange Walk(const Arc& from, double until);

  const Shot& shot_;
  const FlightModel& model_;
  ArcProblem problem_;
  double sphere_until_;
  Budget& budget_;
  bool unfinished_ = false;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_THROWS_H_
