#include "tests/level/reference_cover.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <variant>
#include <vector>

#include "tests/level/reference_turret.h"
#include "tests/support/aim_judge.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// A march only ever approaches a surface, so this near counts as on it.
constexpr double kTouching = 1e-10;

// A height field in the coordinates of its cells.
class Grid {
 public:
  Grid(const HeightField& field, const Vec3& up)
      : field_(field), up_(up), rows_(static_cast<int>(field.heights.size()) / field.columns) {
    const Vec3 row_step = rows_ > 1 ? field.row_step : Cross(up, field.column_step);
    const double area = Dot(Cross(field.column_step, row_step), up);
    per_column_ = Cross(row_step, up) / area;
    per_row_ = Cross(up, field.column_step) / area;
  }

  double Height(const Vec3& point) const {
    const double u = std::clamp(Dot(point - field_.origin, per_column_), 0.0, field_.columns - 1.0);
    const double v = std::clamp(Dot(point - field_.origin, per_row_), 0.0, rows_ - 1.0);
    const int column = static_cast<int>(u);
    const int row = static_cast<int>(v);
    // Mirrored in u, a flipped cell has the usual diagonal from (0, 0) to (1, 1).
    const bool flip = field_.flip_diagonals;
    const double a = flip ? 1 - (u - column) : u - column;
    const double b = v - row;
    const auto corner = [&](int i, int j) { return Sample(column + (flip ? 1 - i : i), row + j); };
    const double height = a >= b
                              ? (1 - a) * corner(0, 0) + (a - b) * corner(1, 0) + b * corner(1, 1)
                              : (1 - b) * corner(0, 0) + (b - a) * corner(0, 1) + a * corner(1, 1);
    return Dot(field_.origin, up_) + height;
  }

  // No less than the length of the gradient of a point's height above the surface.
  double Steepness() const {
    double along_row = 0;
    double along_column = 0;
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < field_.columns; ++column) {
        const double here = Sample(column, row);
        along_row = std::max(along_row, std::abs(Sample(column + 1, row) - here));
        along_column = std::max(along_column, std::abs(Sample(column, row + 1) - here));
      }
    }
    return std::hypot(1, along_row * Length(per_column_) + along_column * Length(per_row_));
  }

  double Gap(const Vec3& point, double steepness) const {
    const auto outside = [&](const Vec3& per_cell, int samples) {
      const double cells = Dot(point - field_.origin, per_cell);
      return std::max(-cells, cells - (samples - 1)) / Length(per_cell);
    };
    const double gap = std::max((Dot(point, up_) - Height(point)) / steepness,
                                outside(per_column_, field_.columns));
    return rows_ > 1 ? std::max(gap, outside(per_row_, rows_)) : gap;
  }

 private:
  double Sample(int column, int row) const {
    return field_
        .heights[std::min(row, rows_ - 1) * field_.columns + std::min(column, field_.columns - 1)];
  }

  const HeightField& field_;
  Vec3 up_;
  int rows_;
  Vec3 per_column_;
  Vec3 per_row_;
};

// The distance to a solid at rest that has grown by `growth`. A box shrinks to no less than a
// sheet, which still stops what crosses it.
double SolidGap(const Obstacle& obstacle, const Vec3& point, double growth) {
  if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
    return Distance(point, sphere->center) - sphere->radius - growth;
  }
  if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    const Vec3 axis = capsule->end - capsule->start;
    const double share = axis == Vec3{} ? 0 : Dot(point - capsule->start, axis) / Dot(axis, axis);
    return Distance(point, capsule->start + axis * std::clamp(share, 0.0, 1.0)) - capsule->radius -
           growth;
  }
  const Box& box = std::get<Box>(obstacle.shape);
  const Vec3 local = RotateBack(box.rotation, point - box.center);
  const auto beyond = [&](double coordinate, double half) {
    return std::abs(coordinate) - std::max(half + std::min(growth, 0.0), 0.0);
  };
  const double x = beyond(local.x, box.half_extents.x);
  const double y = beyond(local.y, box.half_extents.y);
  const double z = beyond(local.z, box.half_extents.z);
  return Length({std::max(x, 0.0), std::max(y, 0.0), std::max(z, 0.0)}) +
         std::min(std::max({x, y, z}), 0.0) - std::max(growth, 0.0);
}

Launch LaunchOfAim(const Scene& scene, const Aim& aim) {
  Weapon weapon = scene.weapon;
  weapon.muzzle_speed = aim.muzzle_speed;
  weapon.charge = 1;
  weapon.fire_delay = aim.launch_time;
  return LaunchOf(scene.shooter, weapon, aim.direction);
}

}  // namespace

double TerrainHeight(const HeightField& field, const Vec3& up, const Vec3& point) {
  return Grid(field, up).Height(point);
}

FlownShot::FlownShot(const Scene& scene, const Aim& aim)
    : scene_(scene),
      up_(Compass(scene.world).up),
      launch_time_(aim.launch_time),
      duration_(aim.flight_time),
      launch_(LaunchOfAim(scene, aim)),
      flight_(scene.world, scene.weapon.projectile, launch_, duration_) {
  const std::vector<FlightState> line = flight_.Polyline(8);
  for (const FlightState& state : line) top_speed_ = std::max(top_speed_, Length(state.velocity));
  // Between these samples, and within a step, the shot may be a little faster.
  top_speed_ = 1.1 * top_speed_ + 0.1 * Length(scene.world.gravity.value_or(Vec3{}));
}

template <typename GapAt>
std::optional<double> FlownShot::March(const GapAt& gap_at, double other_speed,
                                       double until) const {
  double time = 0;
  while (time <= until) {
    const double gap = gap_at(flight_.PositionAt(time), launch_time_ + time);
    if (gap <= kTouching) return time;
    time += gap / (top_speed_ + other_speed);
  }
  return std::nullopt;
}

double FlownShot::DistanceToTarget(double time) const {
  return Distance(flight_.PositionAt(time), TargetAt(scene_.target, launch_time_ + time));
}

double FlownShot::ArrivalTime(double margin) const {
  const Target& target = scene_.target;
  const double reach = target.radius + scene_.weapon.projectile.radius + margin;
  const double speed =
      Length(target.velocity) + Length(target.acceleration) * (launch_time_ + duration_);
  const auto gap_at = [&](const Vec3& point, double clock) {
    return Distance(point, TargetAt(target, clock)) - reach;
  };
  return March(gap_at, speed, duration_).value_or(duration_);
}

std::optional<double> FlownShot::ContactWith(const Obstacle& obstacle, double until,
                                             double margin) const {
  if (const auto* field = std::get_if<HeightField>(&obstacle.shape)) {
    const Grid grid(*field, up_);
    const double steepness = grid.Steepness();
    return March([&](const Vec3& point, double) { return grid.Gap(point, steepness) - margin; }, 0,
                 until);
  }
  const double growth = scene_.weapon.projectile.radius + margin;
  const auto gap_at = [&](const Vec3& point, double clock) {
    return SolidGap(obstacle, point - obstacle.velocity * clock, growth);
  };
  return March(gap_at, Length(obstacle.velocity), until);
}

std::optional<Contact> FlownShot::FirstContact(double until, double margin) const {
  std::optional<Contact> first;
  if (scene_.world.ground_height) {
    const auto gap_at = [&](const Vec3& point, double) { return Gap({}, point, 0) - margin; };
    if (const auto time = March(gap_at, 0, until)) first = Contact{*time};
  }
  const std::vector<Obstacle>& obstacles = scene_.world.obstacles;
  for (int index = 0; index < static_cast<int>(obstacles.size()); ++index) {
    if (index == scene_.shooter.own_obstacle || index == scene_.target.own_obstacle) continue;
    if (const auto time = ContactWith(obstacles[index], first ? first->time : until, margin)) {
      first = Contact{*time, index};
    }
  }
  return first;
}

double FlownShot::Gap(std::optional<int> obstacle, const Vec3& point, double time) const {
  if (!obstacle) return Dot(point, up_) - scene_.world.ground_height.value();
  const Obstacle& thing = scene_.world.obstacles.at(*obstacle);
  if (const auto* field = std::get_if<HeightField>(&thing.shape)) {
    const Grid grid(*field, up_);
    return grid.Gap(point, grid.Steepness());
  }
  return SolidGap(thing, point - thing.velocity * (launch_time_ + time), 0);
}

double Squareness(const Scene& scene, const Aim& hit) {
  const auto miss_of = [&](const Vec3& nudge, double sooner) {
    Aim aim = hit;
    aim.direction = Unit(aim.direction + nudge);
    aim.flight_time -= sooner;
    return FlownShot(scene, aim).flight().PositionAt(aim.flight_time) -
           TargetAt(scene.target, aim.launch_time + aim.flight_time);
  };
  const Vec3 miss = miss_of({}, 0);
  const Across across(hit.direction);
  const Vec3 normal =
      Cross(miss_of(across.first * 1e-4, 0) - miss, miss_of(across.second * 1e-4, 0) - miss);
  return std::abs(Dot(Unit(normal), Unit(miss_of({}, 1e-4) - miss)));
}

}  // namespace vorhalt::test
