#include "client/cli/convert/polygon.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::convert {
namespace {

// Twice the area of a triangle as it is seen along `axis`, positive if it turns to the left.
double AreaAlong(int axis, const Position& a, const Position& b, const Position& c) {
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  return (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
}

}  // namespace

// Ear clipping: a corner that turns the face's way, and whose triangle holds no other corner, is
// cut off. The face is seen along the axis that shows most of it.
void Triangulate(std::vector<Position> face, std::vector<Position>* corners) {
  Position normal = {};
  for (std::size_t i = 2; i < face.size(); ++i) {
    for (int k = 0; k < 3; ++k) normal[k] += AreaAlong(k, face[0], face[i - 1], face[i]);
  }
  const int axis =
      std::ranges::max_element(normal, {}, [](double n) { return std::abs(n); }) - normal.begin();
  const auto turn = [&](const Position& a, const Position& b, const Position& c) {
    return AreaAlong(axis, a, b, c) * std::copysign(1.0, normal[axis]);
  };

  std::size_t tip = 1;
  for (std::size_t tried = 0; face.size() > 3 && tried < face.size();) {
    const Position& a = face[(tip + face.size() - 1) % face.size()];
    const Position& b = face[tip];
    const Position& c = face[(tip + 1) % face.size()];
    // A face that is led around a hole passes some corners twice.
    const auto inside = [&](const Position& p) {
      return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && p != a && p != b &&
             p != c;
    };
    if (a == b || b == c || (turn(a, b, c) > 0 && std::ranges::none_of(face, inside))) {
      corners->insert(corners->end(), {a, b, c});
      face.erase(face.begin() + tip);
      tried = 0;
    } else {
      ++tip;
      ++tried;
    }
    tip %= face.size();
  }
  // The last triangle, or the rest of a face that has no area or crosses itself.
  for (std::size_t i = 2; i < face.size(); ++i) {
    corners->insert(corners->end(), {face[0], face[i - 1], face[i]});
  }
}

}  // namespace vorhalt::convert
