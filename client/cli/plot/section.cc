#include "client/cli/plot/section.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "client/cli/plot/vector.h"

namespace vorhalt::plot {
namespace {

// In pixels: half the width of the stroke, so that what is left out leaves no gap.
constexpr double kCoverageCell = 1;

using Triangle = std::array<Vec3, 3>;

template <typename Visit>
void ForEachTriangle(const Level& level, const Visit& visit) {
  for (const Mesh& mesh : level.meshes) {
    for (std::size_t i = 0; i + 2 < mesh.triangles.size(); i += 3) {
      visit(Triangle{VertexOf(mesh, mesh.triangles[i]), VertexOf(mesh, mesh.triangles[i + 1]),
                     VertexOf(mesh, mesh.triangles[i + 2])});
    }
  }
}

// With the plane Dot(p, normal) = offset. A corner in the plane counts as below it.
std::optional<std::array<Vec3, 2>> Cut(const Triangle& triangle, const Vec3& normal,
                                       double offset) {
  std::array<Vec3, 2> ends;
  int count = 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3& a = triangle[i];
    const Vec3& b = triangle[(i + 1) % 3];
    const double from = Dot(a, normal) - offset;
    const double to = Dot(b, normal) - offset;
    if ((from > 0) != (to > 0)) ends[count++] = a + (b - a) * (from / (from - to));
  }
  if (count == 0) return std::nullopt;
  return ends;
}

// Narrows `shares` of the way from `from` to `to` to those where the value is within `bounds`.
void Clip(double from, double to, const Range& bounds, Range& shares) {
  if (from == to) {
    if (!bounds.Meets({from, from})) shares = {};
    return;
  }
  const double enter = (bounds.low - from) / (to - from);
  const double leave = (bounds.high - from) / (to - from);
  shares = {std::max(shares.low, std::min(enter, leave)),
            std::min(shares.high, std::max(enter, leave))};
}

// A part of the line of fire, over which the arc is straight: height = base + slope * ahead.
struct ArcPiece {
  Range ahead;
  double base;
  double slope = 0;
};

// In order. Together they cover the whole line of fire.
std::vector<ArcPiece> PiecesOf(const Scene& scene, const Layout& layout) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const View side = {layout.line_of_fire, layout.up.direction};
  Point last = side.Project(scene.main_arc.empty() ? scene.shooter : scene.main_arc[0]);
  // A flight that bounces may turn back, and a cut along it would graze the floor.
  if (!scene.bounces.empty()) return {{{-kInfinity, kInfinity}, last.y}};
  std::vector<ArcPiece> pieces = {{{-kInfinity, last.x}, last.y}};
  for (const Vec3& point : scene.main_arc) {
    const Point next = side.Project(point);
    if (!(next.x > last.x)) continue;
    const double slope = (next.y - last.y) / (next.x - last.x);
    pieces.push_back({{last.x, next.x}, last.y - slope * last.x, slope});
    last = next;
  }
  pieces.push_back({{last.x, kInfinity}, last.y});
  return pieces;
}

}  // namespace

void CutUpright(const Scene& scene, const Layout& layout, const OnSegment& on_segment) {
  const Vec3 normal = Cross(layout.line_of_fire, layout.up.direction);
  const double offset = Dot(layout.shooter, normal);
  ForEachTriangle(scene.level, [&](const Triangle& triangle) {
    if (const auto ends = Cut(triangle, normal, offset)) on_segment((*ends)[0], (*ends)[1]);
  });
}

void CutAlongArc(const Scene& scene, const Layout& layout, const OnSegment& on_segment) {
  const std::vector<ArcPiece> pieces = PiecesOf(scene, layout);
  const Vec3& forward = layout.line_of_fire;
  ForEachTriangle(scene.level, [&](const Triangle& triangle) {
    Range ahead;
    for (const Vec3& corner : triangle) ahead.Include(Dot(corner, forward));
    auto piece = std::ranges::partition_point(
        pieces, [&](const ArcPiece& other) { return other.ahead.high < ahead.low; });
    for (; piece != pieces.end() && piece->ahead.Meets(ahead); ++piece) {
      const auto ends = Cut(triangle, layout.up.direction - forward * piece->slope, piece->base);
      if (!ends) continue;
      const auto& [a, b] = *ends;
      Range shares = {0, 1};
      Clip(Dot(a, forward), Dot(b, forward), piece->ahead, shares);
      if (shares.size() >= 0) on_segment(a + (b - a) * shares.low, a + (b - a) * shares.high);
    }
  });
}

SparsePath::SparsePath(double width, double height)
    : size_{width, height},
      columns_(static_cast<int>(width / kCoverageCell) + 1),
      covered_(columns_ * (static_cast<int>(height / kCoverageCell) + 1)) {}

void SparsePath::Add(Point a, Point b) {
  Range shares = {0, 1};
  Clip(a.x, b.x, {0, size_.x}, shares);
  Clip(a.y, b.y, {0, size_.y}, shares);
  if (!(shares.size() >= 0)) return;
  const auto at = [&](double share) {
    return Point{std::clamp(std::lerp(a.x, b.x, share), 0.0, size_.x),
                 std::clamp(std::lerp(a.y, b.y, share), 0.0, size_.y)};
  };
  const Point start = at(shares.low);
  const Point end = at(shares.high);
  const int steps = static_cast<int>(std::hypot(end.x - start.x, end.y - start.y)) + 1;
  bool is_new = false;
  for (int i = 0; i <= steps; ++i) {
    const Point point = at(shares.low + shares.size() * i / steps);
    const int cell = static_cast<int>(point.y / kCoverageCell) * columns_ +
                     static_cast<int>(point.x / kCoverageCell);
    is_new |= !covered_[cell];
    covered_[cell] = true;
  }
  if (is_new) absl::StrAppendFormat(&data_, "M%.1f %.1f %.1f %.1f", start.x, start.y, end.x, end.y);
}

}  // namespace vorhalt::plot
