// The least muzzle speed at which an intercept is a hit.

#ifndef VORHALT_AIM_REQUIRED_SPEED_H_
#define VORHALT_AIM_REQUIRED_SPEED_H_

#include <optional>

#include "base/budget.h"
#include "collide/shot.h"

namespace vorhalt::internal {

// With only these, the ground is all that can stand in the way of a shot.
inline constexpr Features kOpenGround = {
    Feature::kDrag,      Feature::kDamping,     Feature::kSteps,    Feature::kGround,
    Feature::kLaterArcs, Feature::kOwnObstacle, Feature::kHullPose, Feature::kGeneralSolverOnly};

// With these too, the best shot over open ground is the best of all if it is permitted.
inline constexpr Features kOpenGroundIfPermitted =
    kOpenGround | Features{Feature::kAimLimits,   Feature::kTurnRate,     Feature::kTargetCurve,
                           Feature::kTargetParts, Feature::kBarrelOffset, Feature::kMovingMount};

// Empty if none up to `top_speed` was found.
std::optional<double> FindRequiredSpeed(const Shot& shot, double top_speed, Budget& call_budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_REQUIRED_SPEED_H_
