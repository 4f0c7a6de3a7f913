// Shots with a known answer: the reference fires first, and a target is put on its path.
#ifndef VORHALT_TESTS_CORE_PLANTED_SHOTS_H_
#define VORHALT_TESTS_CORE_PLANTED_SHOTS_H_

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/random.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

struct PlantedShot {
  InterceptRequest request;
  Vec3 direction;
  double flight_time = 0;
};

// Every family has moving shooters, moving and accelerating targets, wind, barrels and delays.
struct PlantedFamily {
  struct Range {
    double low = 0;
    double high = 0;
  };
  enum class Kind {
    kPlain,
    // The target nearly grazes the surface of all shots.
    kEdgeOfRange,
    // No shot in vacuum reaches the target.
    kTailWind,
    // Up to three times as fast as the shot.
    kFastTarget,
    // The speed cap changes the planted flight, under any step rule.
    kSpeedCap,
    // With Z up, and half of them with Unreal's steps.
    kCentimetres,
  };

  std::string name;
  Kind kind = Kind::kPlain;
  std::optional<Integrator> integrator = {};
  Range muzzle_speed = {20, 300};
  // The share of groups with drag, and its strength at the muzzle speed in multiples of gravity.
  double drag_share = 1;
  Range drag = {0.05, 5};
  Range elevation_degrees = {-30, 85};
  // In multiples of about the time that the shot takes to come back down.
  Range flight_time = {0.05, 1.3};

  // The shots share a world and a weapon.
  std::vector<PlantedShot> DrawGroup(Random& random, int rows) const;

  friend std::ostream& operator<<(std::ostream& out, const PlantedFamily& family) {
    return out << family.name;
  }
};

std::vector<PlantedFamily> PlantedFamilies();

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CORE_PLANTED_SHOTS_H_
