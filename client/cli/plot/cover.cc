#include "client/cli/plot/cover.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <utility>

namespace vorhalt::plot {
namespace {

constexpr int kCornersOfACircle = 48;

// Andrew's monotone chain: the lower side from left to right, then the upper side back.
std::vector<Point> ConvexHull(std::vector<Point> points) {
  if (points.empty()) return points;
  std::sort(points.begin(), points.end());
  std::vector<Point> hull;
  for (int side = 0; side < 2; ++side) {
    const std::size_t start = hull.size();
    for (const Point& next : points) {
      while (hull.size() >= start + 2) {
        const Point& a = hull[hull.size() - 2];
        const Point& b = hull.back();
        if ((b.x - a.x) * (next.y - a.y) > (b.y - a.y) * (next.x - a.x)) break;
        hull.pop_back();
      }
      hull.push_back(next);
    }
    hull.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

// A sphere that holds the shape. None for a height field.
std::optional<Sphere> BoundingSphere(const Obstacle& obstacle) {
  if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) return *sphere;
  if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
    return Sphere{box->center, std::sqrt(Dot(box->half_extents, box->half_extents))};
  }
  const auto* capsule = std::get_if<Capsule>(&obstacle.shape);
  if (capsule == nullptr) return std::nullopt;
  const Vec3 half = (capsule->end - capsule->start) / 2;
  return Sphere{capsule->start + half, std::sqrt(Dot(half, half)) + capsule->radius};
}

}  // namespace

std::vector<Point> Outline(const Obstacle& obstacle, double time, const View& view) {
  std::vector<Point> points;
  const auto add = [&](const Vec3& v) {
    points.push_back(view.Project(v + obstacle.velocity * time));
  };
  const auto add_circle = [&](const Vec3& center, double radius) {
    for (int i = 0; i < kCornersOfACircle; ++i) {
      const double angle = 2 * std::numbers::pi * i / kCornersOfACircle;
      add(center + (view.right * std::cos(angle) + view.top * std::sin(angle)) * radius);
    }
  };
  if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
    add_circle(sphere->center, sphere->radius);
  } else if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    add_circle(capsule->start, capsule->radius);
    add_circle(capsule->end, capsule->radius);
  } else if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
    const Vec3& half = box->half_extents;
    for (const double x : {-half.x, half.x}) {
      for (const double y : {-half.y, half.y}) {
        for (const double z : {-half.z, half.z})
          add(box->center + Rotated({x, y, z}, box->rotation));
      }
    }
  }
  return ConvexHull(std::move(points));
}

std::vector<std::size_t> NearestObstacles(const std::vector<Obstacle>& obstacles,
                                          const std::vector<Vec3>& points, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> by_distance;
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    const std::optional<Sphere> bounds = BoundingSphere(obstacles[i]);
    if (!bounds) continue;
    double squared = std::numeric_limits<double>::infinity();
    for (const Vec3& point : points) {
      squared = std::min(squared, Dot(point - bounds->center, point - bounds->center));
    }
    by_distance.emplace_back(std::sqrt(squared) - bounds->radius, i);
  }
  std::ranges::sort(by_distance);
  std::vector<std::size_t> indices(std::min(count, by_distance.size()));
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = by_distance[i].second;
  return indices;
}

Vec3 VertexOf(const Mesh& mesh, std::size_t index) {
  if (index >= mesh.vertices.size() / 3) return mesh.origin;
  const float* vertex = &mesh.vertices[3 * index];
  return mesh.origin + Vec3{vertex[0], vertex[1], vertex[2]};
}

Relief::Relief(const World& world, const Level& level, const Vec3& up) {
  Add(world.obstacles, up);
  Add(level.obstacles, up);
}

void Relief::Add(const std::vector<Obstacle>& obstacles, const Vec3& up) {
  for (const Obstacle& obstacle : obstacles) {
    const auto* field = std::get_if<HeightField>(&obstacle.shape);
    if (field == nullptr) continue;
    const int rows = static_cast<int>(field->height_count()) / field->columns;
    const Vec3& column_step = field->column_step;
    const Vec3 row_step = rows > 1 ? field->row_step : Cross(up, column_step);
    // Cramer's rule, for offset = column * column_step + row * row_step + height * up.
    const double determinant = Dot(column_step, Cross(row_step, up));
    fields_.push_back({field, rows, Cross(row_step, up) / determinant,
                       Cross(up, column_step) / determinant, Dot(field->origin, up)});
  }
}

std::optional<double> Relief::HeightAt(const Vec3& point) const {
  std::optional<double> highest;
  for (const auto& [samples, rows, column_gradient, row_gradient, base_height] : fields_) {
    const Vec3 offset = point - samples->origin;
    const Point place = {Dot(offset, column_gradient), rows > 1 ? Dot(offset, row_gradient) : 0};
    if (!(place.x >= 0 && place.x <= samples->columns - 1 && place.y >= 0 && place.y <= rows - 1)) {
      continue;
    }
    const int column = std::min(static_cast<int>(place.x), samples->columns - 2);
    const int row = static_cast<int>(place.y);
    // A cell with a flipped diagonal is the mirror image of one without.
    const bool flip = samples->flip_diagonals;
    const auto corner = [&, &field = *samples, last_row = rows - 1](int right, int down) {
      return field.HeightAt(std::min(row + down, last_row) * field.columns + column +
                            (flip ? 1 - right : right));
    };
    const double u = flip ? 1 - (place.x - column) : place.x - column;
    const double v = place.y - row;
    const double height = base_height + corner(0, 0) * (1 - std::max(u, v)) +
                          (u > v ? corner(1, 0) : corner(0, 1)) * std::abs(u - v) +
                          corner(1, 1) * std::min(u, v);
    highest = std::max(highest.value_or(height), height);
  }
  return highest;
}

}  // namespace vorhalt::plot
