// The exact aim at each of many futures, and how far an aim may stray from it and still hit.
#ifndef VORHALT_CHANCE_MARKS_H_
#define VORHALT_CHANCE_MARKS_H_

#include <vector>

#include "chance/hit_counter.h"

namespace vorhalt::internal {

struct Mark {
  // The squared miss of an aim along `direction`, to first order, in units of the contact radius.
  // With spread, that radius is widened to take it in.
  double SquaredMiss(const Vec3& direction) const {
    if (Dot(direction, launch.direction) < 0) return 1e12;
    const Vec3 off = direction - launch.direction;
    return Square(Dot(aside, off)) + Square(Dot(across, off));
  }

  Launch launch = {};
  double flight_time = 0;
  // The miss on two axes, for a unit change of direction.
  Vec3 aside = {};
  Vec3 across = {};
  // Of the exact aim.
  bool blocked = false;
  bool outside_limits = false;
};

// One family of shots.
struct Volley {
  // The longest flight that meets a future, in place of the shortest.
  bool high = false;
  double earliest_launch = 0;
  // A first guess.
  double flight_time = 0;
  // By this length along its aim a shot may fall short of the centre.
  double shortfall = 0;
};

// For those of the first `count` futures of the search that are in reach.
std::vector<Mark> MarksOf(const HitCounter& counter, const Volley& volley, int count);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MARKS_H_
