#include "tests/support/describe.h"

#include <array>
#include <charconv>
#include <optional>
#include <sstream>
#include <vector>

#include "tests/support/reference_flight.h"

namespace vorhalt::test {
namespace {

template <typename T>
std::string Describe(const std::optional<T>& value) {
  return value ? test::Describe(*value) : "{}";
}

std::string Describe(const std::vector<double>& list) {
  std::string text;
  for (const double value : list) text += test::Describe(value) + ", ";
  return "{" + text + "}";
}

// The designators that follow max_flight_time, where they are set.
std::string RestOf(const Projectile& projectile) {
  std::ostringstream out;
  if (const std::optional<Motor>& motor = projectile.motor) {
    out << std::boolalpha << ", .motor = Motor{" << test::Describe(motor->acceleration) << ", "
        << Describe(motor->burn_time) << ", " << motor->along_velocity << ", "
        << motor->ignores_gravity << "}";
  }
  if (const DragCurve& curve = projectile.drag_curve; curve != DragCurve{}) {
    out << ", .drag_curve = {" << Describe(curve.airspeeds) << ", " << Describe(curve.factors)
        << "}";
  }
  if (const Spin& spin = projectile.spin; spin != Spin{}) {
    out << ", .spin = " << Describe(std::vector{spin.backspin, spin.sidespin, spin.decay});
  }
  if (projectile.fuse_time) out << ", .fuse_time = " << Describe(projectile.fuse_time);
  if (projectile.blast_radius > 0)
    out << ", .blast_radius = " << test::Describe(projectile.blast_radius);
  return out.str();
}

}  // namespace

std::string Describe(double value) {
  std::array<char, 32> text = {};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string Describe(const Vec3& vector) {
  return "Vec3{" + Describe(vector.x) + ", " + Describe(vector.y) + ", " + Describe(vector.z) + "}";
}

std::string Describe(const InterceptRequest& request) {
  const World& world = request.world;
  const Weapon& weapon = request.weapon;
  const Projectile& projectile = weapon.projectile;
  std::ostringstream out;
  out << "{.world = {.gravity = " << Describe(world.gravity)
      << ", .wind = " << Describe(world.wind);
  if (world.up) out << ", .up = " << Describe(world.up);
  if (world.stepping) {
    out << ", .stepping = Stepping{Integrator::k" << IntegratorName(world.stepping->integrator)
        << ", " << Describe(world.stepping->frame_time) << ", "
        << Describe(world.stepping->steps_per_frame) << "}";
  }
  if (world.planar) out << ", .planar = true";
  for (const AirLayer& layer : world.air) {
    out << (&layer == world.air.data() ? ", .air = {{" : "{") << Describe(layer.height) << ", "
        << Describe(layer.density) << ", " << Describe(layer.wind)
        << (&layer == &world.air.back() ? "}}" : "}, ");
  }
  const Shooter& shooter = request.shooter;
  const Quaternion& hull = shooter.hull_orientation;
  out << "}, .shooter = {" << Describe(request.shooter.position) << ", "
      << Describe(shooter.velocity) << ", {}, {" << Describe(hull.x) << ", " << Describe(hull.y)
      << ", " << Describe(hull.z) << ", " << Describe(hull.w) << "}, {"
      << Describe(shooter.present_aim.elevation_degrees) << ", "
      << Describe(shooter.present_aim.yaw_degrees) << "}, " << Describe(shooter.acceleration)
      << ", " << Describe(shooter.hull_degrees_per_second) << ", " << Describe(shooter.mount_offset)
      << "}, .weapon = {.muzzle_speed = " << Describe(weapon.muzzle_speed)
      << ", .projectile = {.mass = " << Describe(projectile.mass)
      << ", .drag_factor = " << Describe(projectile.drag_factor)
      << ", .linear_damping = " << Describe(projectile.linear_damping)
      << ", .max_speed = " << Describe(projectile.max_speed)
      << ", .radius = " << Describe(projectile.radius)
      << ", .max_flight_time = " << Describe(projectile.max_flight_time) << RestOf(projectile)
      << "}, .charge = " << Describe(weapon.charge)
      << ", .velocity_inheritance = " << Describe(weapon.velocity_inheritance)
      << ", .barrel_length = " << Describe(weapon.barrel_length)
      << ", .fire_delay = " << Describe(weapon.fire_delay);
  for (const auto& [name, value] :
       {std::pair{"min_elevation_degrees", weapon.min_elevation_degrees},
        {"max_elevation_degrees", weapon.max_elevation_degrees},
        {"min_yaw_degrees", weapon.min_yaw_degrees},
        {"max_yaw_degrees", weapon.max_yaw_degrees},
        {"elevation_degrees_per_second", weapon.elevation_degrees_per_second},
        {"yaw_degrees_per_second", weapon.yaw_degrees_per_second}}) {
    if (value) out << ", ." << name << " = " << Describe(value);
  }
  const Target& target = request.target;
  out << ", .barrel_side_offset = " << Describe(weapon.barrel_side_offset)
      << ", .barrel_up_offset = " << Describe(weapon.barrel_up_offset) << "}, .target = {"
      << Describe(target.position) << ", " << Describe(target.velocity) << ", "
      << Describe(target.acceleration) << ", " << Describe(target.radius) << ", {}, "
      << (target.path ? "TimedPath{" : "{");
  if (target.path) {
    for (const auto* list :
         {&target.path->times, &target.path->positions, &target.path->accelerations}) {
      out << "{";
      for (const double figure : *list) out << Describe(figure) << ", ";
      out << "}, ";
    }
  }
  out << "}, " << Describe(target.turn_degrees_per_second) << "}}";
  return out.str();
}

std::string Describe(Outcome outcome) {
  switch (outcome) {
    case Outcome::kHit:
      return "hit";
    case Outcome::kOutOfReach:
      return "out of reach";
    case Outcome::kBlocked:
      return "blocked";
    case Outcome::kOutsideLimits:
      return "outside limits";
    case Outcome::kPointBlank:
      return "point blank";
    case Outcome::kUndecided:
      return "undecided";
    case Outcome::kInvalid:
      return "invalid";
    case Outcome::kUnspecified:
      break;
  }
  return "no outcome";
}

std::string Describe(const InterceptAnswer& answer) {
  std::ostringstream out;
  out.precision(9);
  const auto add = [&](const Aim& aim) {
    out << " [launch " << aim.launch_time << ", flight " << aim.flight_time << ", speed "
        << aim.muzzle_speed << ", on the hull " << aim.hull_angles.elevation_degrees << " and "
        << aim.hull_angles.yaw_degrees << "]";
  };
  out << Describe(answer.outcome);
  for (const Aim& aim : answer.aims) add(aim);
  for (const RuledOutAim& one : answer.ruled_out) {
    add(one.aim);
    out << " has hindrance " << static_cast<int>(one.hindrance);
    if (one.impact) out << " " << one.impact->obstacle.value_or(-1) << " at " << one.impact->time;
  }
  return out.str();
}

}  // namespace vorhalt::test
