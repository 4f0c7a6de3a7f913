#include "c/read_projectile.h"

#include <cstddef>
#include <optional>

#include "c/read_value.h"
#include "c/sized.h"

namespace vorhalt::internal::c {
namespace {

std::optional<Motor> MotorOf(const vorhalt_motor& in, FirstError& check) {
  if (AllZero(&in, sizeof(in))) return std::nullopt;
  return Motor{.acceleration = in.acceleration,
               .burn_time = From("weapon.projectile.motor.burn_time", in.burn_time, check),
               .along_velocity = in.along_velocity != 0,
               .ignores_gravity = in.ignores_gravity != 0};
}

DragCurve DragCurveOf(const vorhalt_drag_curve& in, FirstError& check) {
  const std::size_t count = in.point_count;
  if (!CheckCount("weapon.projectile.drag_curve.point_count", count, kMaxTableRows, check) ||
      !CheckArray("weapon.projectile.drag_curve.airspeeds", in.airspeeds, count, check) ||
      !CheckArray("weapon.projectile.drag_curve.factors", in.factors, count, check)) {
    return {};
  }
  return {Copy(in.airspeeds, count), Copy(in.factors, count)};
}

std::optional<Bounce> BounceOf(const vorhalt_bounce& in, FirstError& check) {
  if (AllZero(&in, sizeof(in))) return std::nullopt;
  return Bounce{.restitution = in.restitution,
                .friction = in.friction,
                .model = static_cast<BounceModel>(in.model),
                .stop_speed = From("weapon.projectile.bounce.stop_speed", in.stop_speed, check),
                .max_bounces = From("weapon.projectile.bounce.max_bounces", in.max_bounces, check),
                .drop_rest_of_step = in.drop_rest_of_step != 0};
}

}  // namespace

Projectile ProjectileOf(const vorhalt_weapon& weapon, FirstError& check) {
  const vorhalt_projectile& body = weapon.projectile;
  return {.mass = body.mass,
          .drag_factor = body.drag_factor,
          .linear_damping = From("weapon.projectile.linear_damping", body.linear_damping, check),
          .max_speed = From("weapon.projectile.max_speed", body.max_speed, check),
          .radius = body.radius,
          .max_flight_time = From("weapon.projectile.max_flight_time", body.max_flight_time, check)
                                 .value_or(kDefaultMaxFlightTime),
          .gravity_scale =
              From("weapon.projectile.gravity_scale", weapon.gravity_scale, check).value_or(1),
          .motor = MotorOf(weapon.motor, check),
          .drag_curve = DragCurveOf(weapon.drag_curve, check),
          .spin = {weapon.spin.backspin, weapon.spin.sidespin, weapon.spin.decay},
          .bounce = BounceOf(weapon.bounce, check),
          .fuse_time = From("weapon.projectile.fuse_time", weapon.fuse_time, check),
          .blast_radius = weapon.blast_radius};
}

}  // namespace vorhalt::internal::c
