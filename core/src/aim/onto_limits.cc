#include "aim/onto_limits.h"

#include <algorithm>
#include <cmath>

#include "collide/sweep.h"
#include "dynamics/landmarks.h"

namespace vorhalt::internal {
namespace {

// The rest of kFlightTolerance is left for the error of the flight that measures the miss.
constexpr double kAllowedMiss = 0.8 * kFlightTolerance;
// Radians. At the edge of reach, a turn by x changes the range by only about 2 x^2 of itself, so
// this is well beyond any turn that keeps within kAllowedMiss.
constexpr double kLargestTurn = 0.01;
// The share by which such a turn can change the flight time.
constexpr double kLargestDelay = 0.05;

struct Attempt {
  Arc arc = {};
  Vec3 miss = {};
  bool hits = false;
};

// Flies `arc` in another direction.
Attempt FlyTurned(const Shot& shot, const Arc& arc, const Vec3& direction, double launch_time,
                  FlightTime flight_time, Budget& budget) {
  Arc turned = {arc.flight_time, direction, arc.speed};
  const TargetTrack target = shot.TargetAt(launch_time);
  const Flight launched = FlightOf(shot, {direction, arc.speed, launch_time}, budget);
  Flight flight = launched;
  if (flight_time == FlightTime::kFree) {
    const double until = std::min(shot.model.max_time, arc.flight_time * (1 + kLargestDelay));
    const double closest = ClosestPoint(flight, target, until).x;
    if (closest > arc.flight_time * (1 - kLargestDelay)) turned.flight_time = closest;
    budget.Spend(flight.work());
    flight = launched;
  }
  // Two chords are never longer than the path.
  const Vec3 middle = flight.SkipTo(turned.flight_time / 2).position;
  const Vec3 end = flight.SkipTo(turned.flight_time).position;
  budget.Spend(flight.work());
  const double path = Length(middle - launched.piece().motion.position) + Length(end - middle);
  const Vec3 miss = end - target.PositionAt(turned.flight_time);
  return {turned, miss, Length(miss) <= kAllowedMiss * path};
}

}  // namespace

Arc OntoLimits(const Shot& shot, const Mount& mount, const Arc& arc, double launch_time,
               FlightTime flight_time, Budget& budget) {
  Vec3 clamped = mount.Clamp(arc.direction);
  const double turn = Length(clamped - arc.direction);
  if (turn == 0 || turn > kLargestTurn) return arc;
  if (shot.scene.planar()) {
    if (std::abs(clamped.z) > 1e-12) return arc;
    clamped.z = 0;
  }
  const auto fly = [&](const Vec3& direction) {
    return FlyTurned(shot, arc, direction, launch_time, flight_time, budget);
  };
  const Attempt nearest = fly(clamped);
  if (nearest.hits || shot.scene.planar()) return nearest.hits ? nearest.arc : arc;

  // Near the edge of reach the errors of an aim's two angles make up for each other. One secant
  // step along the limit restores that.
  const Vec3 along = Cross(clamped, clamped - arc.direction);
  const Hindrance limit = mount.LimitBrokenBy(arc.direction);
  const auto slid = [&](double share) {
    return mount.ClampOnto(limit, Unit(clamped + along * share));
  };
  const Vec3 change = fly(slid(1)).miss - nearest.miss;
  const double share = -Dot(nearest.miss, change) / (Dot(change, change) + kTiny);
  if (std::abs(share) * turn > kLargestTurn) return arc;
  const Attempt best = fly(slid(share));
  return best.hits ? best.arc : arc;
}

Arcs OntoLimits(const Shot& shot, const Arcs& arcs, double launch_time, Budget& budget) {
  const Mount mount(shot, launch_time);
  Arcs moved = arcs;
  moved.count = 0;
  for (const Arc& found : arcs.found()) {
    const Arc arc = OntoLimits(shot, mount, found, launch_time, FlightTime::kFree, budget);
    const bool known = moved.count > 0 &&
                       Length(arc.direction - moved.found().back().direction) < kFlightTolerance &&
                       arc.flight_time < moved.found().back().flight_time * (1 + kLargestDelay);
    if (!known) moved.Add(arc);
  }
  return moved;
}

}  // namespace vorhalt::internal
