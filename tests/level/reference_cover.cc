#include "tests/level/reference_cover.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <variant>
#include <vector>

#include "tests/level/reference_turret.h"
#include "tests/support/aim_judge.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// Advancing only ever approaches a surface, so this near counts as on it.
constexpr double kTouching = 1e-10;

double SegmentDistance(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 axis = to - from;
  const double share = axis == Vec3{} ? 0 : Dot(point - from, axis) / Dot(axis, axis);
  return Distance(point, from + axis * std::clamp(share, 0.0, 1.0));
}

// Solves for the foot of the point in the triangle's own coordinates.
double TriangleDistance(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  const double determinant = Dot(u, u) * Dot(v, v) - Dot(u, v) * Dot(u, v);
  const double s = (Dot(point - a, u) * Dot(v, v) - Dot(point - a, v) * Dot(u, v)) / determinant;
  const double t = (Dot(point - a, v) * Dot(u, u) - Dot(point - a, u) * Dot(u, v)) / determinant;
  if (s >= 0 && t >= 0 && s + t <= 1) return Distance(point, a + u * s + v * t);
  return std::min(
      {SegmentDistance(point, a, b), SegmentDistance(point, b, c), SegmentDistance(point, c, a)});
}

// A height field in the coordinates of its cells.
class Grid {
 public:
  Grid(const HeightField& field, const Vec3& up)
      : field_(field), up_(up), rows_(static_cast<int>(field.heights.size()) / field.columns) {
    const Vec3 row_step = rows_ > 1 ? field.row_step : Cross(up, field.column_step);
    row_step_ = row_step;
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

  // Exact from 0 to 1, and otherwise as RoughGap.
  double Gap(const Vec3& point, double steepness) const {
    const double rough = RoughGap(point, steepness);
    return rough <= 0 || rough >= 1 ? rough : NearDistance(point);
  }

  // It has the right sign, and is no farther from zero than the distance.
  double RoughGap(const Vec3& point, double steepness) const {
    const auto outside = [&](const Vec3& per_cell, int samples) {
      const double cells = Dot(point - field_.origin, per_cell);
      return std::max(-cells, cells - (samples - 1)) / Length(per_cell);
    };
    const double gap = std::max((Dot(point, up_) - Height(point)) / steepness,
                                outside(per_column_, field_.columns));
    return rows_ > 1 ? std::max(gap, outside(per_row_, rows_)) : gap;
  }

 private:
  // The distance of a point outside from the surface and the four sides, or 1 if that is less.
  double NearDistance(const Vec3& point) const {
    // A single row reaches to both sides of its plane.
    const Vec3 origin = rows_ > 1 ? field_.origin : field_.origin - row_step_ / 2;
    const int last_row = std::max(rows_ - 1, 1);
    const auto vertex = [&](int column, int row) {
      return origin + field_.column_step * column + row_step_ * row + up_ * Sample(column, row);
    };
    const auto cells_near = [&](const Vec3& per_cell, int cells) {
      const double middle = Dot(point - origin, per_cell);
      return std::array{static_cast<int>(std::clamp(middle - Length(per_cell), 0.0, cells - 1.0)),
                        static_cast<int>(std::clamp(middle + Length(per_cell), 0.0, cells - 1.0))};
    };
    double least = 1;
    const auto side = [&](const Vec3& a, const Vec3& b) {
      const Vec3 down = up_ * -(2 + Distance(a, point) + Distance(b, point));
      least = std::min({least, TriangleDistance(point, a, b, a + down),
                        TriangleDistance(point, b, b + down, a + down)});
    };
    const auto columns = cells_near(per_column_, field_.columns - 1);
    const auto rows = cells_near(per_row_, last_row);
    for (int r = rows[0]; r <= rows[1]; ++r) {
      for (int c = columns[0]; c <= columns[1]; ++c) {
        const std::array ring = {vertex(c, r), vertex(c + 1, r), vertex(c + 1, r + 1),
                                 vertex(c, r + 1)};
        const int cut = field_.flip_diagonals ? 1 : 0;
        least = std::min({least, TriangleDistance(point, ring[cut], ring[cut + 1], ring[cut + 2]),
                          TriangleDistance(point, ring[cut + 2], ring[(cut + 3) % 4], ring[cut])});
        const std::array outer = {r == 0, c + 2 == field_.columns, r + 1 == last_row, c == 0};
        for (int edge = 0; edge < 4; ++edge) {
          if (outer[edge]) side(ring[edge], ring[(edge + 1) % 4]);
        }
      }
    }
    return least;
  }

  double Sample(int column, int row) const {
    return field_
        .heights[std::min(row, rows_ - 1) * field_.columns + std::min(column, field_.columns - 1)];
  }

  const HeightField& field_;
  Vec3 up_;
  int rows_;
  Vec3 row_step_;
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
    return SegmentDistance(point, capsule->start, capsule->end) - capsule->radius - growth;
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

// No less than its speed at any time up to `until`.
double TopSpeedOf(const Target& target, double until) {
  if (!target.path) return Length(target.velocity) + Length(target.acceleration) * until;
  double top = 0;
  double start = 0;
  for (const double end : target.path->times) {
    const Vec3 from = TargetAt(target, start);
    const Vec3 chord = TargetAt(target, end) - from;
    const Vec3 bulge = TargetAt(target, (start + end) / 2) - from - chord / 2;
    top = std::max(top, (Length(chord) + 4 * Length(bulge)) / (end - start));
    start = end;
  }
  return top;
}

Launch LaunchOfAim(const Scene& scene, const Aim& aim) {
  Weapon weapon = scene.weapon;
  weapon.muzzle_speed = aim.muzzle_speed;
  weapon.charge = 1;
  weapon.fire_delay = aim.launch_time;
  return LaunchIn(scene.world, scene.shooter, weapon, aim.direction);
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
  if (aim.aim_point) {
    offset_ = scene.target.aim_points.at(*aim.aim_point);
  } else if (scene.target.any_part) {
    offset_ = aim.hit_position - TargetAt(scene.target, launch_time_ + duration_);
  }
  const std::vector<FlightState> line = flight_.Polyline(8);
  for (const FlightState& state : line) top_speed_ = std::max(top_speed_, Length(state.velocity));
  // Between these samples, and within a step, the shot may be a little faster.
  top_speed_ = 1.1 * top_speed_ + 0.1 * Length(scene.world.gravity.value_or(Vec3{})) +
               scene.weapon.projectile.motor.value_or(Motor{}).acceleration * duration_ / 8;
}

template <typename GapAt>
std::optional<double> FlownShot::Advance(const GapAt& gap_at, double other_speed, double from,
                                         double until) const {
  double time = from;
  while (time <= until) {
    const double gap = gap_at(flight_.PositionAt(time), launch_time_ + time);
    if (gap <= kTouching) return time;
    time += gap / (top_speed_ + other_speed);
  }
  return std::nullopt;
}

double FlownShot::DistanceToTarget(double time) const {
  return Distance(flight_.PositionAt(time), TargetAt(scene_.target, launch_time_ + time) + offset_);
}

std::pair<Vec3, double> FlownShot::NearestPart(const Vec3& point, double clock) const {
  const Vec3 centre = TargetAt(scene_.target, clock);
  std::pair nearest = {centre, Distance(point, centre) - scene_.target.radius};
  for (const Vec3& offset : scene_.target.aim_points) {
    const double gap = Distance(point, centre + offset);
    if (gap < nearest.second) nearest = {centre + offset, gap};
  }
  return nearest;
}

double FlownShot::ArrivalTime(double margin) const {
  const double reach = scene_.weapon.projectile.radius + margin;
  const double speed = TopSpeedOf(scene_.target, launch_time_ + duration_);
  const auto gap_at = [&](const Vec3& point, double clock) {
    return NearestPart(point, clock).second - reach;
  };
  return Advance(gap_at, speed, 0, duration_).value_or(duration_);
}

std::optional<double> FlownShot::ContactWith(const Obstacle& obstacle, double until, double margin,
                                             double from) const {
  const double growth = scene_.weapon.projectile.radius + margin;
  if (const auto* field = std::get_if<HeightField>(&obstacle.shape)) {
    const Grid grid(*field, up_);
    const double steepness = grid.Steepness();
    const auto gap_at = [&](const Vec3& point, double) {
      return grid.Gap(point, steepness) - growth;
    };
    return Advance(gap_at, 0, from, until);
  }
  const auto gap_at = [&](const Vec3& point, double clock) {
    return SolidGap(obstacle, point - obstacle.velocity * clock, growth);
  };
  return Advance(gap_at, Length(obstacle.velocity), from, until);
}

double FlownShot::Clearance(const Vec3& point, double time) const {
  double least = std::numeric_limits<double>::infinity();
  for (int index = 0; index < static_cast<int>(scene_.world.obstacles.size()); ++index) {
    if (index == scene_.shooter.own_obstacle || index == scene_.target.own_obstacle) continue;
    least = std::min(least, Gap(index, point, time));
  }
  return least;
}

// Obstacles are at most a few paths across.
double FlownShot::RoundingOfCoordinates() const {
  return 4e-6 * (Length(launch_.position) + path_length());
}

double FlownShot::Rounding() const {
  const Vec3 end = flight_.PositionAt(duration_);
  const double rounding = RoundingOfCoordinates();
  double least =
      std::min(std::abs(Clearance(launch_.position, 0)), std::abs(Clearance(end, duration_)));
  if (scene_.world.ground_height) {
    least = std::min({least, std::abs(Gap({}, launch_.position, 0)), std::abs(Gap({}, end, 0))});
  }
  return least < rounding ? rounding : 0;
}

// A solver may look less closely the farther the ball has come, and so join two stretches along the
// cover that have a short gap between them.
double FlownShot::Leaving(double from, double to) const {
  const double radius = scene_.weapon.projectile.radius;
  const Vec3 start = flight_.PositionAt(from);
  if (radius == 0 || Clearance(start, from) > 1.01 * radius) return from;
  double touched = 0;
  double travelled = 0;
  double time = from;
  while (time != to && travelled < 1.3 * touched + radius) {
    const Vec3 position = flight_.PositionAt(time);
    if (Clearance(position, time) < 1.01 * radius) touched = travelled;
    const double step = std::max(radius, travelled) / 16 / top_speed_;
    time = to > from ? std::min(to, time + step) : std::max(to, time - step);
    travelled += Distance(flight_.PositionAt(time), position);
  }
  return time;
}

double FlownShot::ShrunkUntil() const { return Leaving(0, duration_); }

std::optional<Contact> FlownShot::FirstContact(double until, double margin) const {
  std::optional<Contact> first;
  if (scene_.world.ground_height) {
    const auto gap_at = [&](const Vec3& point, double) { return Gap({}, point, 0) - margin; };
    if (const auto time = Advance(gap_at, 0, 0, until)) first = Contact{*time};
  }
  const auto sweep = [&](double from, double to, double radius) {
    const std::vector<Obstacle>& obstacles = scene_.world.obstacles;
    const double growth = margin + radius - scene_.weapon.projectile.radius;
    for (int index = 0; index < static_cast<int>(obstacles.size()); ++index) {
      if (index == scene_.shooter.own_obstacle || index == scene_.target.own_obstacle) continue;
      // A wall without thickness cannot shrink away from an end that lies on it.
      const auto off_surface = [&](double time, double way) {
        double skipped = 0;
        const auto is_on_it = [&](double t) {
          return std::abs(Gap(index, flight_.PositionAt(t), t)) < -margin;
        };
        while (growth <= 0 && skipped < duration_ / 4 && is_on_it(time + way * skipped)) {
          skipped = 1.5 * skipped + 1e-6;
        }
        return time + way * skipped;
      };
      const double start = std::max(from, off_surface(0, 1));
      const double end = std::min(
          {to, off_surface(duration_, -1), off_surface(until, -1), first ? first->time : until});
      if (const auto time = ContactWith(obstacles[index], end, growth, start))
        first = Contact{*time, index};
    }
  };
  const double radius = scene_.weapon.projectile.radius;
  const double left = margin < 0 ? ShrunkUntil() : 0;
  const bool hits = DistanceToTarget(duration_) < 1e-4 * path_length();
  const double arrival = margin < 0 && hits && radius > 0 ? ArrivalTime(0) : duration_;
  double entered = margin < 0 && hits ? Leaving(duration_, 0) : duration_;
  // A high arc may brush the target on its way up.
  if (arrival < entered) {
    if (const double on_the_way = Leaving(arrival, 0); on_the_way < arrival) entered = on_the_way;
  }
  const double rounding = RoundingOfCoordinates();
  const double at_muzzle =
      left > 0 ? std::clamp(Clearance(launch_.position, 0) - rounding, 0.0, radius) : radius;
  const Vec3 touched = NearestPart(flight_.PositionAt(arrival), launch_time_ + arrival).first;
  const double at_target =
      entered < duration_
          ? std::clamp(Clearance(touched, arrival) - rounding + 2 * margin, 0.0, radius)
          : radius;
  if (left > 0) sweep(0, std::min(left, entered), at_muzzle);
  if (left <= entered) sweep(left, entered, radius);
  if (entered < duration_)
    sweep(entered, duration_, left > entered ? std::min(at_muzzle, at_target) : at_target);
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

double FlownShot::RoughGap(std::optional<int> obstacle, const Vec3& point) const {
  if (!obstacle) return Gap({}, point, 0);
  const Grid grid(std::get<HeightField>(scene_.world.obstacles.at(*obstacle).shape), up_);
  return grid.RoughGap(point, grid.Steepness());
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
  return Dot(Unit(normal), Unit(miss_of({}, 1e-4) - miss));
}

}  // namespace vorhalt::test
