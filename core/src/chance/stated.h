// The futures of a motion that the request states.
#ifndef VORHALT_CHANCE_STATED_H_
#define VORHALT_CHANCE_STATED_H_

#include "chance/future.h"
#include "flight/level.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// The input must have passed its checks.
ForecastPtr StatedForecast(const StatedMotion& motion, const Target& target, const Level& level);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_STATED_H_
