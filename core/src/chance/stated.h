// The futures of a motion that the request states.
#ifndef VORHALT_CHANCE_STATED_H_
#define VORHALT_CHANCE_STATED_H_

#include "chance/future.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// Where a target moves.
struct Field {
  // The ground lies across this. Unit length.
  Vec3 up = {};
  bool planar = false;
};

// The input must have passed its checks.
ForecastPtr StatedForecast(const StatedMotion& motion, const Target& target, const Field& field);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_STATED_H_
