#include "tests/mesh/floor_shots.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "tests/support/mixed_shots.h"

namespace vorhalt::test {
namespace {

constexpr Vec3 kEye = {0, 1.7, 0};
constexpr Vec3 kChest = {0, 1.2, 0};
// Each costs a pass over the soup, so further shots pair the same places in other ways.
constexpr int kMaxPlaces = 4096;
constexpr int kMinPlaces = 256;
// For each place or shot that is wanted.
constexpr int kMaxDraws = 2000;

// Uniform by area.
std::vector<Vec3> PlacesOnFloors(const Soup& soup, int count, Random& random) {
  std::vector<double> area_up_to;
  double total = 0;
  for (const Facet& facet : soup.facets()) {
    const Vec3 area = facet.Area();
    if (area.y * std::numbers::sqrt2 > Length(area)) total += Length(area);
    area_up_to.push_back(total);
  }
  std::vector<Vec3> places;
  for (int draw = 0; std::ssize(places) < count; ++draw) {
    if (total == 0 || draw > kMaxDraws * (std::ssize(places) + 1)) {
      throw std::invalid_argument("the level has no floor to stand on; it must have Y up");
    }
    const auto chosen = std::ranges::upper_bound(area_up_to, random.Uniform(0, total));
    const auto& [a, b, c] = soup.facets().at(chosen - area_up_to.begin()).corners;
    const double from_a = std::sqrt(random.Uniform(0, 1));
    const Vec3 place = a + (b - a + (c - b) * random.Uniform(0, 1)) * from_a;
    if (!soup.HasAnyWithin(kElbowRoom, place + kEye) &&
        !soup.HasAnyWithin(kElbowRoom, place + kChest)) {
      places.push_back(place);
    }
  }
  return places;
}

}  // namespace

std::vector<InterceptRequest> FloorShots(const Soup& soup, int count, Random& random) {
  const std::vector<Vec3> places =
      PlacesOnFloors(soup, std::clamp(count, kMinPlaces, kMaxPlaces), random);
  const int last = static_cast<int>(places.size()) - 1;
  std::vector<InterceptRequest> shots;
  for (int draw = 0; std::ssize(shots) < count; ++draw) {
    if (draw > kMaxDraws * (std::ssize(shots) + 1)) {
      throw std::invalid_argument("the level has too few floors 5 to 35 m apart; check its scale");
    }
    const Vec3& from = places[random.Integer(0, last)];
    const Vec3& to = places[random.Integer(0, last)];
    if (Distance(from, to) < 5 || Distance(from, to) > 35) continue;
    shots.push_back(
        {{.gravity = kEarthGravity}, {from + kEye}, {.muzzle_speed = 30}, {to + kChest}});
  }
  return shots;
}

}  // namespace vorhalt::test
