#include "collide/blast.h"

#include <algorithm>
#include <cmath>

#include "collide/tracer.h"

namespace vorhalt::internal {

Burst BurstAt(const Shot& shot, const Launch& launch, const Ending& ending, Budget& budget) {
  Flight flight = FlightOf(shot, launch, budget);
  const Vec3 position = flight.SkipTo(ending.time).position;
  budget.Spend(flight.work());
  return {launch, ending.time, position, ending.impact ? ending.impact->normal : Vec3{}};
}

std::optional<double> BlastDistance(const Shot& shot, const Burst& burst, const Vec3& center,
                                    Budget& budget) {
  const double distance = std::max(0.0, Length(center - burst.position) - shot.target.radius);
  if (distance > shot.weapon.projectile.blast_radius) return std::nullopt;
  if (!shot.scene.has_cover()) return distance;
  // Either end of a line may lie on a surface, to within the rounding of 32-bit positions.
  const double slack = 0x1p-20 * (SumOfSizes(shot.InWorld(burst.position, burst.launch.time)) +
                                  SumOfSizes(burst.position));
  const Vec3 from = burst.position + burst.normal * slack;
  const Tracer tracer(shot, burst.launch, budget);
  const auto is_in_sight = [&](const Vec3& offset) {
    const Vec3 line = center + offset - burst.position;
    const double length = Length(line);
    if (length <= 16 * slack) return true;
    const std::optional<Contact> cover =
        tracer.CoverOnLine(from, center + offset, burst.time, true);
    if (!cover) return true;
    const Vec3 rest = line * (1 - cover->time);
    return Length(rest) <= 16 * slack && std::abs(Dot(rest, cover->normal)) <= slack;
  };
  if (is_in_sight({}) || std::ranges::any_of(shot.target.aim_points, is_in_sight)) return distance;
  return std::nullopt;
}

bool ReachesShooter(const Shot& shot, const Burst& burst) {
  const Shooter& shooter = shot.shooter;
  const double launch_time = burst.launch.time;
  const Vec3 body =
      Motion{{}, shooter.velocity, shooter.acceleration}.PositionAt(launch_time + burst.time);
  return Length(shot.PivotAt(launch_time).position + burst.position - body) <
         shot.weapon.projectile.blast_radius;
}

}  // namespace vorhalt::internal
