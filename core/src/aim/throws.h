// Throws of free speed. For each flight time, just one muzzle velocity meets the target.
#ifndef VORHALT_AIM_THROWS_H_
#define VORHALT_AIM_THROWS_H_

#include <optional>
#include <vector>

#include "aim/arcs.h"
#include "flight/work.h"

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
using Stretch = std::vector<Throw>;

class Thrower {
 public:
  // The engagement's speed is the most that a throw may have. `model` and `work` must outlive the
  // thrower.
  Thrower(const FlightModel& model, const Engagement& engagement, Work& work);

  const FlightModel& model() const { return model_; }
  const Engagement& engagement() const { return engagement_; }
  Work& work() const { return work_; }

  // Whether throws come from trial flights, and are thus good to 1e-6 and not to rounding.
  bool flown() const { return sphere_lasts_ < model_.max_time; }

  // Whether any search so far has failed, so that throws may have been overlooked.
  bool unfinished() const { return unfinished_ || work_.spent(); }

  // Whether the weapon can give this throw's speed.
  bool CanGive(const Throw& pitch) const;

  // Empty if it would be clearly too fast, or on failure. `near` is a throw of a similar time.
  std::optional<Throw> At(double time, const Throw& near);

  // The same without a throw to start from.
  std::optional<Throw> At(double time);

  // All flight times that need no more than the top speed.
  std::vector<Stretch> Survey();

 private:
  Throw OnSphere(double time) const;
  std::optional<Throw> Shoot(double time, const Vec3& line);
  Throw ThrowOf(const Arc& arc) const;
  Stretch Walk(const Arc& from, double until);

  const FlightModel& model_;
  Engagement engagement_;
  double sphere_lasts_;
  Work& work_;
  bool unfinished_ = false;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_THROWS_H_
