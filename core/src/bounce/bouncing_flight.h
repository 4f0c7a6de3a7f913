// The whole way of a projectile that bounces, slides, rolls and comes to rest. Simulating and
// solving both fly it here, so an aim replays bit for bit.
#ifndef VORHALT_BOUNCE_BOUNCING_FLIGHT_H_
#define VORHALT_BOUNCE_BOUNCING_FLIGHT_H_

#include <functional>
#include <vector>

#include "base/budget.h"
#include "collide/sweep.h"

namespace vorhalt::internal {

// A part of the way between two contacts. Positions are measured from the pivot at the launch, and
// times from the launch.
struct Leg {
  // Moves `flight` on to a time of this leg.
  FlightState SkipTo(double time) {
    if (!is_on_surface) return flight.SkipTo(time);
    const Motion now = flight.piece().motion.From(time - flight.piece().start);
    return {time, now.position, now.velocity};
  }

  // At its first piece.
  Flight flight;
  double until = 0;
  // It is then that one piece.
  bool is_on_surface = false;
  // The number before it.
  int bounces = 0;
};

// Is given each leg in turn, and says whether to go on.
using LegVisitor = std::function<bool(const Leg&)>;

struct BouncedFlight {
  // kUnspecified: the work ran out, or the visitor stopped it. At `until` it is kTime.
  Ending ending = {};
  // Measured from the pivot at the launch.
  FlightState end = {};
  std::vector<Impact> bounces = {};
};

// The shot's projectile must have `bounce`. With a fuse it passes through the target, and lies
// where it comes to rest. `visit` may be empty.
BouncedFlight FlyBouncing(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
                          const LegVisitor& visit, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_BOUNCING_FLIGHT_H_
