// A level's triangles as one plain list, with tests that try them all. It shares no code with the
// solver.
#ifndef VORHALT_TESTS_MESH_SOUP_H_
#define VORHALT_TESTS_MESH_SOUP_H_

#include <array>
#include <optional>
#include <vector>

#include "tests/support/reference_flight.h"
#include "tests/support/vectors.h"
#include "vorhalt/level.h"

namespace vorhalt::test {

struct Facet {
  // In world space.
  std::array<Vec3, 3> corners = {};

  // Twice the area, along the normal that the order of the corners gives.
  Vec3 Area() const { return Cross(corners[1] - corners[0], corners[2] - corners[0]); }
  double DistanceTo(const Vec3& point) const;
  // When a point that is launched into a vacuum first passes through it, if it does by `until`.
  // It solves for the plane in extended precision, and allows no margin.
  std::optional<double> Crossing(const Launch& launch, const Vec3& gravity, double until) const;
};

// Throws if the level has no such triangle.
Facet FacetOf(const Level& level, int mesh, int triangle);

class Soup {
 public:
  explicit Soup(const Level& level);

  // Those that have an area.
  const std::vector<Facet>& facets() const { return facets_; }

  bool HasAnyWithin(double distance, const Vec3& point) const;
  // The earliest Facet::Crossing.
  std::optional<double> FirstCrossing(const Launch& launch, const Vec3& gravity,
                                      double until) const;

 private:
  std::vector<Facet> facets_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MESH_SOUP_H_
