// Decides which of the request's accounts of the target's motion counts: its path or turn, its
// history, a stated motion, or its velocity and acceleration. docs/hit-chance.md has the rules.
#ifndef VORHALT_CHANCE_MOTION_CHOICE_H_
#define VORHALT_CHANCE_MOTION_CHOICE_H_

#include <memory>
#include <optional>

#include "chance/motion_model.h"
#include "chance/stance.h"
#include "motion/curves.h"

namespace vorhalt::internal {

struct MotionChoice {
  // The curve that the forecast follows, where that is not the shot's own.
  std::unique_ptr<TargetCurve> course = nullptr;
  MotionModel model = {};
  // Set if the forecast's trajectories have yet to be confined to floors and walls.
  std::optional<Stance> stance = {};
};

// `lead_time` is the approximate seconds from the request to the shot's arrival. `shot` and
// `budget` must outlive the result.
MotionChoice ChooseMotion(const HitChanceRequest& request, const Shot& shot, double lead_time,
                          Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MOTION_CHOICE_H_
