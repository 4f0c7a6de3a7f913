// Separates what the floor and gravity do to a target from what it does of its own accord, which is
// all that a motion model should learn.
#ifndef VORHALT_CHANCE_STANCE_H_
#define VORHALT_CHANCE_STANCE_H_

#include <optional>

#include "base/budget.h"
#include "chance/prepared_history.h"

namespace vorhalt::internal {

// How a target that has a floor stands at the time of the request.
struct Stance {
  Vec3 up = {};
  // Whether the scene has its floors and walls. Otherwise its floor is a level plane.
  bool in_scene = false;
  // Of its feet over the floor. Infinite if there is none under it.
  double height = 0;
  Vec3 floor_normal = {};
  // Whether it is in free fall, and then its velocity along `up` and its acceleration.
  bool airborne = false;
  double climb = 0;
  Vec3 acceleration = {};
  // Whether the history shows earlier jumps, so that more are to be expected.
  bool jumps = false;
};

// A target has a floor if it has a standing_height, or if its history lies on one level from which
// it has just jumped. The heights in `history` are then replaced by those over the floor, or
// removed if there are no earlier jumps to learn from.
std::optional<Stance> TakeStance(const Shot& shot, PreparedHistory& history, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_STANCE_H_
