#include "tests/support/reference_forces.h"

#include <cmath>
#include <cstddef>
#include <limits>

#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// The line through the points (x(i), y(i)), level beyond its ends. There is at least one point.
template <typename X, typename Y>
auto OnPolyline(std::size_t points, const X& x, const Y& y, double at) {
  if (at <= x(0)) return y(0);
  for (std::size_t i = 1; i < points; ++i) {
    if (at < x(i)) return (y(i - 1) * (x(i) - at) + y(i) * (at - x(i - 1))) / (x(i) - x(i - 1));
  }
  return y(points - 1);
}

}  // namespace

ReferenceForces::ReferenceForces(const World& world, const Projectile& projectile,
                                 const Vec3& direction)
    : gravity_(world.gravity.value_or(Vec3{})),
      wind_(world.wind),
      up_(Unit(world.up.value_or(gravity_ == Vec3{} ? Vec3{0, 1, 0} : gravity_ * -1))),
      air_(world.air),
      projectile_(projectile),
      direction_(direction),
      spin_(up_ * projectile.spin.sidespin) {
  const Vec3 side = Cross(direction, up_);
  if (Length(side) > 0) spin_ = spin_ + Unit(side) * projectile.spin.backspin;
}

double ReferenceForces::burn_time() const {
  return projectile_.motor
             ? projectile_.motor->burn_time.value_or(std::numeric_limits<double>::infinity())
             : 0;
}

Vec3 ReferenceForces::Gravity(bool burning) const {
  const bool ignored = burning && projectile_.motor && projectile_.motor->ignores_gravity;
  return ignored ? Vec3{} : gravity_ * projectile_.gravity_scale;
}

Vec3 ReferenceForces::At(double time, bool burning, const Vec3& position,
                         const Vec3& velocity) const {
  double density = 1;
  Vec3 u = wind_ - velocity;
  if (!air_.empty()) {
    const auto height = [&](std::size_t i) { return air_[i].height; };
    density = OnPolyline(
        air_.size(), height, [&](std::size_t i) { return air_[i].density; }, Dot(position, up_));
    u = u +
        OnPolyline(
            air_.size(), height, [&](std::size_t i) { return air_[i].wind; }, Dot(position, up_));
  }
  double drag = projectile_.drag_factor > 0 ? projectile_.drag_factor / projectile_.mass : 0;
  if (const DragCurve& curve = projectile_.drag_curve; !curve.airspeeds.empty()) {
    drag *= OnPolyline(
        curve.airspeeds.size(), [&](std::size_t i) { return curve.airspeeds[i]; },
        [&](std::size_t i) { return curve.factors[i]; }, Length(u));
  }
  Vec3 a = density * drag * Length(u) * u;
  if (spin_ != Vec3{}) a = a + density * std::exp(-projectile_.spin.decay * time) * Cross(u, spin_);
  a = a + Gravity(burning);
  if (!burning) return a;
  const Motor motor = projectile_.motor.value_or(Motor{});
  return a + motor.acceleration *
                 (motor.along_velocity && velocity != Vec3{} ? Unit(velocity) : direction_);
}

}  // namespace vorhalt::test
