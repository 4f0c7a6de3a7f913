#include "tests/level/reference_blast.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "tests/support/vectors.h"

namespace vorhalt::test {
double GapToCover(const Scene& scene, const FlownShot& shot, const Vec3& point, double time,
                  double radius) {
  double gap = scene.world.ground_height ? shot.Gap(std::nullopt, point, time) : 1e9;
  for (int i = 0; i < std::ssize(scene.world.obstacles); ++i) {
    if (i != scene.shooter.own_obstacle && i != scene.target.own_obstacle)
      gap = std::min(gap, shot.Gap(i, point, time) - radius);
  }
  return gap;
}

// It steps by half the gap, and so closes in on any surface that the line crosses.
bool HasLineOfSight(const Scene& scene, const FlownShot& shot, const Vec3& from, const Vec3& to,
                    double time, double margin) {
  const double length = Distance(from, to);
  const auto gap_at = [&](double way) {
    return GapToCover(scene, shot, from + (to - from) * (way / length), time, 0);
  };
  // The line may leave a surface at a flat angle.
  double way = margin;
  while (way < length && std::abs(gap_at(way)) <= margin) way = 1.5 * way + 1e-9;
  for (int step = 0; way < length - margin && step < 100'000; ++step) {
    const double gap = gap_at(way);
    if (gap < 1e-10) return std::abs(gap_at(length)) <= margin && gap > -margin;
    way += gap / 2;
  }
  return true;
}

double RoomOfShooter(const Scene& scene, const Aim& aim, double time) {
  const Shooter& shooter = scene.shooter;
  const double clock = aim.launch_time + time;
  const Vec3 body =
      shooter.position + (shooter.velocity + shooter.acceleration * (clock / 2)) * clock;
  return Distance(FlownShot(scene, aim).flight().PositionAt(time), body) -
         scene.weapon.projectile.blast_radius;
}

std::string FaultOfBlast(const Scene& scene, const Aim& aim) {
  const Projectile& projectile = scene.weapon.projectile;
  const Target& target = scene.target;
  const FlownShot shot(scene, aim);
  const double time = aim.flight_time;
  const double margin = 1e-5 * shot.path_length() + shot.Rounding();
  const Vec3 burst = shot.flight().PositionAt(time);
  const Vec3 center = TargetAt(target, aim.launch_time + time);
  const double distance = std::max(0.0, Distance(burst, center) - target.radius);
  if (std::abs(distance - aim.blast_distance.value_or(-1)) > margin)
    return "has another distance; ";
  if (distance > projectile.blast_radius + margin) return "bursts too far away; ";
  if (RoomOfShooter(scene, aim, time) < -margin) return "reaches the shooter; ";
  // A ball that touches a target on a surface is only as large there as fits (docs/cover.md).
  const double room = GapToCover(scene, shot, center, time, 0);
  const bool shrunk = distance <= projectile.radius + margin && room < projectile.radius;
  const double overlap = shrunk ? projectile.radius - std::max(room, 0.0) : 0;
  if (shot.FirstContact(time * (1 - 1e-4), -margin - overlap)) return "strikes something first; ";
  const bool ends = time == projectile.fuse_time || shot.ArrivalTime(margin) < time ||
                    GapToCover(scene, shot, burst, time, projectile.radius) <= margin;
  if (!ends) return "flies on; ";
  const auto is_in_sight = [&](const Vec3& offset) {
    return HasLineOfSight(scene, shot, burst, center + offset, time, margin);
  };
  return is_in_sight({}) || std::ranges::any_of(target.aim_points, is_in_sight) ? ""
                                                                                : "is hidden; ";
}

}  // namespace vorhalt::test
