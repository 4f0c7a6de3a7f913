#include "collide/triangle.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// The share of `edge` at which it is closest to `point`. Both are measured from its start.
double ShareAlong(const Vec3& edge, const Vec3& point) {
  return std::clamp(Dot(point, edge) / (Dot(edge, edge) + kTiny), 0.0, 1.0);
}

// Whether the point is inside all three edges, as seen against `axis`. The corners must run
// anticlockwise about it.
bool Covers(const Triangle& triangle, const Vec3& axis, const Vec3& point) {
  for (int i = 0; i < 3; ++i) {
    const Vec3& from = triangle.corners[i];
    if (Dot(Cross(triangle.corners[(i + 1) % 3] - from, point - from), axis) < 0) return false;
  }
  return true;
}

Vec3 ClosestPointOnEdges(const std::array<Vec3, 3>& corners, const Vec3& point) {
  Vec3 closest;
  double least = kInfinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i];
    const Vec3 on_edge = corners[i] + edge * ShareAlong(edge, point - corners[i]);
    const double distance_squared = Dot(point - on_edge, point - on_edge);
    if (distance_squared < least) {
      least = distance_squared;
      closest = on_edge;
    }
  }
  return closest;
}

}  // namespace

Vec3 Triangle::ClosestPointTo(const Vec3& point) const {
  const Vec3 area = Area();
  const double square = Dot(area, area);
  if (square > kTiny && Covers(*this, area, point)) {
    return point - area * (Dot(point - corners[0], area) / square);
  }
  return ClosestPointOnEdges(corners, point);
}

Separation SeparationFromSheet(const Triangle& sheet, const Vec3& normal, const Motion& point,
                               double skin) {
  const Vec3& p = point.position;
  const double height = Dot(p - sheet.corners[0], normal);
  bool is_on_it = std::abs(height) <= skin;
  if (!Covers(sheet, normal, p)) {
    const Vec3 away = p - ClosestPointOnEdges(sheet.corners, p);
    const double distance = Length(away);
    if (distance > skin) return {distance, away / distance};
    is_on_it = true;
  }
  double side = height;
  if (is_on_it) {
    // The velocity comes last, so that it overrules the acceleration.
    for (const Vec3& way : {-point.acceleration, point.velocity}) {
      if (std::abs(Dot(way, normal)) > 1e-9 * SumOfSizes(way)) side = Dot(way, normal);
    }
  }
  return side < 0 ? Separation{-height, -normal} : Separation{height, normal};
}

Separation SeparationFromPrism(const Triangle& top, const Vec3& up, const Vec3& point,
                               double skin) {
  const Vec3 area = top.Area();
  const double winding = Dot(area, up) < 0 ? -1 : 1;
  const Vec3 normal = Unit(area * winding);
  const Separation from_top = {Dot(point - top.corners[0], normal), normal};
  // The way to the closest point would give a poor normal where it is short.
  if (Covers(top, from_top.distance <= 0 ? up * winding : area, point)) return from_top;

  Vec3 away = point - top.ClosestPointTo(point);
  for (int i = 0; i < 3; ++i) {
    // The side under this edge is nearest straight across, if the point is lower than the edge.
    const Vec3 edge = top.corners[(i + 1) % 3] - top.corners[i];
    const Vec3 offset = point - top.corners[i];
    const Vec3 from_edge = offset - edge * ShareAlong(Across(edge, up), offset);
    const Vec3 level = Across(from_edge, up);
    if (Dot(from_edge, up) < 0 && Dot(level, level) < Dot(away, away)) away = level;
  }
  const double distance = Length(away);
  if (distance > skin) return {distance, away / distance};
  return {std::min(from_top.distance, distance), normal};
}

}  // namespace vorhalt::internal
