#include "tests/support/aim_judge.h"

#include <algorithm>
#include <cmath>

#include "tests/support/vectors.h"

namespace vorhalt::test {

ReferenceFlight Fly(const InterceptRequest& request, const Vec3& direction, double duration) {
  return {request.world, request.weapon.projectile,
          LaunchOf(request.shooter, request.weapon, direction), duration};
}

double RelativeMiss(const InterceptRequest& request, const Vec3& direction, double flight_time) {
  const ReferenceFlight flight = Fly(request, direction, flight_time);
  const Vec3 target = TargetAt(request.target, request.weapon.fire_delay + flight_time);
  return Distance(flight.PositionAt(flight_time), target) / flight.PathLength(flight_time);
}

// Gauss-Newton steps in the two ways that the direction can turn.
double LeastRelativeMiss(const InterceptRequest& request, Vec3 direction, double flight_time) {
  constexpr double kTurn = 1e-6;
  const Vec3 target = TargetAt(request.target, request.weapon.fire_delay + flight_time);
  const auto end = [&](const Vec3& aim) {
    return Fly(request, Unit(aim), flight_time).PositionAt(flight_time);
  };
  double least = RelativeMiss(request, direction, flight_time);
  for (int round = 0; round < 6; ++round) {
    const Across across(direction);
    const Vec3 here = end(direction);
    const Vec3 a = (end(direction + kTurn * across.first) - here) / kTurn;
    const Vec3 b = (end(direction + kTurn * across.second) - here) / kTurn;
    const Vec3 normal = Cross(a, b);
    const Vec3 wanted = (target - here) / Dot(normal, normal);
    direction = Unit(direction + Dot(Cross(wanted, b), normal) * across.first +
                     Dot(Cross(a, wanted), normal) * across.second);
    if (!IsFinite(direction)) break;
    least = std::min(least, RelativeMiss(request, direction, flight_time));
  }
  return least;
}

Across::Across(const Vec3& direction)
    : first(Unit(Cross(direction, std::abs(direction.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}))),
      second(Cross(direction, first)) {}

TrajectoryRequest Replay(const InterceptRequest& request, const Vec3& direction) {
  return {.world = request.world,
          .shooter = request.shooter,
          .weapon = request.weapon,
          .target = request.target,
          .launch = LaunchDirection{direction}};
}

}  // namespace vorhalt::test
