#include "tests/mesh/soup.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace vorhalt::test {
namespace {

using Wide = long double;

struct WideVector {
  Wide x, y, z;

  WideVector operator-(const WideVector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  WideVector Plus(const WideVector& b, Wide times) const {
    return {x + b.x * times, y + b.y * times, z + b.z * times};
  }
  Wide Dot(const WideVector& b) const { return x * b.x + y * b.y + z * b.z; }
  WideVector Cross(const WideVector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

WideVector Widen(const Vec3& v) { return {v.x, v.y, v.z}; }

// The real t with a t^2 + b t + c = 0, in order. One that does not exist is NaN or infinite.
std::array<Wide, 2> Roots(Wide a, Wide b, Wide c) {
  const Wide discriminant = b * b - 4 * a * c;
  if (discriminant < 0) return {NAN, NAN};
  const Wide q = -(b + std::copysign(std::sqrt(discriminant), b)) / 2;
  return {std::min(q / a, c / q), std::max(q / a, c / q)};
}

}  // namespace

double Facet::DistanceTo(const Vec3& point) const {
  const Vec3 area = Area();
  bool is_over_it = true;
  double nearest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i];
    const Vec3 offset = point - corners[i];
    is_over_it = is_over_it && Dot(Cross(edge, offset), area) > 0;
    const double share = std::clamp(Dot(offset, edge) / Dot(edge, edge), 0.0, 1.0);
    nearest = std::min(nearest, Distance(offset, edge * share));
  }
  return is_over_it ? std::abs(Dot(point - corners[0], Unit(area))) : nearest;
}

std::optional<double> Facet::Crossing(const Launch& launch, const Vec3& gravity,
                                      double until) const {
  // All is measured from the first corner.
  const WideVector base = Widen(corners[0]);
  const WideVector b = Widen(corners[1]) - base;
  const WideVector c = Widen(corners[2]) - base;
  const WideVector normal = b.Cross(c);
  const WideVector start = Widen(launch.position) - base;
  const WideVector velocity = Widen(launch.velocity);
  const WideVector bend = Widen(gravity / 2);
  for (const Wide time : Roots(bend.Dot(normal), velocity.Dot(normal), start.Dot(normal))) {
    if (!(time >= 0 && time <= until)) continue;
    const WideVector point = start.Plus(velocity, time).Plus(bend, time * time);
    // The barycentric coordinates, times the square of the normal.
    const Wide toward_b = point.Cross(c).Dot(normal);
    const Wide toward_c = b.Cross(point).Dot(normal);
    if (toward_b >= 0 && toward_c >= 0 && toward_b + toward_c <= normal.Dot(normal)) {
      return static_cast<double>(time);
    }
  }
  return std::nullopt;
}

Facet FacetOf(const Level& level, int mesh, int triangle) {
  const Mesh& whole = level.meshes.at(mesh);
  Facet facet;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const std::size_t x = std::size_t{3} * whole.triangles.at(std::size_t{3} * triangle + corner);
    facet.corners[corner] =
        whole.origin + Vec3{whole.vertices[x], whole.vertices[x + 1], whole.vertices[x + 2]};
  }
  return facet;
}

Soup::Soup(const Level& level) {
  for (int mesh = 0; mesh < std::ssize(level.meshes); ++mesh) {
    for (int triangle = 0; triangle < std::ssize(level.meshes[mesh].triangles) / 3; ++triangle) {
      const Facet facet = FacetOf(level, mesh, triangle);
      if (facet.Area() != Vec3{}) facets_.push_back(facet);
    }
  }
}

bool Soup::HasAnyWithin(double distance, const Vec3& point) const {
  return std::ranges::any_of(facets_, [&](const Facet& facet) {
    // Most are ruled out by X alone, which saves time.
    const auto [low, high] =
        std::minmax({facet.corners[0].x, facet.corners[1].x, facet.corners[2].x});
    return point.x >= low - distance && point.x <= high + distance &&
           facet.DistanceTo(point) <= distance;
  });
}

std::optional<double> Soup::FirstCrossing(const Launch& launch, const Vec3& gravity,
                                          double until) const {
  std::optional<double> first;
  for (const Facet& facet : facets_) {
    if (const auto time = facet.Crossing(launch, gravity, first.value_or(until))) first = time;
  }
  return first;
}

}  // namespace vorhalt::test
