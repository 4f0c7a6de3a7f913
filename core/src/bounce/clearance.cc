#include "bounce/clearance.h"

#include <algorithm>

#include "collide/tracer.h"

namespace vorhalt::internal {

bool KeepsClearance(const Shot& shot, const Launch& launch, const Leg& leg, Budget& budget) {
  // The most looks at one stretch near cover.
  constexpr double kLooks = 256;
  constexpr int kLookWork = 6;
  if (leg.is_on_surface || !shot.scene.has_obstacles()) return true;
  const Tracer tracer(shot, launch, budget);
  const double clearance = shot.weapon.clearance;
  const double radius = shot.weapon.projectile.radius + clearance;
  const double start = leg.flight.piece().start;
  Flight flight = leg.flight;
  // About when the larger ball is next clear of cover.
  const auto time_of_leaving = [&](double time) {
    while (time < leg.until && !budget.spent()) {
      budget.Spend(kLookWork);
      const FlightState state = flight.SkipTo(time);
      const double gap = tracer.NearestSurface({state.position}, time, 1.01 * radius, 0).distance;
      if (gap > 1.001 * radius) break;
      const Parabola way = {clearance / 4, -Length(state.velocity),
                            -Length(shot.model.gravity) / 2};
      time += std::max({way.FirstFall(), (leg.until - start) / kLooks, 1e-12 * time});
    }
    return time;
  };
  const double left = time_of_leaving(start);
  if (left >= leg.until) return true;
  const TraceEvent near = tracer.Trace(flight, {radius}, left, leg.until, false);
  return !near.contact || near.contact->obstacle == kGroundIndex ||
         time_of_leaving(near.time) >= leg.until;
}

}  // namespace vorhalt::internal
