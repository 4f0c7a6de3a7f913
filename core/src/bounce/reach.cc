#include "bounce/reach.h"

#include <algorithm>
#include <cmath>

#include "aim/mount.h"

namespace vorhalt::internal {

// No still surface adds to the kinetic energy E, which includes a rigid ball's spin. Gravity, a
// motor and the wind raise sqrt(2 E) by at most their acceleration of a shot at rest, and a step
// rule is ahead of that by at most a cycle of steps.
bool IsBeyondAnyBounce(const Shot& shot) {
  // Covers the gaps that bounces leave, and the tolerance of a hit.
  constexpr double kMargin = 1.01;
  const FlightModel& model = shot.model;
  const VaryingForces& forces = model.varying;
  if (shot.scene.has_moving_cover() || (forces.most_turn > 0 && model.rule)) return false;
  const Shooter& shooter = shot.shooter;
  const Weapon& weapon = shot.weapon;
  const Target& target = shot.target;
  const double last_launch = std::max(weapon.fire_delay, Mount(shot, 0).LongestTurn());
  const double arm = Length(shooter.mount_offset);
  const double pivot_speed = Length(shooter.velocity) + Length(shooter.acceleration) * last_launch +
                             Length(shooter.hull_degrees_per_second) * kRadiansPerDegree * arm;
  const double muzzle = pivot_speed * last_launch + arm + weapon.barrel_length +
                        std::abs(weapon.barrel_side_offset) + std::abs(weapon.barrel_up_offset);

  const double time = model.max_time;
  const double wind = model.varies() ? forces.most_wind : Length(model.wind);
  const double pull =
      Length(model.gravity) + forces.thrust + (forces.most_turn + model.most_drag() * wind) * wind;
  const double speed = MuzzleSpeedOf(weapon) + weapon.velocity_inheritance * pivot_speed +
                       (model.rule ? 2 * pull * model.rule->cycle_time() : 0);
  // A ball that overlaps cover at the muzzle is moved out by up to four radii.
  const double way = (speed + pull * time / 2) * time + 5 * weapon.projectile.radius;

  const double clock = last_launch + time;
  const double target_speed =
      shot.curve != nullptr ? shot.curve->TopSpeedUntil(clock)
                            : Length(target.velocity) + Length(target.acceleration) * clock / 2;
  double size = target.radius;
  for (const Vec3& offset : target.aim_points) size = std::max(size, Length(offset));
  const double reach = muzzle + way + weapon.projectile.blast_radius + size + target_speed * clock;
  return Length(target.position - shooter.position) > kMargin * reach;
}

}  // namespace vorhalt::internal
