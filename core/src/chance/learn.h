// The futures of a target, learnt from its past.
#ifndef VORHALT_CHANCE_LEARN_H_
#define VORHALT_CHANCE_LEARN_H_

#include "chance/future.h"
#include "chance/past.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

struct Lesson {
  // Null: nothing was learnt.
  ForecastPtr forecast = nullptr;
  MotionBasis basis = MotionBasis::kUnspecified;
};

// A line, a parabola or a periodic motion, if one explains the past and would have foretold its
// end.
Lesson LearnSteady(const Past& past);

// Replays what the target did after moments like the present.
Lesson LearnFromAnalogues(const Past& past);

inline Lesson Learn(const Past& past) {
  if (past.sightings.size() < kFewestSightings) return {};
  Lesson steady = LearnSteady(past);
  return steady.forecast ? std::move(steady) : LearnFromAnalogues(past);
}

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_LEARN_H_
