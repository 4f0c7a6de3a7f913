// Where shots come down on level ground, and the one that comes down closest to a target. It needs
// only the ends of flights, which cost far less than following them.

#ifndef VORHALT_AIM_LANDING_H_
#define VORHALT_AIM_LANDING_H_

#include <optional>

#include "base/budget.h"
#include "collide/shot.h"
#include "math/roots.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

class LandingSearch {
 public:
  // Whether the scene has a ground that gravity pulls towards.
  static bool Applies(const Shot& shot);

  // `model` stands in for the shot's own. All three must outlive the search.
  LandingSearch(const Shot& shot, const FlightModel& model, Budget& budget);

  // When the shot reaches the ground, or the end of its life.
  double LandingTime(const Launch& launch) { return Land(launch).time; }

  // The direction that comes closest to the target before it lands, whatever the weapon's limits.
  // `first` is a guess at it.
  Vec3 BestDirection(const Launch& first);
  // The same where `near` is known to be almost that one.
  Vec3 BestDirectionNear(const Launch& near);

 private:
  // From the pivot at the launch.
  FlightState StateAt(const Launch& launch, double time);
  FlightState Land(const Launch& launch);
  double ClosestDistance(const Launch& launch);
  // From `best`, which has this distance, to the nearest minimum. `step` is in radians.
  Vec3 Descend(Launch best, double distance, double step);
  // Turns `launch` along `across` to where the distance is least, and returns that distance.
  double MinimizeAlong(const Vec3& across, double step, double distance, Launch& launch);

  const Shot& shot_;
  const FlightModel& model_;
  Budget& budget_;
  // Of the last landing, which is the guess for the next. 0: none yet.
  double last_time_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_LANDING_H_
