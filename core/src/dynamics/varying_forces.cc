#include "dynamics/varying_forces.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>

#include "base/features.h"
#include "dynamics/step_rule.h"
#include "math/elementary.h"
#include "math/parabola.h"

namespace vorhalt::internal {
namespace {

// The index of the first row whose key is above `value`.
template <typename Row, typename Key>
std::size_t RowAbove(std::span<const Row> rows, double value, Key key) {
  return std::ranges::upper_bound(rows, value, {}, key) - rows.begin();
}

// A step is aimed past a corner by at most this share of itself, and of the stretches between the
// rows on both sides. The error of a corner that near to an end is of the square of that.
constexpr double kOvershoot = 2e-4;

// The step, of at most `wanted`, after which a quantity that follows `course` has just left the
// stretch between two rows in which it is now.
template <typename Row, typename Key>
double StepToCorner(std::span<const Row> rows, const Parabola& course, Key key, double wanted) {
  const auto step_over = [&](std::size_t row, double way) {
    const auto key_at = [&](std::size_t i) { return std::invoke(key, rows[i]); };
    const double spacing =
        std::min(row > 0 ? key_at(row) - key_at(row - 1) : kInfinity,
                 row + 1 < rows.size() ? key_at(row + 1) - key_at(row) : kInfinity);
    const Parabola gap = way > 0 ? course.Minus(key_at(row)).Negated() : course.Minus(key_at(row));
    return std::min(std::max(gap.FirstFall() * (1 + kOvershoot), wanted * Square(kOvershoot)),
                    gap.Minus(-kOvershoot * spacing).FirstFall());
  };
  const std::size_t above = RowAbove(rows, course.value, key);
  return std::min({wanted, above > 0 ? step_over(above - 1, -1) : wanted,
                   above < rows.size() ? step_over(above, 1) : wanted});
}

// For a quantity that goes from `from`, which lies below the row `above`, to `to`.
template <typename Row, typename Key>
double ShareWithinRows(std::span<const Row> rows, std::size_t above, double from, double to,
                       Key key) {
  if (to > from ? above == rows.size() : above == 0) return 1;
  const double corner = std::invoke(key, rows[to > from ? above : above - 1]);
  const double share = to == from ? 1 : (corner - from) / (to - from) + kOvershoot;
  return share < 1 - 2 * kOvershoot ? share : 1;
}

}  // namespace

VaryingForces::VaryingForces(const Atmosphere& atmosphere, const Projectile& projectile)
    : up(atmosphere.up), planar(atmosphere.planar) {
  if (const std::optional<Motor>& motor = projectile.motor) {
    thrust = motor->acceleration;
    burn_time = motor->burn_time.value_or(kInfinity);
    along_velocity = motor->along_velocity;
    ignores_gravity = motor->ignores_gravity;
  }
  if (HasLift(projectile.spin)) spin = projectile.spin;
  if (!HasDrag(projectile) && !HasLift(spin)) return;

  layers = atmosphere.layers;
  most_wind = layers.empty() ? Length(atmosphere.wind) : 0;
  for (const AirLayer& layer : layers)
    most_wind = std::max(most_wind, Length(atmosphere.wind + layer.wind));
  if (!layers.empty()) {
    const auto [thinnest, densest] = std::ranges::minmax(layers, {}, &AirLayer::density);
    least_drag_multiple = thinnest.density;
    most_drag_multiple = densest.density;
  }
  most_turn = most_drag_multiple * std::sqrt(Square(spin.backspin) + Square(spin.sidespin));
  if (HasDrag(projectile) && !projectile.drag_curve.factors.empty()) {
    airspeeds = projectile.drag_curve.airspeeds;
    factors = projectile.drag_curve.factors;
    least_drag_multiple *= std::ranges::min(factors);
    most_drag_multiple *= std::ranges::max(factors);
  }
}

ShotForces::ShotForces(const ForceLaw& law, const VaryingForces& forces, const Vec3& direction,
                       double height)
    : law_(&law), forces_(&forces), direction_(direction), height_(height) {
  if (!HasLift(forces.spin)) return;
  // A vertical aim has no side, and so no backspin.
  spin_ = Unit(Cross(direction, forces.up), {}) * forces.spin.backspin +
          forces.up * forces.spin.sidespin;
}

ShotForces::Phase ShotForces::PhaseAt(double time, double rounding) const {
  const double decay = forces_->spin.decay;
  // What is left after this has no effect, and would slow the processor as a subnormal number.
  constexpr double kGone = 100;
  Phase phase = {.burning = time + rounding < forces_->burn_time};
  if (decay > 0) phase.spin = decay * time < kGone ? Exp(-decay * time) : 0;
  return phase;
}

ShotForces::Phase ShotForces::PhaseOfStep(double time, const Vec3& position,
                                          const Vec3& velocity) const {
  Phase phase = PhaseAt(time, kStepRounding * time);
  phase.layer = static_cast<int>(
      RowAbove(forces_->layers, height_ + Dot(position, forces_->up), &AirLayer::height));
  if (forces_->airspeeds.empty()) return phase;
  const double airspeed = Length(velocity - AirAt(position, phase.layer).wind);
  phase.point = static_cast<int>(RowAbove(forces_->airspeeds, airspeed, std::identity()));
  return phase;
}

ShotForces::Air ShotForces::AirAt(const Vec3& position, int layer) const {
  const std::span<const AirLayer> layers = forces_->layers;
  if (layers.empty()) return {1, law_->wind};
  const double height = height_ + Dot(position, forces_->up);
  const std::size_t above = layer >= 0 ? layer : RowAbove(layers, height, &AirLayer::height);
  if (above == 0 || above == layers.size()) {
    const AirLayer& end = above == 0 ? layers.front() : layers.back();
    return {end.density, law_->wind + end.wind};
  }
  const AirLayer& low = layers[above - 1];
  const AirLayer& high = layers[above];
  const double share = (height - low.height) / (high.height - low.height);
  return {low.density + (high.density - low.density) * share,
          law_->wind + low.wind + (high.wind - low.wind) * share};
}

double ShotForces::DragFactorAt(double airspeed, int point) const {
  const std::span<const double> speeds = forces_->airspeeds;
  const std::span<const double> factors = forces_->factors;
  if (speeds.empty()) return 1;
  const std::size_t above = point >= 0 ? point : RowAbove(speeds, airspeed, std::identity());
  if (above == 0) return factors.front();
  if (above == speeds.size()) return factors.back();
  const double share = (airspeed - speeds[above - 1]) / (speeds[above] - speeds[above - 1]);
  return factors[above - 1] + (factors[above] - factors[above - 1]) * share;
}

Vec3 ShotForces::Push(const Phase& phase, const Vec3& position, const Vec3& velocity) const {
  const VaryingForces& forces = *forces_;
  Vec3 push = Gravity(phase);
  if (phase.burning) {
    push = push + (forces.along_velocity ? Unit(velocity, direction_) : direction_) * forces.thrust;
  }
  if (law_->drag == 0 && forces.most_turn == 0) return push;
  const Air air = AirAt(position, phase.layer);
  const Vec3 flow = air.wind - velocity;
  if (law_->drag > 0) {
    const double airspeed = Length(flow);
    push =
        push + flow * (air.density * law_->drag * DragFactorAt(airspeed, phase.point) * airspeed);
  }
  if (forces.most_turn > 0) push = push + Cross(flow, spin_) * (air.density * phase.spin);
  return push;
}

double ShotForces::SmoothStep(double time, const Vec3& position, const Vec3& velocity,
                              const Vec3& acceleration, double wanted) const {
  const VaryingForces& forces = *forces_;
  double step = wanted;
  if (forces.layers.size() > 1) {
    const Parabola height = {height_ + Dot(position, forces.up), Dot(velocity, forces.up),
                             Dot(acceleration, forces.up) / 2};
    step = StepToCorner(forces.layers, height, &AirLayer::height, wanted);
  }
  if (forces.airspeeds.size() > 1) {
    // The square of the airspeed is a parabola while the acceleration and the wind's shear hold.
    const Vec3 wind = AirAt(position).wind;
    const double moment = kOvershoot * step;
    const Vec3 flow = velocity - wind;
    const Vec3 change = acceleration - (AirAt(position + velocity * moment).wind - wind) / moment;
    const Parabola square = {Dot(flow, flow), 2 * Dot(flow, change), Dot(change, change)};
    step = std::min(step, StepToCorner(forces.airspeeds, square, Square, wanted));
  }
  return PhaseAt(time, kStepRounding * time).burning ? std::min(step, forces.burn_time - time)
                                                     : step;
}

double ShotForces::ShareToCorner(const Phase& start, const Motion& from, const Motion& to) const {
  const VaryingForces& forces = *forces_;
  const auto height = [&](const Motion& at) { return height_ + Dot(at.position, forces.up); };
  const auto airspeed = [&](const Motion& at) {
    return Length(at.velocity - AirAt(at.position, start.layer).wind);
  };
  const double by_layers =
      ShareWithinRows(forces.layers, start.layer, height(from), height(to), &AirLayer::height);
  if (forces.airspeeds.empty()) return by_layers;
  return std::min(by_layers, ShareWithinRows(forces.airspeeds, start.point, airspeed(from),
                                             airspeed(to), std::identity()));
}

double ShotForces::Stiffness(const Phase& phase, const Vec3& position, const Vec3& velocity) const {
  const Air air = AirAt(position);
  const double airspeed = Length(velocity - air.wind);
  const double drag = air.density * law_->drag * DragFactorAt(airspeed);
  const double pull = Length(law_->gravity) + (phase.burning ? forces_->thrust : 0);
  // On a steep stretch of the drag curve, a step must be well within the time of its response.
  constexpr double kSteepCurveMargin = 8;
  const auto point = static_cast<int>(RowAbove(forces_->airspeeds, airspeed, std::identity()));
  const double slope = DragFactorAt(airspeed + 1, point) - DragFactorAt(airspeed, point);
  const double by_curve =
      kSteepCurveMargin * air.density * law_->drag * std::abs(slope) * Square(airspeed);
  return law_->damping + by_curve + 2 * std::sqrt(drag * (drag * Square(airspeed) + pull)) +
         air.density * Length(spin_) * phase.spin + (phase.spin > 1e-9 ? forces_->spin.decay : 0);
}

}  // namespace vorhalt::internal
