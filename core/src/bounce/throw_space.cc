#include "bounce/throw_space.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vorhalt::internal {
namespace {

// Radians, or a share of the top speed: the longest step of a refinement.
constexpr double kLongestStep = 0.35;

// Roberts' additive recurrences. Their steps are the powers of 1 / x, for the x > 1 with
// x^(d + 1) = x + 1, which spreads any first so many points evenly over a cube of d dimensions.
Vec3 EvenPoint(int index, int dimensions) {
  constexpr std::array kRoots = {1.618033988749895, 1.324717957244746, 1.2207440846057596};
  const double step = 1 / kRoots[dimensions - 1];
  const auto part = [&](double stride) {
    const double sum = 0.5 + index * stride;
    return sum - std::floor(sum);
  };
  return {part(step), part(step * step), part(step * step * step)};
}

// The x that minimizes |J x + miss|^2 + damping |x|^2.
Vec3 DampedStep(const Matrix& jacobian, const Vec3& miss, double damping) {
  const Matrix normal = {jacobian.TransposedTimes(jacobian.x), jacobian.TransposedTimes(jacobian.y),
                         jacobian.TransposedTimes(jacobian.z)};
  // Scaled, so that the determinant is in range in any unit.
  const double scale = 1 / (normal.Trace() + kTiny);
  const Matrix damped = Matrix{{}, {}, {}}.Plus(normal, scale).Plus({}, damping);
  return damped.InverseTransposed().TransposedTimes(jacobian.TransposedTimes(miss) * -scale);
}

}  // namespace

ThrowSpace::ThrowSpace(const Shot& shot, const Trials& trials, double min_charge)
    : shot_(shot),
      trials_(trials),
      min_charge_(min_charge),
      top_speed_(MuzzleSpeedOf(shot.weapon)) {}

double ThrowSpace::SpeedAt(double share) const {
  const double most = shot_.weapon.charge;
  return shot_.weapon.muzzle_speed *
         std::clamp(min_charge_ + share * (most - min_charge_), min_charge_, most);
}

std::optional<Launch> ThrowSpace::Anywhere(int index) const {
  const Vec3 point = EvenPoint(index, dimensions());
  if (shot_.scene.planar()) {
    const SinCos turn = SinCosDegrees(360 * point.x);
    return trials_.Permitted({turn.cos, turn.sin, 0}, SpeedAt(point.y));
  }
  // Equal steps in the sine of the elevation have equal areas.
  const Mount& mount = trials_.mount();
  const double lowest = SinCosDegrees(mount.min().elevation_degrees).sin;
  const double rise =
      lowest + point.x * (SinCosDegrees(mount.max().elevation_degrees).sin - lowest);
  const double yaw =
      mount.min().yaw_degrees + point.y * (mount.max().yaw_degrees - mount.min().yaw_degrees);
  const Vec3 level = mount.hull().DirectionOf({0, yaw}) * std::sqrt(std::max(0.0, 1 - rise * rise));
  return trials_.Permitted(level + mount.hull().up() * rise, SpeedAt(point.z));
}

std::optional<Launch> ThrowSpace::TowardTarget(int index) const {
  if (shot_.scene.planar()) return std::nullopt;
  const Vec3 point = EvenPoint(index, has_charge() ? 2 : 1);
  const Vec3& up = shot_.scene.compass().up();
  const TargetTrack target = shot_.TargetAt(shot_.weapon.fire_delay);
  const Vec3 there = target.PositionAt(trials_.has_fuse() ? shot_.model.max_time : 0);
  const Vec3 ahead = Unit(Across(there, up), shot_.scene.compass().forward());
  const SinCos elevation = SinCosDegrees(170 * point.x - 85);
  return trials_.Permitted(ahead * elevation.cos + up * elevation.sin, SpeedAt(point.y));
}

std::array<Vec3, 2> ThrowSpace::AxesAcross(const Vec3& direction) const {
  if (shot_.scene.planar()) return {Vec3{-direction.y, direction.x, 0}, Vec3{}};
  const Vec3 across = Cross(direction, trials_.mount().hull().up());
  const Vec3 side = Dot(across, across) > 1e-12 ? Unit(across) : AxesAbout(direction).x;
  return {Cross(side, direction), side};
}

Launch ThrowSpace::Scattered(Launch launch, const std::array<double, 2>& degrees) const {
  const auto [upward, side] = AxesAcross(launch.direction);
  const Vec3 turn = upward * degrees[0] + side * degrees[1];
  const SinCos angle = SinCosDegrees(Length(turn));
  launch.direction = Unit(launch.direction * angle.cos + Unit(turn, {}) * angle.sin);
  return launch;
}

double ThrowSpace::Separation(const Launch& a, const Launch& b) const {
  return Length(a.direction - b.direction) + std::abs(a.speed - b.speed) / (top_speed_ + kTiny);
}

std::optional<Launch> ThrowSpace::Changed(const Launch& launch, const Change& change) const {
  const auto [upward, side] = AxesAcross(launch.direction);
  double speed = launch.speed;
  if (change.z != 0) {
    // The speed is always the weapon's times some charge, so that a simulation can be given it.
    const double most = shot_.weapon.charge;
    const double charge = launch.speed / shot_.weapon.muzzle_speed + change.z * most;
    speed = shot_.weapon.muzzle_speed * std::clamp(charge, min_charge_, most);
  }
  return trials_.Permitted(Unit(launch.direction + upward * change.x + side * change.y), speed);
}

ThrowSpace::Change ThrowSpace::ChangeBetween(const Launch& from, const Launch& to) const {
  const auto [upward, side] = AxesAcross(from.direction);
  const Vec3 turn = to.direction - from.direction;
  return {Dot(turn, upward), Dot(turn, side), (to.speed - from.speed) / (top_speed_ + kTiny)};
}

Matrix ThrowSpace::JacobianAt(const Trial& trial, Budget& budget) const {
  // Far above the noise of a slide's edges, and far below the width of a door.
  constexpr double kDifference = 2e-4;
  const auto column = [&](const Change& axis) -> Vec3 {
    for (const double step : {kDifference, -kDifference}) {
      const std::optional<Launch> near = Changed(trial.launch, axis * step);
      if (!near || Dot(ChangeBetween(trial.launch, *near), axis) / step < 0.9) continue;
      const Trial other = trials_.Fly(*near, trial.aim_point, budget);
      if (other.counts()) return (other.miss - trial.miss) / step;
    }
    return {};
  };
  return {column({1, 0, 0}), shot_.scene.planar() ? Vec3{} : column({0, 1, 0}),
          has_charge() ? column({0, 0, 1}) : Vec3{}};
}

Trial ThrowSpace::Refine(Trial start, Budget& budget) const {
  constexpr int kMostRounds = 12;
  constexpr int kMostHalvings = 3;
  const Projectile& projectile = shot_.weapon.projectile;
  const double size =
      shot_.target.radius + (trials_.has_fuse() ? projectile.blast_radius : projectile.radius);
  Trial now = std::move(start);
  Trial best = now;
  for (int round = 0; round < kMostRounds && !budget.spent(); ++round) {
    if (now.hits && now.distance <= size / 8) break;
    Matrix jacobian = JacobianAt(now, budget);
    Change step = DampedStep(jacobian, now.miss, 1e-7);
    // What a limit stops is left out, so that the rest makes up for it.
    if (const std::optional<Launch> nudged = Changed(now.launch, Unit(step) * 1e-6)) {
      const Change made = ChangeBetween(now.launch, *nudged) * (Length(step) / 1e-6);
      if (std::abs(made.x) < std::abs(step.x) / 2) jacobian.x = {};
      if (std::abs(made.y) < std::abs(step.y) / 2) jacobian.y = {};
      if (std::abs(made.z) < std::abs(step.z) / 2) jacobian.z = {};
    }
    double damping = 1e-7;
    do {
      step = DampedStep(jacobian, now.miss, damping);
      damping *= 4;
    } while (Length(step) > kLongestStep && damping < 1e3);
    if (Length(step) > kLongestStep) step = Unit(step) * kLongestStep;
    // Even to first order it gains next to nothing.
    if (!(Length(now.miss + jacobian.Times(step)) < 0.95 * now.distance)) break;

    const double before = now.distance;
    for (int halving = 0; halving < kMostHalvings && now.distance == before; ++halving) {
      const std::optional<Launch> launch = Changed(now.launch, step);
      step = step * 0.4;
      if (!launch) continue;
      Trial next = trials_.Fly(*launch, now.aim_point, budget);
      if (next.hits != best.hits ? next.hits : next.distance < best.distance) best = next;
      if (next.distance < before) now = std::move(next);
    }
    if (now.distance > 0.9 * before) break;
  }
  return best;
}

}  // namespace vorhalt::internal
